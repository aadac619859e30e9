import { symlinkSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { expect, it } from 'vitest'
import type { Files } from '../../scripts/sandbox/sandbox.js'
import { runLine } from '../suite/support/results.js'
import { expectFailuresOf, SAMPLES } from '../suite/support/samples.js'
import { check, manifest } from '../suite/support/suite.js'
import { project } from '../support/project.js'
import { fromCondaForge, fromNpm } from './support/install.js'
import { otherRunners, scriptRunners } from './support/runners.js'
import { expectBlocked, expectLands, expectVerdicts, toolProject } from './support/toolchains.js'

function shop(files: Files) {
  const { work } = project({ 'package.json': '{}', ...files }, { hooks: false })
  symlinkSync(dirname(scriptRunners()), join(work.path, 'node_modules'))
  Object.assign(work.env, otherRunners(work.env.PATH))
  return work
}

it.each([
  ['jest', 'jest > log 2>&1', 'passed cart.test.js cart > adds up'],
  ['mocha', 'mocha > log', 'passed test/cart.js cart > adds up'],
  ['mocha', 'mocha --parallel > log', 'passed test/cart.js cart > adds up'],
  ['playwright', 'playwright test > log', 'passed cart.test.mjs cart > adds up'],
  ['pytest', 'pytest > log', 'passed test_cart.py TestCart > test_adds_up'],
  ['bun', 'bun test', 'passed cart.test.mjs cart > adds up'],
  ['cargo', 'cargo test --no-fail-fast', 'passed cart::adds_up'],
])('lists the tests of %s under `%s`', async (name, line, passed) => {
  const run = await runLine(shop(SAMPLES[name]!.files), line)
  expectFailuresOf(name, run)
  const failed = run.failures.map((failure) => ['failed', failure.file, failure.name].filter(Boolean).join(' '))
  expect(run.listed).toEqual([...failed, passed].toSorted())
})

it.each(['pytest', 'PYTHONPATH=src pytest'])('names a test whose subtest fails under `%s`', async (line) => {
  const work = shop({ 'test_a.py': 'def test_each(subtests):\n    with subtests.test(n=1):\n        assert 1 == 2\n' })
  const { failures } = await runLine(work, line)
  expect(failures[0]).toMatchObject({ file: 'test_a.py', name: 'test_each', error: ['assert 1 == 2'] })
})

it('runs the doctests of a project that has no other tests', () => {
  const code = (due: number) => ({
    'cart.py': `def due():\n    """\n    >>> due()\n    90\n    """\n    return ${due}\n`,
  })
  const { work } = project({ ...code(90), 'pytest.ini': '[pytest]\naddopts = --doctest-modules\n' }, { hooks: false })
  work.commit('Break the discount', code(80))
  expect(check(work, { env: otherRunners(work.env.PATH) }).text).toContain('cart.py > cart.due')
})

it("lists Go's tests, and does not take its cached result for a test that starts `go run`", async () => {
  const tool = (status: number) => ({
    'tool/main.go': `package main\nimport "os"\nfunc main() { os.Exit(${status}) }\n`,
  })
  const work = shop({
    ...tool(0),
    'go.mod': 'module shop\n\ngo 1.20\n',
    'a_test.go': `package shop
import ("os/exec"; "testing")
func TestTool(t *testing.T) { if exec.Command("go", "run", "./tool").Run() != nil { t.Fail() } }
func TestLater(t *testing.T) { t.Skip() }
`,
  })
  expect((await runLine(work, 'go test ./...')).listed).toEqual(['passed shop TestTool', 'skipped shop TestLater'])
  expect((await runLine(work, 'go test ./... && true')).end).toBe(0)
  work.write(tool(1))
  for (const line of ['go test ./...', 'go test ./... && true']) {
    expect((await runLine(work, line)).failures).toMatchObject([{ name: 'TestTool' }])
  }
})

it("sees under npm 12 a failure that a package's script hides", () => {
  const node = fromCondaForge('node-24', ['nodejs=24'])
  const test = (body: string) => `require('node:test')('sells', () => { ${body} })`
  const { work } = project({}, { hooks: false })
  work.commit('Add packages', {
    'package.json': manifest('echo all && npm test --workspaces', { workspaces: ['a', 'b'] }),
    'a/package.json': manifest('NODE_OPTIONS= node --test || true', { name: 'a' }),
    'b/package.json': manifest('node --test', { name: 'b' }),
    'a/a.test.js': test('throw 1'),
    'b/b.test.js': test(''),
  })
  const PATH = [fromNpm('npm-12', ['npm@12'], { path: node }), node, work.env.PATH].join(delimiter)
  expect(check(work, { env: { PATH } }).tests).toMatchObject({ outcome: 'blocked', failing: 1 })
})

it('a folder of tests that CMake no longer builds is held', () => {
  const build = (more: string) => ({
    'CMakeLists.txt': `cmake_minimum_required(VERSION 3.10)
project(shop NONE)
enable_testing()
add_test(NAME starts COMMAND true)
${more}
`,
  })
  const folder = { 'tests/CMakeLists.txt': 'add_test(NAME takes_the_discount_off COMMAND true)\n' }
  const { work, remote } = toolProject(['cmake', 'make'], { ...build('add_subdirectory(tests)'), ...folder })
  const published = remote.tip('main')
  work.commit('Tidy the build', build('# add_subdirectory(tests)'))
  expect(work.push().stderr).toMatch(/1 test that ran before this push no longer does[^]*takes_the_discount_off/)
  expect(remote.tip('main')).toBe(published)
})

it("CMake's tests come before a Makefile's, and an option's new default counts", () => {
  const code = (due: number) => ({ 'cart.c': `int main(void) { return ${due} != 90 + TAX; }\n` })
  const build = (tax: number) => ({
    'CMakeLists.txt': `cmake_minimum_required(VERSION 3.10)
project(shop C)
set(TAX ${tax} CACHE STRING "")
enable_testing()
add_executable(cart cart.c)
target_compile_definitions(cart PRIVATE TAX=\${TAX})
add_test(NAME takes_the_discount_off COMMAND cart)
`,
  })
  const made = toolProject(['cmake', 'make'], { ...code(90), ...build(0), Makefile: 'test:\n\ttrue\n' })
  expectVerdicts(made, code, 'takes_the_discount_off')
  made.work.commit('Mend the discount', code(90))
  expectLands(made)
  made.work.commit('Add tax', build(5))
  expectBlocked(made, 'takes_the_discount_off')
})
