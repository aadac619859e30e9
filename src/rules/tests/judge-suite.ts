// Runs one suite on the pushed commit, and says what that means for the push.

import { type Finding, verdictOf } from '../../core/report.js'
import { count } from '../../core/text.js'
import type { Failure } from '../../project/runners/types.js'
import type { PlannedCommand } from '../../project/test-command/types.js'
import { mayTryBuild, rememberGreen } from '../../suite/build.js'
import { LockfileBehind } from '../../suite/checkout/install-failure.js'
import { atTip } from '../../suite/run.js'
import { selectionFor } from '../../suite/selection/select.js'
import { testListOf } from '../../suite/test-lists.js'
import type { SuiteRun } from '../../suite/types.js'
import { errorFinding, greenSummary, note } from './answers.js'
import { ranNoTests } from './findings.js'
import type { RedAnswer } from './red-run.js'
import type { Part, SuiteAnswer, Tip } from './types.js'

interface Attempt {
  run: SuiteRun
  /** The failures that passed on their second try. */
  recovered: Failure[]
}

/** How a run deals with test files that the change can't reach. Unless it is `plain`, it records what each one uses. */
type Choice = 'leave out' | 'run all' | 'plain'

/** One run from the commit. With `retries`, the failing files then run once more by themselves. */
async function attempt(
  tip: Tip,
  steps: readonly PlannedCommand[],
  retries: boolean,
  choice: Choice = tip.job.ref.settings.testScope === 'related' ? 'leave out' : 'plain',
): Promise<Attempt> {
  const selection = choice === 'plain' ? undefined : selectionFor(tip, choice === 'leave out')
  const tried = await atTip(tip, async (ready) => {
    const run = await ready.run(steps, selection)
    if (run.needsWholeRun) return undefined
    if (run.end === 0 && !ready.isInPlace) rememberGreen(tip, steps)
    const mayRecover = retries && typeof run.end === 'number' && run.end !== 0 && !run.hasUnnamedFailure
    return { run, recovered: mayRecover ? await (await import('./second-try.js')).secondTry(tip, ready, run) : [] }
  })
  return tried ?? attempt(tip, steps, retries, 'run all')
}

/** The one experiment: a suite that was never green here without its build is built, and run once more. */
async function attemptWithBuildIfNeeded(tip: Tip, steps: readonly PlannedCommand[]): Promise<Attempt> {
  const retries = tip.job.ref.settings.flakyTests === 'retry'
  if (!(await mayTryBuild(tip, steps))) return attempt(tip, steps, retries)
  const first = await attempt(tip, steps, retries && tip.job.ref.settings.testIn === 'place')
  const { end, inPlace, isBeforeTests } = first.run
  if (end === 0 || typeof end === 'string' || inPlace || isBeforeTests) return first
  const built = await attempt({ ...tip, builds: true }, steps, retries)
  if (!built.run.isBeforeTests) return { ...built, run: { ...built.run, wasBuilt: true } }
  const output = `${first.run.output}\n$ ${built.run.command}\n${built.run.output}`
  return { ...first, run: { ...first.run, output, failedBuild: built.run.command } }
}

async function judgeRun(tip: Tip, run: SuiteRun, part: Part | undefined): Promise<RedAnswer> {
  if (run.end !== 0) return (await import('./red-run.js')).judgeRedRun(tip, run)
  // Only the whole suite can tell whether that is a fault.
  if (ranNoTests(run) && part) return { findings: [], skipped: `${run.command} ran no tests` }
  if (ranNoTests(run)) return (await import('./red-run.js')).judgeEmptyRun(tip, run)
  return { findings: [], summary: greenSummary(run), isWholePass: !part }
}

async function judgeWithSecondTry(tip: Tip, part: Part | undefined): Promise<RedAnswer & { run: SuiteRun }> {
  const steps = part?.steps ?? tip.suite.steps
  const { run, recovered } = await attemptWithBuildIfNeeded(tip, steps)
  const first = { ...(await judgeRun(tip, run, part)), run }
  const { blamed = [] } = first
  if (blamed.length === 0 || !blamed.every((failure) => recovered.includes(failure))) return first
  // A test that passes only by itself is no flaky test, so the whole command decides.
  const again = (await attempt({ ...tip, builds: run.wasBuilt }, steps, false, 'plain')).run
  const second = { ...(await judgeRun(tip, again, part)), run: again }
  if (second.skipped) return first
  if (verdictOf(second.findings) !== 'pass') return second
  const findings = [...second.findings, ...(await (await import('./second-try.js')).flakyNotes(tip, blamed))]
  return { ...second, findings, summary: `${second.summary}, ${count(blamed.length, 'flaky test')}` }
}

/** Runs all the suite's tests, or a `part` of them. */
export async function judgeSuite(given: Tip, part?: Part): Promise<SuiteAnswer> {
  const notes = new Map<string, Finding>()
  const tip = { ...given, onNote: (message: string) => void notes.set(message, note(message)) }
  try {
    const { blamed, ...answer } = await judgeWithSecondTry(tip, part)
    const { run } = answer
    if (run.tests) testListOf(tip).keep({ tests: run.tests, isWhole: !part })
    if (run.inPlace) tip.onNote(`the suite ran in your working tree, because ${run.inPlace}`)
    const findings = blamed
      ? await (await import('./advice.js')).withAdvice(tip, answer.findings, run, blamed)
      : answer.findings
    const { ran = 0, leftOut = 0 } = run.testFiles ?? {}
    const said = [part?.said, leftOut > 0 && `${ran} of ${count(ran + leftOut, 'test file')}`]
      .filter(Boolean)
      .join(', ')
    const summary = said && answer.summary ? `${said}: ${answer.summary}` : answer.summary
    return { ...answer, summary, findings: [...findings, ...notes.values()] }
  } catch (error) {
    if (!(error instanceof LockfileBehind)) throw error
    return { findings: [{ ...errorFinding(error), level: 'block' }] }
  }
}
