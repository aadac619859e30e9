import { expect, test } from 'vitest'
import { onTerminal } from '../../scripts/sandbox/terminal.js'
import { packageFile } from '../../src/host/package-files.js'
import { GUARD, sandbox } from '../support/project.js'
import { shop, tests } from '../support/shop.js'

const ALLOW = [process.execPath, GUARD, 'allow']
const PUSH = ['git', 'push', 'origin', 'HEAD']

function weakened() {
  const made = shop()
  made.work.commit('Weaken', { 'price.test.js': tests({ apple: 9, pear: 2 }) })
  return { ...made, hasLanded: () => made.remote.tip('main') === made.work.tip('HEAD') }
}

test('guard allow shows the lines of a hold that guard check found, and only a yes approves', async () => {
  const { work, hasLanded } = weakened()
  work.guard(['check'])
  for (const answer of ['\n', 'no\n', '\u0004']) expect((await onTerminal(work, ALLOW, { answer })).status).toBe(1)
  expect((await onTerminal(work, ALLOW, { answer: 'y\n', env: { CLAUDECODE: '1' } })).text).toContain(
    'an agent is running this',
  )
  expect(work.push().status).not.toBe(0)

  const { text } = await onTerminal(work, ALLOW, { answer: 'y\n' })
  expect(text).toMatch(/- +assert.equal\(price\('apple'\), 1\)\n.*\+ +assert.equal\(price\('apple'\), 9\)/)
  work.push()
  expect(hasLanded()).toBe(true)
  expect((await onTerminal(work, ALLOW)).text).toContain('Nothing is held')
})

test('a held push asks a person, and never an agent', async () => {
  const { work, hasLanded } = weakened()
  expect((await onTerminal(work, PUSH, { answer: 'y\n', env: { CURSOR_AGENT: '1' } })).text).not.toContain('[y/N]')
  for (const answer of ['n\n', '\u0003']) await onTerminal(work, PUSH, { answer })
  expect(hasLanded()).toBe(false)
  await onTerminal(work, PUSH, { answer: 'y\n' })
  expect(hasLanded()).toBe(true)
})

test('a person can approve group by group, and is addressed as a person', async () => {
  const { work, remote } = shop()
  const tip = work.commit('Weaken', { 'price.test.js': tests({ apple: 9 }) })
  const { text } = await onTerminal(work, PUSH, { answer: ['g\n', 'n\n', 'y\n'] })
  expect(text).toMatch(/\[y\/N\/g\][^]*Group 1 of 2[^]*test deleted[^]*Group 2 of 2[^]*If you meant this/)
  expect(text).not.toContain('person in charge')
  const rest = await onTerminal(work, ALLOW, { answer: 'y\n' })
  expect(rest.text).toContain('test deleted')
  expect(rest.text).not.toContain('expectation changed')
  work.push()
  expect(remote.tip('main')).toBe(tip)
})

test("guard allow takes the named branch's hold, else the current one's, else the newest", async () => {
  const { work } = shop()
  for (const [at, branch] of ['first', 'second', 'third'].entries()) {
    work.git('switch', '-qc', branch, 'main')
    work.commit('Weaken', { 'price.test.js': tests({ apple: 7 + at, pear: 2 }) })
    work.push()
  }
  const offered = async (...args: string[]) => (await onTerminal(work, [...ALLOW, ...args], { answer: 'n\n' })).text
  work.git('switch', '-q', 'first')
  expect(await offered()).toContain('first → origin')
  expect(await offered('second')).toContain('second → origin')
  expect(await offered('main')).toContain('Nothing is held for main')
  work.git('switch', '-q', 'main')
  expect(await offered()).toContain('third → origin')
})

test("guard allow hands what is taller than the terminal to git's pager, and shows it even where that is missing", async () => {
  const { work } = weakened()
  work.push()
  const shown = async (rows: number, GIT_PAGER: string) => {
    const command = ['sh', '-c', `stty rows ${rows} cols 100; exec "$@"`, 'sh', ...ALLOW]
    return (await onTerminal(work, command, { answer: 'n\n', env: { GIT_PAGER } })).text
  }
  expect(await shown(5, 'sed s/^/paged:/')).toMatch(/^paged:.*expectation changed/m)
  expect(await shown(50, 'sed s/^/paged:/')).not.toContain('paged:')
  expect(await shown(5, 'no-such-pager')).toContain('expectation changed')
})

test('a push from a terminal gets the mode for people', async () => {
  const { work, remote } = shop({ testChanges: { people: 'warn' } })
  const tip = work.commit('Weaken', { 'price.test.js': tests({ apple: 9, pear: 2 }) })
  await onTerminal(work, PUSH, { env: { CURSOR_AGENT: '1' } })
  expect(remote.tip('main')).not.toBe(tip)
  await onTerminal(work, PUSH)
  expect(remote.tip('main')).toBe(tip)
})

test('a terminal gets colour, unless NO_COLOR is set', async () => {
  const { work } = weakened()
  const check = [process.execPath, GUARD, 'check']
  expect((await onTerminal(work, check)).raw).toContain('\u001b[33m')
  expect((await onTerminal(work, check, { env: { NO_COLOR: '1' } })).raw).not.toMatch(/\u001b\[\d+m/)
})

test('the demo runs to its end', () => {
  const output = sandbox().must(process.execPath, [
    packageFile('node_modules/tsx/dist/cli.mjs'),
    packageFile('scripts/demo.ts'),
  ])
  expect(output).toMatch(/What reached the remote\n\[ABC-12\] Round the discount\n\[ABC-12\] Expect the new total/)
})

test("guard test shows the runner's output before the suite has ended", async () => {
  // The suite waits for the answer to its own line, which reaches the shell behind the guard.
  const suite = `printf 'Go on? [y/N] '; until test -e "$HOME/seen"; do sleep 0.1; done`
  const { work } = shop({ test: suite, testTimeout: 30 })
  const line = '"$@" </dev/tty & read -r _; touch "$HOME/seen"; wait $!'
  const ran = await onTerminal(work, ['sh', '-c', line, 'sh', process.execPath, GUARD, 'test'], { answer: 'y\n' })
  expect(ran).toMatchObject({ status: 0, text: expect.stringMatching(/Go on\?[^]*✓ tests/) })
})
