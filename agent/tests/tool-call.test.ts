import { expect, test } from 'claude-code/testing'
import { gateAnswer, PROJECT_CLI, report, startSession, statusOf, World } from './world.js'

const push = { tool: 'Bash', command: 'git push' } as const
const HOOKED_PUSH = gateAnswer({ pushes: [{ cwd: '/shop', hooksRun: true, timeoutSeconds: 300 }] })

test('a call that cannot matter starts no process', async ($, on) => {
  const world = new World(on)

  await $.tool.call({ tool: 'Bash', command: 'ls -l src' })
  await $.tool.call({ tool: 'Write', file_path: '/shop/src/cart.ts', content: 'git push' })
  await $.tool.call({ tool: 'Read', file_path: '/shop/githooks/pre-push' })

  expect(world.calls).toHaveLength(3)
  expect(world.started).toEqual([])
})

test("the gate's refusal stops every tool that runs a line or writes a hook", async ($, on) => {
  const world = new World(on)
  world.cli['gate'] = gateAnswer({ allow: false, text: 'no' })

  expect((await $.tool.call(push)).deny).toBe('no')
  expect((await $.tool.call({ tool: 'Monitor', command: 'git push', description: '', timeout_ms: 1000 })).deny).toBe(
    'no',
  )
  expect((await $.tool.call({ tool: 'Write', file_path: '/shop/githooks/pre-push', content: '' })).deny).toBe('no')
  expect(world.calls).toEqual([])
})

test("the project's own CLI is asked, with the option", { options: { testChanges: 'warn' } }, async ($, on) => {
  const world = new World(on)

  await $.tool.call(push)

  expect(world.started).toEqual([['node', PROJECT_CLI, 'gate', '--agent', 'claude', '--test-changes=warn', '--json']])
})

for (const printed of [new Error('out of memory'), null, { version: 2, allow: true }, { version: 1, allow: true }]) {
  test(`a gate that answers ${printed instanceof Error ? 'with a crash' : JSON.stringify(printed)} refuses`, async ($, on) => {
    const world = new World(on)
    world.cli['gate'] = printed

    expect((await $.tool.call(push)).deny).toContain('could not check')
    expect(world.calls).toEqual([])
  })
}

test('with no CLI to be had pushes are refused, other work goes on, and the build is tried again later', async ($, on) => {
  const world = new World(on)
  world.files.delete(PROJECT_CLI)
  world.programs['node'] = new Error('npm ci failed')

  expect((await $.tool.call(push)).deny).toContain('npm ci failed')
  expect((await $.tool.call({ tool: 'Bash', command: 'git status' })).deny).toBeUndefined()
  expect(world.started).toHaveLength(1)

  world.programs['node'] = ''
  await world.clock.advance(61_000)
  expect((await $.tool.call(push)).deny).toBeUndefined()
})

test('a push gets the time that its hook needs, and never less than it had', async ($, on) => {
  const world = new World(on)
  world.cli['gate'] = HOOKED_PUSH

  await $.tool.call(push)
  await $.tool.call({ ...push, timeout: 400_000 })
  // The types name only the tools of the machine that wrote them.
  await $.tool.call({ ...push, tool: 'PowerShell' as 'Bash' })

  expect(world.calls.map((call) => call['timeout'])).toEqual([300_000, 400_000, 300_000])
})

test('a push that moved to the background has not succeeded yet', async ($, on) => {
  const world = new World(on)
  world.cli['gate'] = HOOKED_PUSH
  world.toolResult = { result: { backgroundTaskId: 'b1' } }

  expect((await $.tool.call(push)).context?.[0]).toContain('has not succeeded yet')
})

test('notes on a passing push come as a toast and reach the model, but not those of an earlier push', async ($, on) => {
  const world = new World(on)
  world.cli['gate'] = HOOKED_PUSH
  world.record(statusOf(report('pass', [{ rule: 'test-changes', level: 'note', message: 'adds 1 test' }])))

  expect((await $.tool.call(push)).context?.[0]).toContain('adds 1 test')
  await world.clock.advance(1000)
  expect((await $.tool.call(push)).context).toBeUndefined()
  expect(world.toasts).toEqual(['adds 1 test'])
})

test('a refusal that the command hid behind exit 0 reaches the model', async ($, on) => {
  const world = new World(on)
  world.cli['gate'] = HOOKED_PUSH
  world.record(statusOf(report('block', [{ rule: 'stack', level: 'block', message: 'would lose 2 commits' }])))

  const { context } = await $.tool.call({ tool: 'Bash', command: 'gh stack sync' })

  expect(context?.[0]).toMatch(/refused the push[^]*would lose 2 commits/)
})

test('only a pull request that was created brings advice, and the second a toast', async ($, on) => {
  const world = new World(on)
  world.cli['gate'] = gateAnswer({ createsPullRequest: { cwd: '/shop' } })
  world.cli['worktree'] = { version: 1, linked: true, text: 'Do not remove it' }
  const create = () => $.tool.call({ tool: 'Bash', command: 'gh pr create --fill' })

  expect((await create()).context).toEqual(['push-guard: Do not remove it'])
  world.toolResult = { result: 'no', isError: true }
  expect((await create()).context).toBeUndefined()
  expect(world.toasts).toEqual([])

  world.toolResult = { result: {} }
  await create()
  expect(world.toasts[0]).toMatch(/^2 pull requests.*integration PR/)
})

test('the check tools are offered only where the project has checks', async ($, on) => {
  const world = new World(on)
  await startSession($, world, false)
  expect(world.tools).toEqual([])

  world.files.set('/shop/.acc/config.toml', '')
  await startSession($, world, false)

  expect(world.tools).toContain('promote_check')
})
