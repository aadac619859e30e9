// Runs an agent's entries as the agent would. Git brings the shell for them, so none has to be on the PATH.

import { spawnSync } from 'node:child_process'
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Agent, Moment } from '../../agents/agent.js'
import type { Repo } from '../../git/types.js'
import { ownCommand } from '../../host/own-command.js'
import { forgetTurn, readTurn } from '../../judge/turn/record.js'
import { aliasOf } from '../../project/agents/hook-command.js'
import { workingSettings } from '../../rules/settings.js'
import { openStore } from '../../state/store.js'

export interface AgentCheck {
  ok: boolean
  text: string
  fix?: string
}

type Ask = (moment: Moment, input: object) => { hasFailed: boolean; said: string }

/** Files carry the input and the output, because in Codex's sandbox Node's own pipes do neither. */
function asking(repo: Repo, folder: string, agent: Agent): Ask {
  const variable = agent.setup.kind === 'hooks' && agent.setup.rootVariable
  const env = { ...process.env, ...(variable && { [variable]: repo.cwd }) }
  return (moment, input) => {
    const scratch = mkdtempSync(join(tmpdir(), 'push-guard-hook-'))
    writeFileSync(join(scratch, 'in'), JSON.stringify({ cwd: repo.cwd, ...input }))
    const [stdin, stdout] = [openSync(join(scratch, 'in'), 'r'), openSync(join(scratch, 'out'), 'w')]
    const args = ['-c', aliasOf(agent, moment, folder), 'push-guard']
    const { status } = spawnSync('git', args, { cwd: repo.cwd, env, stdio: [stdin, stdout, stdout], timeout: 60_000 })
    for (const descriptor of [stdin, stdout]) closeSync(descriptor)
    const said = readFileSync(join(scratch, 'out'), 'utf8').trim().split('\n')[0] || `exit ${status}`
    rmSync(scratch, { recursive: true, force: true })
    return { hasFailed: status !== 0, said }
  }
}

function tryGate(ask: Ask, fix: string): AgentCheck {
  const refusalOf = (command: string): string | undefined => {
    const { hasFailed, said } = ask('tool', { tool_input: { command } })
    return hasFailed || said.includes('"deny"') ? said : undefined
  }
  const refusal = refusalOf('git status')
  if (refusal) return { ok: false, text: `the hook refuses every command: ${refusal}`, fix }
  return refusalOf('git -c core.hooksPath= commit')
    ? { ok: true, text: 'the hook passed a harmless command and refused one that turns the git hooks off' }
    : { ok: false, text: 'the hook passed a command that turns the git hooks off', fix }
}

/** A turn in which nothing changes, so no test runs. */
function tryTurn(ask: Ask, repo: Repo, folder: string, fix: string): AgentCheck {
  if (workingSettings(repo, folder).settings.turnEnd === false)
    return { ok: true, text: '"turnEnd" is false, so the end of a turn is not checked' }
  const [store, session] = [openStore(repo), `doctor ${process.pid}`]
  const answers = (['start', 'end'] as const).map((moment) => ask(moment, { session_id: session }))
  const hasEnded = readTurn(store, session)?.isOpen === false
  forgetTurn(store, session)
  return hasEnded && !answers.some(({ hasFailed }) => hasFailed)
    ? { ok: true, text: 'the hooks saw a turn start and end' }
    : { ok: false, text: `the hooks did not follow a turn: ${answers.at(-1)?.said}`, fix }
}

export function tryHooks(repo: Repo, folder: string, agent: Agent): AgentCheck[] {
  const ask = asking(repo, folder, agent)
  const fix = `Install the project's packages, then run: ${ownCommand(repo.cwd)} init`
  const gate = tryGate(ask, fix)
  return gate.ok ? [gate, tryTurn(ask, repo, folder, fix)] : [gate]
}
