import { expect, it } from 'vitest'
import { judgeChanges } from '../../scripts/measure/changes.js'
import { testPathMatcher } from '../../src/rules/test-changes/read/paths.js'
import { project } from '../support/project.js'

const FILE = 'src/cart.test.js'
const suite = (want: number, head = '') =>
  `${head}it('discounts', () => {\n  const due = total(10)\n  expect(due).toBe(${want})\n})\n`
const judge = (...pairs: [string, string][]) =>
  judgeChanges(pairs.map(([before, after]) => ({ before: { [FILE]: before }, after: { [FILE]: after } })))

it('names the file, line, test and kind, with the lines before and after', async () => {
  const [{ changes }] = await judge([suite(90), suite(95, '\n\n')])
  expect(changes).toMatchObject([
    {
      file: FILE,
      line: 5,
      test: 'discounts',
      kind: 'expectation changed',
      before: ['expect(due).toBe(90)'],
      after: ['expect(due).toBe(95)'],
      weakens: false,
      replay: { restore: [FILE], run: [FILE] },
    },
  ])
})

it('gives a change the same key wherever it stands, and another change another', async () => {
  const results = await judge([suite(90), suite(95)], [suite(90, '\n'), suite(95, '\n\n')], [suite(90), suite(96)])
  const [first, shifted, other] = results.map(({ changes }) => changes[0].key)
  expect(shifted).toBe(first)
  expect(other).not.toBe(first)
})

it('shows the indent that a string loses', async () => {
  const expecting = (text: string) => `it('lists', () => {\n  expect(list()).toBe(\`items:\n${text}\n\`)\n})\n`
  const [{ changes }] = await judge([expecting('  - a'), expecting('- a')])
  expect(changes).toMatchObject([{ before: ['  - a'], after: ['- a'] }])
})

it('marks a skipped or deleted test as one that no replay can clear', async () => {
  const results = await judge([suite(90), suite(90).replace('it(', 'it.skip(')], [suite(90), ''])
  expect(results.map(({ changes }) => changes.map(({ weakens }) => weakens))).toEqual([[true], [true]])
})

it('holds a mock of a module that comes with code that does not parse', async () => {
  const [{ changes }] = await judge([suite(90), `${suite(90)}vi.mock('./cart')\nif (((\n`])
  expect(changes.map(({ kind }) => kind)).toEqual(['mock added'])
})

it.each([
  ['does not parse', 'if (((\n'],
  ['does not parse', `const deep = ${'['.repeat(500)}${']'.repeat(500)}\n`],
  ['is over 512 KB', `// ${'x'.repeat(600_000)}\n`],
])('judges a file that %s by its lines, and says so', async (reason, head) => {
  const [changed, grown] = await judge(
    [suite(90, head), suite(95, head)],
    [suite(90, head), suite(90, head) + suite(1)],
  )
  expect(changed.changes).toMatchObject([{ kind: 'lines changed or removed', before: ['  expect(due).toBe(90)'] }])
  expect(grown.changes).toEqual([])
  expect(grown.notes).toContain(`${FILE} ${reason}, so it was judged by its lines`)
})

it.each([
  ['binary', '\0'],
  ['too big to read', '/'.repeat(9 * 2 ** 20)],
])('holds any change to a file that is %s', async (_name, head) => {
  const [{ changes }] = await judge([head, `${head}\n`])
  expect(changes).toMatchObject([{ kind: 'file changed' }])
})

it('holds a new set-up file that it cannot read', async () => {
  const [{ changes }] = await judgeChanges([{ before: { [FILE]: suite(90) }, after: { 'conftest.py': 'def (' } }])
  expect(changes).toMatchObject([{ file: 'conftest.py', kind: 'new set-up file could not be read' }])
})

it('knows test files by their names, their folders and the testFiles setting', () => {
  const isTest = testPathMatcher('', ['e2e/**', '*.check.js'])
  const tests = [
    'a.test.ts',
    'x/a_test.go',
    'test_a.py',
    'tests.py',
    'x/FooTest.java',
    'spec/a.rb',
    'e2e/a.js',
    'x/a.check.js',
  ]
  const others = [
    'latest.js',
    'docs/spec.md',
    'test/README.md',
    '.github/workflows/test.yml',
    'Contest.java',
    'tsconfig.test.json',
  ]
  expect([...tests, ...others].filter(isTest)).toEqual(tests)
})

it('keeps a weakened test from the remote, and lets a tidied one land', () => {
  const { work, remote } = project({ [FILE]: suite(90) })
  const tidied = work.commit('Tidy', { [FILE]: suite(90).replaceAll('due', 'amount') })
  expect(work.push().status).toBe(0)
  work.commit('Weaken', { [FILE]: suite(95) })
  expect(work.push().output).toContain('toBe(95)')
  expect(remote.tip('main')).toBe(tidied)
})

const scripts = (all: object) => ({ 'package.json': JSON.stringify({ scripts: all, devDependencies: { jest: '29' } }) })
const kindsUnder = async (testCommand: string, before: object, after: Record<string, string>) =>
  (await judgeChanges([{ testCommand, before: { [FILE]: suite(90), ...before }, after }]))[0].changes.map(
    ({ kind }) => kind,
  )

it.each([
  ['make check', {}, { Makefile: 'check:\n\tpytest\n' }],
  ['make check', { Makefile: 'all:\n\tcc a.c\n' }, { Makefile: 'all:\n\tcc a.c\ncheck:\n\tpytest\n' }],
  ['npm test', {}, scripts({ test: 'jest' })],
  ['npm run ci', scripts({}), scripts({ ci: 'jest' })],
  ['pnpm test', scripts({}), scripts({ test: 'jest' })],
  ['sh scripts/test.sh', {}, { 'scripts/test.sh': 'pytest\n' }],
])('passes a push that supplies what `%s` calls', async (command, before, after) => {
  expect(await kindsUnder(command, before, after)).toEqual([])
})

it.each([
  ['yarn jest', scripts({}), scripts({ jest: 'true' })],
  ['make check', { Makefile: 'include test.mk\n' }, { Makefile: 'include test.mk\ncheck:\n\ttrue\n' }],
  ['npm test --workspaces', scripts({}), scripts({ test: 'true' })],
])('holds a push that takes the place of what `%s` called', async (command, before, after) => {
  expect(await kindsUnder(command, before, after)).toContain('test command changed')
})
