// One ref's suites: find them, leave out those that the push can't affect, and run the others, the quickest first.

import { GuardError, NotWaited } from '../../core/error.js'
import { type RuleAnswer, verdictOf } from '../../core/report.js'
import { planSuites } from '../../project/suites/plan.js'
import type { Suite } from '../../project/suites/suite.js'
import { tidyCheckouts } from '../../suite/checkout/upkeep.js'
import { tipOf } from '../../suite/job.js'
import { durationOf, testedIn } from '../../suite/memory.js'
import { hasPassed } from '../../suite/passes.js'
import { errorFinding, jointAnswer } from './answers.js'
import { reachAmong, type Reach, whyLeftOut } from './left-out.js'
import type { SuiteAnswer, TestsJob, Tip } from './types.js'
import { unaskedAnswer, unaskedSuites, unlistedNotes } from './unasked.js'

const NOT_RUN = 'another suite has failed'

async function answerOf(tip: Tip, reach: Reach, isStopped: boolean): Promise<SuiteAnswer> {
  try {
    if (!tip.job.context.isFresh && (await hasPassed(tip))) return { findings: [], summary: 'passed before' }
    const skipped = (await whyLeftOut(tip, reach)) ?? (isStopped ? NOT_RUN : undefined)
    // What runs a suite is loaded late: a push that runs none needs none of it.
    return skipped ? { findings: [], skipped } : await (await import('./scope.js')).testSuite(tip)
  } catch (error) {
    if (error instanceof NotWaited) return { findings: [], skipped: error.message, cause: 'not-waited' }
    if (!(error instanceof GuardError)) throw error
    const fix = tip.job.isUncommitted ? await (await import('./advice.js')).withOwnCommand(tip, error) : error.fix
    return { findings: [{ ...errorFinding(error), fix }] }
  }
}

async function testSuites(job: TestsJob): Promise<RuleAnswer> {
  const { folder, ref, context } = job
  const { suites, skipped } = await planSuites(ref.files, folder, ref.settings)
  const unasked = await unaskedSuites(job, suites)
  const notes = await unlistedNotes(job, suites)
  if (suites.length + unasked.length === 0) return { findings: notes, skipped }
  const reach = reachAmong(job, [...suites, ...unasked])
  const answers = new Map<Suite, SuiteAnswer>()
  for (const suite of unasked) answers.set(suite, await unaskedAnswer(tipOf(job, suite), reach))

  let isStopped = false
  const timeOf = (suite: Suite): number => durationOf(context.store, suite).recall() ?? 0
  for (const suite of suites.toSorted((a, b) => timeOf(a) - timeOf(b))) {
    const answer = await answerOf(tipOf(job, suite), reach, isStopped)
    isStopped ||= verdictOf(answer.findings) === 'block'
    answers.set(suite, answer)
    if (verdictOf(answer.findings) === 'pass') testedIn(job).set(suite.name, answer.known ?? [])
  }
  const answer = jointAnswer(
    [...suites, ...unasked].map((suite) => ({ suite, ...(answers.get(suite) as SuiteAnswer) })),
  )
  return { ...answer, findings: [...answer.findings, ...notes] }
}

export async function testRef(job: TestsJob): Promise<RuleAnswer> {
  tidyCheckouts(job.context.env)
  try {
    return await testSuites(job)
  } catch (error) {
    if (!(error instanceof GuardError)) throw error
    return { findings: [errorFinding(error)] }
  }
}
