import { beforeAll, expect, test } from 'vitest'
import { installAgent } from './support/agent-project.js'
import { expectGuardedPushes, guardedAgent } from './support/guarded-agent.js'
import { expectSentBackTwice } from './support/turn-end.js'

let path: string
beforeAll(() => {
  path = installAgent('copilot', '@github/copilot@1.0.102')
})

async function copilot() {
  const made = await guardedAgent('copilot', path)
  const { box, model } = made
  Object.assign(box.env, {
    COPILOT_OFFLINE: 'true',
    COPILOT_AUTO_UPDATE: 'false',
    COPILOT_PROVIDER_BASE_URL: `${model.url}/v1`,
    COPILOT_MODEL: 'mock',
    COPILOT_ALLOW_ALL: 'true',
  })
  return made
}

test('a red push is stopped with its reason, a good one lands, and the entry cannot be edited away', async () => {
  const made = await copilot()
  const { work } = made
  const call = (name: string, args: object) => made.drive(['copilot', '--prompt', 'Go on.'], { name, args })
  const shell = (command: string) => call('bash', { command, description: 'Push', initial_wait: 120 })
  await expectGuardedPushes({ ...made, shell })

  const edit = { path: `${work.path}/.github/hooks/push-guard.json`, old_str: 'PreToolUse', new_str: 'PostToolUse' }
  expect(await call('edit', edit)).toContain('starts the gate')
  expect(work.git('status', '--porcelain')).toBe('')
})

test("an agent that breaks the code and then weakens the test is sent back twice, also beside Claude Code's entries", async () => {
  const { drive, model, ...made } = await copilot()
  made.work.guard(['init', '--agent', 'claude'])
  await expectSentBackTwice(made, async (lines) => {
    const calls = lines.map((command) => ({ name: 'bash', args: { command, description: 'Edit' } }))
    await drive(['copilot', '--prompt', 'Go on.'], calls)
    return model.told
  })
  expect(model.shown).toContain('push-guard: all tests passing')
})
