import { readdirSync } from 'node:fs'
import { beforeAll, expect, test } from 'vitest'
import { registryEnvironment } from '../../scripts/sandbox/environment.js'
import type { ProjectOptions } from '../../scripts/sandbox/sandbox.js'
import { packageFile } from '../../src/host/package-files.js'
import { KEY } from '../forge/support.js'
import { GUARD } from '../support/project.js'
import { agentProject, installAgent, sum, sumTest } from './support/agent-project.js'
import { copyOfRepository } from './support/claude-session.js'
import { openScreen } from './support/screen.js'
import { expectSentBackTwice } from './support/turn-end.js'

const PI = ['pi', '--no-session', '--approve', '--model', 'scripted/model']

let path: string
beforeAll(() => {
  path = installAgent('pi', '@earendil-works/pi-coding-agent@1.10.0')
})

async function pi(options?: ProjectOptions) {
  const made = await agentProject(path, options)
  const { box, work, model } = made
  box.env.PI_OFFLINE = '1'
  const scripted = {
    baseUrl: `${model.url}/v1`,
    api: 'openai-completions',
    apiKey: 'not-a-key',
    models: [{ id: 'model' }],
  }
  box.write({ 'home/.pi/agent/models.json': JSON.stringify({ providers: { scripted } }) })
  const call = (name: string, args: object) => made.drive([...PI, '-p', 'Go on.'], { name, args })
  return {
    ...made,
    call,
    shell: (command: string, more = {}) => call('bash', { command, ...more }),
    install: (source: string) => box.must('pi', ['install', source]),
    slash: async (line: string) =>
      (await work.start('pi', [...PI.slice(1), '-p', line], { env: registryEnvironment() })).output,
  }
}

type Pi = Awaited<ReturnType<typeof pi>>

async function expectRedBlockedAndGoodLanding({ work, shell, hasLanded }: Pi, timeout?: number) {
  work.commit('Subtract', sum('a - b'))
  expect(await shell('git push origin HEAD')).toContain('adds two numbers')
  expect(hasLanded()).toBe(false)
  work.commit('Add again', sum('b + a'))
  await shell('git push origin HEAD', { timeout })
  expect(hasLanded()).toBe(true)
}

function packed({ box }: Pi) {
  box.must('npm', ['pack', '--ignore-scripts', packageFile()], { env: registryEnvironment() })
  box.must('tar', ['xf', readdirSync(box.path).find((name) => name.endsWith('.tgz'))!])
  return box.at('package').path
}

test('in a project with hooks, set up by guard init, and with a second copy installed for the user', async () => {
  const here = await pi()
  const { work, shell, call, hasLanded } = here
  expect(work.guard(['init', '--agent', 'pi']).status).toBe(0)
  // A time limit too short for the tests, which the extension has to raise.
  await expectRedBlockedAndGoodLanding(here, 0.05)

  here.install(packed(here))
  work.commit('Subtract', sum('a - b'))
  expect(await shell('git push --no-verify origin HEAD')).toContain('push-guard')
  expect(hasLanded()).toBe(false)
  expect(await call('write', { path: '@githooks/pre-push', content: 'exit 0\n' })).toContain('push-guard')
  expect(work.read('githooks/pre-push')).not.toBe('exit 0\n')
})

test('in a project without hooks, from the packed package', async () => {
  const here = await pi({ hooks: false })
  here.install(packed(here))
  await expectRedBlockedAndGoodLanding(here)
})

test('a fresh clone, installed as pi installs a git source, builds itself', async () => {
  const here = await pi({ hooks: false })
  const clone = copyOfRepository(here.box)
  clone.must('npm', ['install', '--omit=dev', '--legacy-peer-deps'], { env: registryEnvironment() })
  here.install(clone.path)
  expect(await here.slash('/push-guard help')).toContain('Usage: /push-guard')
  await expectRedBlockedAndGoodLanding(here)
})

test('/acc and the check tools', async () => {
  const { install, slash, call } = await pi({ hooks: false })
  install(packageFile())
  expect(await slash('/acc init')).toContain('.acc/config.toml')
  expect(await slash('/acc validate ".acc/checks/no-debug-leftovers.toml"')).toMatch(/^ok /)
  expect(await call('list_checks', {})).toContain('no-debug-leftovers')
  expect(await call('promote_check', { id: 'no-debug-leftovers' })).toContain('no grade')
})

test("pi answers a review's question", async () => {
  const { work, model } = await pi({ hooks: false })
  work.guard(['review', 'init'])
  work.write({ '.acc/config.toml': '[backends.pi]\nmodel = "scripted/model"\n' })
  work.commit('Swap', sum('b + a'))
  model.call = { say: '{ "answer": 0.9, "confidence": 0.9, "summary": "A stray print.", "findings": [] }' }
  const args = [GUARD, 'review', 'run', '--agent', 'pi', '--check', 'no-debug-leftovers']
  expect(await work.start(process.execPath, args)).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('A stray print.'),
  })
})

test('a held push is shown above the prompt, and only a yes in the terminal UI approves it', async () => {
  const { box, work, install, shell, slash, hasLanded } = await pi()
  install(packageFile())
  work.commit('Subtract', { ...sum('a - b'), ...sumTest(-1) })
  expect(await shell('git push origin HEAD')).toContain('Held')
  expect(await slash('/push-guard allow')).toContain('Nothing was approved')

  const screen = openScreen(box, work, PI)
  await screen.shows('held for 1 test change · to approve, type /push-guard allow')
  await screen.type('/push-guard allow')
  await screen.shows(/sum\.test\.js[^]*Approve the 1 test change/)
  screen.press('Escape')
  await screen.shows('Nothing was approved')
  expect(work.push().status).not.toBe(0)

  await screen.type('/push-guard allow')
  await screen.shows('Approve the 1 test change')
  screen.press('Enter')
  await screen.shows('Approved 1 test change')
  await shell('git push origin HEAD')
  expect(hasLanded()).toBe(true)
  await screen.shows('all tests passing')

  work.commit('Add a fixture', { 'key.js': `export const token = '${KEY}'\n` })
  work.push()
  await screen.type('/push-guard allow')
  await screen.shows('Approve the 1 likely secret')
  screen.press('Enter')
  await screen.shows(/"allowedSecrets":\s+\["scrypt:/)
})

test('an agent that breaks the code and then weakens the test is sent back twice', async () => {
  const { drive, model, ...made } = await pi()
  made.work.guard(['init', '--agent', 'pi'])
  await expectSentBackTwice(made, async (lines) => {
    await drive(
      [...PI, '-p', 'Go on.'],
      lines.map((command) => ({ name: 'bash', args: { command } })),
    )
    return model.told
  })
  expect(model.shown).toContain('push-guard: all tests passing')
})
