import { readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { RUNNERS } from '../../src/project/runners/index.js'
import { summariesIn } from '../../src/project/runners/tally.js'
import { readTally } from '../suite/support/results.js'

const recorded = (name: string) => readFileSync(new URL(`../suite/recorded/${name}.txt`, import.meta.url), 'utf8')
const read = (output: string) => readTally(output, '/shop', '')
const named = (output: string) => read(output).failures.map(({ name, error }) => [name, error[0]])

it("names unittest's failures, subtests and modules that do not load", () => {
  const output = recorded('unittest')
  expect(named(output)).toEqual([
    ['tests.test_broken', "ModuleNotFoundError: No module named 'missing_module'"],
    ['tests.test_cart.CartTest.test_throws', 'ValueError: no price'],
    ['tests.test_cart.TillTest.setUpClass', 'RuntimeError: no till'],
    ['tests.test_cart.CartTest.test_adds_up', 'AssertionError: 4 != 5'],
    ['tests.test_cart.CartTest.test_each (n=2)', 'AssertionError: 2 != 1'],
    ['tests.test_cart.CartTest.test_each (n=3)', 'AssertionError: 3 != 1'],
    ['tests.test_cart.CartTest.test_wrong', undefined],
  ])
  expect(read(output).failed).toBe(7)
  expect(named(output.replace(/\.test_\w+\)/g, ')'))).toEqual(named(output))
  expect(read('Ran 3 tests in 0.1s\n\nOK (skipped=1, expected failures=1)')).toMatchObject({ passed: 2, failed: 0 })
})

it('notices a module of Maven, or a task of Gradle, that kept tests from running', () => {
  expect(read(recorded('maven')).stoppedEarly).toBe(false)
  expect(read(`${recorded('maven')}[INFO] till ....... SKIPPED`).stoppedEarly).toBe(true)
  expect(read(recorded('gradle')).stoppedEarly).toBe(false)
  expect(read(`${recorded('gradle')}> Task :till:compileJava FAILED`).stoppedEarly).toBe(true)
})

it.each(['unittest', 'maven'])('sees from the summary of %s that its run failed', (name) => {
  expect(summariesIn(recorded(name), RUNNERS)).toEqual([['failed']])
})
