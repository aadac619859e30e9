import { readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { project } from '../support/project.js'
import { readTally } from './support/results.js'
import { check } from './support/suite.js'

/** `adds up` fails on the tries for which `condition` holds. Each try of each file is written to the sandbox's `tries`. */
function flakyProject(condition: string, settings = {}) {
  const test = (name: string, fails: string) => `const fs = require('node:fs')
const log = process.env.HOME + '/../tries'
const tries = fs.readFileSync(log, 'utf8').split('${name}').length
fs.appendFileSync(log, '${name}\\n')
require('node:test')('${name}', () => { if (${fails}) throw new Error('no') })`
  const made = project({ 'push-guard.json': JSON.stringify({ test: 'node --test --test-concurrency=1', ...settings }) })
  made.box.write({ tries: '' })
  const files = { 'cart.test.js': test('adds up', condition), 'stock.test.js': test('counts', 'false') }
  const tip = made.work.commit('Add tests', files)
  return { ...made, tip, tries: () => made.box.read('tries').trim().split('\n') }
}

it('tries the failing file again, then all, and names the flaky test in the report and the log', () => {
  const { work, remote, tip, tries } = flakyProject('tries === 1')
  expect(work.push().stderr).toContain('flaky: cart.test.js > adds up failed, and passed on a second try')
  expect(remote.tip('main')).toBe(tip)
  expect(tries()).toEqual(['adds up', 'counts', 'adds up', 'adds up', 'counts'])
  expect(work.read('.git/push-guard/log.jsonl')).toContain('"file":"cart.test.js","kind":"flaky test","test":"adds up"')
})

it.each([
  ['fails again', 'true', {}, 3],
  ['passes only by itself', 'tries !== 2', {}, 5],
  ['may not be tried again', 'tries === 1', { flakyTests: 'block' }, 2],
])('blocks a test that %s', (_, condition, settings, count) => {
  const { work, tries } = flakyProject(condition, settings)
  expect(check(work).findings).toMatchObject([{ level: 'block', message: '1 test failed' }])
  expect(tries()).toHaveLength(count)
})

it("finds the file of mocha's failure in its stack", () => {
  const { failures } = readTally(readFileSync(new URL('recorded/mocha.txt', import.meta.url), 'utf8'), '/shop', 'web')
  expect(failures.map(({ testFile }) => testFile)).toEqual(['web/test/cart.js', 'web/test/cart.js'])
})
