import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs'
import type { Store } from '../core/context.js'
import type { Stored } from '../core/context.js'
import type { Finding, Report, RuleResult, Verdict } from '../core/report.js'
import { readText } from '../host/text-file.js'
import { FORMAT_VERSION } from './records.js'
import { withSkipCauses } from './upgrade.js'

const [LOG, OLDER_LOG] = ['log.jsonl', 'log.1.jsonl']
const MAX_BYTES = 2 ** 20
const MAX_FINDINGS = 20
const MAX_REFS = 30

/** One line of the log. Of a finding it keeps the place, the kind and a flaky test's name, never the text. */
export interface LogEntry extends Stored, Pick<Report, 'skipCauses'> {
  source: string
  title: string
  agent?: string
  /** The refs that were to move. The earliest entries lack it. */
  refs?: string[]
  verdict: Verdict
  rules: RuleResult[]
  findings: Pick<Finding, 'rule' | 'level' | 'ref' | 'commit' | 'file' | 'line' | 'kind' | 'test'>[]
}

export function appendLog(
  store: Store,
  { report, ...event }: Pick<LogEntry, 'source' | 'title' | 'agent' | 'refs'> & { report: Report },
): void {
  const findings = report.findings
    .slice(0, MAX_FINDINGS)
    .map(({ rule, level, ref, commit, file, line, kind, test }) => ({
      rule,
      level,
      ref,
      commit,
      file,
      line,
      kind,
      test: kind === 'flaky test' ? test : undefined,
    }))
  const entry: LogEntry = {
    version: FORMAT_VERSION,
    at: store.now().toISOString(),
    ...event,
    refs: event.refs?.slice(0, MAX_REFS),
    verdict: report.verdict,
    rules: report.rules,
    skipCauses: report.skipCauses,
    findings,
  }
  const path = store.path(LOG)
  try {
    mkdirSync(store.path(), { recursive: true })
    if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_BYTES) renameSync(path, store.path(OLDER_LOG))
    // One append is safe beside other pushes. The break in front ends a line that a crash cut short.
    appendFileSync(path, `\n${JSON.stringify(entry)}`)
  } catch {
    // A full or read-only folder must not decide a push; the judge says so once.
  }
}

function parseEntry(line: string): LogEntry[] {
  try {
    const entry = JSON.parse(line) as LogEntry
    return entry.version === FORMAT_VERSION && Array.isArray(entry.rules) ? [withSkipCauses(entry)] : []
  } catch {
    return []
  }
}

/** Newest first. */
export function readLog(store: Store): LogEntry[] {
  return [OLDER_LOG, LOG]
    .flatMap((name) => readText(store.path(name))?.split('\n') ?? [])
    .flatMap(parseEntry)
    .toReversed()
}
