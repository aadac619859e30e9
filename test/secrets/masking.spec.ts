import { expect, it } from 'vitest'
import { maskSecrets, maskText } from '../../src/rules/secrets/mask.js'
import { seeded } from '../support/random.js'
import { bodyOf, keyPair, maker } from './made-up.js'

const { alnum, base64, github, hex, password } = maker(3)

it.each([
  ["expect(client.token).toBe('§')", github()],
  ["expect(readKey()).toBe('§')", alnum(32)],
  ["expect(readKey()).toBe('§')", hex(32)],
  ["login({ password: '§' })", 'tiger lily'],
  ['+DB_PASSWORD=§', password()],
  ['-  url: postgres://app:§@localhost/db', 'tigerlily'],
  ['+api_key = "§"', 'correct-horse-battery'],
  ['+§', base64(64)],
  ['"Log in with §…" has no ticket', github().slice(0, 18)],
])('masks the value in %s', async (text, value) => {
  expect(await maskSecrets([text.replace('§', value)])).toEqual([text.replace('§', '********')])
})

it('masks a value again where nothing gives it away', async () => {
  const value = password()
  expect(await maskSecrets([`password = "${value}"`, `got ${value}`])).toEqual([
    'password = "********"',
    'got ********',
  ])
})

it('leaves ordinary findings alone', async () => {
  const texts = [
    '',
    'expect(due).toBe(90)\r\n\n  next',
    `git reset --hard ${hex(40)}`,
    'refs/heads/feature/ABC-1234-use-oauth2-pkce-v3',
    `/tmp/guard-box-${alnum(6)}/work/src/i18n/HTTPClientV2Factory.test.ts`,
    'const token = readToken(request)',
    'password: string',
    '  password?: string;',
    'password: str',
    "  'password',",
    "  'username',",
    'likely secret: value of DB_PASSWORD (********)',
  ]
  expect(await maskSecrets(texts)).toEqual(texts)
  expect(await maskSecrets([])).toEqual([])
})

it('masks a private key that is spread over texts, down to its short last line', async () => {
  const lines = keyPair().privateKey.replace('\n-----END', '\nQz9w\n-----END').split('\n')
  expect(await maskSecrets(lines)).toEqual(lines.map((line) => (/^-|^$/.test(line) ? line : '********')))
})

it("masks a plus that starts a line of a key, though it looks like a diff's sign", async () => {
  const [first, head, ...rest] = keyPair().privateKey.trim().split('\n')
  const masked = await maskSecrets([first, head, `+${base64(63)}`, ...rest])
  expect(new Set(masked.slice(1, -1))).toEqual(new Set(['********']))
})

it('redacts a diff and keeps its lines and signs', async () => {
  const { privateKey } = keyPair()
  const added = privateKey.trim().replace(/^/gm, '+')
  const redacted = await maskText(`@@ -1 +1,9 @@\n keep()\n${added}\n-token = "${alnum(14)}"\n`)
  const body = bodyOf(privateKey).map(() => '+********\n')
  const [first, last] = [added.split('\n')[0], added.split('\n').at(-1)]
  expect(redacted).toBe(`@@ -1 +1,9 @@\n keep()\n${first}\n${body.join('')}${last}\n-token = "********"\n`)
})

it('keeps the number of texts and of lines, whatever they hold', async () => {
  const { below, pick } = seeded(4)
  const parts = [
    '\n',
    '\r\n',
    '"',
    ' ',
    '=',
    'password',
    'token: ',
    '://a:',
    '@h.io',
    '+',
    github(),
    base64(64),
    ...keyPair().privateKey.split('\n'),
  ]
  const shape = (texts: string[]) => texts.map((text) => text.split('\n').length)
  for (let round = 0; round < 300; round++) {
    const texts = Array.from({ length: 1 + below(5) }, () =>
      Array.from({ length: below(12) }, () => pick(parts)).join(''),
    )
    expect(shape(await maskSecrets(texts))).toEqual(shape(texts))
  }
})
