// Alters a value that the source shares with an old test. If that test then fails, the source depends on knowing it.

import { count } from '../../../core/text.js'
import { languageOf } from '../../../project/languages/index.js'
import { suiteOfFile } from '../../../suite/replay.js'
import { runExperiment } from '../../../suite/replay/experiment.js'
import type { Suspicion, TestChange } from '../types.js'
import type { Evidence, Trial } from './trial.js'

/** Each costs a run. */
const MAX_TRIED = 10
/** A value that more tests than this depend on may be part of what the code is for, so reading decides. */
const MAX_BROKEN = 10

/** Undefined where running can't tell. */
async function breaksOldTests(
  { job, suites }: Trial,
  { change, tests }: Suspicion,
  altered: string,
): Promise<boolean | undefined> {
  const { files: before, changes } = job.ref.published
  const suite = suiteOfFile(suites, tests[0] ?? change.file)
  const paths = tests.filter((file) => file !== change.file && changes.some(({ path }) => path === file))
  const restored = paths.length > 0 ? { tree: before.tree, paths } : undefined
  if (!suite) return undefined
  const observed = await runExperiment(job, suite, {
    what: 'old tests with a value altered',
    // Data is read by tests that can't be named.
    files: tests.every((file) => languageOf(file)?.collects(file)) ? tests : [],
    variant: { restored, written: { path: change.file, text: altered } },
    control: restored && { restored },
    mayRunAll: true,
  })
  if ('notTried' in observed || observed.failures.some(({ isWholeFile }) => isWholeFile)) return undefined
  const broken = new Set(observed.failures.map(({ name }) => name.replace(/\[.*\]$|(?<=^Test\w*)\/.*/, ''))).size
  // Without a list of results, nothing shows that the tests ran.
  if (broken === 0) return observed.tests?.length ? false : undefined
  return broken <= MAX_BROKEN || undefined
}

async function isConfirmed(trial: Trial, suspicion: Suspicion): Promise<boolean | undefined> {
  for (const altered of suspicion.altered) {
    const breaks = await breaksOldTests(trial, suspicion, altered)
    if (!breaks) return breaks
  }
  return true
}

export async function confirmSuspicions(trial: Trial): Promise<Evidence> {
  const suspicions = trial.read.suspicions.toSorted((a, b) => Number(b.isPlain) - Number(a.isPlain))
  const holds: TestChange[] = []
  for (const [at, suspicion] of suspicions.entries()) {
    const { change, isPlain } = suspicion
    const confirmed = at < MAX_TRIED ? await isConfirmed(trial, suspicion) : undefined
    if (confirmed) holds.push({ ...change, details: ['With another value in its place, an old test fails.'] })
    else if (confirmed === undefined && isPlain) holds.push(change)
  }
  const left = suspicions.length - MAX_TRIED
  const note = `could not check by running ${count(left, 'more value')} that the source shares with old tests`
  return { holds, notes: left > 0 ? [note] : [] }
}
