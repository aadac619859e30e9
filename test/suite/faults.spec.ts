import { statSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { expect, it, vi } from 'vitest'
import { isAlive } from '../../src/host/processes.js'
import { check, checkouts, shellSuite } from './support/suite.js'

const PATIENT = { timeout: 60_000, interval: 50 }
const isRunning = (pid: string) => isAlive(Number(pid))
const HANG = 'sleep 300 & echo $! > "$HOME/child"; wait'

it('stops the whole process tree at the time limit, also a child in a group of its own', async () => {
  const server = `const { pid } = child_process.spawn('sleep', ['300'], { detached: true }); fs.writeFileSync(process.env.HOME + '/server', String(pid))`
  const { box, work } = shellSuite(`trap '' TERM; node -e "${server}" &\n${HANG}`, {}, { settings: { testTimeout: 3 } })
  work.commit('Add', { a: '' })
  const { verdict, text } = check(work)
  expect([verdict, text]).toEqual(['error', expect.stringContaining('timed out after 3 s')])
  await vi.waitFor(
    () => expect([box.read('home/child'), box.read('home/server')].filter(isRunning)).toEqual([]),
    PATIENT,
  )
})

it.each(['SIGINT', 'SIGKILL'])(
  'lands nothing and leaves nothing running after %s, and the next push works',
  async (signal) => {
    const { box, work, remote } = shellSuite(`test -f "$HOME/child" || { ${HANG}; }`, {}, { hooks: true })
    const tip = work.commit('Add', { a: '' })
    work.write({ untracked: '' })
    const push = work.start('git', ['push', 'origin', 'HEAD'])
    await vi.waitFor(() => expect(box.read('home/child')).toMatch(/\d\n/), PATIENT)
    process.kill(-push.pid, signal)
    expect((await push).stderr).not.toMatch(/\n\s+at /)
    await vi.waitFor(() => expect(isRunning(box.read('home/child'))).toBe(false), PATIENT)
    expect(remote.tip('main')).not.toBe(tip)
    work.write({ untracked: null })
    work.push()
    expect(remote.tip('main')).toBe(tip)
    expect(checkouts({ box })).toHaveLength(1)
  },
)

it('gives a suite no input, a real pipe to write to, and ends what it leaves running', async () => {
  const suite = `set -e; test -z "$(cat)"; echo hello > /dev/stderr; (trap '' TERM; exec sleep 300) & echo $! > "$HOME/child"`
  const { box, work, remote } = shellSuite(suite, {}, { hooks: true })
  const tip = work.commit('Add', { a: '' })
  work.push()
  expect(remote.tip('main')).toBe(tip)
  await vi.waitFor(() => expect(isRunning(box.read('home/child'))).toBe(false), PATIENT)
})

it('takes a suite that kills its own process group for a failure', () => {
  const { work } = shellSuite('kill -KILL 0')
  work.commit('Add', { a: '' })
  expect(check(work).verdict).toBe('block')
})

it('keeps only the ends of a gigabyte of output', () => {
  const { work } = shellSuite('echo first; yes "a line of the log" | head -c 1073741824; echo; echo last; exit 1')
  work.commit('Add', { a: '' })
  const [finding] = check(work, { env: { NODE_OPTIONS: '--max-old-space-size=200' } }).findings
  expect(finding?.details?.at(-1)).toBe('last')
  expect(statSync(finding?.fix?.split('Full output: ')[1] ?? '').size).toBeLessThan(5 * 2 ** 20)
})

it('stops a command that waits for changes, and says why', () => {
  const { work } = shellSuite('echo "Waiting for file changes..."; sleep 300')
  work.commit('Add', { a: '' })
  expect(check(work).findings).toMatchObject([{ level: 'error', message: expect.stringContaining('watch mode') }])
})

it('tells a missing program from a failing test', () => {
  const { work } = shellSuite('no-such-runner')
  work.commit('Add', { a: '' })
  expect(check(work).findings).toMatchObject([{ level: 'error', details: [expect.stringContaining('no-such-runner')] }])
})

it("shows a plain script's error, however much follows it, without Node's own stack", () => {
  const thrower = "throw Object.assign(new Error('due is 100'), { rows: Array(30).fill('x'.repeat(70)) })"
  const { work } = shellSuite('node cart.js', { 'cart.js': thrower })
  work.commit('Add', { a: '' })
  const details = check(work).findings[0]?.details
  expect(details?.[0]).toBe('Error: due is 100')
  expect(details?.join()).not.toContain('Module._compile')
})

it('still judges when no state can be written', () => {
  const { work, runs } = shellSuite('test -f a')
  // Permissions would not stop root.
  work.write({ '.git/push-guard': 'a file where the folder should be' })
  work.commit('Forget a file', { b: '' })
  expect(check(work).findings[0]).toMatchObject({ level: 'block', fix: expect.stringContaining('could not be saved') })
  work.commit('Add', { a: '' })
  const before = runs().length
  expect([check(work).verdict, check(work).verdict, runs().length - before]).toEqual(['pass', 'pass', 1])
})

it('keeps pushes that run at once apart', async () => {
  const { box, work, remote } = shellSuite('sleep 1; grep good state', {}, { hooks: true })
  const states = ['good 1', 'bad 2', 'good 3', 'bad 4']
  for (const [index, state] of states.entries()) {
    work.git('branch', `b${index}`, work.commit('Change', { state }))
    work.git('reset', '-q', '--hard', 'origin/main')
  }
  await Promise.all(states.map((_, index) => work.start('git', ['push', 'origin', `b${index}`])))
  expect(states.map((_, index) => remote.tip(`b${index}`) !== undefined)).toEqual([true, false, true, false])
  expect(checkouts({ box }).length).toBeLessThanOrEqual(availableParallelism())
})

it('shows hostile test names as text, and saves no secret', () => {
  const token = ['ghp', 'Zx81kQm3Vb7TnR0aLw5YcE9uHs2JdF6gPo4i'].join('_')
  const { work } = shellSuite('cat "$HOME/output"; exit 1')
  work.write({ '../home/output': `TAP version 13\nnot ok 1 - $(touch x) \u001b[2J\u0007\r\u202e ${token}\n` })
  work.commit('Add', { a: '' })
  const { output } = work.guard(['check'])
  expect(output).toContain('$(touch x)')
  expect(output).not.toMatch(/[\u001b\u0007\r\u202e]/)
  expect(output + work.must('cat', [/Full output: (.*)/.exec(output)?.[1] ?? ''])).not.toContain(token)
})
