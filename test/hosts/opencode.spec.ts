import { spawn } from 'node:child_process'
import { delimiter, join } from 'node:path'
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest'
import { expectGuardedPushes, guardedAgent } from './support/guarded-agent.js'
import { fromCondaForge, fromNpm } from './support/install.js'
import { expectSentBackTwice } from './support/turn-end.js'

const ONLINE_PARTS = ['AUTOUPDATE', 'MODELS_FETCH', 'DEFAULT_PLUGINS', 'LSP_DOWNLOAD', 'SHARE']

let path: string
beforeAll(() => {
  // The package's install script only copies this program. Without rg on the PATH, OpenCode would download it.
  const program = join(
    fromNpm('opencode', ['opencode-ai@1.19.5']),
    `../opencode-${process.platform}-${process.arch}/bin`,
  )
  path = [program, fromCondaForge('ripgrep', ['ripgrep'])].join(delimiter)
})

async function opencode() {
  const made = await guardedAgent('opencode', path)
  const { box, model } = made
  for (const part of ONLINE_PARTS) box.env[`OPENCODE_DISABLE_${part}`] = 'true'
  box.env.npm_config_offline = 'true'
  const options = { baseURL: `${model.url}/v1`, apiKey: 'not-a-key' }
  const provider = { mock: { npm: '@ai-sdk/openai-compatible', options, models: { scripted: {} } } }
  box.write({
    'home/.config/opencode/opencode.json': JSON.stringify({ provider, model: 'mock/scripted', snapshot: false }),
  })
  return made
}

test('a red push is stopped with its reason, a good one lands, and the plugin cannot be overwritten', async () => {
  const made = await opencode()
  const { work } = made
  const call = (name: string, args: object) =>
    made.drive(['opencode', 'run', '--title', 'Test', 'Go on.'], { name, args })
  await expectGuardedPushes({ ...made, shell: (command) => call('bash', { command, description: 'Push' }) })

  const filePath = `${work.path}/.opencode/plugins/push-guard.js`
  expect(await call('write', { filePath, content: '' })).toContain('starts the gate')
  expect(work.git('status', '--porcelain', filePath)).toBe('')
})

test('while OpenCode stays open, an agent that breaks the code and then weakens the test is sent back twice', async () => {
  const { drive, model, ...made } = await opencode()
  const { work } = made
  await expectSentBackTwice(made, async (lines) => {
    const args = ['serve', '--hostname', '127.0.0.1', '--port', '0']
    const server = spawn('opencode', args, { cwd: work.path, env: work.env, stdio: ['ignore', 'pipe', 'ignore'] })
    onTestFinished(() => void server.kill('SIGKILL'))
    let said = ''
    server.stdout.on('data', (chunk) => (said += chunk))
    const url = await vi.waitUntil(() => /http:\/\/127[\d.:]+/.exec(said)?.[0], 60_000)
    const calls = lines.map((command) => ({ name: 'bash', args: { command, description: 'Edit' } }))
    await drive(['opencode', 'run', '--attach', url, '--title', 'Test', 'Go on.'], calls)
    const patience = { timeout: 120_000, interval: 1000 }
    await expect.poll(() => work.guard(['status']).stdout, patience).toMatch(/agent's turn.* passed/)
    return model.told
  })
})
