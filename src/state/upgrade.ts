// The earliest records of format 1 lack `skipCauses`, `refCount` and `movedFrom`. They are told here from the words that
// those records hold, which are fixed for good, so that no reader has to know. Nothing is written back.

import type { Finding, Report, SkipCause } from '../core/report.js'

const CAUSES = new Map<string | undefined, SkipCause>([
  ['GUARD_SKIP', 'requested'],
  ['the push is already stopped', 'stopped'],
  ['nothing new', 'nothing-new'],
  ['no .acc folder', 'not-applicable'],
  ['no ticket in the branch name', 'not-applicable'],
  ['a range moves no branch', 'not-applicable'],
])

export function withSkipCauses<T extends Pick<Report, 'rules' | 'skipCauses'>>(record: T): T {
  const known = record.rules.filter(({ why }) => CAUSES.has(why))
  if (record.skipCauses || known.length === 0) return record
  return { ...record, skipCauses: Object.fromEntries(known.map(({ rule, why }) => [rule, CAUSES.get(why)])) }
}

/** From "4 refs → origin" or "main, topic → origin". Undefined for one ref. */
function refCountIn(title: string): number | undefined {
  const [, number, names] = /^(?:(\d+) refs|([^→]*, .*)) →/.exec(title) ?? []
  return number ? Number(number) : names?.split(', ').length
}

function withMove(finding: Finding): Finding {
  const movedFrom = finding.movedFrom ?? / \(was in (.+)\)$/.exec(finding.message)?.[1]
  return movedFrom ? { ...finding, movedFrom } : finding
}

export function withRefsAndMoves<T extends Pick<Report, 'findings' | 'refCount'>>(record: T, title: string): T {
  return { ...record, refCount: record.refCount ?? refCountIn(title), findings: record.findings.map(withMove) }
}
