import { readdirSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import type { Files } from '../../scripts/sandbox/sandbox.js'
import { project } from '../support/project.js'
import { runLine } from './support/results.js'
import { expectFailuresOf, SAMPLES } from './support/samples.js'
import { linkRunner } from './support/suite.js'

const nodeTest = (body: string) => `import assert from 'node:assert'\nimport { it } from 'node:test'\n${body}\n`
const LISTED = [
  'failed broken.test.mjs broken.test.mjs',
  'failed cart.test.mjs cart > discount > takes 10% off',
  'failed cart.test.mjs throws',
  'passed cart.test.mjs cart > adds up',
]

function shop(files: Files) {
  return project({ 'package.json': '{}', ...files }, { hooks: false }).work
}

describe("a runner's own report", () => {
  it('names the tests of node:test, whose reporter prints none and still writes its file', async () => {
    const work = shop(SAMPLES['node-tap']!.files)
    const run = await runLine(work, 'node --test --test-reporter=junit --test-reporter-destination=own.xml')
    expectFailuresOf('node-tap', run)
    expect(run).toMatchObject({ listed: LISTED, output: '' })
    expect(work.read('own.xml')).toContain('takes 10% off')
  })

  it("names the tests of vitest, beside the reporter of the project's settings", async () => {
    const settings = "export default { test: { reporters: ['junit'], outputFile: 'own.xml' } }"
    const work = shop({ ...SAMPLES.vitest!.files, 'vitest.config.mjs': settings })
    linkRunner(work, 'vitest')
    const run = await runLine(work, 'vitest run')
    expectFailuresOf('vitest', run)
    expect(run).toMatchObject({ listed: LISTED, output: expect.not.stringContaining('takes 10%') })
    expect(work.read('own.xml')).toContain('takes 10% off')
  })

  it('counts skipped tests, and a file that is itself the test', async () => {
    const work = shop({ 'a.test.mjs': nodeTest("it.skip('later'); it.todo('some day')"), 'b.test.mjs': '' })
    expect(await runLine(work, 'node --test')).toMatchObject({ end: 0, passed: 1, skipped: 2 })
  })

  it('does not show in the variables of a test, has none of a runner that a test starts, and is gone afterwards', async () => {
    const work = shop({
      'red.mjs': nodeTest("it('is meant to fail', () => assert.fail())"),
      'a.test.mjs': nodeTest(`import { spawnSync } from 'node:child_process'
it('starts a runner', () => {
  assert.equal(process.env.NODE_OPTIONS, '--no-deprecation')
  const env = { ...process.env, NODE_TEST_CONTEXT: undefined }
  assert.equal(spawnSync('node', ['--test', 'red.mjs'], { env }).status, 1)
})`),
    })
    const run = await runLine(work, 'node --test; echo "$NODE_OPTIONS"', { env: { NODE_OPTIONS: '--no-deprecation' } })
    expect(run).toMatchObject({ end: 0, listed: ['passed a.test.mjs starts a runner'] })
    const folder = /--require "(.*)\/node_modules/.exec(run.output)?.[1] ?? '.'
    expect(() => readdirSync(folder)).toThrow('ENOENT')
  })

  it.each([
    ['a run that loses the variable', 'node --test a.test.mjs && NODE_OPTIONS= node --test b.test.mjs', 2],
    ['a file that is killed', 'node --test a.test.mjs killed.mjs', 1],
    ['a run that an earlier failure leaves out', 'node --test a.test.mjs && false && node --test b.test.mjs', 1],
  ])('gives no list after %s', async (_name, line, passed) => {
    const green = nodeTest("it('sells', () => {})")
    const work = shop({
      'a.test.mjs': green,
      'b.test.mjs': green,
      'killed.mjs': "process.kill(process.pid, 'SIGKILL')",
    })
    expect(await runLine(work, line)).toMatchObject({ passed, tests: undefined })
  })

  it('shows a failure that the line hides, also when nothing is printed', async () => {
    const work = shop({ 'a.test.mjs': nodeTest("it('sells', () => assert.fail())") })
    expect(await runLine(work, 'node --test > log || true')).toMatchObject({ end: 1, hidFailures: true })
  })
})

describe('JUnit XML that `results` names', () => {
  const xml = (cases: string) =>
    `<?xml version="1.0"?>\n<testsuites><testsuite name="all">${cases}</testsuite></testsuites>\n`
  const RED = xml(`<testcase classname="Cart" name="adds &amp; rounds" file="./spec/cart.rb"/>
<testsuite><testcase classname="Cart" name="sells"><failure message="no">got 100&#10;want 90</failure></testcase></testsuite>
<testcase name="007"><skipped/></testcase>`)

  it.each([
    ['as written', RED],
    ['with a BOM and CRLF', `\ufeff${RED.replaceAll('\n', '\r\n')}`],
  ])('is read %s, and outranks the exit code', async (_name, text) => {
    const work = shop({ 'api/next': text })
    const run = await runLine(work, 'mkdir -p out/a && cp next out/a/1.xml', { folder: 'api', results: 'out/**/*.xml' })
    expect(run).toMatchObject({ end: 1, hidFailures: true, failures: [{ error: ['got 100', 'want 90'] }] })
    expect(run.listed).toEqual(['failed Cart > sells', 'passed api/spec/cart.rb Cart > adds & rounds', 'skipped 007'])
  })

  it('never counts from an earlier run', async () => {
    const work = shop({ 'old.xml': RED, next: xml('<testcase name="buys"/>') })
    expect(await runLine(work, 'true', { results: 'old.xml' })).toMatchObject({ end: 0, passed: undefined })
    const run = await runLine(work, 'cp next new.xml', { results: './*.xml' })
    expect(run).toMatchObject({ end: 0, passed: 1, tests: undefined })
    expect(await runLine(work, 'cp next old.xml', { results: 'old.xml' })).toMatchObject({ listed: ['passed buys'] })
  })

  it('shows what a test complained of, where the failure itself says nothing', async () => {
    const work = shop({
      next: xml('<testcase name="a"><failure/><system-out>adds:PASS\nsells:FAIL</system-out></testcase>'),
    })
    expect((await runLine(work, 'cp next a.xml', { results: 'a.xml' })).failures).toMatchObject([
      { error: ['sells:FAIL'] },
    ])
  })

  it('gives no list when it is cut short', async () => {
    const work = shop({ next: RED.slice(0, 150) })
    const run = await runLine(work, 'cp next a.xml; exit 2', { results: 'a.xml' })
    expect(run).toMatchObject({ end: 2, hasUnnamedFailure: true, tests: undefined })
  })
})
