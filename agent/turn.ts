// Has the CLI note the start of each turn and judge its end. No failure here may hold a prompt or a turn.

import type { EngineInterface } from 'claude-code'
import type { TurnAnswer } from '../src/agents/agent.js'
import { messageOf } from '../src/core/error.js'
import { clip, printable } from '../src/core/text.js'
import { askCli } from './cli.js'
import { findUp, workingFolder } from './folders.js'
import { refresh } from './watch.js'

/** The person's line on the last stop, until the turn is complete. */
let lastLine: string | undefined

async function ask($: EngineInterface, moment: 'start' | 'end', testChanges: string): Promise<TurnAnswer> {
  try {
    const [cwd, root] = [await workingFolder($), await $.session.root()]
    if (!(await findUp($, cwd, '.git')) && !(await findUp($, root, '.git'))) return { version: 1 }
    const args = ['turn', moment, '--agent', 'claude', `--test-changes=${testChanges}`]
    const input = { session_id: await $.session.id(), cwd, workspace_roots: [root] }
    return await askCli<TurnAnswer>($, { cwd, args, input })
  } catch (error) {
    return { version: 1, line: `push-guard: not tested: ${clip(printable(messageOf(error)), 300)}` }
  }
}

/** Returns what the model is to read beside the prompt. */
export async function startTurn($: EngineInterface, testChanges: string): Promise<string[]> {
  const { advice } = await ask($, 'start', testChanges)
  return advice ? [advice] : []
}

/** Returns what the model is sent back with, if it is. */
export async function endTurn($: EngineInterface, testChanges: string): Promise<string | undefined> {
  const { line, sendBack } = await ask($, 'end', testChanges)
  lastLine = line
  if (line) await refresh($)
  return sendBack
}

/** The band shows the clone's last result, which may be another agent's, so the turn's own stays in the transcript. */
export function showTurnLine($: EngineInterface): void {
  if (lastLine) $.ui.log(lastLine.replace(/^push-guard: /, ''))
  lastLine = undefined
}
