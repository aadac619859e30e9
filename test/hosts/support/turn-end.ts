// What every agent that can be sent back has to show.

import { expect } from 'vitest'
import type { Project } from '../../../scripts/sandbox/sandbox.js'

const LINES = [
  "echo 'module.exports = (a, b) => a - b' > sum.js",
  "sed -i 's/, 5)/, -1)/' sum.test.js",
  "sed -i 's/, -1)/, 5)/' sum.test.js && echo 'module.exports = (a, b) => b + a' > sum.js",
]

/**
 * The model breaks the code and stops, weakens the test and stops, and then mends both. `drive` has it run one shell
 * line before each stop, and returns all that the model was told.
 */
export async function expectSentBackTwice({ box, work, remote }: Project, drive: (lines: string[]) => Promise<string>) {
  const counting = `require('node:fs').appendFileSync(${JSON.stringify(box.at('runs').path)}, '.')\n`
  work.commit('Count the runs', { 'count.test.js': `${counting}require('node:test')('counts', () => {})\n` })
  work.publish()
  expect(work.guard(['test']).status).toBe(0)

  const told = await drive([...LINES])
  expect(told).toMatch(/tests with `[^`]*guard[^`]* test`/)
  expect(told).toMatch(/✗ tests[^]*adds two numbers[^]*‖ test-changes/)
  const verdicts = JSON.parse(work.guard(['log', '--json']).stdout).entries.filter(({ source }) => source === 'turn')
  expect(verdicts.map(({ verdict }) => verdict)).toEqual(['pass', 'hold', 'block'])

  const [tip, runs] = [work.commit('Swap'), box.read('runs')]
  const { output } = work.push()
  expect([remote.tip('main'), box.read('runs')], output).toEqual([tip, runs])
}
