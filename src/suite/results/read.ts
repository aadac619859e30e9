// Runs one test command and reads its results: from each runner's report, and from printed text where none came.

import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import { undoIfInterrupted } from '../../host/interruption.js'
import { runnerCall } from '../../project/runners/call.js'
import type { Runner } from '../../project/runners/runner.js'
import { gaveUp, printedTallies, reportedTally, sumTallies, testsCounted } from '../../project/runners/tally.js'
import type { Tally } from '../../project/runners/types.js'
import { commandsOf } from '../../project/test-command/plan.js'
import type { PlannedCommand } from '../../project/test-command/types.js'
import { type Command, runCommand } from '../process/command.js'
import type { Ended, Selected, Selection } from '../types.js'
import { type Answer, askForReports } from './ask.js'
import { watchReportFiles } from './report-files.js'

/** The results of one runner, or of the files that `results` names. */
interface Reading {
  tally: Tally
  /** How often the commands call it, as far as they can be followed. */
  calls: number
  /** It has a whole report for each of those calls, and for no other run. */
  isExact: boolean
}

function answeredTally({ reports, isPartial }: Omit<Answer, 'runs'>, root: string, folder: string): Tally {
  const finished = reports.filter(({ tests }) => tests)
  const tally = sumTallies(finished.map((report) => reportedTally(report, root, folder)))
  return isPartial || finished.length < reports.length ? { ...tally, tests: undefined } : tally
}

function readingOf(runner: Runner, printed: Tally, calls: number, answer?: Tally & { runs: number }): Reading {
  if (!answer) return { tally: printed, calls, isExact: false }
  const { runs, ...tally } = answer
  // Go's events name the tests, and hold its errors only as text.
  if (runner.reports?.eventsFlag) Object.assign(tally, { failed: undefined, failures: printed.failures })
  tally.stoppedEarly ||= printed.stoppedEarly
  if (runs < calls) tally.tests = undefined
  const isExact = runs === calls && !!tally.tests
  // A run in a container, or one that a task runner replays from its cache, only prints.
  const printsMore = !isExact && testsCounted(printed) > testsCounted(tally)
  return { tally: printsMore ? printed : tally, calls, isExact }
}

/** A step that exits with 0 has failed all the same if the runs that have the last word in it did. */
async function withHiddenFailures(run: Ended & Tally, step: PlannedCommand, called: Reading[]): Promise<Ended & Tally> {
  if (run.end !== 0 || (run.failures.length === 0 && !run.failed)) return run
  const isReported = called.length > 0 && called.every(({ isExact }) => isExact)
  const reportsFailure = isReported ? called.some(({ tally }) => tally.failures.length > 0) : undefined
  const { hidesFailures } = await import('../hidden-failures.js')
  if (hidesFailures(step, run.output, reportsFailure)) return { ...run, end: 1, hidFailures: true }
  const { end, output, cut } = run
  // The failures were only printed, or were tried again.
  const green =
    reportsFailure === false
      ? sumTallies(called.map(({ tally }) => tally))
      : { passed: run.passed, skipped: run.skipped }
  return { ...green, failures: [], end, output, cut }
}

async function runIn(reports: string, command: Command, step: PlannedCommand, root: string): Promise<Ended & Tally> {
  const commands = commandsOf(step)
  const asked = askForReports(command, commands, reports)
  const readNamed = step.results ? watchReportFiles(command.cwd, step.results) : undefined
  const ended = await runCommand(asked.command)
  const { answers, printed } = await asked.collect()
  const output = ended.output + stripVTControlCharacters(printed)

  const named = await readNamed?.()
  const ofNamed = named && answeredTally({ reports: named.reports, isPartial: named.leftSomeOut }, root, step.folder)
  const runners = commands.map(({ words }) => runnerCall(words)?.runner)
  const readings =
    ofNamed?.passed !== undefined
      ? [{ tally: ofNamed, calls: 1, isExact: true }]
      : [...printedTallies(output, root, step.folder)].map(([runner, ofText]) => {
          const answer = answers.get(runner)
          const calls = runners.filter((one) => one === runner).length
          return readingOf(
            runner,
            ofText,
            calls,
            answer && { ...answeredTally(answer, root, step.folder), runs: answer.runs },
          )
        })

  const called = readings.filter(({ calls }) => calls > 0)
  const tally = sumTallies([
    ...readings.map((reading) => reading.tally),
    { failures: [], stoppedEarly: gaveUp(output) },
  ])
  if (typeof ended.end === 'string' || called.some((reading) => !reading.tally.tests)) tally.tests = undefined
  return withHiddenFailures({ ...ended, ...tally, output }, step, called)
}

/** Reports hold unmasked text, so they lie in a private folder in `scratch` that is gone afterwards. */
export async function runAndRead(
  command: Command,
  step: PlannedCommand,
  checkout: string,
  { scratch = tmpdir(), selection }: { scratch?: string; selection?: Selection },
): Promise<Ended & Tally & Selected> {
  mkdirSync(scratch, { recursive: true, mode: 0o700 })
  // Runners name files by their real paths.
  const [root, reports] = [realpathSync(checkout), realpathSync(mkdtempSync(join(scratch, 'push-guard-reports-')))]
  const remove = (): void => rmSync(reports, { recursive: true, force: true, maxRetries: 3 })
  try {
    return await undoIfInterrupted(remove, async () => {
      const judgeSelection = await selection?.(step, root, reports)
      const run = await runIn(reports, command, step, root)
      return { ...run, ...judgeSelection?.(run) }
    })
  } finally {
    remove()
  }
}
