import { checkAgentHook, SETUP_AGENTS } from '../../install/agents/setup.js'
import { diagnose } from '../../install/diagnose.js'
import { openInstallation } from '../../install/installation.js'
import { printLines, readArgs, readNames } from '../command.js'

export const help = `Usage: guard doctor [--agent NAME]

Tests whether the hooks really run here, in other worktrees and for teammates, and prints the fix for each failure.
Exits 0 when all is well, else 1.

  --agent NAME   also test that agent's hook: ${SETUP_AGENTS.join(', ')}
`

export async function run(args: string[]): Promise<number> {
  const { values } = readArgs({ args, options: { agent: { type: 'string', multiple: true } } })
  const agents = readNames('agent', values.agent ?? [], SETUP_AGENTS)
  const installation = openInstallation()
  const results = [
    ...(await diagnose(installation)),
    ...agents.flatMap((agent) => checkAgentHook(installation.repo, installation.folder, agent)),
  ]
  for (const { ok, text, fix } of results) {
    const mark = ok ? (fix ? '–' : '✓') : '✗'
    printLines([...`${mark} ${text}`.split('\n'), ...(fix?.split('\n').map((line) => `    ${line}`) ?? [])])
  }
  return results.every(({ ok }) => ok) ? 0 : 1
}
