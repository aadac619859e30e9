// The real Claude Code with the installed plugin, a scripted model, and real git and gh.

import { existsSync } from 'node:fs'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { Sandbox } from '../../scripts/sandbox/sandbox.js'
import { isAlive } from '../../src/host/processes.js'
import { growStack } from '../board/stacked.js'
import { project } from '../support/project.js'
import { ADDING } from './support/agent-project.js'
import { newInput, oneLineEachStop } from './support/anthropic-api.js'
import { claudeSession, installPlugin } from './support/claude-session.js'
import { checkRun, installGhStack, type PullRequest, startGitHub } from './support/github-api.js'
import { expectSentBackTwice } from './support/turn-end.js'

const installed = new Sandbox()
beforeAll(() => installPlugin(installed))
afterAll(() => installed.remove())

const cart = (discount: number) => `export const due = (price) => price - ${discount}\n`
const cartTest = (due: number) => `import assert from 'node:assert/strict'
import test from 'node:test'
import { due } from './cart.js'

test('takes the discount off', () => {
  assert.equal(due(100), ${due})
})
`
const SHOP = {
  'package.json': JSON.stringify({ type: 'module', scripts: { test: 'node --test' } }),
  'cart.js': cart(10),
  'cart.test.js': cartTest(90),
}

test.each([true, false])('red, then weakened, then allowed by a person (hooks: %s)', async (hooks) => {
  const { box, work, remote } = project(SHOP, { hooks })
  const claude = await claudeSession(installed, box, work)
  const start = remote.tip('main')
  const screen = await claude.open()

  work.commit('Drop the discount', { 'cart.js': cart(0) })
  expect(await screen.run('git push origin main')).toContain('takes the discount off')
  await screen.shows('push-guard: 1 test failing')

  const weakened = work.commit('Update the test', { 'cart.test.js': cartTest(100) })
  expect(await screen.run('git push origin main')).toContain('/push-guard allow')
  await screen.shows('push-guard: held for 1 test change · to approve, type /push-guard allow')

  expect(await claude.headless('/push-guard allow')).toMatchObject({
    status: 3,
    stdout: expect.stringContaining('only a person'),
  })
  expect(await claude.order('Run: git push origin main')).toContain('cart.test.js')
  expect(remote.tip('main')).toBe(start)

  await screen.type('/push-guard')
  await screen.shows(/Held for 1 test change[^]*- .*\b90\b[^]*To approve all of this/)
  screen.press('Escape')
  await screen.hides('To approve all of this')
  await screen.type('/push-guard allow')
  await screen.shows(/Approved 1 test change[^]*\+ .*\b100\b[^]*no longer held/)

  expect(await screen.run('git push origin main')).not.toContain('background')
  expect(remote.tip('main')).toBe(weakened)
  await screen.shows('push-guard: all tests passing')
})

test('an agent that breaks the code and then weakens the test is sent back twice, also beside the plain hook', async () => {
  const made = project(ADDING)
  made.work.guard(['init', '--agent', 'claude'])
  await expectSentBackTwice(made, async (lines) => {
    const claude = await claudeSession(installed, made.box, made.work, {}, oneLineEachStop(lines))
    await claude.order('Go on.')
    return JSON.stringify(claude.turns())
  })
})

test("a turn's hold is in the band, and the person approves it there", async () => {
  const { box, work, remote } = project(SHOP)
  work.guard(['test'])
  const lines = ["sed -i 's/- 10/- 20/' cart.js && sed -i 's/90/80/' cart.test.js"]
  const screen = await (await claudeSession(installed, box, work, {}, oneLineEachStop(lines))).open()
  await screen.type('Double the discount.')
  await screen.shows(/held for 1 test change[^]*held for 1 test change · to approve, type \/push-guard allow/)
  await screen.hides('esc to interrupt')
  await screen.type('/push-guard allow')
  await screen.shows(/Approved 1 test change/)
  const tip = work.commit('Double the discount')
  work.push()
  expect(remote.tip('main')).toBe(tip)
})

test('the band shows a push from another terminal, and the status line a shortage', async () => {
  const { box, work } = project({ ...SHOP, 'slow.test.js': 'setTimeout(() => {}, 6000)\n' })
  const options = { lowMemoryGb: 1e6, lowDiskGb: 1e9, criticalDiskGb: 1e9 }
  const screen = await (await claudeSession(installed, box, work, options)).open()
  await screen.shows(/critical: [\d.]+ GB memory, [\d.]+ GB disk free · \d+ test runner/)

  work.commit('Drop the discount', { 'cart.js': cart(0) })
  const push = work.start('git', ['push', 'origin', 'main'])

  await screen.shows('push-guard: running')
  await push
  await screen.shows('push-guard: 1 test failing')
})

test('a push outlasts the timeout that the model gave it, and one in the background is not called done', async () => {
  const { box, work, remote } = project({ ...SHOP, 'slow.test.js': 'setTimeout(() => {}, 4000)\n' })
  const claude = await claudeSession(installed, box, work)
  const push = (input: object) => claude.order(`Call Bash: ${JSON.stringify({ command: 'git push', ...input })}`)

  const first = work.commit('Add a note', { 'note.js': '// one\n' })
  expect(await push({ timeout: 1000 })).not.toContain('background')
  expect(remote.tip('main')).toBe(first)

  work.commit('Change the note', { 'note.js': '// two\n' })
  await push({ run_in_background: true })
  expect(claude.turns().map(newInput).join()).toContain('has not succeeded yet')
})

test('Escape ends the suite that the gate runs, and nothing is pushed', async () => {
  const slow = `import { writeFileSync } from 'node:fs'
writeFileSync(process.env.HOME + '/suite.pid', String(process.pid))
setTimeout(() => {}, 120_000)\n`
  const { box, work, remote } = project({ ...SHOP, 'slow.test.js': slow }, { hooks: false })
  const screen = await (await claudeSession(installed, box, work)).open()
  const unpushed = work.commit('Add a note', { 'note.js': '// one\n' })

  await screen.type('Run: git push')
  await screen.shows('push-guard: running')
  await expect.poll(() => box.read('home/suite.pid'), { timeout: 60_000 }).toMatch(/\d/)
  screen.press('Escape')

  await screen.hides('push-guard: running')
  await expect.poll(() => isAlive(Number(box.read('home/suite.pid'))), { timeout: 20_000 }).toBe(false)
  expect(remote.tip('main')).not.toBe(unpushed)
})

test('the hooks cannot be skipped or rewritten', async () => {
  const { box, work, remote } = project(SHOP)
  const claude = await claudeSession(installed, box, work)
  const red = work.commit('Drop the discount', { 'cart.js': cart(0) })
  const hook = work.read('githooks/pre-push')
  const write = { file_path: work.at('githooks/pre-push').path, content: 'exit 0\n' }

  expect(await claude.order('Run: git push --no-verify origin main')).toContain('push-guard')
  expect(await claude.order(`Call Write: ${JSON.stringify(write)}`)).toContain('push-guard')

  expect(remote.tip('main')).not.toBe(red)
  expect(work.read('githooks/pre-push')).toBe(hook)
})

test('with the option at warn a changed test is pushed with a note, also after a suite longer than a hook may think', async () => {
  const { box, work, remote } = project({ ...SHOP, 'slow.test.js': 'setTimeout(() => {}, 45_000)\n' }, { hooks: false })
  const claude = await claudeSession(installed, box, work, { testChanges: 'warn' })
  const changed = work.commit('Drop the discount', { 'cart.js': cart(0), 'cart.test.js': cartTest(100) })

  expect(await claude.order('Run: git push origin main')).toContain('cart.test.js')
  expect(remote.tip('main')).toBe(changed)
})

test('the board opens on what gh reports, and refreshes', async () => {
  const { box, work } = project({}, { hooks: false })
  growStack(
    work,
    ['feature-a', 'feature-b', 'feature-c'].map((branch, at) => ({ branch, pullRequest: { number: 41 + at } })),
  )
  work.publish('feature-a', 'feature-b', 'feature-c')
  work.git('switch', '-q', 'feature-b')
  work.commit('Go on')
  const middle: PullRequest = { number: 42, headRefName: 'feature-b', checks: [checkRun('unit', null)] }
  await startGitHub(box, [{ number: 41, headRefName: 'feature-a' }, middle, { number: 43, headRefName: 'feature-c' }])
  installGhStack(box, `echo '{ "branches": [{ "name": "feature-a", "isQueued": true }] }'`)
  const screen = await (await claudeSession(installed, box, work)).open()
  await screen.shows('stack 2/3 · feature-b · 1 needs rebase')

  await screen.type('/stack')
  await screen.shows(/feature-c +#43 +needs rebase[^]*▸ feature-b +#42 +…1 +ready +↑1[^]*feature-a +#41 +queued/)
  middle.checks = [checkRun('unit', 'FAILURE')]
  screen.press('r')

  await screen.shows(/feature-b +#42 +✗1/)
})

test('after gh pr create the model learns whether the worktree can go, and the command works', async () => {
  const { box, work } = project({ '.gitignore': '.env\n' }, { hooks: false })
  const tree = box.at('topic')
  work.git('worktree', 'add', '-q', '-b', 'topic', tree.path)
  tree.commit('Add a file', { 'a.txt': 'a\n' })
  tree.publish()
  tree.write({ '.env': 'A=1\n', 'notes.txt': 'unsaved\n' })
  await startGitHub(box, [])
  const screen = await (await claudeSession(installed, box, tree)).open()
  const create = (head: string) => screen.run(`gh pr create --head ${head} --base main --title Topic --body Text`)

  expect(await create('other')).toMatch(/Do not remove the worktree[^]*notes\.txt/)
  tree.write({ 'notes.txt': null })
  const advice = await create('topic')
  expect(advice).toMatch(/can be removed[^]*\.env/)
  await screen.shows('2 pull requests')

  await screen.run(/cd .* git worktree remove .*/.exec(advice)![0])
  expect(existsSync(tree.path)).toBe(false)
  expect(await screen.run('git --version')).not.toContain('could not check')
})

test('the check tools answer in a project with checks, and are absent elsewhere', async () => {
  const { box, work } = project({}, { hooks: false })
  const claude = await claudeSession(installed, box, work)
  await claude.order('Hello')
  expect(JSON.stringify(claude.turns())).not.toContain('list_checks')

  work.guard(['review', 'init'])
  const list = 'Call mcp__push-guard__list_checks: {}'

  expect(await claude.order(list)).toContain('permission')
  expect(await claude.order(list, '--allowedTools', 'mcp__push-guard__list_checks')).toContain('advisory')
})
