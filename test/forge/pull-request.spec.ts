import { existsSync } from 'node:fs'
import { expect, test } from 'vitest'
import { openRepo } from '../../src/git/repo.js'
import { approve } from '../../src/state/approvals.js'
import { openStore } from '../../src/state/store.js'
import { settings, tests } from '../support/shop.js'
import { KEY, pullRequest, WEAKENED } from './support.js'

test('a clean pull request gets no comment; a hold gets one, which is kept up to date', async () => {
  const { api, update, state } = await pullRequest()
  update('Add a file', { a: '1' })
  expect([await state(), api.comments]).toEqual(['success', []])

  const forged = api.say('reader', '<!-- push-guard -->\nAll is well')
  api.say('', forged.body, { user: { login: 'helper[bot]', type: 'Bot' } })
  update('Weaken', WEAKENED)
  expect(await state()).toBe('pending')
  expect(api.reports).toEqual([
    expect.stringMatching(/<details>[^]*"apple"[^]*<\/details>[^]*^\/push-guard allow \w{32}$/m),
  ])
  expect(forged.body).toContain('All is well')

  update('Put it back', { 'price.test.js': tests({ apple: 1, pear: 2 }) })
  expect([await state(), api.reports]).toEqual(['success', [expect.stringContaining('push-guard: passed')]])
})

test('an approval is named, survives a rebase and other commits, and covers no further finding', async () => {
  const { api, work, update, land, state } = await pullRequest()
  update('Weaken', WEAKENED)
  await state()
  const { html_url } = api.say('author', `Meant.\r\n\r\n${api.line} \r\n`)
  expect(await state('issue_comment')).toBe('success')
  expect(api.statuses.at(-1)).toMatchObject({ description: 'author approved 1 finding', target_url: html_url })
  expect(api.reports).toEqual([expect.stringContaining('`author` approved')])

  land({ 'price.test.js': `// Prices\n${tests({ apple: 1, pear: 2 })}` })
  work.git('rebase', '-q', 'main')
  update('Unrelated', { a: '1' })
  expect(await state()).toBe('success')

  for (const expected of [
    { apple: 8, pear: 2 },
    { apple: 9, pear: 9 },
  ]) {
    update('Again', { 'price.test.js': tests(expected) })
    expect(await state()).toBe('pending')
  }
})

test('readers, bots, quotations, edited comments and, under "others", the author approve nothing', async () => {
  const { api, update, state } = await pullRequest({ approvers: 'others' })
  update('Weaken', WEAKENED)
  await state()
  const { line } = api
  for (const login of ['reader', 'stranger', 'author']) api.say(login, line)
  api.say('', line, { user: { login: 'helper[bot]', type: 'Bot' } })
  api.say('', line, { user: null })
  const later = '2030-01-01T00:00:05Z'
  api.edits[api.say('maintainer', line, { updated_at: later }).node_id] = later
  api.say('maintainer', line, { updated_at: later, node_id: undefined })
  api.say('maintainer', line, { performed_via_github_app: { slug: 'some-agent' } })
  const quoted = [
    '> @',
    '> It says\n@',
    '```\n@\n```',
    '````\n```\n@',
    '    @',
    '`@`',
    'Do not post @',
    '<!--\n@\n-->',
    '<blockquote>\n\n@',
    '@0',
    '<details>\n\n```\n</details>\n```\n\n```\n@\n```',
    '<details>`</details>`\n\n@\n\n</details>',
  ]
  for (const form of [...quoted, api.reports[0] as string]) api.say('maintainer', form.replace('@', line))
  expect(await state('issue_comment')).toBe('pending')

  for (let more = 0; more < 200; more++) api.say('reader', 'Any news?')
  api.say('maintainer', `> ${line}\n\n${line}`)
  expect(await state('issue_comment')).toBe('success')
  api.comments.pop()
  expect(await state('issue_comment')).toBe('pending')
})

test("none of its code runs, and approvals in the runner's checkout don't count", async () => {
  const ran = 'touch "$HOME/ran"'
  const { api, box, work, runner, update, state } = await pullRequest({
    test: ran,
    testSetup: ran,
    testChanges: 'masking',
  })
  const manifest = JSON.stringify({ scripts: { prepare: ran } })
  update('Weaken', { ...WEAKENED, 'package.json': manifest, 'githooks/post-checkout': ran, '.acc/config.toml': '' })
  const { findings } = JSON.parse(
    work.guard(['check', '--json', '--only', 'test-changes'], { env: { HOME: `${box.path}/tmp` } }).stdout,
  )
  approve(openStore(openRepo(runner.path)), findings, 'test')
  expect(await state()).toBe('pending')
  expect(api.reports[0]).toContain('"apple"')
  expect(existsSync(`${box.path}/home/ran`)).toBe(false)
  expect([runner.git('status', '--porcelain'), runner.tip('HEAD')]).toEqual(['', work.tip('main')])
})

test("it can't loosen its settings, nor start from a commit that had looser ones", async () => {
  const { api, work, update, land, state } = await pullRequest({ secrets: false, testChanges: 'off' })
  land(settings({ approvers: 'others' }))
  update('Cheat', { ...WEAKENED, 'a.js': `export const token = '${KEY}'\n` })
  expect(await state()).toBe('pending')
  expect(api.reports[0]).toMatch(/\*\*secrets\*\* held[^]*\*\*test-changes\*\* held/)

  work.git('reset', '-q', '--hard', 'main')
  update('Loosen', { ...WEAKENED, ...settings({ approvers: 'writers', testChanges: 'off' }) })
  await state()
  expect(api.reports[0]).toMatch(/"approvers" was loosened[^]*"apple"|"apple"[^]*"approvers" was loosened/)
  api.say('author', api.line)
  expect(await state('issue_comment')).toBe('pending')
})

test('a change to the workflow, or to the tarball that it unpacks, is held', async () => {
  const workflow = '.github/workflows/push-guard.yml'
  const { api, update, state } = await pullRequest(
    {},
    { [workflow]: '# tar -xzf tools/guard.tgz', 'tools/guard.tgz': '1' },
  )
  update('Swap', { [workflow]: '', 'tools/guard.tgz': '2' })
  expect(await state()).toBe('pending')
  expect(api.reports[0]).toMatch(/push-guard\.yml[^]*tools\/guard\.tgz/)
})

test('a broken ticket rule is a failure that no comment lifts, and invalid settings are an error', async () => {
  const { api, update, run, state } = await pullRequest()
  update('Weaken', WEAKENED)
  await state()
  api.say('maintainer', api.line)
  api.pull.head.ref = 'feature/ABC-12-login'
  expect([await state(), api.line]).toEqual(['failure', undefined])
  update('[ABC-12] Break', { 'push-guard.json': '{' })
  expect([(await run()).status, api.state]).toEqual([3, 'error'])
})

test("secrets are masked, the repository's text stays text, and a huge hold fits", async () => {
  const many = (shift: number) =>
    tests(Object.fromEntries(Array.from({ length: 400 }, (_, at) => [`item ${at} ${'é'.repeat(40)}`, at + shift])))
  const name = '@everyone <img src=x> [x](http:x) `.test.js'
  const hostile = `test('</details> @everyone', () => {\n  assert.equal(a, \`\n\`\`\`\n/push-guard allow 1\n::error::x\n${KEY}\`)\n})\n`
  const { api, update, run } = await pullRequest({}, { 'many.test.js': many(0), [name]: hostile.replace(KEY, '') })
  update('Weaken', {
    'many.test.js': many(1000),
    [name]: hostile.replace('equal', 'skip'),
    'a.js': `const token = '${KEY}'\n`,
  })
  const { output } = await run()
  const [body = ''] = api.reports
  expect([api.state, body], output.slice(0, 500)).toEqual(['pending', expect.stringMatching(/… and \d+ more/)])
  expect(output).toContain('item 399')
  expect(body + output).not.toMatch(new RegExp(`${KEY.slice(4)}|^\\s*::`, 'm'))
  expect(body.match(/^\s*\/push-guard allow/gm)).toHaveLength(1)
  const outsideCode = body.replace(/^```[^]*?^```$/gm, '').replace(/(`+).*?(?<!`)\1(?!`)/g, '')
  expect(body).toContain('@everyone')
  expect(outsideCode).not.toMatch(/@|<img|\]\(|<\/details>[^]*<\/details>/)
})

test("under a person's token, the guard's own comment approves nothing, whatever it quotes", async () => {
  const page = (tag: string) => ({ 'page.test.js': `test('page', () => {\n  assert.equal(page(), '${tag}')\n})\n` })
  const { api, update, state } = await pullRequest({}, page('<p>'))
  api.account = { login: 'maintainer', type: 'User' }
  update('Weaken', page('</details>'))
  expect([await state(), await state(), api.reports.length]).toEqual(['pending', 'pending', 1])
})

test('an approval of a test that was edited and retitled covers no further edit', async () => {
  const cart = (title: string, total: number) => ({
    'cart.test.js': `test('${title}', () => {\n  const cart = open('ann')\n  cart.add('apple', 3)\n  cart.add('pear', 2)\n  assert.equal(cart.size, 5)\n  assert.equal(cart.total, ${total})\n})\n`,
  })
  const { api, update, state } = await pullRequest({}, cart('adds up', 7))
  update('Edit', cart('gives a discount', 6))
  await state()
  expect(api.reports[0]).toContain('and retitled')
  api.say('maintainer', api.line)
  update('Again', cart('gives a discount', 0))
  expect(await state()).toBe('pending')
})

test("against another base, the default branch's commits need no ticket", async () => {
  const { api, work, update, land, run } = await pullRequest()
  work.git('push', '-q', 'origin', 'HEAD:refs/heads/lower')
  land({ a: '1' })
  work.git('merge', '-q', 'main')
  api.pull.base.ref = 'lower'
  api.pull.head.ref = 'ABC-2-upper'
  update('[ABC-2] Add a file', { b: '1' })
  await run()
  expect(api.statuses.at(-1)?.state).toBe('success')
})

test('a comment that nobody edited approves, though its two times differ', async () => {
  const { api, update, state } = await pullRequest()
  update('Weaken', WEAKENED)
  await state()
  api.say('maintainer', api.line, { updated_at: '2030-01-01T00:00:01Z' })
  expect(await state('issue_comment')).toBe('success')
})

test("an upper layer of GitHub's own stack gets the required status, which answers for the layers below it too", async () => {
  const { api, work, update, state } = await pullRequest()
  function stackOnLower(files: Record<string, string>) {
    work.commit('A commit of a layer that needs no ticket', files)
    work.git('push', '-qf', 'origin', 'HEAD:refs/heads/lower')
    update('[ABC-2] Add to it', { upper: work.tip('HEAD') as string })
  }
  api.pull.base.ref = 'lower'
  api.pull.head.ref = 'ABC-2-upper'
  api.pull.stack = { base: { ref: 'main' } }
  stackOnLower({ a: '1' })
  expect(await state()).toBe('success')

  stackOnLower(WEAKENED)
  expect(await state()).toBe('pending')
  api.say('maintainer', api.line)
  expect(await state('issue_comment')).toBe('success')
})
