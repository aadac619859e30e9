// `guard doctor --agent`: whether an agent will meet the guard in this project.

import { createHash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { parse } from 'smol-toml'
import type { Agent, ExtensionSetup, HookSetup, InstalledHook, Machine } from '../../agents/agent.js'
import { GuardError } from '../../core/error.js'
import type { Repo } from '../../git/types.js'
import { ownCommand } from '../../host/own-command.js'
import { readText } from '../../host/text-file.js'
import { hookCommand, hooksOf, pluginText } from '../../project/agents/hook-command.js'
import { isSameCode, listsOf } from '../../project/agents/registration.js'
import { agentNamed, ownEntries, settingsText, unseenTools } from './installed.js'
import { faultyLine, isObject, valueAt } from './settings-file.js'
import { type AgentCheck, tryHooks } from './try-hooks.js'

const userText = (file: string): string => readText(join(homedir(), file)) ?? ''

function readToml(path: string): unknown {
  try {
    return parse(readText(path) ?? '')
  } catch {
    throw new GuardError(`${path} is not valid TOML, so the agent cannot start`)
  }
}

function machineOf(repo: Repo): Machine {
  const sha256 = (text: string): string => createHash('sha256').update(text).digest('hex')
  return { env: process.env, home: homedir(), roots: [repo.cwd, dirname(repo.commonDir)], join, readToml, sha256 }
}

/** The texts of the agent's settings. The nearest win, and come first. */
function settingsTexts(repo: Repo, { file }: Agent): string[] {
  return [settingsText(repo, file.replace('.json', '.local.json')), settingsText(repo, file), userText(file)]
}

/** An install for all of the user's projects, which makes the project's entries needless. */
function isInstalledForUser(repo: Repo, agent: Agent, setup: HookSetup | ExtensionSetup): boolean {
  if (setup.kind === 'extension') return /push-guard/.test(userText(setup.installed))
  const { pluginList } = setup
  const lists = pluginList ? settingsTexts(repo, agent).map((text) => valueAt(text, pluginList)) : []
  const plugins = lists.flatMap((list) => (isObject(list) ? Object.entries(list) : []))
  return plugins.find(([plugin]) => plugin.startsWith('push-guard@'))?.[1] === true
}

function checkHooks(repo: Repo, folder: string, agent: Agent, setup: HookSetup, fix: string): AgentCheck[] {
  const { file, title } = agent
  const text = settingsText(repo, file)
  const installed: InstalledHook[] = []
  for (const { moment, event } of hooksOf(setup)) {
    const own = ownEntries(file, text, ['hooks', event])
    if (own.length === 0) return [{ ok: false, text: `${file} lacks the guard's ${event} hook`, fix }]
    const entry = own.find(({ runs }) => runs === hookCommand(agent, moment, folder))
    if (!entry) return [{ ok: false, text: `the ${event} hook in ${file} is not the one for this project`, fix }]
    const unseen = unseenTools(setup, moment, entry)
    if (unseen.length > 0) return [{ ok: false, text: `the ${event} hook does not see ${unseen.join(', ')}`, fix }]
    const { path, matcher } = entry
    const hook = valueAt(text, path) as InstalledHook['hook']
    installed.push({ event, place: [Number(path[2]), Number(path[4] ?? 0)], matcher, hook })
  }
  if (setup.offSwitch) {
    const [key, off] = setup.offSwitch
    const values = settingsTexts(repo, agent).map((settings) => valueAt(settings, key))
    if (values.find((value) => value !== undefined) === off)
      return [{ ok: false, text: `"${key.join('.')}" turns all hooks off in ${title}`, fix: 'Remove that setting.' }]
  }
  const skipped = setup.whySkipped?.(installed, machineOf(repo))
  return [...tryHooks(repo, folder, agent), ...(skipped ? [{ ok: false, ...skipped }] : [])]
}

function inspect(repo: Repo, folder: string, agent: Agent): AgentCheck[] {
  const { name, title, file, setup } = agent
  const fix = `${ownCommand(join(repo.cwd, folder))} init --agent ${name}`
  const text = settingsText(repo, file)
  const found = { ok: true, text: `${file} has the guard` }
  const missing = { ok: false, text: `${file} does not have the guard`, fix }
  if (setup.kind === 'plugin')
    return isSameCode(text, pluginText(agent, setup, folder)) ? [found, ...tryHooks(repo, folder, agent)] : [missing]

  const entries = listsOf(setup).flatMap((list) => ownEntries(file, text, list))
  if (entries.length === 0)
    return [
      isInstalledForUser(repo, agent, setup) ? { ok: true, text: `push-guard is installed in ${title}` } : missing,
    ]
  const line = faultyLine(text, { disallowComments: !setup.comments })
  if (line) {
    const problem = `${title} cannot read line ${line} of ${file}`
    return [{ ok: false, text: problem, fix: 'Take out the comment or the trailing comma.' }]
  }
  if (setup.kind === 'hooks') return [found, ...checkHooks(repo, folder, agent, setup, fix)]
  const from = join(repo.cwd, setup.base === '..' ? dirname(file) : '')
  if (entries.some(({ runs }) => existsSync(join(from, runs, 'package.json')))) return [found]
  return [
    { ok: false, text: `${file} names ${entries[0]?.runs}, which is missing`, fix: "Install the project's packages." },
  ]
}

export function checkAgentHook(repo: Repo, folder: string, name: string): AgentCheck[] {
  const agent = agentNamed(name)
  try {
    return inspect(repo, folder, agent)
  } catch (error) {
    if (!(error instanceof GuardError)) throw error
    return [{ ok: false, text: error.message, fix: 'Mend that file.' }]
  }
}
