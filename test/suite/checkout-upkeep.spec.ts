import { existsSync, readdirSync, rmSync, statSync, utimesSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, it, vi } from 'vitest'
import { GUARD } from '../../scripts/sandbox/sandbox.js'
import { tryLock } from '../../src/suite/checkout/lock.js'
import { waitForAny } from '../../src/suite/checkout/turn.js'
import { sandbox } from '../support/project.js'
import { packDependency } from './support/packages.js'
import { check, checkouts, shellSuite } from './support/suite.js'

const PATIENT = { timeout: 60_000, interval: 50 }
const WAIT = 'until test -f "$HOME/go"; do sleep 0.1; done'

it('is private, shown by doctor, and removed by clean and by uninstall', () => {
  const { box, work } = shellSuite('true', {}, { hooks: true })
  work.commit('Add', { a: '' })
  check(work)
  expect(statSync(join(box.path, 'home/.cache/push-guard/checkouts')).mode & 0o777).toBe(0o700)
  expect(work.guard(['doctor']).stdout).toMatch(/tests run in .*\.cache.* \(1 checkout, [\d.]+ MB\)/)
  expect(work.guard(['clean']).stdout).toMatch(/^Removed 1 checkout, which freed [\d.]+ MB/)
  expect([checkouts({ box }), work.guard(['clean']).stdout]).toEqual([[], 'This clone has no checkouts.\n'])
  work.commit('Add more', { b: '' })
  expect([check(work).verdict, checkouts({ box }).length]).toEqual(['pass', 1])
  work.guard(['uninstall'])
  expect(readdirSync(join(box.path, 'home/.cache/push-guard/checkouts'))).toEqual([])
})

it('prunes a checkout whose clone is gone, or that was not used for 30 days', () => {
  const { box, work, remote } = shellSuite('true')
  for (const name of ['gone', 'old', 'recent']) {
    box.git('clone', '-q', remote.path, name)
    box.at(name).commit('Add', { a: '' })
    check(box.at(name))
  }
  rmSync(box.at('gone').path, { recursive: true })
  const slot = dirname(dirname(checkouts({ box }, 'old')[0] ?? ''))
  const then = new Date(Date.now() - 31 * 86_400_000)
  utimesSync(slot, then, then)
  work.commit('Add', { a: '' })
  check(work)
  expect(['gone', 'old', 'recent'].map((name) => checkouts({ box }, name).length)).toEqual([0, 0, 1])
})

it('runs one suite for worktrees that push one tree, and is not cleaned meanwhile', async () => {
  const { box, work, remote, runs } = shellSuite(WAIT, {}, { hooks: true })
  const tip = work.commit('Add', { a: '' })
  const names = ['one', 'two', 'three', 'four']
  for (const name of names) work.git('worktree', 'add', '-q', '-b', name, box.at(name).path)
  const pushes = names.map((name) => box.at(name).start('git', ['push', 'origin', name]))
  await vi.waitFor(() => expect(runs()).toHaveLength(1), PATIENT)
  expect(work.guard(['clean']).stdout).toContain('Left 1 checkout')
  box.write({ 'home/go': '' })
  await Promise.all(pushes)
  expect([names.map((name) => remote.tip(name)), runs().length]).toEqual([names.map(() => tip), 1])
})

it.each([
  [{}, 1],
  [{ testParallel: true }, 2],
])("runs a clone's suites under %j %i at a time, and those of another clone meanwhile", async (settings, atOnce) => {
  const { box, work, remote, runs } = shellSuite(`test -e quick || { ${WAIT}; }`, {}, { settings })
  const tips = ['a', 'b'].map((name) => work.commit('Add', { [name]: '' }))
  const checks = tips.map((tip) =>
    work.start(process.execPath, [GUARD, 'check', '--only', 'tests', '--range', `origin/main..${tip}`]),
  )
  await vi.waitFor(() => expect(runs()).toHaveLength(atOnce), PATIENT)
  box.git('clone', '-q', remote.path, 'other')
  box.at('other').commit('Add', { quick: '' })
  expect([check(box.at('other')).verdict, runs().length]).toEqual(['pass', atOnce + 1])
  box.write({ 'home/go': '' })
  expect((await Promise.all(checks)).map(({ status }) => status)).toEqual([0, 0])
})

it('says what it waits for', async () => {
  const path = join(sandbox().path, 'turn.lock')
  const other = tryLock(path, 'tests of main in shop')
  const progress = vi.fn(() => other?.release())
  const lock = await waitForAny([path], { repo: { cwd: 'cart' }, context: {} }, { label: 'tests of side', progress })
  lock.release()
  expect(progress).toHaveBeenCalledWith('tests of side: waiting for the tests of main in shop, 0 s')
})

it('gives the right verdict after any damage', () => {
  const suite =
    'grep -q good state && grep -q 1 node_modules/dep/index.js && test ! -e stray && test ! -e node_modules/stray'
  const { box, work } = shellSuite(suite, { state: 'good' })
  work.write({ 'package.json': JSON.stringify({ dependencies: { dep: packDependency(box, 1) } }) })
  work.commit('Add', { a: '' })
  check(work)
  const slot = box.at('home').at(
    dirname(dirname(checkouts({ box })[0] ?? ''))
      .split('/home/')
      .at(-1) ?? '',
  )
  const index = readdirSync(slot.path).find((name) => name.startsWith('index-')) ?? ''
  const shelves = readdirSync(join(slot.path, 'shelves'), { recursive: true, encoding: 'utf8' })
  const modules = `shelves/${dirname(shelves.find((path) => path.endsWith('/dep')) ?? '')}`
  const damages = [
    { 'files/work/state': 'evil' },
    { [`${modules}/dep/index.js`]: 'evil' },
    { [`${modules}/dep/index.js`]: null },
    { [`${modules}/stray/index.js`]: '', 'files/work/stray': '' },
    { 'files/work/.git': null, shelves: null },
    { [index]: 'cut sh' },
    { [`${index}.lock`]: '' },
    { 'record.json': '{"version":1,"rec' },
    { files: null },
  ]
  for (const [at, damage] of damages.entries()) {
    slot.write(damage)
    work.commit('Change', { a: String(at) })
    expect(check(work).findings, JSON.stringify(damage)).toEqual([])
  }
})

it('moves to the temporary folder when the cache folder is of no use', () => {
  const { box, work, runs } = shellSuite('true')
  work.commit('Add', { a: '' })
  expect(check(work, { env: { XDG_CACHE_HOME: join(work.path, 'cache') } }).verdict).toBe('pass')
  expect(runs()[0]).toContain(join(box.path, 'tmp'))
  expect(existsSync(join(work.path, 'cache/push-guard/checkouts'))).toBe(false)
})

it('lies below no hidden folder in a project that serves files with Express', () => {
  const { work } = shellSuite('! pwd | grep -F /.', { 'package.json': '{}', 'node_modules/send/index.js': '' })
  work.commit('Add', { a: '' })
  expect(check(work).verdict).toBe('pass')
  expect(work.guard(['clean']).stdout).toMatch(/^Removed 1 checkout/)
})
