import { expect, it } from 'vitest'
import { check, shellSuite } from './support/suite.js'

const ALLOW = { settings: { knownFailures: 'allow' } }
const RUN = 'node --test cart.test.mjs'
const tests = (...names: string[]) =>
  `import { it } from 'node:test'\nimport { readFileSync } from 'node:fs'\n` +
  names
    .map(
      (name, at) =>
        `it('${name}', () => { if (readFileSync('broken', 'utf8').includes(${at})) throw new Error('no') })`,
    )
    .join('\n')

it('lets old failures through, and blocks new ones', () => {
  const files = { 'cart.test.mjs': tests('one', 'two', 'three'), broken: '01' }
  const { work, remote, runs } = shellSuite(RUN, files, { ...ALLOW, hooks: true })
  work.commit('Swap a failure', { broken: '02' })
  const { tests: rule, findings } = check(work)
  expect(rule).toMatchObject({ outcome: 'blocked', summary: '1 new, 1 already failing', failing: 1 })
  expect(findings[0]?.details?.[0]).toBe('cart.test.mjs > three')
  const tip = work.commit('Add', { broken: '01', a: '' })
  expect(work.push().stderr).toContain('0 new, 2 already failing')
  expect([remote.tip('main'), runs().length]).toEqual([tip, 4])
})

it('does not excuse a second test of the same name', () => {
  const { work } = shellSuite(RUN, { 'cart.test.mjs': tests('works', 'works'), broken: '0' }, ALLOW)
  work.commit('Break the other', { broken: '01' })
  expect(check(work).tests?.summary).toBe('1 new, 1 already failing')
})

it.each([
  ['exit 1', 'does not name the failing tests'],
  ['printf "1..2\\nnot ok 1 one\\nBail out!\\n"; exit 1', 'later tests may not have run'],
])('blocks and says why when failures can not be told apart: %s', (suite, why) => {
  const { work } = shellSuite(suite, {}, ALLOW)
  work.commit('Add', { a: '' })
  expect(check(work).findings).toMatchObject([{ level: 'block', message: expect.stringContaining(why) }])
})

it('excuses nothing on a first push', () => {
  const { work } = shellSuite(RUN, { 'cart.test.mjs': tests('one'), broken: '0' }, { ...ALLOW, published: false })
  expect(check(work).tests?.summary).toBe('1 new, 0 already failing')
})

it('does not blame a known failure on a change to another test, unless the change hides it', () => {
  const old = tests('one', 'two')
  const { work } = shellSuite(RUN, { 'cart.test.mjs': old, broken: '0' }, ALLOW)
  const replayed = () => check(work, { only: 'tests,test-changes' }).findings.flatMap(({ replay }) => replay ?? [])
  work.commit('Edit the passing test', { 'cart.test.mjs': old.replace('includes(1)', 'includes(7)') })
  expect(replayed()).toEqual([{ outcome: 'passes' }])
  work.commit('Edit the failing test', { 'cart.test.mjs': old.replace('includes(0)', 'includes(7)') })
  expect(replayed()).toMatchObject([{ outcome: 'fails', test: 'one' }])
})
