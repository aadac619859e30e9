// Runs some test files on code that differs from the pushed commit, and tells which failures that difference causes.

import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { GuardError } from '../../core/error.js'
import type { Failure, TestResult } from '../../project/runners/types.js'
import type { Suite } from '../../project/suites/suite.js'
import { packageSteps } from '../../project/test-command/plan.js'
import type { PlannedCommand } from '../../project/test-command/types.js'
import { buildCommandsOf, needsBuild } from '../build.js'
import { treeMemory } from '../conditions.js'
import { failureId, newAmong } from '../failures.js'
import { type Subject, type SuiteJob, tipOf } from '../job.js'
import { testedIn } from '../memory.js'
import { hasPassed } from '../passes.js'
import { withCheckout } from '../run.js'
import type { SuiteRun } from '../types.js'
import { narrowSteps } from './narrow.js'

/** How a checkout differs from the pushed commit. */
export interface Variant extends Pick<Subject, 'restored'> {
  written?: { path: string; text: string }
}

export interface Experiment {
  /** What is shown while it runs. */
  what: string
  files: string[]
  variant: Variant
  /** What the variant is compared with. By default it is the pushed commit. */
  control?: Variant
  /** Whether the whole suite runs where its command can't be narrowed to the files. */
  mayRunAll?: boolean
}

export type Observed =
  | {
      /** Without their errors. A run that fails and names no test counts as a failure of each whole file. */
      failures: Failure[]
      tests?: TestResult[]
    }
  | { notTried: string }

async function stepsFor(
  { job, suite }: Subject,
  { files, mayRunAll }: Experiment,
): Promise<PlannedCommand[] | undefined> {
  const narrowed =
    narrowSteps(suite.steps, files) ??
    (suite.isFound ? narrowSteps(await packageSteps(job.ref.files, suite.folder), files) : undefined)
  return narrowed?.map(({ step }) => step) ?? (mayRunAll ? suite.steps : undefined)
}

function runVariant(tip: Subject, steps: PlannedCommand[], { restored, written }: Variant): Promise<SuiteRun> {
  return withCheckout({ ...tip, restored }, async ({ root, run }) => {
    if (!written) return run(steps)
    rmSync(join(root, written.path), { force: true })
    writeFileSync(join(root, written.path), written.text)
    return run([...(needsBuild(tip) ? await buildCommandsOf(tip) : []), ...steps])
  })
}

async function observe(tip: Subject, experiment: Experiment, known: string[] | undefined): Promise<Observed> {
  const { files, variant, control } = experiment
  const steps = await stepsFor(tip, experiment)
  if (!steps) return { notTried: "the test command can't be told to run only some files" }
  const run = await runVariant(tip, steps, variant)
  if (typeof run.end === 'string') return { notTried: `${run.command} did not finish in time` }
  if (run.end === 0)
    return run.passed === 0 && !run.skipped ? { notTried: 'no test ran' } : { failures: [], tests: run.tests }

  // Where the whole suite has just passed, and most of these tests still do, nothing else is at fault.
  const isPlain = known && !control && run.failures.length > 0 && (run.passed ?? 0) > run.failures.length
  const other = isPlain ? undefined : await runVariant(tip, steps, control ?? {})
  const named = run.failures.length > 0 ? run.failures : files.map((file) => ({ name: file, file, isWholeFile: true }))
  const caused = newAmong(
    named.map(({ name, file, isWholeFile }) => ({ name, file, isWholeFile, error: [] })),
    other?.failures.map(failureId) ?? known ?? [],
  )
  const isBroken = !!other && other.end !== 0
  const isExcused = !!other?.failures.length && newAmong(other.failures, known ?? []).length === 0
  const failures = isBroken && !other.passed ? [] : caused.filter(({ isWholeFile }) => !isBroken || !isWholeFile)
  if (failures.length === 0 && isBroken && !isExcused)
    return { notTried: 'these files fail by themselves, with the change too' }
  return { failures, tests: run.tests }
}

/** What is observed is remembered like a pass. */
export async function runExperiment(job: SuiteJob, suite: Suite, experiment: Experiment): Promise<Observed> {
  try {
    const tip = { ...tipOf(job, suite), what: experiment.what }
    const known = testedIn(job).get(suite.name)
    const memory = await treeMemory<Observed>(tip, 'experiment', experiment, known ?? [])
    const recalled = memory.recall()
    if (recalled) return recalled
    // This is only evidence, so it installs and fetches no more than the tests rule does for the same commit.
    const isOffline = !known && !(await hasPassed(tip))
    const observed = await observe({ ...tip, isOffline }, experiment, known)
    if ('failures' in observed) memory.keep(observed)
    return observed
  } catch (error) {
    if (!(error instanceof GuardError)) throw error
    return { notTried: error.message }
  }
}
