// What people approved and stored with the last release still counts today. A failure here means that users would be
// asked again, or lose something: mend the code, or add a migration, and leave these cases as they are.

import { chmodSync } from 'node:fs'
import { beforeAll, expect, test } from 'vitest'
import type { Files, Folder } from '../../scripts/sandbox/sandbox.js'
import type { Finding } from '../../src/core/report.js'
import { addHistory, CHECK, checkText, CONFIG, configFor, modelServer, reviewedProject } from '../review/support.js'
import { maker } from '../secrets/made-up.js'
import { project } from '../support/project.js'
import { settings, tests } from '../support/shop.js'
import { adoptRelease, allow, buildRelease, expectToLand, guard, json, pushHeld, upgrade } from './release.js'
import { addTestChanges } from './test-changes.js'

beforeAll(buildRelease)

function branch(work: Folder, name: string, files: Files, { message = 'Change it', from = 'main' } = {}) {
  work.git('switch', '-qc', `held/${name}`, from)
  work.commit(message, files)
  work.git('switch', '-q', 'main')
}

function released(files: Files, ...flags: string[]) {
  const made = project(files, { hooks: false })
  adoptRelease(made.work, ...flags)
  return made
}

const SHOP = { 'price.test.js': tests({ apple: 1 }) }

test("every kind of change to tests, to a runner's settings and to the test command", async () => {
  const made = released(SHOP)
  await addTestChanges(made.work)
  const held = await pushHeld(made)
  expect(new Set(held.map(({ kind }) => kind)).size).toBeGreaterThan(74)
  allow(made.work)

  upgrade(made.work)
  branch(made.work, 'unapproved', { 'price.test.js': tests({ apple: 2 }) })
  const again = await pushHeld(made)
  // A case may also hold something that the release could not see, and so nobody has approved.
  const subject = ({ ref, file, test, kind }: Finding) => JSON.stringify([ref, file, test, kind])
  const approved = new Set(held.map(subject))
  expect(again.filter((finding) => approved.has(subject(finding)))).toEqual([])
  expect(again.map(({ ref }) => ref)).toContain('refs/heads/held/unapproved')
}, 600_000)

test('loosened settings and changed hooks', async () => {
  const strict = { test: 'true', testFiles: ['e2e/**'], protectedBranches: ['main'] }
  const ticket = { keys: ['ABC', 'XY'], conventional: true }
  const manifest = { name: 'shop', devDependencies: { 'push-guard': '0.1.0' } }
  const made = released({ 'package.json': JSON.stringify(manifest, undefined, 2), ...settings({ ...strict, ticket }) })
  const { work } = made
  const off = { test: false, ticket: false, stack: false, secrets: false, actions: false, testChanges: 'off' }
  branch(work, 'off', settings({ ...strict, ...off }))
  const looserTicket = { keys: ['ABC'], lintOnly: false }
  branch(work, 'looser', settings({ test: ':', knownFailures: 'allow', testChanges: 'masking', ticket: looserTicket }))
  branch(work, 'pattern', settings({ ...strict, testChanges: 'warn', ticket: { ...ticket, pattern: 'gh-\\d+' } }))
  branch(work, 'scan', { [CONFIG]: '[run]\nsecret_scan = false\n' })
  branch(work, 'unhooked', {
    'package.json': '{ "name": "shop" }\n',
    'githooks/commit-msg': null,
    'githooks/pre-push': `exit 0\n${work.read('githooks/pre-push')}`,
    'githooks/push-guard.sh': `${work.read('githooks/push-guard.sh')}exit 0\n`,
    'githooks/_/h': 'exit 0\n',
  })
  chmodSync(work.at('githooks/_/pre-push').path, 0o644)
  branch(work, 'mode', {})
  const held = await pushHeld(made)
  const count = (wanted: string) => held.filter(({ kind }) => kind === wanted).length
  expect([count('settings loosened'), count('hook changed')]).toEqual([17, 6])
  allow(work)

  upgrade(work)
  await expectToLand(made)
  branch(work, 'unapproved', { ...settings({ ...strict, ticket, test: 'exit 0' }), 'githooks/pre-push': 'true\n' })
  expect((await pushHeld(made)).map(({ kind }) => kind)).toEqual(['test command changed', 'hook changed'])
})

test('secrets in files and messages, and the hold that sums up a long list', async () => {
  const made = released({})
  const { work } = made
  const make = maker(1)
  const files = {
    'a.env': `API_KEY=${make.alnum(32)}\n`,
    'b.yml': `url: postgres://shop:${make.alnum(16)}@db.shop.io/shop\nsession: ${make.jwt()}\n`,
    'list.txt': Array.from({ length: 50 }, () => `${make.github()}\n`).join(''),
  }
  branch(work, 'files', files)
  expect((await pushHeld(made)).at(-1)?.message).toContain('3 more likely secrets')
  allow(work)
  work.git('branch', '-m', 'held/files', 'later')
  branch(work, 'message', {}, { message: `Log in with ${make.github()}` })
  expect(await pushHeld(made)).toMatchObject([{ message: expect.stringContaining('commit message') }])
  allow(work)

  upgrade(work)
  await expectToLand(made)
  work.git('branch', '-m', 'later', 'held/files')
  await expectToLand(made)
  branch(work, 'unapproved', { 'key.txt': make.github() })
  expect(await pushHeld(made)).toMatchObject([{ rule: 'secrets', file: 'key.txt' }])
})

test("the review's holds", async () => {
  const { model, ...made } = await reviewedProject({ hooks: false })
  const { work } = made
  adoptRelease(work)
  branch(work, 'removed', { [CHECK]: null })
  branch(work, 'demoted', { [CHECK]: checkText('advisory') })
  branch(work, 'disabled', { [CHECK]: checkText('active', { top: 'enabled = false' }) })
  branch(work, 'edited', { [CHECK]: checkText().replace('0.85', '0.99') })
  const limits = 'on_backend_error = "warn"\nmin_block_confidence = 1\nmax_diff_chars = 900\nexclude_globs = ["a/**"]'
  branch(work, 'limits', { [CONFIG]: configFor(model.url, limits) })
  branch(work, 'backend', { [CONFIG]: configFor((await modelServer()).url) })
  work.git('switch', '-qc', 'unreviewed')
  work.commit('Drop the review', { '.acc': null })
  work.publish()
  branch(work, 'first', { [CONFIG]: '[backends.claude]\ncommand = "tools/claude"\n' }, { from: 'unreviewed' })
  expect(new Set((await pushHeld(made)).map(({ message }) => message)).size).toBe(7)
  allow(work)

  upgrade(work)
  await expectToLand(made)
  branch(work, 'unapproved', { [CHECK]: checkText().replace('0.85', '0.9') })
  expect(await pushHeld(made)).toMatchObject([{ rule: 'review', file: CHECK }])
})

test("a grade still lets its check be promoted, and the review's log only grows", async () => {
  const { work, remote } = await reviewedProject({ hooks: false, status: 'advisory' })
  addHistory(work, 10)
  adoptRelease(work)
  expect((await guard(work, ['review', 'grade', 'no-debug'])).status).toBe(0)
  work.commit('Grade the check')
  await work.start('git', ['push'])
  const reviewLog = () => work.must('sh', ['-c', 'cat .git/push-guard/reviews/*'])
  const [listed, logged] = [await json(work, 'review', 'list'), reviewLog()]
  expect(JSON.stringify(listed)).toContain('"pass"')

  upgrade(work)
  expect(await json(work, 'review', 'list')).toMatchObject(listed)
  expect((await guard(work, ['review', 'promote', 'no-debug'])).status).toBe(0)
  const tip = work.commit('Let the check block')
  await work.start('git', ['push'])
  expect(remote.tip('main')).toBe(tip)
  expect(reviewLog().split('\n')).toEqual([logged, expect.any(String)])
})

test('the log, the last result and an open hold read as before, and that hold can be approved', async () => {
  const made = released(SHOP)
  const { work } = made
  branch(work, 'one', { 'price.test.js': tests({ apple: 2 }) })
  await pushHeld(made)
  allow(work)
  await expectToLand(made)
  branch(work, 'two', { 'price.test.js': tests({ apple: 3 }) })
  await pushHeld(made)
  const [status, log] = [await json(work, 'status'), await json(work, 'log')]
  expect([status.holds.length, log.entries.length]).toEqual([1, 4])

  upgrade(work)
  expect(await json(work, 'status')).toMatchObject(status)
  expect(await json(work, 'log')).toMatchObject(log)
  allow(work)
  await expectToLand(made)
  expect((await json(work, 'log')).entries.slice(2)).toMatchObject(log.entries)
})

test("commits that were let past the ticket rule, and an agent's hook", async () => {
  const { work, remote } = released({}, '--agent', 'claude')
  const hook = JSON.parse(work.read('.claude/settings.json')).hooks.PreToolUse[0].hooks[0].command
  const gate = (command: string) => {
    const input = JSON.stringify({ cwd: work.path, tool_name: 'Bash', tool_input: { command } })
    const { status, stdout } = work.run('sh', ['-c', hook], { input, env: { CLAUDE_PROJECT_DIR: work.path } })
    return stdout.includes('"deny"') ? 2 : status
  }
  const commit = (message: string, env = {}) => work.run('git', ['commit', '--allow-empty', '-m', message], { env })
  work.git('switch', '-qc', 'ABC-1')
  expect(commit('Skipped', { GUARD_SKIP: 'ticket' }).status).toBe(0)
  expect([gate('git commit -m Hotfix # ok-commit'), commit('Hotfix').status]).toEqual([0, 0])
  expect(gate('git commit -m Waiting # ok-commit')).toBe(0)

  upgrade(work)
  expect(commit('Waiting').status).toBe(0)
  const exempt = work.tip('HEAD')
  work.push()
  expect(commit('No ticket').stderr).toContain('[ABC-1] No ticket')
  work.commit('No ticket')
  work.push()
  expect(remote.tip('ABC-1')).toBe(exempt)
  expect([gate('git status'), gate('git push --no-verify')]).toEqual([0, 2])
})
