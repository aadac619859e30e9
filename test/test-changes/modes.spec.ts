import { expect, test } from 'vitest'
import type { Context } from '../../src/core/context.js'
import { pusherOf } from '../../src/judge/pusher.js'
import { TEST_CHANGES_SETTINGS } from '../../src/rules/test-changes/settings.js'
import { parseTable } from '../../src/settings/parse.js'
import { loosenings } from '../../src/settings/strictness.js'
import { shellSuite } from '../suite/support/suite.js'
import { colleague, lastReport, personAllows, shop, tests } from '../support/shop.js'

const code = (apple: number) => ({ 'price.mjs': `export const price = (name) => (name < 'b' ? ${apple} : 2)\n` })
const example = (name: string, due: number) => ({
  'test/price.mjs': `import assert from 'node:assert'
import { it } from 'node:test'
import { price } from '../price.mjs'
it('has a price', () => {
  assert.strictEqual(price('${name}'), ${due})
})
`,
})
const read = (testChanges: unknown) =>
  parseTable(TEST_CHANGES_SETTINGS, '', (file) =>
    file === 'push-guard.json' ? JSON.stringify({ testChanges }) : undefined,
  )!.settings

test('only a person gets the mode for people, and CI the stricter of the two', () => {
  const { work, remote } = shop({ testChanges: { agents: 'block', people: 'warn' } })
  const tip = work.commit('Weaken', { 'price.test.js': tests({ apple: 9, pear: 2 }) })
  expect(work.push().status).not.toBe(0)
  work.git('config', 'pushGuard.ask', 'browser')
  expect(work.push(undefined, { env: { CLAUDECODE: '1' } }).status).not.toBe(0)
  expect(work.guard(['check'], { env: { CI: 'true' } }).status).toBe(1)
  expect(work.push().stderr).toContain('expectation changed')
  expect(remote.tip('main')).toBe(tip)
})

test.each([
  ['push', true, undefined, {}, 'person'],
  ['push', true, undefined, { CI: 'false' }, 'person'],
  ['push', true, 'codex', {}, 'agent'],
  ['gate', true, undefined, {}, 'agent'],
  ['push', false, undefined, {}, 'agent'],
  ['check', true, 'claude', { GITHUB_ACTIONS: 'true' }, 'unknown'],
] as const)('a %s, terminal: %s, marker: %s, %j', (source, hasTerminal, agent, env, pusher) => {
  expect(pusherOf({ env, agent } as Context, new Map(), source, hasTerminal)).toBe(pusher)
})

test.each([
  ['block', { people: 'warn' }, ['testChanges'], 'block'],
  ['warn', { agents: 'block', people: 'warn' }, [], { agents: 'block', people: 'warn' }],
  ['warn', { agents: 'warn', people: 'warn' }, [], { agents: 'warn', people: 'warn' }],
  [{ agents: 'block', people: 'off' }, 'masking', ['testChanges'], { agents: 'block', people: 'masking' }],
  [{ people: 'off' }, { agents: 'off' }, ['testChanges.agents'], { agents: 'masking', people: 'masking' }],
])('from %j to %j loosens %j', (before, after, keys, judgedUnder) => {
  const [was, is] = [read(before), read(after)]
  expect(loosenings(TEST_CHANGES_SETTINGS, was, is).map(({ key }) => key)).toEqual(keys)
  expect(TEST_CHANGES_SETTINGS.testChanges.stricter(was.testChanges, is.testChanges)).toEqual(judgedUnder)
})

test.each([
  [{ agent: 'off' }, 'the nearest valid key is "testChanges.agents"'],
  [{ people: 'Warn' }, 'the nearest is "warn"'],
  [['warn'], 'is a list'],
])('%j is refused by name', (value, message) => {
  expect(() => read(value)).toThrow(message)
})

function editedOnBranch() {
  const files = { ...code(1), ...example('apple', 1) }
  const made = shellSuite('node --test test/*.mjs', files, { hooks: true })
  made.work.git('switch', '-qc', 'topic')
  const tip = made.work.commit('Try another example', example('pear', 2))
  made.work.push()
  expect(made.remote.tip('topic')).toBe(tip)
  return { ...made, tip }
}

test('code that breaks a test which an earlier push edited is held, in any clone, until it is approved', () => {
  const { work, remote, tip } = editedOnBranch()
  work.commit('Break the code', code(3))
  expect(work.push().stderr).toMatch(/An earlier push let this through[^]*The old test fails/)
  expect(lastReport(work)?.findings).toMatchObject([{ level: 'hold', commit: tip, sourceChanged: true }])
  expect(remote.tip('topic')).toBe(tip)
  personAllows(work)
  work.push()
  expect(remote.tip('topic')).toBe(work.tip('HEAD'))

  // This clone has no approval, but can tell that the old test failed before its own push.
  const other = colleague(work, 'topic')
  other.commit('Go on', code(4))
  expect(other.guard(['check']).status).toBe(0)
})

test('a change is no longer replayed once the trunk has it', () => {
  const { work, remote } = editedOnBranch()
  const other = colleague(work)
  other.commit('Squashed', example('pear', 2))
  other.git('push', '-q')
  work.git('fetch', '-q')
  const tip = work.commit('Change the code', code(3))
  work.push()
  expect(remote.tip('topic')).toBe(tip)
})
