import type { Agent } from './agent.js'
import { claude } from './claude.js'
import { codex } from './codex.js'
import { copilot } from './copilot.js'
import { cursor } from './cursor.js'
import { gemini } from './gemini.js'
import { omp } from './omp.js'
import { opencode } from './opencode.js'
import { pi } from './pi.js'

/** The first whose marker is set is the one at work. omp sets Claude Code's marker too. */
export const AGENTS: readonly Agent[] = [omp, pi, claude, gemini, codex, cursor, opencode, copilot]

export const AGENT_NAMES: readonly string[] = AGENTS.map(({ name }) => name).toSorted()

/** Agents that meet only the git hooks, and must not be taken for a person there. */
export const UNHOOKED_AGENTS: readonly Pick<Agent, 'name' | 'markers'>[] = [
  { name: 'cline', markers: ['CLINE_ACTIVE'] },
  { name: 'augment', markers: ['AUGMENT_AGENT'] },
  { name: 'antigravity', markers: ['ANTIGRAVITY_AGENT'] },
  { name: 'openclaw', markers: ['OPENCLAW_SHELL'] },
]

export function findAgent(name: string | undefined): Agent | undefined {
  return AGENTS.find((agent) => agent.name === name)
}
