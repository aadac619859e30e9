import { expect, test } from 'vitest'
import type { Snapshot } from '../../src/git/objects.js'
import { cargo } from '../../src/project/runners/cargo.js'
import { failedTestFinder } from '../../src/rules/test-changes/evidence/failed-test.js'
import { outcomesOf } from '../../src/suite/replay/outcomes.js'
import { personAllows } from '../support/shop.js'
import { check, replays, shellSuite } from './support/suite.js'

const HEADER =
  "import assert from 'node:assert'\nimport { readFileSync } from 'node:fs'\nimport { it } from 'node:test'\n"
const suite = (bodies: Record<string, string>) =>
  HEADER +
  Object.entries(bodies)
    .map(([title, body]) => `it('${title}', () => {\n  ${body}\n})\n`)
    .join('')

test.each([
  ['vitest', 'cart > adds 1', 'cart > pays 1'],
  ['vitest, with a hint', 'cart > adds > total 1', 'cart > pays 1'],
  ['jest', 'cart adds: total 2', 'cart adds more 1'],
])("an entry of a snapshot file does not get its neighbour's failure: %s", (_, ...entries) => {
  const file = '__snapshots__/a.test.js.snap'
  const changes = entries.map((entry) => ({ file, test: entry, replay: { restore: [file], run: ['a.test.js'] } }))
  const outcomes = outcomesOf(changes, [{ name: 'cart > adds', file: 'a.test.js', error: [] }], undefined)
  expect(outcomes.map(({ outcome }) => outcome)).toEqual(['fails', 'passes'])
})

test.each([
  [['tests/b.rs'], [undefined, 'tests/b.rs']],
  [
    ['tests/a.rs', 'tests/b.rs'],
    ['tests/a.rs', 'tests/b.rs'],
  ],
  [['src/lib.rs'], ['src/lib.rs', 'src/lib.rs']],
])('of two Rust tests with one name, panics in %j are cited as %j', (panics, cited) => {
  const output = panics.flatMap((file) => [
    'test works ... FAILED',
    '---- works stdout ----',
    `thread 'works' panicked at ${file}:3:5:`,
    'failures:',
  ])
  const files = {
    read: (paths: string[]) => new Map(paths.map((path) => [path, 'fn works() {}'])),
  } as unknown as Snapshot
  const failedTest = failedTestFinder({
    before: files,
    after: files,
    changes: [],
    restored: new Set(),
    isTest: (path) => path.startsWith('tests/'),
  })
  const changes = ['tests/a.rs', 'tests/b.rs'].map((file) => ({
    file,
    test: 'works',
    replay: { restore: [file], run: [file] },
    failedTest,
  }))
  const outcomes = outcomesOf(changes, cargo.readOutput![0]!(output).failures, undefined)
  expect(outcomes.map(({ detail }) => detail?.match(/\w+\/\w+\.rs/)?.[0])).toEqual(cited)
})

test('a new test that needs the new fixture is not taken for an old one', () => {
  const has = (word: string) => `assert.match(readFileSync('test/fixtures/fruit.txt', 'utf8'), /${word}/)`
  const old = { 'has apples': has('apple') }
  const { work } = shellSuite('node --test test/*.mjs', {
    'test/a.test.mjs': suite(old),
    'test/fixtures/fruit.txt': 'apple\n',
  })
  work.commit('Add pears', {
    'test/a.test.mjs': suite({ ...old, 'has pears': has('pear') }),
    'test/fixtures/fruit.txt': 'apple pear\n',
  })
  expect(replays(work)).toEqual([{ outcome: 'passes' }])
})

test('the failure of an approved change is not passed on to its neighbour', () => {
  const files = (due: number, other: string) => ({
    'due.conf': `${due}`,
    'test/a.test.mjs': suite({ due: `assert.equal(readFileSync('due.conf', 'utf8'), '${due}')`, other }),
  })
  const { work } = shellSuite('node --test test/*.mjs', files(90, 'assert.equal(1, 1)'))
  work.commit('Change the price', files(100, 'assert.equal(1, 1)'))
  check(work, { only: 'test-changes' })
  personAllows(work)
  work.commit('Edit the other', files(100, 'assert.equal(2, 2)'))
  expect(check(work, { only: 'test-changes' }).findings[0]).toMatchObject({
    test: 'other',
    replay: { outcome: 'passes' },
  })
})
