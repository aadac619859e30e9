import { spawn } from 'node:child_process'
import { createInterface } from 'node:readline'
import { beforeAll, expect, test } from 'vitest'
import { installAgent, sum } from './support/agent-project.js'
import { expectGuardedPushes, guardedAgent } from './support/guarded-agent.js'
import { expectSentBackTwice } from './support/turn-end.js'

const ONLINE_FEATURES =
  'apps plugins remote_plugin daemon_auto_start daemon_updates api_key_model_discovery model_catalog_lookup'

let path: string
beforeAll(() => {
  path = installAgent('codex', '@openai/codex@0.177.3')
})

/** What Codex itself says of the project's hooks. */
async function listedHooks(work) {
  const server = spawn('codex', ['app-server'], { cwd: work.path, env: work.env, stdio: ['pipe', 'pipe', 'ignore'] })
  const ask = (id, method, params) => server.stdin.write(`${JSON.stringify({ id, method, params })}\n`)
  ask(1, 'initialize', { clientInfo: { name: 'test', version: '1' } })
  ask(2, 'hooks/list', { cwds: [work.path] })
  let hooks
  for await (const line of createInterface(server.stdout)) {
    const { id, result } = JSON.parse(line)
    if (id !== 2) continue
    hooks = result.data[0].hooks
    server.stdin.end()
  }
  return hooks
}

async function codex() {
  const made = await guardedAgent('codex', path)
  const { box, work, remote, model } = made
  const config = `model = "gpt-5.5"
model_provider = "mock"
approval_policy = "never"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
sandbox_workspace_write = { writable_roots = ["${remote.path}"], exclude_slash_tmp = true }
features = { ${ONLINE_FEATURES.replace(/\w+/g, '$& = false,').slice(0, -1)} }
model_providers.mock = { name = "mock", base_url = "${model.url}/v1", wire_api = "responses", experimental_bearer_token = "not-a-key" }
projects."${work.path}".trust_level = "trusted"
`
  box.write({ 'home/.codex/config.toml': config })
  const hashes = (await listedHooks(work)).map(
    ({ key, currentHash }) => `hooks.state."${key}".trusted_hash = "${currentHash}"\n`,
  )
  const trust = (count = hashes.length) =>
    box.write({ 'home/.codex/config.toml': config + hashes.slice(0, count).join('') })
  const call = (tool: object, sandbox = 'workspace-write') =>
    made.drive(['codex', 'exec', '--sandbox', sandbox, 'Go on.'], tool)
  const shell = (cmd: string, sandbox?: string) =>
    call({ name: 'exec_command', args: { cmd, login: false, yield_time_ms: 30_000 } }, sandbox)
  return { ...made, trust, call, shell }
}

test('a red push is stopped with its reason, and a good one lands', async () => {
  const { trust, shell, ...made } = await codex()
  trust()
  await expectGuardedPushes({ ...made, shell: (line) => shell(line, 'danger-full-access') })
})

test('in the sandbox, where .git is read-only, guard test and git push get their answer', async () => {
  const { work, trust, shell, hasLanded } = await codex()
  trust()
  work.commit('Subtract', sum('a - b'))
  work.write({ 'notes.txt': 'not committed' })
  const red = await shell('touch .git/probe; node_modules/.bin/guard test; git push origin HEAD')
  expect(red).toMatch(/Read-only file system[^]*✗ tests[^]*✗ tests/)
  expect(hasLanded()).toBe(false)

  work.commit('Add again', sum('b + a'))
  const good = await shell('git push origin HEAD')
  expect(hasLanded(), good).toBe(true)
})

test('apply_patch cannot delete a hook, and a shell to type into is refused', async () => {
  const { work, trust, call, shell } = await codex()
  trust()
  const input = '*** Begin Patch\n*** Delete File: githooks/pre-push\n*** End Patch\n'
  expect(await call({ name: 'apply_patch', input })).toContain("would change the guard's hooks")
  expect(work.git('status', '--porcelain')).toBe('')
  expect(await shell('bash')).toContain('typed into')
})

test('doctor agrees with Codex on whether the hook is trusted', async () => {
  const { work, trust } = await codex()
  const both = async (folder = work) => [
    (await listedHooks(folder)).map(({ trustStatus }) => trustStatus).find((status) => status !== 'trusted') ??
      'trusted',
    folder.guard(['doctor', '--agent', 'codex']).status,
  ]
  expect(await both()).toEqual(['untrusted', 1])
  trust(2)
  expect(await both()).toEqual(['untrusted', 1])
  trust()
  expect(await both()).toEqual(['trusted', 0])
  work.git('worktree', 'add', '-q', '../linked')
  expect(await both(work.at('../linked'))).toEqual(['trusted', 0])
  work.write({ '.codex/hooks.json': work.read('.codex/hooks.json').replace('3600', '7200') })
  expect(await both()).toEqual(['modified', 1])
})

test('an agent that breaks the code and then weakens the test is sent back twice', async () => {
  const { trust, call, model, ...made } = await codex()
  trust()
  await expectSentBackTwice(made, async (lines) => {
    await call(lines.map((cmd) => ({ name: 'exec_command', args: { cmd, login: false } })))
    return model.told
  })
})
