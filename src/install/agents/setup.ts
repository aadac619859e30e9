// Adds the guard to an agent's project settings, and takes it out again.

import { existsSync, mkdirSync, readdirSync, rmdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join, posix } from 'node:path'
import type { Agent, ExtensionSetup, HookSetup, KeyPath } from '../../agents/agent.js'
import { AGENTS } from '../../agents/index.js'
import { GuardError } from '../../core/error.js'
import { shellWord } from '../../core/text.js'
import type { Repo } from '../../git/types.js'
import { packageFile } from '../../host/package-files.js'
import { hookCommand, hooksOf, pluginText } from '../../project/agents/hook-command.js'
import { isSameCode, listsOf } from '../../project/agents/registration.js'
import { agentNamed, ownEntries, settingsText, unseenTools } from './installed.js'
import { valueAt, withoutValue, withValue } from './settings-file.js'

export { AGENT_NAMES as SETUP_AGENTS } from '../../agents/index.js'
export { checkAgentHook } from './check.js'

const TURN_END =
  'At the end of each turn it runs the tests without asking, but only a suite that guard test, guard check or a push has run here, and it installs nothing.'

/** The project's copy of this package, as the agent's settings name it. A workspace may have hoisted it. */
function packagePath({ base }: ExtensionSetup, root: string, folder: string): string | undefined {
  for (let at = folder || '.'; ; at = posix.dirname(at)) {
    const path = posix.join(at, 'node_modules/push-guard')
    if (existsSync(join(root, path))) return `${base}/${path}`
    if (at === '.') return undefined
  }
}

function withoutOwnEntries(file: string, text: string, list: KeyPath): string {
  return ownEntries(file, text, list).reduceRight((rest, { path }) => {
    const isWholeGroup = path.at(-2) === 'hooks' && (valueAt(rest, path.slice(0, -1)) as unknown[]).length === 1
    return withoutValue(rest, isWholeGroup ? path.slice(0, -2) : path)
  }, text)
}

function withEntry(file: string, before: string, list: KeyPath, entry: unknown, required: object = {}): string {
  let text = withoutOwnEntries(file, before.trim() ? before : '{}\n', list)
  for (const [key, value] of Object.entries(required)) {
    if (valueAt(text, [key]) === undefined) text = withValue(text, [key], value)
  }
  return withValue(text, [...list, -1], entry)
}

/** An entry that already does its job stays as the user left it. */
function withHooks(agent: Agent, setup: HookSetup, folder: string, before: string): string {
  return hooksOf(setup).reduce((text, { moment, event }) => {
    const [list, command] = [['hooks', event], hookCommand(agent, moment, folder)]
    const own = ownEntries(agent.file, text, list)
    const isThere = own.some((entry) => entry.runs === command && unseenTools(setup, moment, entry).length === 0)
    return isThere ? text : withEntry(agent.file, text, list, setup.entry(command, moment), setup.required)
  }, before)
}

/** Undefined when there is no copy of the package for an extension to load. */
function withGuard(repo: Repo, folder: string, agent: Agent, before: string): string | undefined {
  const { file, setup } = agent
  if (setup.kind === 'hooks') return withHooks(agent, setup, folder, before)
  if (setup.kind === 'extension') {
    const path = packagePath(setup, repo.cwd, folder)
    const isThere = ownEntries(file, before, setup.list).some(({ runs }) => runs === path)
    return isThere ? before : path && withEntry(file, before, setup.list, path)
  }
  if (before.trim() && !before.includes('cli gate')) {
    throw new GuardError(`${file} is a file of your own`, 'Rename it and run this again. It was not changed.')
  }
  const text = pluginText(agent, setup, folder)
  return isSameCode(before, text) ? before : text
}

/** Returns the lines to print. */
export function addAgentHook(repo: Repo, folder: string, name: string): string[] {
  const agent = agentNamed(name)
  const { title, file, next } = agent
  const before = settingsText(repo, file)
  const text = withGuard(repo, folder, agent, before)
  if (!text) return [`${title}: push-guard is not in node_modules, so run: ${name} install ${shellWord(packageFile())}`]
  if (text === before) return [`${title}: ${file} already has the guard.`]
  mkdirSync(dirname(join(repo.cwd, file)), { recursive: true })
  writeFileSync(join(repo.cwd, file), text)
  return [`${title}: added the guard to ${file}. ${next}`, ...(agent.hasNoTurnEnd ? [] : [TURN_END])]
}

/** Empty when nothing else is left in the file. */
function withoutGuard({ file, setup }: Agent, before: string): string {
  if (setup.kind === 'plugin') return before.includes('cli gate') ? '' : before
  const text = listsOf(setup).reduce((rest, list) => withoutOwnEntries(file, rest, list), before)
  return text.replace(/\s/g, '') === JSON.stringify(setup.required ?? {}) ? '' : text
}

function removeFrom(repo: Repo, agent: Agent): string[] {
  const before = settingsText(repo, agent.file)
  if (!before.includes('push-guard')) return []
  const text = withoutGuard(agent, before)
  if (text === before) return []
  const path = join(repo.cwd, agent.file)
  if (text) {
    writeFileSync(path, text)
  } else {
    rmSync(path)
    for (let at = dirname(path); readdirSync(at).length === 0; at = dirname(at)) rmdirSync(at)
  }
  return [`${agent.title}: took the guard out of ${agent.file}.`]
}

/** Takes out the entries whichever folder they name: one that is left would refuse every command of its agent. */
export function removeAgentHooks(repo: Repo): string[] {
  return AGENTS.flatMap((agent) => {
    try {
      return removeFrom(repo, agent)
    } catch (error) {
      if (!(error instanceof GuardError)) throw error
      return [`${error.message}. Take the push-guard entry out of it by hand.`]
    }
  })
}
