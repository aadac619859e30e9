// The words for what the suites of one ref found.

import type { GuardError } from '../../core/error.js'
import {
  type Finding,
  type Outcome,
  type RuleAnswer,
  type SuiteResult,
  type Verdict,
  verdictOf,
} from '../../core/report.js'
import type { Suite } from '../../project/suites/suite.js'
import type { SuiteRun } from '../../suite/types.js'

/** Git opens the connection before the hook runs, and servers close one that has been idle for some minutes. */
export const LONG_RUN_MS = 120_000
const OUTCOMES: Record<Verdict, Outcome> = { pass: 'passed', hold: 'held', block: 'blocked', error: 'error' }

function duration(ms: number): string {
  return ms < LONG_RUN_MS ? `${(ms / 1000).toFixed(1)} s` : `${Math.round(ms / 60_000)} min`
}

export function greenSummary({ passed, skipped, ms }: SuiteRun): string {
  return [passed !== undefined && `${passed} passed`, skipped && `${skipped} skipped`, duration(ms)]
    .filter(Boolean)
    .join(', ')
}

export function note(message: string, fix?: string): Finding {
  return { rule: 'tests', level: 'note', message, fix }
}

export function longRunNote(ms: number): Finding {
  const message = `the suite took ${duration(ms)}, so a connection that git opened before it may have dropped`
  return note(message, 'If the push fails now, push again: the result is remembered, and the suite will not run.')
}

export function errorFinding({ message, fix }: GuardError): Finding {
  return { rule: 'tests', level: 'error', message, fix }
}

function resultOf({ suite: { name }, findings, summary, skipped }: RuleAnswer & { suite: Suite }): SuiteResult {
  return skipped
    ? { name, outcome: 'skipped', why: skipped }
    : { name, outcome: OUTCOMES[verdictOf(findings)], summary }
}

/** One answer for all suites. The pass of one must not read as a pass of another that was left out. */
export function jointAnswer(answers: readonly (RuleAnswer & { suite: Suite })[]): RuleAnswer {
  const [only] = answers
  if (only && answers.length === 1) {
    const { findings, summary, failing, skipped, cause } = only
    return { findings, summary, failing, skipped, cause }
  }
  const suites = answers.map(resultOf)
  const findings = answers.flatMap(({ suite, findings: own }) =>
    own.map((finding) => ({ ...finding, message: `${suite.name}: ${finding.message}` })),
  )
  const said = suites.map(({ name, summary, why }) => `${name}: ${why ? 'left out' : (summary ?? 'did not pass')}`)
  const untested = answers.find(({ cause }) => cause === 'not-waited')
  if (untested && verdictOf(findings) === 'pass')
    return { findings, suites, skipped: `${untested.suite.name}: ${untested.skipped}`, cause: untested.cause }
  if (answers.every(({ skipped }) => skipped))
    return { findings, skipped: suites.map(({ name, why }) => `${name}: ${why}`).join('; ') }
  const failing = answers.reduce((sum, answer) => sum + (answer.failing ?? 0), 0) || undefined
  return { findings, suites, summary: said.join('; '), failing }
}
