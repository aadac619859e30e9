import { beforeAll, expect, test } from 'vitest'
import { agentProject, installAgent, sum } from './support/agent-project.js'
import { expectSentBackTwice } from './support/turn-end.js'

const GEMINI = ['gemini', '--yolo', '--model', 'gemini-2.5-flash', '--prompt', 'Go on.']

let path: string
beforeAll(() => {
  path = installAgent('gemini', '@google/gemini-cli@0.72.0')
})

async function gemini() {
  const made = await agentProject(path)
  const { box, work, model } = made
  Object.assign(box.env, {
    GEMINI_API_KEY: 'not-a-key',
    GOOGLE_GEMINI_BASE_URL: model.url,
    GEMINI_CLI_TRUST_WORKSPACE: 'true',
  })
  box.write({
    'home/.gemini/settings.json': JSON.stringify({
      security: { auth: { selectedType: 'gemini-api-key' } },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      tools: { useRipgrep: false },
    }),
  })
  expect(work.guard(['init', '--agent', 'gemini']).status).toBe(0)
  work.commit('Guard Gemini CLI')
  work.publish()
  const call = (name: string, args: object) => made.drive(GEMINI, { name, args })
  return { ...made, call, shell: (command: string) => call('run_shell_command', { command }) }
}

test("although its shell turns git's hooks off, a red push is blocked and a good one lands", async () => {
  const { work, shell, hasLanded } = await gemini()
  expect(work.guard(['doctor', '--agent', 'gemini']).output).toContain('the hook passed a harmless command')

  work.commit('Subtract', sum('a - b'))
  expect(await shell('git push origin HEAD')).toContain('adds two numbers')
  expect(hasLanded()).toBe(false)

  work.commit('Add again', sum('b + a'))
  await shell('git push origin HEAD')
  expect(hasLanded()).toBe(true)
})

test("a commit needs its branch's ticket", async () => {
  const { work, shell } = await gemini()
  work.git('switch', '-qc', 'feature/ABC-12-sum')
  const before = work.tip('HEAD')
  expect(await shell('git commit --allow-empty -m "feat: add nothing"')).toContain('ABC-12')
  expect(work.tip('HEAD')).toBe(before)
})

test('a hook file is not overwritten', async () => {
  const { work, call } = await gemini()
  const before = work.read('githooks/pre-push')
  expect(await call('write_file', { file_path: 'githooks/pre-push', content: 'exit 0\n' })).toContain('push-guard')
  expect(work.read('githooks/pre-push')).toBe(before)
})

test('without the package nothing is pushed', async () => {
  const { work, shell, hasLanded } = await gemini()
  work.commit('Swap', sum('b + a'))
  work.write({ node_modules: null, '.git/push-guard/cli': null, '.git/push-guard-hooks/package': null })
  expect(await shell('git push origin HEAD')).toContain('not installed')
  expect(hasLanded()).toBe(false)
})

test('an agent that breaks the code and then weakens the test is sent back twice', async () => {
  const { drive, model, ...made } = await gemini()
  await expectSentBackTwice(made, async (lines) => {
    await drive(
      GEMINI,
      lines.map((command) => ({ name: 'run_shell_command', args: { command } })),
    )
    return model.told
  })
  expect(model.shown).toContain('push-guard: all tests passing')
})
