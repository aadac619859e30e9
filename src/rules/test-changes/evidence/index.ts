// What running shows, besides the suite and the replay.

import { unlessExpected } from '../../../core/error.js'
import { planSuites } from '../../../project/suites/plan.js'
import { tipOf } from '../../../suite/job.js'
import { testListOf } from '../../../suite/test-lists.js'
import type { TestChange } from '../types.js'
import { findLostTests } from './lost-tests.js'
import { type Evidence, resultsOf, type Trial } from './trial.js'

export interface Shown {
  evidence: Evidence[]
  /** Whether the suite's results show that a changed test still runs. */
  stillRuns: (change: TestChange) => boolean
}

/** Undefined where the project has no suite to run. */
export async function gatherEvidence(job: Trial['job'], read: Trial['read']): Promise<Shown | undefined> {
  // The tests rule reports a suite that can't be planned.
  const plan = await planSuites(job.ref.files, job.folder, job.ref.settings).catch(unlessExpected)
  const suites = plan?.suites ?? []
  if (suites.length === 0) return undefined
  const trial = { job, suites, read }
  const evidence = [
    await findLostTests(trial),
    ...(read.newTests.length > 0 ? await (await import('./new-tests.js')).tryNewTests(trial) : []),
    read.suspicions.length > 0 ? await (await import('./known-values.js')).confirmSuspicions(trial) : {},
  ]
  function stillRuns({ file, test = '' }: TestChange): boolean {
    const all = suites.flatMap((suite) => testListOf(tipOf(job, suite)).recall()?.tests ?? [])
    const own = resultsOf(all, file, test)
    return own.length > 0 && own.every(({ outcome }) => outcome === 'passed')
  }
  return { evidence, stillRuns }
}
