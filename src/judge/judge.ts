import { isatty } from 'node:tty'
import type { Context, Environment } from '../core/context.js'
import type { Report } from '../core/report.js'
import type { Pusher } from '../core/rule.js'
import { count, shortRef } from '../core/text.js'
import type { Repo } from '../git/types.js'
import type { Push, PushRequest } from '../push/types.js'
import type { JudgedPush } from '../rules/judged-push.js'
import type { Settings } from '../rules/settings.js'
import { appendLog } from '../state/log.js'
import type { LastResult } from '../state/records.js'
import { markRunning, recordResult, removeHold } from '../state/results.js'
import { requestedPush } from './judged-push.js'
import { maskFindings } from './mask-report.js'
import { pusherOf } from './pusher.js'
import { failureOf, runRules } from './run-rules.js'
import type { Skips } from './skip.js'

const NAMED_REFS = 3

/** The rules that judge a working tree. The others are about commits and refs, which are still to be made. */
export const RULES_ON_FILES = ['secrets', 'tests', 'test-changes']

export interface JudgeOptions {
  source: LastResult['source']
  context: Context
  only?: readonly string[]
  skips?: Skips
  /** For a front end that knows better than this process's terminal and variables. */
  pusher?: Pusher
  /** In the place of the refs and their remote. */
  title?: string
  /** Adds to the rules' report before it is recorded. */
  amend?: (report: Report) => Promise<Report>
}

export interface Judgement {
  report: Report
  title: string
  pusher?: Pusher
}

export function titleOf({ moves, sent, remote }: Push, range: string | undefined): string {
  const names = moves.map(({ ref, kind }) => `${kind === 'delete' ? 'delete ' : ''}${shortRef(ref)}`)
  const refs = names.length > NAMED_REFS ? count(names.length, 'ref') : names.join(', ')
  const commits = new Set(sent.flatMap((ref) => ref.commits.map(({ id }) => id))).size
  // A URL can carry a password.
  const target = range ?? `${refs || 'nothing'} → ${remote.replace(/\/\/[^/]*@/, '//')}`
  return commits > 0 ? `${target}, ${count(commits, 'commit')}` : target
}

export function failedJudgement(title: string, error: unknown, env: Environment): Judgement {
  return { title, report: { version: 1, verdict: 'error', rules: [], findings: [failureOf('guard', error, env)] } }
}

async function record(
  repo: Repo,
  refs: string[],
  judgement: Judgement,
  { source, context, only }: JudgeOptions,
  push?: Push,
): Promise<Judgement> {
  const { report, title } = judgement
  const { store, agent, secrets } = context
  if (report.findings.length > 0) report.findings = await maskFindings(report.findings, secrets)
  appendLog(store, { source, title, agent, refs, report })
  const work = push && report.verdict === 'hold' ? (await import('./open-holds.js')).heldWork(push) : undefined
  // What was held before the commit has now been judged again, unless the push was stopped sooner.
  if (source === 'push' && report.verdict === 'pass') removeHold(store, [...refs, ...RULES_ON_FILES])
  // A check of some rules says nothing about the holds of the others.
  if (!recordResult(store, [...refs, ...(only ?? [])], { source, title, worktree: repo.cwd, report }, work)) {
    report.findings.push({
      rule: 'guard',
      level: 'note',
      message: `nothing can be remembered: ${store.path()} is full or read-only`,
    })
  }
  return judgement
}

/** Judges gathered facts, and records the result. `range` names them where they are no push. */
export async function judge(push: JudgedPush<Settings>, options: JudgeOptions, range?: string): Promise<Judgement> {
  const { title = titleOf(push, range) } = options
  const done = markRunning(options.context.store, title, push.repo.cwd)
  try {
    const { source, context, pusher = pusherOf(context, push.config, source, isatty(2)) } = options
    const isRehearsal = source !== 'push' && source !== 'gate'
    const found = await runRules(push, context, { ...options, pusher, isRehearsal })
    const report = (await options.amend?.(found)) ?? found
    const refs = range ? [range] : push.moves.map(({ ref }) => ref)
    if (!range) report.refCount = refs.length
    // Git runs the hook even with nothing to push. That is no result, and must not hide the last one.
    const isIdle = !isRehearsal && refs.length === 0 && report.verdict === 'pass'
    return isIdle ? { report, title } : await record(push.repo, refs, { report, title, pusher }, options, push)
  } finally {
    done()
  }
}

/** The one judge of a push, for hooks and agents alike. It never prompts. `fallbacks` are for keys that the project leaves out. */
export async function judgePush(
  repo: Repo,
  request: PushRequest,
  options: JudgeOptions,
  fallbacks?: Partial<Settings>,
): Promise<Judgement> {
  let push: JudgedPush<Settings>
  try {
    push = requestedPush(repo, request, fallbacks)
  } catch (error) {
    const refs = request.updates.map(({ ref }) => ref)
    return record(repo, refs, failedJudgement(refs.map(shortRef).join(', '), error, options.context.env), options)
  }
  return judge(push, options)
}
