// The pi and omp extension. It holds no rule: the CLI decides.

import { HOOK_SECONDS } from '../../src/agents/agent.js'
import { addCheckTools } from './check-tools.js'
import { addCommands } from './commands.js'
import { guardTools } from './gate.js'
import type { Host } from './host.js'
import { followTurns } from './turn.js'
import { showLastResult } from './widget.js'

const HANDLER_LIMIT = 'extensionHandlers.toolCallTimeoutMs'

export function register(pi: Host): void {
  const omp = pi.pi
  const agent = omp ? 'omp' : 'pi'
  if (omp) {
    pi.on('session_start', () => {
      // Where git's hooks will not run, the gate runs the tests, and omp gives a handler 30 seconds.
      if (!omp.settings.isConfigured(HANDLER_LIMIT)) omp.settings.override(HANDLER_LIMIT, HOOK_SECONDS * 1000)
      // Its `eval` tool starts programs without omp's marker, which would make them look like a person's.
      process.env['AI_AGENT'] ??= agent
    })
  }
  guardTools(pi, agent)
  if (!omp) followTurns(pi)
  showLastResult(pi)
  addCommands(pi, agent)
  addCheckTools(pi, agent)
}
