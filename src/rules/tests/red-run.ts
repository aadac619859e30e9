// What a run that failed, or ran no test, means for the push.

import { clip, count } from '../../core/text.js'
import { languageOf } from '../../project/languages/index.js'
import { choosesByChanges } from '../../project/runners/choosing.js'
import type { Failure } from '../../project/runners/types.js'
import { whyIncomplete } from '../../suite/completeness.js'
import { failureId, newAmong } from '../../suite/failures.js'
import { hasPassed } from '../../suite/passes.js'
import type { SuiteRun } from '../../suite/types.js'
import { note } from './answers.js'
import { baseOf, runAtBase } from './base.js'
import { failedCount, failureFinding, ranNoTests, titleOf } from './findings.js'
import type { SuiteAnswer, Tip } from './types.js'

const MAX_NAMED = 5
const RUN_AGAIN = 'Find what keeps them from running, commit, and push again.'

/** `blamed` are the failures that stop the push. It is empty for a run that names none. */
export type RedAnswer = SuiteAnswer & { blamed?: Failure[] }

async function blocked(tip: Tip, run: SuiteRun, doubt?: string): Promise<RedAnswer> {
  const finding = await failureFinding(tip, run)
  if (doubt) finding.message += `; new failures can't be told from known ones, because ${doubt}`
  return { findings: [finding], failing: failedCount(run) || undefined, blamed: run.failures }
}

async function excused({ job }: Tip, { failures }: SuiteRun, summary: string): Promise<RedAnswer> {
  const names = await job.context.secrets.mask(failures.slice(0, MAX_NAMED).map(titleOf))
  const said = note(`${count(failures.length, 'test fails', 'tests fail')} at the base too`)
  return {
    findings: [{ ...said, details: names.map((name) => clip(name, 200)) }],
    summary,
    known: failures.map(failureId),
  }
}

/** Under `knownFailures: "allow"`, a failure is excused when the destination has one of the same name. */
export async function judgeRedRun(tip: Tip, run: SuiteRun): Promise<RedAnswer> {
  if (tip.job.ref.settings.knownFailures === 'block' || typeof run.end === 'string') return blocked(tip, run)
  const doubt = whyIncomplete(run, tip.suite.steps)
  if (doubt) return blocked(tip, run, doubt)
  const base = await baseOf(tip)
  const there = base && (await runAtBase({ ...base, builds: run.wasBuilt }))
  if (typeof there === 'string') return blocked(tip, run, `the base could not be tested (${there})`)
  if (there && there.end !== 0 && there.failures.length === 0)
    return blocked(tip, run, 'the base fails without naming a test')
  const fresh = newAmong(run.failures, there?.failures.map(failureId) ?? [])
  const summary = `${fresh.length} new, ${run.failures.length - fresh.length} already failing`
  if (fresh.length === 0) return excused(tip, run, summary)
  const only = { message: `${count(fresh.length, 'test')} failed: ${summary}`, failures: fresh }
  return { findings: [await failureFinding(tip, run, only)], summary, failing: fresh.length, blamed: fresh }
}

/** Then the push itself may have skipped or deleted them all, which the test-changes rule shows to a person. */
function touchesEveryTest({ job: { ref }, suite: { folder, steps } }: Tip): boolean {
  const touched = new Set(ref.changes.map(({ path }) => path))
  const collected = ref.base.list(folder).filter((path) => {
    const language = languageOf(path)
    return language?.collects(path) && steps.some(({ ecosystem = language.name }) => ecosystem === language.name)
  })
  const onlyTests = collected.filter((path) => !languageOf(path)?.inlineTests?.isProductFile(path))
  return collected.some((path) => touched.has(path)) && onlyTests.every((path) => touched.has(path))
}

async function hasTestsAtBase(tip: Tip): Promise<boolean> {
  const base = await baseOf(tip)
  if (!base) return false
  if (await hasPassed(base)) return true
  const run = await runAtBase(base)
  return typeof run !== 'string' && (run.end === 0 ? !ranNoTests(run) : run.failures.length > 0)
}

/** A run that succeeds without running a test is no pass. */
export async function judgeEmptyRun(tip: Tip, run: SuiteRun): Promise<RedAnswer> {
  const isExplained = choosesByChanges(tip.suite.starts) || touchesEveryTest(tip)
  if (isExplained || !(await hasTestsAtBase(tip))) return { findings: [], skipped: `${run.command} ran no tests` }
  const message = `${run.command} ran no tests, although it does at the base`
  const forPerson = tip.job.context.agent ? '' : ' If they are meant to stay off, push once with GUARD_SKIP=tests.'
  return { findings: [await failureFinding(tip, run, { message, failures: [], fix: RUN_AGAIN + forPerson })] }
}
