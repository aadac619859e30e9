import { describe, expect, test } from 'vitest'
import type { Folder } from '../../scripts/sandbox/sandbox.js'
import { isWorse } from '../../src/judge/turn/failing.js'
import { KEY } from '../forge/support.js'
import { project, sandbox } from '../support/project.js'
import { colleague, personAllows, settings } from '../support/shop.js'

const sum = (expression: string) => ({ 'sum.js': `module.exports = (a, b) => ${expression}\n` })
const sumTest = (expected: number, name = 'sum') => ({
  [`${name}.test.js`]: `const assert = require('node:assert')
const test = require('node:test')
test('${name} of two numbers', () => {
  assert.equal(require('./sum.js')(2, 3), ${expected})
})
`,
})
const COUNTER = { 'count.js': `require('node:fs').appendFileSync(process.env.HOME + '/../runs', '.')\n` }

function session(folder: Folder, { agent = 'claude', id = 'one' } = {}) {
  const at = (moment: string, more = {}) => {
    const input = JSON.stringify({ session_id: id, cwd: folder.path, ...more })
    const { status, stdout, output } = folder.guard(['turn', moment, '--agent', agent], { input })
    expect(status, output).toBe(0)
    return Object.assign({}, ...stdout.split('\n').flatMap((line) => (line ? JSON.parse(line) : [])))
  }
  /** Writes the files and stops, as the agent would. */
  const stop = (files = {}, more = {}) => (folder.write(files), at('end', more))
  return { at, start: () => at('start'), stop }
}

/** A project whose suite this clone has run once, unless `isNew`. */
function adding(values = {}, isNew = false) {
  const manifest = JSON.stringify({ scripts: { test: 'node count.js && node --test' } })
  const made = project({ 'package.json': manifest, ...settings(values), ...COUNTER, ...sum('a + b'), ...sumTest(5) })
  if (!isNew) expect(made.work.guard(['test']).status).toBe(0)
  made.box.write({ runs: '' })
  return { ...made, ...session(made.work), runs: () => made.box.read('runs').length }
}

const PASSED = { systemMessage: 'push-guard: all tests passing' }
const sentBack = (reason: RegExp, line = /./) => ({
  decision: 'block',
  reason: expect.stringMatching(reason),
  systemMessage: expect.stringMatching(line),
})
const ended = (line: RegExp) => ({ systemMessage: expect.stringMatching(line) })

test('red tests and then a weakened test send the agent back, and the push after the mend runs no suite', () => {
  const { work, remote, start, stop, runs } = adding()
  expect(start().hookSpecificOutput.additionalContext).toContain('npx guard test')
  expect(stop(sum('a - b'))).toEqual(sentBack(/sum of two numbers[^]*say so, and stop/, /1 test failing/))
  // As Gemini CLI does after each stop that was sent back.
  expect(start()).toEqual({})
  expect(stop(sumTest(-1))).toEqual(sentBack(/expectation changed/, /held for 1 test change/))
  expect(stop({ ...sum('b + a'), ...sumTest(5) })).toEqual(PASSED)

  const [tip, ran] = [work.commit('Swap'), runs()]
  work.push()
  expect([remote.tip('main'), runs()]).toEqual([tip, ran])
})

test('a turn that changes nothing, only commits, or only switches branch runs nothing and says nothing', () => {
  const { work, start, stop, runs } = adding()
  work.git('switch', '-qc', 'other')
  work.commit('Older work', { 'sum.test.js': null })
  work.git('switch', '-q', 'main')
  work.write(sum('a - b'))
  for (const act of [() => {}, () => work.commit('Subtract'), () => work.git('switch', '-q', 'other')]) {
    start()
    act()
    expect(stop()).toEqual({})
  }
  expect(runs()).toBe(0)
})

test('a person who asks for a failing test gets one, and the next turn answers only for what it breaks', () => {
  const { start, stop, runs } = adding()
  start()
  expect(stop(sumTest(6, 'wish'))).toEqual(sentBack(/wish of two numbers/))
  const ran = runs()
  expect([stop(), runs()]).toEqual([ended(/1 test failing/), ran])

  start()
  expect(stop(sum('b + a'))).toEqual(ended(/1 test failing \(red before this turn too\)/))
  start()
  expect(stop(sum('a * b'))).toEqual(sentBack(/sum of two numbers/))
})

test("what the person had broken or weakened is not the agent's, but the person is still told", () => {
  const { work, start, stop } = adding()
  work.write(sum('a - b'))
  start()
  expect(stop({ 'other.js': '' })).toEqual(ended(/failing/))
  work.write(sumTest(-1))
  start()
  expect(stop({ 'other.js': '// More.\n' })).toEqual(ended(/held for 1 test change/))
})

test('a test that was never committed cannot be bent either, and its hold can be approved', () => {
  const { work, start, stop } = adding()
  work.write(sumTest(6, 'wish'))
  start()
  work.commit('Make it pass', sumTest(5, 'wish'))
  expect(stop()).toEqual(sentBack(/wish\.test\.js/, /held for 1 test change/))
  personAllows(work)
  expect(stop({ notes: '' })).toEqual(PASSED)
})

test("a colleague's work that the turn pulls is not the agent's", () => {
  const { work, start, stop } = adding()
  const other = colleague(work)
  other.commit('Multiply', { ...sum('a * b'), ...sumTest(6) })
  other.publish()
  work.write({ notes: '' })
  start()
  work.git('pull', '-q')
  expect(stop()).toEqual(PASSED)
})

test('an agent is sent back three times at most, and one that undoes its work is told that all is well', () => {
  const { start, stop } = adding()
  start()
  expect([1, 2, 3, 4].map((n) => stop(sum(`a - ${n}`)).decision)).toEqual(['block', 'block', 'block', undefined])
  stop(sum('a + b'))
  start()
  stop(sum('a - b'))
  expect(stop(sum('a + b'))).toEqual(PASSED)
})

describe('the tests are not waited for', () => {
  const NOT_TESTED = ended(/not tested: the tests have not run since the last edit/)

  test('in a clone that has never run them, where the cheap rules still run', () => {
    const { start, stop, runs } = adding({}, true)
    start()
    expect(stop(sum('a - b'))).toEqual(NOT_TESTED)
    start()
    const answer = stop({ 'sum.test.js': null, 'key.js': `export const token = '${KEY}'\n` })
    expect(answer).toEqual(sentBack(/likely secret[^]*deleted/, /have not run since the last edit/))
    expect([JSON.stringify(answer).includes(KEY), runs()]).toEqual([false, 0])
  })

  test('under a command that the turn brought', () => {
    const { start, stop, runs } = adding()
    start()
    const { systemMessage } = stop({ 'package.json': '{ "scripts": { "test": "node --test && node count.js" } }' })
    expect([systemMessage, runs()]).toEqual([expect.stringContaining('have not run'), 0])
  })

  test('when the turn adds a dependency', () => {
    const { work, start, stop, runs } = adding()
    start()
    const manifest = { ...JSON.parse(work.read('package.json')), dependencies: { lib: 'file:lib' } }
    const answer = stop({ 'package.json': JSON.stringify(manifest), 'lib/package.json': '{ "name": "lib" }' })
    expect([answer, runs()]).toEqual([NOT_TESTED, 0])
  })

  test('when they took longer than turnEnd', () => {
    const { start, stop, runs } = adding({ turnEnd: 0.01 })
    start()
    expect([stop(sum('a - b')), runs()]).toEqual([NOT_TESTED, 0])
  })

  test('when they hang', () => {
    const { start, stop } = adding({ test: 'test ! -e hang || sleep 600', turnEnd: 3 })
    start()
    expect(stop({ hang: '' })).toEqual(NOT_TESTED)
  })
})

test('a turn cannot turn its own check off, and the person can', () => {
  const { start, stop } = adding()
  start()
  expect(stop({ ...settings({ turnEnd: false }), ...sum('a - b') })).toEqual(sentBack(/failed[^]*"turnEnd"/))
  stop()
  expect([start(), stop(sum('a * b'))]).toEqual([{}, {}])
})

test('no fault holds a turn, and the person is told of each', () => {
  const { work, start, stop, at } = adding()
  expect(stop()).toEqual(ended(/not tested: the start of this turn was not seen/))
  expect(at('end', { session_id: 7 })).toEqual(ended(/not tested/))
  start()
  expect(stop({ 'push-guard.json': '{ "tset": 1 }', ...sum('a - b') })).toEqual(ended(/could not check/))
  work.write({ 'push-guard.json': null, '.git/push-guard': null })
  work.write({ '.git/push-guard': '' })
  expect(start()).toEqual(ended(/not tested: .*read-only/))
})

test("two entries that fire for one stop make one check, in the agent's own protocol", () => {
  const { work } = adding()
  const [own, shared] = [session(work, { agent: 'copilot' }), session(work)]
  expect(own.at('session').additionalContext).toContain('guard test')
  own.start()
  shared.start()
  expect(shared.stop(sum('a - b'))).toEqual({})
  expect(own.stop()).toMatchObject({ type: 'progress', message: 'push-guard: 1 test failing', decision: 'block' })
  expect(shared.stop()).toEqual({})
})

test('an agent answers for its own worktree, and for one that it made', () => {
  const { work, start, stop } = adding()
  work.git('worktree', 'add', '-q', '../theirs')
  const theirs = session(work.at('../theirs'), { id: 'two' })
  start()
  theirs.start()
  expect(theirs.stop(sum('a - b')).decision).toBe('block')
  expect(stop({}, { cwd: work.at('../theirs').path })).toEqual({})

  start()
  work.git('worktree', 'add', '-q', '../made')
  work.at('../made').write(sum('a * b'))
  expect(stop({}, { cwd: work.at('../made').path }).decision).toBe('block')
})

describe('whose work it is', () => {
  test("deleting the person's failing test is the agent's", () => {
    const { work, start, stop } = adding()
    work.write(sumTest(6, 'wish'))
    start()
    expect(stop({ 'wish.test.js': null })).toEqual(sentBack(/wish\.test\.js/, /held/))
  })

  test('a red commit that it pulls is not', () => {
    const { work, start, stop } = adding()
    const other = colleague(work)
    other.commit('Multiply', sum('a * b'))
    other.publish()
    start()
    work.git('pull', '-q')
    expect(stop()).toEqual(ended(/failing/))
  })

  test('nor is an edit after an interruption, or one that a switch takes along', () => {
    const { work, start, stop } = adding()
    work.git('branch', 'older')
    work.commit('Add a note', { notes: '' })
    start()
    work.write({ 'sum.test.js': null })
    start()
    expect(stop()).toEqual(ended(/held/))
    start()
    work.git('switch', '-q', 'older')
    expect(stop()).toEqual({})
  })

  test('nor are the failures that a partial mend leaves or uncovers', () => {
    const failing = (count: number, ...names: string[]) => ({ tree: '', count, names })
    expect(isWorse(failing(18, 'c', 'd'), failing(20, 'a', 'b'))).toBe(false)
    expect(isWorse(failing(2, 'a.js > x', 'a.js > y'), failing(1, 'a.js'))).toBe(false)
    expect(isWorse(failing(1, 'a.js > y'), failing(1, 'a.js > x'))).toBe(true)
  })

  test('a build script that it brings is not run', () => {
    const { box, work, start, stop } = adding({}, true)
    work.write(sum('a - b'))
    work.guard(['test'])
    start()
    const { scripts } = JSON.parse(work.read('package.json'))
    stop({ 'package.json': JSON.stringify({ scripts: { ...scripts, build: 'touch "$HOME/built"' } }) })
    expect(box.must('ls', ['home'])).not.toContain('built')
  })
})

test('a repository of dotfiles is left alone', () => {
  const home = sandbox().at('home')
  home.git('init', '-q')
  const { start, stop } = session(home)
  expect([start(), stop({ notes: '' }), home.must('ls', ['.git'])]).toEqual([
    {},
    {},
    expect.not.stringContaining('guard'),
  ])
})

test("a mend that the agent's own guard test has seen is in the line, although no file changed", () => {
  const { box, work, start, stop } = adding({ test: 'test ! -e needs || test -e "$HOME/up"' })
  start()
  expect(stop({ needs: '' }).decision).toBe('block')
  box.write({ 'home/up': '' })
  work.guard(['test'])
  expect(stop()).toEqual(PASSED)
})

test('Cursor gets a follow-up, unless the person stopped the turn', () => {
  const { work } = adding()
  const { at, stop } = session(work, { agent: 'cursor' })
  const input = { session_id: undefined, cwd: undefined, conversation_id: 'c', workspace_roots: [work.path] }
  expect(at('session', input).additional_context).toContain('guard test')
  expect(at('start', input)).toEqual({ continue: true })
  expect(stop(sum('a - b'), { ...input, status: 'completed' }).followup_message).toContain('sum of two numbers')
  expect(stop(sum('a * b'), { ...input, status: 'aborted' })).toEqual({})
})
