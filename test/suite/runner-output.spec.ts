import { readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import type { TestChange } from '../../src/rules/test-changes/types.js'
import { outcomesOf } from '../../src/suite/replay/outcomes.js'
import { seeded } from '../support/random.js'
import { readTally } from './support/results.js'
import { expectFailuresOf, SAMPLES } from './support/samples.js'

const recorded = (name: string) => readFileSync(new URL(`recorded/${name}.txt`, import.meta.url), 'utf8')
const read = (output: string) => readTally(output, '/shop', '')

it.each(Object.keys(SAMPLES))('names the failures of %s, with their errors', (name) => {
  expectFailuresOf(name, read(recorded(name)))
})

it('adds up two runners, and reads through the prefixes of a recursive run', () => {
  const prefixed = (name: string, prefix: string) => recorded(name).replace(/^/gm, prefix)
  const tally = read(`${prefixed('vitest', 'packages/a test: ')}\n${prefixed('mocha', 'b:test: ')}`)
  expect(tally).toMatchObject({ passed: 2, failed: 4 })
  expect(new Set(tally.failures.map(({ file }) => file))).toEqual(
    new Set(['packages/a/broken.test.mjs', 'packages/a/cart.test.mjs', 'b/']),
  )
})

it("counts jest's failures once when it repeats them, and no TAP todo", () => {
  const [listing = '', totals = ''] = recorded('jest').split(/(?=^Test Suites)/m)
  expectFailuresOf('jest', read(`${listing}Summary of all failing tests\n${listing}${totals}`))
  expect(read('1..2\nnot ok 1 later # TODO\nok 2 fine')).toMatchObject({ passed: 1, failures: [] })
})

it("counts bun's failures once when it repeats them, in colour too, and notices when it gave up", () => {
  const repeated = recorded('bun').replace(' 1 pass', '2 tests failed:\n(fail) throws [0.13ms]\n\n 1 pass')
  expectFailuresOf('bun', read(repeated))
  expectFailuresOf('bun', read(repeated.replaceAll('(fail)', '✗').replaceAll('(pass)', '✓')))
  expect(read(repeated)).toMatchObject({ passed: 1, failed: 3, stoppedEarly: false })
  expect(read(`${recorded('bun')}Bailed out after 3 failures`).stoppedEarly).toBe(true)
})

it('takes a flaky test of Playwright for a pass, and notices tests that did not run', () => {
  const flaky = recorded('playwright')
    .replace('2 failed', '1 failed')
    .replace(/^(?= {4}\S+ › throws)/m, '  1 flaky\n')
  expect(read(flaky)).toMatchObject({
    passed: 2,
    failed: 1,
    failures: [{ file: 'cart.test.mjs' }],
    stoppedEarly: false,
  })
  expect(read(`${recorded('playwright')}  1 did not run`).stoppedEarly).toBe(true)
})

it('reads any mangled output without failing', () => {
  const { below, pick } = seeded(7)
  const lines = Object.keys(SAMPLES).flatMap((name) => recorded(name).split('\n'))
  for (let round = 0; round < 300; round++) {
    const start = below(lines.length)
    const mangled = lines.slice(start, start + 80).map((line) => {
      const cut = line.slice(0, below(line.length + 1))
      return pick([line, line, line, cut, pick(lines), cut.repeat(200), `${cut}\0\u202e${pick(lines)}`])
    })
    const { failures, failed = 0, passed = 0 } = read(mangled.join('\n'))
    expect(failed + passed).toBeGreaterThanOrEqual(0)
    for (const { name, error } of failures) expect([name, ...error].join('')).not.toContain('\n')
  }
})

it('puts a replayed failure on the change that it speaks of, and in doubt on all', () => {
  const change = (file: string, test?: string) => ({ test, replay: { restore: [file], run: [file] } }) as TestChange
  const changes = [change('a.test.js', 'adds'), change('a.test.js', 'cart > sells'), change('b.test.js')]
  const outcomes = (name: string, file?: string, doubt?: string) =>
    outcomesOf(changes, [{ name, file, error: [] }], doubt).map(({ outcome }) => outcome)
  expect(outcomes('cart > sells', 'a.test.js')).toEqual(['passes', 'fails', 'passes'])
  expect(outcomes('row 2 of a table', 'a.test.js')).toEqual(['fails', 'fails', 'passes'])
  expect(outcomes('declared in a helper', 'helper.js')).toEqual(['fails', 'fails', 'fails'])
  expect(outcomes('adds', 'a.test.js', 'the run stopped')).toEqual(['fails', 'not-run', 'not-run'])
})
