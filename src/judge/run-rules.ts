import type { Context, Environment, Store } from '../core/context.js'
import { GuardError, messageOf } from '../core/error.js'
import {
  type Finding,
  type Outcome,
  type Report,
  type RuleAnswer,
  type RuleResult,
  type Skip,
  verdictOf,
  type Verdict,
} from '../core/report.js'
import { ALREADY_STOPPED, type Pusher, type Rule, type RuleContext } from '../core/rule.js'
import { count } from '../core/text.js'
import { RULES } from '../rules/index.js'
import type { JudgedPush } from '../rules/judged-push.js'
import type { Settings } from '../rules/settings.js'
import { isApproved } from '../state/approvals.js'
import type { Skips } from './skip.js'

const OUTCOMES: Record<Verdict, Outcome> = { pass: 'passed', hold: 'held', block: 'blocked', error: 'error' }

type Push = JudgedPush<Settings>
type AnyRule = Rule<Push, unknown>

export interface RunOptions {
  only?: readonly string[]
  skips?: Skips
  /** Nobody is pushing yet. */
  isRehearsal: boolean
  pusher?: Pusher
}

export function failureOf(rule: string, error: unknown, env: Environment): Finding {
  if (env['GUARD_DEBUG'] && error instanceof Error) process.stderr.write(`${error.stack}\n`)
  return { rule, level: 'error', message: messageOf(error), fix: error instanceof GuardError ? error.fix : undefined }
}

function whySkipped(
  rule: AnyRule,
  { sent, republished = [] }: Push,
  { skipped, isStopped }: RuleContext,
): Skip | undefined {
  if (skipped.includes(rule.name)) return { skipped: 'GUARD_SKIP', cause: 'requested' }
  const isSpared = rule.cost === 'costly' && isStopped && sent.length + republished.length > 0
  return isSpared ? ALREADY_STOPPED : undefined
}

async function ask(rule: AnyRule, push: Push, context: RuleContext): Promise<RuleAnswer> {
  try {
    const skip = whySkipped(rule, push, context)
    if (!skip) return await rule.check(push, context)
    return (await rule.whenSkipped?.(push, context, skip)) ?? { findings: [], ...skip }
  } catch (error) {
    return { findings: [failureOf(rule.name, error, context.env)] }
  } finally {
    context.progress(undefined)
  }
}

/** Drops what a person has approved, and a hold that several refs share. */
function stillOpen(store: Store, rule: AnyRule, findings: readonly Finding[]): Finding[] {
  const seen = new Set<string>()
  const distinct = findings.filter(({ id, level, file, line, commit, message }) => {
    const key = JSON.stringify([id, file, line, commit, message])
    return level === 'block' || (!seen.has(key) && seen.add(key))
  })
  const open = distinct.filter((finding) => finding.level !== 'hold' || !isApproved(store, finding))
  const approved = distinct.length - open.length
  if (approved === 0) return open
  return [...open, { rule: rule.name, level: 'note', message: `a person approved ${count(approved, 'finding')}` }]
}

function resultOf(rule: AnyRule, answer: RuleAnswer, open: readonly Finding[], ms: number): RuleResult {
  const verdict = verdictOf(open)
  if (answer.skipped && verdict === 'pass') return { rule: rule.name, outcome: 'skipped', why: answer.skipped }
  const ofHolds = verdict === 'hold' ? rule.summariseHolds?.(open.filter(({ level }) => level === 'hold')) : undefined
  return {
    rule: rule.name,
    outcome: OUTCOMES[verdict],
    ms,
    summary: ofHolds ?? answer.summary,
    failing: answer.failing,
    suites: answer.suites,
  }
}

/** Whoever asks for the tests of a working tree gets them, whatever is held. */
function stops(rule: AnyRule, { level }: Finding, { uncommitted }: Push): boolean {
  return level === 'block' || level === 'error' || (level === 'hold' && rule.holdStops === true && !uncommitted)
}

/** For the working tree there is no commit to look up, and no push to try again. */
function placed(finding: Finding, { uncommitted }: Push): Finding {
  if (!uncommitted) return finding
  const fix = finding.fix?.replace(/(?:commit, )?and push again/g, 'and test again')
  return { ...finding, fix, commit: finding.commit === uncommitted ? undefined : finding.commit }
}

function memo(): RuleContext['once'] {
  const made = new Map<string, unknown>()
  return <T>(key: string, make: () => T): T => {
    if (!made.has(key)) made.set(key, make())
    return made.get(key) as T
  }
}

/** Asks the rules in turn. */
export async function runRules(
  push: Push,
  context: Context,
  { only, skips, isRehearsal, pusher = 'unknown' }: RunOptions,
): Promise<Report> {
  const chosen: AnyRule[] = RULES.filter(({ name }) => only?.includes(name) ?? true)
  const ofSettings = [...push.sent, ...push.rewound].flatMap(({ settingsFindings }) => settingsFindings)
  const invalid = ofSettings.filter(({ level }) => level === 'error')
  const findings = [...invalid, ...(skips?.notes ?? [])]
  if (invalid.length > 0) {
    const rules = chosen.map(({ name }): RuleResult => ({ rule: name, outcome: 'skipped', why: 'invalid settings' }))
    return { version: 1, verdict: 'error', rules, findings }
  }

  const shared = { ...context, isRehearsal, pusher, skipped: skips?.rules ?? [], once: memo() }
  const rules: RuleResult[] = []
  const skipCauses: Report['skipCauses'] = {}
  let isStopped = false
  for (const [at, rule] of chosen.entries()) {
    const turn: RuleContext = {
      ...shared,
      isStopped,
      meanwhile() {
        // A failure is reported when that rule takes its turn.
        for (const later of chosen.slice(at + 1)) later.workAhead?.(push, turn).catch(() => undefined)
      },
    }
    const start = performance.now()
    const answer = await ask(rule, push, turn)
    const open = stillOpen(context.store, rule, answer.findings)
    findings.push(...open.map((finding) => placed(finding, push)))
    const result = resultOf(rule, answer, open, Math.round(performance.now() - start))
    rules.push(result)
    if (result.outcome === 'skipped') skipCauses[rule.name] = answer.cause
    isStopped ||= open.some((finding) => stops(rule, finding, push))
  }
  return { version: 1, verdict: verdictOf(findings), rules, findings, skipCauses }
}
