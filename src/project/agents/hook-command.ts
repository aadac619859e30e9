// The commands with which an agent starts the guard.

import { posix } from 'node:path'
import type { Agent, HookSetup, Moment, PluginSetup } from '../../agents/agent.js'
import { FOOTHOLD } from '../../core/foothold.js'
import { HOOKS_FOLDERS, LAUNCHER } from '../../core/hooks-folder.js'

/** The line stands in single quotes for two shells, so it can hold no quote. A wildcard takes the place of one. */
function unquoted(path: string): string {
  return path.replace(/[ !#$&()*;<>?[\\\]^`{|}~]/g, '\\$&').replace(/['"‘’]/g, '*')
}

/** Only exit 2 refuses in every agent. A missing launcher or a crash has to refuse a call, and must never hold a turn. */
function argumentsAt(moment: Moment, { name, setup }: Agent): string {
  if (moment !== 'tool') return `turn ${moment} --agent ${name} || exit 1`
  return `gate --agent ${name}${setup.kind === 'hooks' ? ' --decision' : ''} || exit 2`
}

/** Git runs an alias in its own `sh`, which on Windows is not on the PATH, and from the repository's root. */
export function aliasOf(agent: Agent, moment: Moment, folder: string): string {
  const variable = agent.setup.kind === 'hooks' && agent.setup.rootVariable
  const root = variable ? `\${${variable}:-.}/` : ''
  const committed = HOOKS_FOLDERS.map((hooks) => root + unquoted(posix.join(folder, hooks)))
  // On an old commit, as in a bisection, the agent would otherwise be refused everything, the way back included.
  const foothold = `$(git -C ${root || '.'} rev-parse --path-format=absolute --git-common-dir)/${FOOTHOLD}`
  const find = [...committed, foothold].map((hooks) => `set -- ${hooks}`).join(`; test -f $1/${LAUNCHER} || `)
  // The two variables are git's additions.
  return `alias.push-guard=!unset GIT_DIR GIT_CONFIG_PARAMETERS; IFS=; ${find}; sh $1/${LAUNCHER} cli ${argumentsAt(moment, agent)}`
}

/** One line for both sh and PowerShell. PowerShell would turn any failure into exit 1; to sh the variable is empty. */
export function hookCommand(agent: Agent, moment: Moment, folder: string): string {
  return `git -c '${aliasOf(agent, moment, folder)}' push-guard; exit $LASTEXITCODE`
}

export function hooksOf({ events }: HookSetup): { moment: Moment; event: string }[] {
  return Object.entries(events).map(([moment, event]) => ({ moment: moment as Moment, event }))
}

export function pluginText(agent: Agent, setup: PluginSetup, folder: string): string {
  return setup.text((moment) => aliasOf(agent, moment, folder))
}
