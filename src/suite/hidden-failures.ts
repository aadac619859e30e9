// Whether the failures that a run's output names are its own, although it exited with 0.

import { readableCall } from '../project/runners/call.js'
import { RUNNERS } from '../project/runners/index.js'
import { summariesIn } from '../project/runners/tally.js'
import { commandsOf } from '../project/test-command/plan.js'
import type { SimpleCommand } from '../project/test-command/simple-commands.js'
import type { PlannedCommand } from '../project/test-command/types.js'

const ASKS_ABOUT_FAILURE = ['!', 'if', 'elif', 'until', 'while']
const EACH_PACKAGE = /\bnpm .*(?:--workspaces?|-ws?)\b|\byarn workspaces run /

/** The runs that have the last word: not one that is tried again after `||`. */
function finalRuns(commands: readonly SimpleCommand[]): SimpleCommand[] {
  const isRun = (command?: SimpleCommand): boolean => !!command && !!readableCall(command.words)
  return commands.filter((command, at) => isRun(command) && !(command.followedBy === '||' && isRun(commands[at + 1])))
}

function closingRuns(runs: readonly SimpleCommand[]): number {
  const firstIgnored = runs.findIndex(({ canFail }) => !canFail)
  return firstIgnored < 0 ? 1 : runs.length - firstIgnored
}

/**
 * `reportsFailure` is what the reports say, where each run has one. Otherwise the output has to tell.
 * A runner prints its summary last. So what a passing test prints, even a nested runner's whole report, stands before a
 * green summary, and only the closing ones count: one for each run since the first whose failure the line ignores.
 */
export function hidesFailures(planned: PlannedCommand, output: string, reportsFailure?: boolean): boolean {
  const commands = commandsOf(planned)
  const runs = finalRuns(commands)
  // One of several runs may be meant to fail.
  if (runs.length > 1 && runs.some(({ opening }) => opening.some((word) => ASKS_ABOUT_FAILURE.includes(word))))
    return false
  const triesAgain = runs.length < commands.filter(({ words }) => readableCall(words)).length
  if (reportsFailure !== undefined && !triesAgain) return reportsFailure
  const called = new Set(runs.flatMap(({ words }) => readableCall(words)?.runner ?? []))
  const inTurn = EACH_PACKAGE.test(planned.does)
  const folders = [...new Set(runs.map(({ folder }) => folder))]
  const lines = inTurn ? folders.map((folder) => runs.filter((run) => run.folder === folder)) : [runs]
  const closing = Math.max(1, ...lines.map(closingRuns))
  const byPackage = summariesIn(output, called.size > 0 ? [...called] : RUNNERS, inTurn)
  return byPackage.some((summaries) => summaries.slice(-closing).includes('failed'))
}
