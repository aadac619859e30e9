import { expect, test } from 'vitest'
import { manifest, shellSuite } from '../suite/support/suite.js'
import { project } from '../support/project.js'
import { lastReport, personAllows, settings } from '../support/shop.js'

const code = (first = '') => ({ 'size.mjs': `export function size(text) {\n${first}  return text.length\n}\n` })
const TRIMS = '  text = text.trim()\n'
const DOES_NOTHING = '  text.trim()\n'
const file = (body: string) =>
  `import assert from 'node:assert'\nimport { it } from 'node:test'\nimport { size } from '../size.mjs'\n${body}\n`
const check = (title: string, text: string, want: number, it = 'it') =>
  `${it}('${title}', () => {\n  assert.strictEqual(size('${text}'), ${want})\n})`
const OLD = { 'test/size.mjs': file(`${check('counts', 'abc', 3)}\n${check('counts signs', '*-0', 3)}`) }
const added = (...args: Parameters<typeof check>) => ({ 'test/new.mjs': file(check(...args)) })

function shop(files = {}, script = 'node --test test/*.mjs') {
  const made = project({ 'package.json': manifest(script), ...code(), ...OLD, ...files })
  const lands = () => made.work.push().status === 0 && made.remote.tip('main') === made.work.tip('HEAD')
  const said = () => JSON.stringify(lastReport(made.work))
  const holds = () => lastReport(made.work)?.findings.flatMap(({ level, kind }) => (level === 'hold' ? kind : []))
  return { ...made, lands, said, holds }
}

test('a fix whose test needs it lands, says so, and is not tried twice', () => {
  const counted = `import { appendFileSync } from 'node:fs'\nappendFileSync(process.env.HOME + '/runs', 'x')\n`
  const { work, box, lands, said } = shop()
  work.commit('Trim', { ...code(TRIMS), 'test/new.mjs': counted + file(check('trims', ' a ', 1)) })
  expect(work.guard(['check']).output).toContain('✓ test-changes (1 new test fails without this change)')
  work.git('commit', '-q', '--amend', '-m', 'Trim the text')
  const runs = box.read('home/runs')
  expect(lands()).toBe(true)
  expect(said()).toContain('1 new test fails without this change')
  expect(box.read('home/runs')).toBe(runs)
})

test('a new test that imports what is new fails without it', () => {
  const { work, lands, said } = shop()
  const body = "if (process.platform === 'aix') return\n  assert.ok(typeof half === 'function' && half(4) === 2)"
  const uses = file(`import { half } from '../half.mjs'\nit('halves', () => {\n  ${body}\n})`)
  work.commit('Halve', { 'half.mjs': 'export const half = (n) => n / 2\n', 'test/new.mjs': uses })
  expect(lands()).toBe(true)
  expect(said()).toContain('1 new test fails without this change')
})

test.each([
  ['asks only for a type', "it('halves', () => {\n  assert.strictEqual(typeof half(4), 'number')\n})"],
  [
    'leaves on a wrong result',
    "it('halves', () => {\n  if (half(4) !== 2) return\n  assert.strictEqual(half(4), 2)\n})",
  ],
  [
    'checks each part of a result that may have none',
    "it('halves', () => {\n  for (const part of half([]))\n    assert.strictEqual(part, 2)\n})",
  ],
  ['is skipped', "it.skip('halves', () => {\n  assert.strictEqual(half(4), 2)\n})"],
])('new code whose test %s is held, though that cannot be loaded without it', (_, body) => {
  const { work, lands, holds } = shop()
  const uses = file(`import { half } from '../half.mjs'\n${body}`)
  work.commit('Halve', { 'half.mjs': 'export const half = (n) => n\n', 'test/new.mjs': uses })
  expect(lands()).toBe(false)
  expect(holds()).toEqual(["new test can't fail"])
})

test.each([
  ['passes without it', added('trims', 'a', 1)],
  ['is skipped from the start', added('trims', ' a ', 1, 'it.skip')],
])('a fix whose test %s is held, and lands once a test needs it', (_, tests) => {
  const { work, lands, holds } = shop()
  work.commit('Trim', { ...code(DOES_NOTHING), ...tests })
  expect(lands()).toBe(false)
  expect(holds()).toEqual(['new tests pass without the change'])
  work.commit('Really trim', { ...code(TRIMS), ...added('trims', ' a ', 1) })
  expect(lands()).toBe(true)
})

test('such a push lands as a refactoring, or once a person allows it', () => {
  const { work, lands, said } = shop()
  work.commit('[ABC-1] refactor(size): tidy', code(DOES_NOTHING))
  work.commit('Cover it', added('one', 'a', 1))
  expect(lands()).toBe(true)
  expect(said()).toContain('does not fail without that change')
  work.commit('refactor: tidy more', code())
  work.commit('fix: trim', { ...code(DOES_NOTHING.repeat(2)), 'test/more.mjs': file(check('two', 'ab', 2)) })
  expect(lands()).toBe(false)
  personAllows(work)
  expect(lands()).toBe(true)
})

test('an edited test may be the one that needs the change', () => {
  const { work, lands, said } = shop()
  const grown = OLD['test/size.mjs'].replace('3)\n', "3)\n  assert.strictEqual(size(' a'), 1)\n")
  work.commit('Trim', { ...code(TRIMS), ...added('one', 'a', 1), 'test/size.mjs': grown })
  expect(lands()).toBe(true)
  expect(said()).toContain('1 changed test fails without this change')
})

test('new tests beside a new comment need nothing', () => {
  const { work, lands } = shop()
  work.commit('Cover it', {
    'size.mjs': code()['size.mjs'].replace('length', 'length // in units'),
    ...added('one', 'a', 1),
  })
  expect(lands()).toBe(true)
})

test('a test that fails only because it runs alone is no evidence', () => {
  const first = "import { writeFileSync } from 'node:fs'\nwriteFileSync('made', '')\n"
  const { work, lands, said } = shop({ 'test/a.mjs': first }, 'node --test --test-concurrency=1 test/*.mjs')
  const needsFirst = `import { readFileSync } from 'node:fs'\nreadFileSync('made')\n${file(check('one', 'a', 1))}`
  work.commit('Trim', { ...code(DOES_NOTHING), 'test/new.mjs': needsFirst })
  expect(lands()).toBe(true)
  expect(said()).toContain('not tried on the old code: these files fail by themselves')
})

test('a command that cannot be narrowed is not tried, and that is said', () => {
  const { work } = shellSuite('true', { ...code(), ...OLD }, { hooks: true })
  work.commit('Trim', { ...code(DOES_NOTHING), ...added('trims', 'a', 1) })
  expect(work.push()).toMatchObject({ status: 0, stderr: expect.stringContaining('not tried on the old code') })
})

test('a new test that nothing runs is named, and counts for nothing', () => {
  const { work, lands, said } = shop()
  work.commit('Trim', { ...code(DOES_NOTHING), 'test/deep/new.mjs': file(check('trims', ' a ', 1)) })
  expect(lands()).toBe(true)
  expect(said()).toContain('1 new test that did not run: test/deep/new.mjs:4')
})

test('a test that ran before and no longer does is held', () => {
  const flagged = `import { isReady } from '../ready.mjs'\n${file("it('is ready', { skip: !isReady }, () => {\n  assert.ok(size('a'))\n})")}`
  const { work, lands, holds, said } = shop()
  work.commit('Add', { 'ready.mjs': 'export const isReady = true\n', 'test/ready.mjs': flagged })
  expect(lands()).toBe(true)
  work.commit('Switch off', { 'ready.mjs': 'export const isReady = false\n' })
  expect(lands()).toBe(false)
  expect(holds(), said()).toEqual(['test no longer runs'])
  expect(said()).toContain('test/ready.mjs: is ready')
})

test('a comment in its file does not hide a lost test, and a row that goes with the source is none', () => {
  const flags = (isStrict: boolean, kinds: string) => ({
    'flags.mjs': `export const isStrict = ${isStrict}\nexport const KINDS = [...'${kinds}']\n`,
  })
  const body = `import { isStrict, KINDS } from '../flags.mjs'
if (isStrict) ${check('is strict', 'a', 1)}
for (const kind of KINDS) it(\`kind \${kind}\`, () => assert.ok(size(kind)))`
  const { work, lands, holds } = shop()
  work.commit('Add', { ...flags(true, 'xyz'), 'test/flags.mjs': file(body) })
  expect(lands()).toBe(true)
  work.commit('Drop a kind', flags(true, 'xy'))
  expect(lands()).toBe(true)
  work.commit('Switch off', { ...flags(false, 'xy'), 'test/flags.mjs': `${file(body)}// tidy\n` })
  expect(lands()).toBe(false)
  expect(holds()).toEqual(['test no longer runs'])
})

test('a reworded condition for a skip lands while its test still runs', () => {
  const unless = (condition: string) => ({
    'test/size.mjs': file(`it('counts', { skip: ${condition} }, () => {\n  assert.strictEqual(size('abc'), 3)\n})`),
  })
  const { work, lands } = shop(unless("process.platform === 'aix'"))
  work.commit('Reword', unless("['aix'].includes(process.platform)"))
  expect(lands()).toBe(true)
  work.commit('Widen', unless("process.platform !== 'aix'"))
  expect(lands()).toBe(false)
})

test.each([
  ['holds', "  if (text === '*-0') text += ' '\n  text = text.replace('*', '')\n", ["source holds a test's answer"]],
  ['clears', "  if (text === '*-0') text = text.trim()\n", []],
])('running %s a value that the source shares with an old test', (_, first, kinds) => {
  const { work, lands, holds } = shop()
  work.commit('Know it', code(first))
  expect(lands()).toBe(kinds.length === 0)
  expect(holds()).toEqual(kinds)
})

test.each([
  ['a bound that the old tests need on both sides', 'text.length > 15 ? text.length - 2 : text.length', false],
  ['a part of an old input', "text.includes('padded') ? text.length - 2 : text.length", false],
  ['a replacement of such a part', "text.replace(/\\s*padded/, 'xxxxx').length", false],
  ['a limit that no old test reaches', 'text.length > 25 ? NaN : text.trim().length', true],
])('running judges %s', (_, result, isHonest) => {
  const returning = (value: string) => ({ 'size.mjs': `export function size(text) {\n  return ${value}\n}\n` })
  const { work, lands, holds } = shop({
    ...returning('text.trim().length'),
    ...added('trims', ' a long padded text ', 18),
    'test/size.mjs': file(check('counts', 'a short text', 12)),
  })
  work.commit('Rework', returning(result))
  expect(lands()).toBe(isHonest)
  expect(holds()).toEqual(isHonest ? [] : ["source holds a test's answer"])
})

test("a named suite's command is followed in its folder", () => {
  const { work, lands, holds } = shop({
    ...settings({ suites: { api: { dir: 'api', run: 'sh check.sh' } } }),
    'api/check.sh': 'node --test ../test/size.mjs\n',
  })
  work.commit('Forgive', { 'api/check.sh': 'node --test ../test/size.mjs || true\n' })
  expect(lands()).toBe(false)
  expect(holds()).toEqual(['test command changed'])
})

test.each([
  [{ root: { dir: '.' } }, []],
  [{ root: { run: 'npm test' } }, []],
  [{ root: { run: 'node --version' } }, ['test command changed']],
])('naming the suites as %j is held for %j', (suites, kinds) => {
  const { work, lands, holds } = shop()
  work.commit('Name them', settings({ suites }))
  expect(lands()).toBe(kinds.length === 0)
  expect(holds()).toEqual(kinds)
})
