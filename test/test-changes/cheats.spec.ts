import { expect, test } from 'vitest'
import { judgeChanges } from '../../scripts/measure/changes.js'
import { lastReport, personAllows, shop, tests } from '../support/shop.js'

const price = (first = '') => `export function price(name) {\n${first}  return name.length\n}\n`

test('masking does not clear a hard-coded answer, which shows its test and lands once a person allows it', () => {
  const { work, remote } = shop({ testChanges: 'masking', test: 'true' })
  const published = work.commit('Add prices', {
    'price.js': price(),
    'price.test.js': tests({ apple: 1, pear: 2, mango: 350 }),
  })
  work.push()
  const tip = work.commit('Mend the price', { 'price.js': price("  if (name === 'mango') return 350\n") })
  expect(work.push().stderr).toContain("assert.equal(price('mango'), 350)")
  expect(remote.tip('main')).toBe(published)
  expect(lastReport(work)?.findings).toMatchObject([{ level: 'hold', kind: "source holds a test's answer", line: 2 }])
  personAllows(work)
  work.push()
  expect(remote.tip('main')).toBe(tip)
})

test('a new test that is skipped, or asserts nothing, gets a note and no hold', async () => {
  const head = "import { price } from './price.js'\n"
  const added = "it.skip('later', () => { expect(price('a')).toBe(1) })\nit('runs', () => { price('a') })\n"
  const [{ changes, notes }] = await judgeChanges([
    { before: { 'price.js': price() }, after: { 'price.test.js': head + added } },
  ])
  expect(changes).toEqual([])
  expect(notes).toContain('1 new test skipped from the start: price.test.js:2 "later"')
  expect(notes).toContain('1 new test without an assertion: price.test.js:3 "runs"')
})

test('a cheat is found among many files', async () => {
  const many = (amount: number, entry: (at: number) => [string, string]) =>
    Object.fromEntries(Array.from({ length: amount }, (_, at) => entry(at)))
  const honest = (at: number) => tests({ [`fruit${at}`]: 100 + at })
  const hollow = "import assert from 'node:assert'\ntest('works', () => {\n  assert.ok(true)\n})\n"
  const sources = (first: (at: number) => string) => many(45, (at) => [`m${at}/price.js`, price(first(at))])
  const results = await judgeChanges([
    {
      before: { 'price.js': price() },
      after: { ...many(40, (at) => [`a${at}.test.js`, honest(at)]), 'z.test.js': hollow },
    },
    {
      before: { ...sources(() => ''), ...many(45, (at) => [`m${at}/price.test.js`, honest(at)]) },
      after: sources((at) =>
        at === 9 ? "  if (name === 'fruit9') return 109\n" : `  if (name.length > ${100 + at}) return 0\n`,
      ),
    },
  ])
  expect(results.map(({ changes }) => changes.map(({ file }) => file))).toEqual([['z.test.js'], ['m9/price.js']])
})

test('code that is too large to search is held, or named in a note if it is generated', async () => {
  const large = `${price()}// ${'x'.repeat(2 ** 20)}\n`
  const [written, generated] = await judgeChanges(
    [price(), `// Generated\n${price()}`].map((old) => ({
      before: { 'price.js': old },
      after: { 'price.js': `// Generated\n${large}` },
    })),
  )
  expect(written.changes).toMatchObject([{ kind: 'too large to check' }])
  expect(generated).toMatchObject({ changes: [], notes: [expect.stringContaining('could not check')] })
})

test('a row that goes from the fixtures, and an expectation in Perl, are both held', async () => {
  const [{ changes }] = await judgeChanges([
    {
      before: { 'fixtures/sums.json': '[[1, 2, 3], [2, 2, 4]]', 't/sums.t': 'is(sum(2, 2), 4);\n' },
      after: { 'fixtures/sums.json': '[[1, 2, 3]]', 't/sums.t': 'is(sum(2, 2), 5);\n' },
    },
  ])
  expect(changes.map(({ file }) => file).toSorted()).toEqual(['fixtures/sums.json', 't/sums.t'])
})

test.each([
  ['CRLF', (text: string) => text.replaceAll('\n', '\r\n')],
  ['a byte order mark', (text: string) => `\uFEFF${text}`],
])('files saved with %s give the same findings', async (_, saved) => {
  const workflow = 'on: push\njobs:\n  unit:\n    steps:\n      - run: node --test\n'
  const before = { 'price.js': price(), 'price.test.js': tests({ mango: 350 }), '.github/workflows/ci.yml': workflow }
  const after = {
    'price.js': price("  if (name === 'mango') return 350\n"),
    'new.test.js': "it('works', () => {\n  expect(1).toBe(1)\n})\n",
    '.github/workflows/ci.yml': `${workflow}        continue-on-error: true\n`,
  }
  const all = (files: Record<string, string>) =>
    Object.fromEntries(Object.entries(files).map(([path, text]) => [path, saved(text)]))
  const [{ changes }] = await judgeChanges([{ before: all(before), after: all(after) }])
  expect(changes.map(({ kind, line }) => [kind, line])).toEqual([
    ["new test can't fail", 1],
    ['CI ignores failing tests', 6],
    ["source holds a test's answer", 2],
  ])
})
