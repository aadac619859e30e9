// Runs some test files on code that differs from the pushed commit, and tells which failures that difference causes.

import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { GuardError } from '../../core/error.js'
import type { Failure, NamedTest, TestResult } from '../../project/runners/types.js'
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
  /** The titles of the tests that are expected to fail. */
  titles?: string[]
  /** Those of them that the suite has run. */
  tests?: NamedTest[]
}

export type Observed = { failures: Failure[]; tests?: TestResult[] } | { notTried: string }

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

/** Without their errors. A run that fails and names no test counts as a failure of each whole file. */
function failuresOf({ failures, command }: SuiteRun, files: readonly string[]): Failure[] {
  if (failures.length > 0) return failures.map((failure) => ({ ...failure, error: [] }))
  return (files.length > 0 ? files : [undefined]).map((file) => ({
    name: file ?? command,
    file,
    error: [],
    isWholeFile: true,
  }))
}

async function observeWith(
  steps: PlannedCommand[],
  tip: Subject,
  experiment: Experiment,
  known: string[] | undefined,
): Promise<Observed> {
  const { files, variant, control, titles = [] } = experiment
  const run = await runVariant(tip, steps, variant)
  if (typeof run.end === 'string') return { notTried: `${run.command} did not finish in time` }
  // A coverage gate fails on any part of a suite, and says nothing about these tests.
  const isGreen = run.end === 0 || (run.failures.length === 0 && !!run.tests?.length)
  if (isGreen)
    return run.passed === 0 && !run.skipped ? { notTried: 'no test ran' } : { failures: [], tests: run.tests }

  const failures = failuresOf(run, files)
  // Where the whole suite has just passed, and only the expected few of these tests fail, nothing but the variant is at fault.
  const mostPass = run.failures.length > 0 && (run.passed ?? 0) > run.failures.length
  const isExpected = failures.every(({ name }) => titles.some((title) => name.includes(title)))
  if (known && !control && mostPass && isExpected) return { failures: newAmong(failures, known), tests: run.tests }

  const other = await runVariant(tip, steps, control ?? {})
  const caused = newAmong(failures, other.failures.map(failureId))
  const isUsable = other.end === 0 || !!other.passed
  const isExcused = newAmong(other.failures, known ?? []).length === 0
  return isUsable && (caused.length > 0 || isExcused)
    ? { failures: caused, tests: run.tests }
    : { notTried: 'these files fail by themselves, with the change too' }
}

/** The expected tests are tried alone first, where they can be named. Only if none fails do their whole files run. */
async function observe(tip: Subject, experiment: Experiment, known: string[] | undefined): Promise<Observed> {
  const { tests = [] } = experiment
  const named = narrowSteps(tip.suite.steps, [...new Set(tests.map(({ file }) => file))], tests)?.map(
    ({ step }) => step,
  )
  // A test may need those before it, so a failure that it has alone always gets its control.
  const first = named && (await observeWith(named, tip, { control: {}, ...experiment }, known))
  if (first && 'failures' in first && first.failures.length > 0) return first
  const steps = await stepsFor(tip, experiment)
  return steps
    ? observeWith(steps, tip, experiment, known)
    : { notTried: "the test command can't be told to run only some files" }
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
