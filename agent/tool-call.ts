// Puts a tool call to the gate, and passes its answer on.

import type { EngineInterface, ToolCallInput, ToolCallResult } from 'claude-code'
import { messageOf } from '../src/core/error.js'
import type { GateAnswer } from '../src/gate/answer.js'
import { couldBeGuardFile, couldMatter } from '../src/shell/matters.js'
import { pullRequestNotes, pushNotes } from './afterwards.js'
import { askCli, NoCli } from './cli.js'
import { workingFolder } from './folders.js'
import { follow, refresh } from './watch.js'

const FILE_TOOLS = ['Edit', 'Write', 'MultiEdit', 'NotebookEdit']
const TIMED_SHELLS = ['Bash', 'PowerShell']
const DEFAULT_TIMEOUT_MS = { foreground: 120_000, background: 600_000 }
// Without the CLI no line can be read, so this errs towards refusing.
const MAY_PUSH = /\bgit\b[^]*\bpush\b|\bgh\s+stack\s+(?:push|submit|sync|link)\b/

type FileInput = Record<'file_path' | 'content' | 'old_string' | 'new_string', string | undefined>

function fieldOf(record: unknown, name: string): string | undefined {
  const value = (record as Record<string, unknown> | undefined)?.[name]
  return typeof value === 'string' ? value : undefined
}

/** The part of a call that the gate needs, or undefined when the call can't matter. Any tool may run a shell line. */
export function guardedInput(call: ToolCallInput): { command: string } | FileInput | undefined {
  if (FILE_TOOLS.includes(call.tool)) {
    const path = fieldOf(call, 'file_path') ?? fieldOf(call, 'notebook_path')
    // With the new text, the gate can pass a change to a settings file that leaves the guard's entry alone.
    const [content, old_string, new_string] = ['content', 'old_string', 'new_string'].map((name) => fieldOf(call, name))
    return path && couldBeGuardFile(path) ? { file_path: path, content, old_string, new_string } : undefined
  }
  const command = fieldOf(call, 'command')
  return command && couldMatter(command) ? { command } : undefined
}

export function refusal(why: string): ToolCallResult {
  return { deny: `push-guard could not check this, so it did not run: ${why}\nStop and tell the person.` }
}

/** Past its timeout a command moves to the background, and the hook's answer would come too late. Claude Code caps it. */
function withTimeFor(call: ToolCallInput, { pushes }: GateAnswer): ToolCallInput {
  if (!TIMED_SHELLS.includes(call.tool)) return call
  const needed = pushes.reduce((ms, push) => ms + (push.hooksRun ? Math.ceil(push.timeoutSeconds * 1000) : 0), 0)
  const { timeout, run_in_background } = call as { timeout?: number; run_in_background?: boolean }
  const given = timeout ?? DEFAULT_TIMEOUT_MS[run_in_background ? 'background' : 'foreground']
  return needed > given ? ({ ...call, timeout: needed } as ToolCallInput) : call
}

export async function guardCall(
  $: EngineInterface,
  call: ToolCallInput,
  run: (call: ToolCallInput) => Promise<ToolCallResult>,
  testChanges: string,
): Promise<ToolCallResult> {
  const input = guardedInput(call)
  if (!input) return run(call)
  const cwd = await workingFolder($)
  const startedAt = await $.clock.now()
  let answer: GateAnswer
  try {
    const args = ['gate', '--agent', 'claude', `--test-changes=${testChanges}`]
    answer = await askCli<GateAnswer>($, { cwd, args, input: { cwd, tool_name: call.tool, tool_input: input } })
  } catch (error) {
    const goesOn = error instanceof NoCli && !('command' in input && MAY_PUSH.test(input.command))
    return goesOn ? run(call) : refusal(messageOf(error))
  }

  const push = answer.pushes.at(-1)
  if (push) await follow($, push.cwd)
  if (!answer.allow) {
    await refresh($)
    return { deny: answer.text }
  }

  const ran = await run(withTimeFor(call, answer))
  if (ran.deny !== undefined) return ran
  const isUnfinished = call.tool === 'Monitor' || fieldOf(ran.result, 'backgroundTaskId') !== undefined
  const ending = isUnfinished ? 'unfinished' : ran.isError ? 'failed' : 'succeeded'
  const notes = [
    answer.text,
    ...(push ? await pushNotes($, answer, ending, startedAt) : []),
    ...(answer.createsPullRequest && ending === 'succeeded'
      ? await pullRequestNotes($, answer.createsPullRequest.cwd)
      : []),
  ].filter(Boolean)
  return notes.length > 0 ? { ...ran, context: [...(ran.context ?? []), ...notes] } : ran
}
