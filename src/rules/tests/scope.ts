// Runs as much of a suite as the push has to wait for, and remembers a pass.

import { verdictOf } from '../../core/report.js'
import { fingerprint } from '../../state/store.js'
import { conditionsOf } from '../../suite/conditions.js'
import { durationOf } from '../../suite/memory.js'
import { keepPass, refutePasses } from '../../suite/passes.js'
import { sharedAnswer } from '../../suite/shared-answer.js'
import { LONG_RUN_MS, longRunNote } from './answers.js'
import { judgeSuite } from './judge-suite.js'
import { judgePackages } from './packages.js'
import type { SuiteAnswer, Tip } from './types.js'

/** The run itself is left behind here, since its output is not masked. */
async function judgeAndRemember(tip: Tip): Promise<SuiteAnswer & { hasTimedOut: boolean }> {
  const ofPackages = tip.job.ref.settings.testScope === 'all' ? undefined : await judgePackages(tip)
  const { run, ...answer } = ofPackages ?? (await judgeSuite(tip))
  const hasTimedOut = run?.end === 'timeout'
  if (run && !run.isBeforeTests) durationOf(tip.job.context.store, tip.suite).keep(run.ms)
  if (tip.job.context.isFresh && verdictOf(answer.findings) === 'block') await refutePasses(tip)
  const isKept = run && answer.isWholePass && (await keepPass(tip, run))
  const notes = isKept && run.ms >= LONG_RUN_MS ? [longRunNote(run.ms)] : []
  return { ...answer, findings: [...answer.findings, ...notes], hasTimedOut }
}

export async function testSuite(tip: Tip): Promise<SuiteAnswer> {
  const { ref, context } = tip.job
  const { knownFailures, flakyTests, testScope } = ref.settings
  await context.beforeRun?.()
  const asked = [knownFailures, flakyTests, testScope, !context.agent]
  const key = fingerprint(
    tip.files.tree,
    await conditionsOf(tip),
    knownFailures === 'allow' && ref.destination(),
    asked,
  )
  // At its low priority, a run ahead may have needed more time than a push would. An unattended one could fetch nothing.
  return sharedAnswer(
    tip,
    key,
    () => judgeAndRemember(tip),
    ({ hasTimedOut }) => !(context.isAhead && hasTimedOut) && !context.unattended,
  )
}
