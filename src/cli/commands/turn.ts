import type { Agent, TurnAnswer, TurnMoment } from '../../agents/agent.js'
import { AGENT_NAMES } from '../../agents/index.js'
import { GuardError, messageOf } from '../../core/error.js'
import { printable } from '../../core/text.js'
import { answerAt, type TurnEvent } from '../../judge/turn/follow.js'
import { readArgs, readNames, UsageError } from '../command.js'
import { agentOption, modeOption, printAsciiJson, readInput } from '../hook-io.js'

export const help = `Usage: guard turn session|start|end --agent ${AGENT_NAMES.join('|')} [--json] [--test-changes MODE]

What an agent's hooks run around a turn. It reads the hook's input on stdin, and answers in that agent's protocol.
At the end it judges what the turn changed, as guard test does. A failure of its own never holds the turn.

  --json               print one answer object, for the mod and the pi extension
  --test-changes MODE  block, masking, warn or off, where the project has no hooks and sets no testChanges
`

function readEvent(text: string, { setup }: Agent): Pick<TurnEvent, 'session' | 'folders' | 'wasCutShort'> {
  const input = JSON.parse(text) as Record<string, unknown>
  const texts = (...values: unknown[]): string[] => values.flat().filter((value) => typeof value === 'string')
  const [session] = texts(input['conversation_id'], input['session_id'])
  if (!session) throw new GuardError('the hook\'s input has no "session_id"')
  const root = setup.kind === 'hooks' && setup.rootVariable && process.env[setup.rootVariable]
  const folders = texts(input['cwd'], input['workspace_roots'], root).filter(Boolean)
  return { session, folders, wasCutShort: input['status'] === 'aborted' || input['status'] === 'error' }
}

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = readArgs({
    args,
    options: { agent: { type: 'string' }, json: { type: 'boolean' }, 'test-changes': { type: 'string' } },
    allowPositionals: true,
  })
  const [moment] = readNames<TurnMoment>('moment', positionals, ['session', 'start', 'end'])
  if (!moment) throw new UsageError('name the moment: session, start or end')
  const agent = agentOption(values.agent)
  const entry = { agent, isPlugin: values.json === true, testChanges: modeOption(values['test-changes']) }
  const answer = await readInput()
    .then((input) => answerAt(moment, { ...readEvent(input, agent), ...entry }))
    .catch((error: unknown): TurnAnswer => {
      const fix = error instanceof GuardError && error.fix ? `. ${error.fix}` : ''
      return { version: 1, line: printable(`push-guard: not tested: ${messageOf(error)}${fix}`) }
    })
  for (const value of (!values.json && agent.answerTurn?.(answer, moment)) || [answer]) printAsciiJson(value)
  return 0
}
