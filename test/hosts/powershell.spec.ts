import { join } from 'node:path'
import { expect, test } from 'vitest'
import { findAgent } from '../../src/agents/index.js'
import { hookCommand } from '../../src/project/agents/hook-command.js'
import { project } from '../support/project.js'
import { fromCondaForge } from './support/install.js'

test("the agents' entries pass, refuse with their reason, and fail closed under PowerShell", () => {
  const programs = fromCondaForge('powershell', ['powershell'])
  const { work } = project({ 'src/app.js': '' })
  const env = {
    PATH: `${work.env.PATH}:${programs}`,
    DOTNET_ROOT: join(programs, '../lib/dotnet'),
    DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1',
    POWERSHELL_TELEMETRY_OPTOUT: '1',
    POWERSHELL_UPDATECHECK: 'Off',
  }
  const ask = (name: string, command: string, moment = 'tool') => {
    const input = JSON.stringify({ cwd: work.path, session_id: '1', tool_name: 'PowerShell', tool_input: { command } })
    return work
      .at('src')
      .run('pwsh', ['-NoProfile', '-Command', hookCommand(findAgent(name), moment, '')], { env, input })
  }

  expect(ask('codex', 'git status')).toMatchObject({ status: 0, output: '' })
  for (const name of ['claude', 'codex', 'copilot', 'cursor', 'gemini']) {
    const { status, stdout } = ask(name, 'git push --no-verify')
    expect([status, JSON.stringify(JSON.parse(stdout))], name).toEqual([0, expect.stringMatching(/"deny".*✗ bypass/)])
  }
  expect(ask('codex', '', 'start').stdout).toContain('guard test')
  work.write({ 'githooks/push-guard.sh': null, '.git/push-guard-hooks': null })
  expect(ask('codex', 'git status').status).toBe(2)
  expect(ask('codex', '', 'end').status).toBe(1)
})
