import { join } from 'node:path'
import type { Agent, HookSetup, KeyPath, Moment } from '../../agents/agent.js'
import { AGENT_NAMES, findAgent } from '../../agents/index.js'
import { GuardError } from '../../core/error.js'
import type { Repo } from '../../git/types.js'
import { readText } from '../../host/text-file.js'
import { runsOf, startsGuard } from '../../project/agents/registration.js'
import { nearest } from '../../settings/problems.js'
import { isObject, listAt } from './settings-file.js'

export interface OwnEntry {
  path: KeyPath
  runs: string
  matcher: unknown
}

export function agentNamed(name: string): Agent {
  const agent = findAgent(name)
  if (agent) return agent
  throw new GuardError(
    `unknown agent "${name}"; the nearest is "${nearest(name, AGENT_NAMES)}"`,
    `The agents with a hook are: ${AGENT_NAMES.join(', ')}. Any other meets the git hooks.`,
  )
}

export function settingsText(repo: Repo, file: string): string {
  return readText(join(repo.cwd, file)) ?? ''
}

/** The guard's own entries in one list of an agent's settings. A hook may share its group with the user's. */
export function ownEntries(file: string, text: string, list: KeyPath): OwnEntry[] {
  return listAt(file, text, list).flatMap((group, index) => {
    const { hooks, matcher } = isObject(group) ? group : {}
    const candidates: [KeyPath, unknown][] = Array.isArray(hooks)
      ? hooks.map((hook, inner) => [[...list, index, 'hooks', inner], hook])
      : [[[...list, index], group]]
    return candidates.flatMap(([path, entry]) => {
      const runs = runsOf(entry)
      return startsGuard(runs) ? [{ path, runs, matcher }] : []
    })
  })
}

/** The tools that an entry should see, and that its matcher leaves out. */
export function unseenTools({ tools }: HookSetup, moment: Moment, { matcher }: OwnEntry): string[] {
  if (moment !== 'tool' || typeof matcher !== 'string' || ['', '*', '.*'].includes(matcher)) return []
  const named = matcher.split(/\W+/)
  return tools.filter((tool) => !named.includes(tool))
}
