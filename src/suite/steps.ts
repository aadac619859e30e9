import { join, posix } from 'node:path'
import { ECOSYSTEMS } from '../project/ecosystems/index.js'
import { sumTallies } from '../project/runners/tally.js'
import type { Tally } from '../project/runners/types.js'
import type { PlannedCommand, SuiteCommand } from '../project/test-command/types.js'
import { stepLine } from './package-manager.js'
import { type Command, runCommand } from './process/command.js'
import { runAndRead } from './results/read.js'
import type { Ended, Checkout, Selected, Selection, SuiteRun } from './types.js'

/** How long a run may take, and how it is shown meanwhile. */
export interface RunOptions {
  seconds: number
  /** Such as "tests of main". */
  label: string
  progress: (text: string | undefined) => void
  meanwhile?: () => void
  /** Gets what the tests print, which then takes the place of the progress line. */
  showOutput?: Command['onOutput']
  /** A private folder for the runners' reports, which its owner removes even after a kill. */
  scratch?: string
  selection?: Selection
  leaveRunning?: Command['leaveRunning']
}

const MAX_STARTS = 6

type Step = SuiteCommand | PlannedCommand
type StepRun = Ended & Tally & Selected & { command: string; step: Step }

const isOfPackage = (step: Step): boolean => 'isOfPackage' in step && !!step.isOfPackage

/** Gives the function that runs one step. All steps share one time limit. */
function stepRunner(
  { root, env }: Checkout,
  options: RunOptions,
  hasSeveral: boolean,
): (step: Step) => Promise<StepRun> {
  const started = performance.now()
  const deadline = started + options.seconds * 1000
  return async (step) => {
    const { folder } = step
    const namesFolder = hasSeveral || isOfPackage(step)
    const line = await stepLine(root, step)
    const command = namesFolder ? `${line} (in ${folder || '.'})` : line
    const onOutput = 'does' in step ? options.showOutput : undefined
    const seconds = (): number => Math.floor((performance.now() - started) / 1000)
    const onTick = (): void => options.progress(onOutput ? undefined : `${options.label}: ${command}, ${seconds()} s`)
    onTick()
    if (options.meanwhile) setImmediate(options.meanwhile)
    const toRun = { line, cwd: join(root, folder), env, deadline, onTick, onOutput, leaveRunning: options.leaveRunning }
    // An install or a build has no tests to answer for.
    if (!('does' in step)) return { ...(await runCommand(toRun)), failures: [], command, step }
    const run = await runAndRead(toRun, step, root, options)
    if (namesFolder) for (const test of [...run.failures, ...(run.tests ?? [])]) test.file ??= posix.join(folder, '/')
    return { ...run, command, step }
  }
}

/** Where a found command stops at a failure, the tests after that one run too, so that all failures can be compared with the base's. */
async function runToTheEnd(step: Step, runStep: (step: Step) => Promise<StepRun>): Promise<StepRun[]> {
  const ecosystem = ECOSYSTEMS.find(({ name }) => 'ecosystem' in step && name === step.ecosystem)
  let last = await runStep(step)
  const runs = [last]
  while (last.stoppedEarly && typeof last.end === 'number' && runs.length < MAX_STARTS) {
    const line = ecosystem?.restAfterStop?.(last.output, sumTallies(runs).failures)
    if (!line) break
    last.stoppedEarly = false
    last = await runStep({ folder: step.folder, line, does: line })
    runs.push(last)
  }
  return runs
}

/** Runs every step, also after one has failed, within one time limit. */
export async function runSteps(checkout: Checkout, steps: readonly Step[], options: RunOptions): Promise<SuiteRun> {
  const started = performance.now()
  const runStep = stepRunner(checkout, options, steps.length > 1)
  const runs: StepRun[] = []
  for (const step of steps) {
    const each = 'eachPackage' in step && step.eachPackage
    runs.push(
      ...(each
        ? await (await import('./each-package.js')).runEachPackage(each, runStep)
        : await runToTheEnd(step, runStep)),
    )
    if (runs.some(({ end }) => typeof end === 'string')) break
  }
  options.progress(undefined)
  const failing = runs.filter(({ end }) => end !== 0)
  const unexplained = failing.findLast(({ end, failures }) => typeof end === 'string' || failures.length === 0)
  const { end, command, hidFailures } = unexplained ?? failing[0] ?? (runs[0] as StepRun)
  const tally = sumTallies(runs)
  const isListed = (run: StepRun): boolean => !!run.tests || (run.end === 0 && !('does' in run.step))
  const filesThat = (key: 'ran' | 'leftOut'): number => runs.reduce((sum, run) => sum + (run.testFiles?.[key] ?? 0), 0)
  // Failing steps come last, where the end of the output shows them.
  const ordered = [...runs.filter((run) => run.end === 0), ...failing]
  return {
    ...tally,
    tests: runs.every(isListed) ? tally.tests : undefined,
    testFiles: { ran: filesThat('ran'), leftOut: filesThat('leftOut') },
    listsRoot: runs.some((run) => run.listsRoot),
    needsWholeRun: runs.some(({ needsWholeRun }) => needsWholeRun),
    hasUnnamedFailure: unexplained !== undefined,
    greenPackages: runs.flatMap((run) => (run.end === 0 && isOfPackage(run.step) ? run.step.folder : [])),
    end,
    hidFailures,
    command,
    output: ordered.map((run) => (runs.length > 1 ? `$ ${run.command}\n${run.output}` : run.output)).join('\n'),
    cut: runs.some(({ cut }) => cut),
    ms: performance.now() - started,
  }
}
