// Has the CLI note the start of each turn and judge its end. No failure here may hold a prompt or a turn.

import { randomUUID } from 'node:crypto'
import type { TurnAnswer } from '../../src/agents/agent.js'
import { messageOf } from '../../src/core/error.js'
import { printable } from '../../src/core/text.js'
import { runCli } from './cli.js'
import { say } from './commands.js'
import type { Context, Host } from './host.js'

const customType = 'push-guard'

export function followTurns(pi: Host): void {
  let session = randomUUID()

  async function ask(moment: 'start' | 'end', { cwd, signal }: Context, status?: string): Promise<TurnAnswer> {
    try {
      const input = { session_id: session, cwd, status }
      const ran = await runCli('pi', ['turn', moment, '--agent', 'pi', '--json'], { cwd, input, signal })
      if (ran.status !== 0) throw new Error(ran.stderr.trim() || `exit ${ran.status}`)
      return JSON.parse(ran.stdout) as TurnAnswer
    } catch (error) {
      return { version: 1, line: `push-guard: not tested: ${printable(messageOf(error))}` }
    }
  }

  pi.on('session_start', () => {
    session = randomUUID()
  })
  pi.on('before_agent_start', async (_, context) => {
    const { advice } = await ask('start', context)
    return advice ? { message: { customType, content: advice, display: false } } : undefined
  })
  pi.on('agent_before_settle', async ({ entries, outcome }, context) => {
    const { line, sendBack } = await ask('end', context, outcome)
    if (line) say(context, line)
    if (!sendBack) return undefined
    return {
      entries: [...entries, { type: 'custom_message', customType, content: sendBack, display: true }],
      continue: true,
    }
  })
}
