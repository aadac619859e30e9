// The report every front end shares. No imports here: the Claude Code mod loads this file as it is.

/** A rule's own name; `settings` for invalid settings, and `guard` for the guard's own errors. */
export type RuleName = string

export type Level = 'note' | 'hold' | 'block' | 'error'
export type Verdict = 'pass' | 'hold' | 'block' | 'error'
export type Outcome = 'passed' | 'skipped' | 'held' | 'blocked' | 'error'

/** What the base's version of a changed test does on the pushed code. */
export interface Replay {
  outcome: 'fails' | 'passes' | 'not-run'
  test?: string
  /** The test's error, or why it could not be run. */
  detail?: string
}

/** Unchanged lines around a change. They stand after the first `before` old lines and the first `after` new ones. */
export interface ContextLines {
  before: number
  after: number
  lines: string[]
}

/** What helps a person to read a change. No approval is bound to it, and findings of earlier releases lack it. */
export interface Circumstances {
  context?: ContextLines[]
  /** The file that held the test before the push. */
  movedFrom?: string
  /** The code that a deleted test tested, where the push deletes that too: a file, or a name in one. */
  deletedWith?: string
}

export interface Finding extends Circumstances {
  rule: RuleName
  level: Level
  message: string
  ref?: string
  commit?: string
  file?: string
  line?: number
  fix?: string
  test?: string
  kind?: string
  before?: string[]
  after?: string[]
  /** Further lines to show under the message, such as a test's error. */
  details?: string[]
  replay?: Replay
  /** On a change to tests: whether its ref also changes the code under test. */
  sourceChanged?: boolean
  /** On a hold: the fingerprint of its content, which an approval is bound to. */
  id?: string
  /** Where one `id` can be shown in several ways: the fingerprint of this one. A new approval covers no other. */
  edition?: string
}

/** How one of several suites did. */
export interface SuiteResult {
  name: string
  outcome: Outcome
  why?: string
  summary?: string
}

export interface RuleResult {
  rule: RuleName
  outcome: Outcome
  ms?: number
  /** Why it was skipped. */
  why?: string
  /** A few words on the outcome, such as "41 passed, 3.2 s". */
  summary?: string
  /** For `tests`: how many failed, where the runner's output tells. */
  failing?: number
  /** For `tests`, where there are several. */
  suites?: SuiteResult[]
}

/** The kinds of skip that are shown in a way of their own. `not-applicable` is for a rule that most pushes have nothing for. */
export type SkipCause = 'requested' | 'stopped' | 'nothing-new' | 'not-applicable' | 'not-waited'

export interface Skip {
  /** Why the rule looked at nothing, in words. */
  skipped: string
  cause?: SkipCause
}

export const NOTHING_NEW: Readonly<Skip> = { skipped: 'nothing new', cause: 'nothing-new' }

export interface Report {
  version: 1
  verdict: Verdict
  rules: RuleResult[]
  findings: Finding[]
  /** By the skipped rule's name. */
  skipCauses?: Record<RuleName, SkipCause | undefined>
  /** How many refs the push moves. */
  refCount?: number
}

/** What one rule hands back to the judge. */
export interface RuleAnswer extends Partial<Skip> {
  findings: Finding[]
  summary?: string
  failing?: number
  suites?: SuiteResult[]
}

export const EXIT_CODES: Record<Verdict, number> = { pass: 0, hold: 1, block: 2, error: 3 }

/** A known fault outranks a failure to check, and both outrank a hold. */
export function verdictOf(findings: readonly Finding[]): Verdict {
  const levels = ['block', 'error', 'hold'] as const
  return levels.find((level) => findings.some((finding) => finding.level === level)) ?? 'pass'
}

/** Whether a hold is on the settings or the command by which a push is tested. */
export function isOfSettings({ kind }: Finding): boolean {
  return kind === 'settings loosened' || kind === 'test command changed'
}
