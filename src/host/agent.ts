// Which coding agent, if any, started this process.

import { AGENTS, UNHOOKED_AGENTS } from '../agents/index.js'
import type { Environment } from '../core/context.js'

const MARKED = [...AGENTS, ...UNHOOKED_AGENTS]
const NAMING_MARKERS = ['AI_AGENT', 'AGENT']

export const AGENT_MARKERS: readonly string[] = [...MARKED.flatMap(({ markers }) => markers), ...NAMING_MARKERS]

export function agentIn(env: Environment): string | undefined {
  const known = MARKED.find(({ markers }) => markers.some((variable) => env[variable]))
  if (known) return known.name
  const named = NAMING_MARKERS.map((variable) => env[variable]).find(Boolean)
  return named === '1' ? 'agent' : named
}
