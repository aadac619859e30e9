import type { Store } from '../core/context.js'
import { isOfSettings } from '../core/report.js'
import { isAlive } from '../host/processes.js'
import { runsAhead } from './ahead.js'
import { isApproved } from './approvals.js'
import type { HeldWork, Hold, LastResult, Running, Status } from './records.js'
import { fingerprint } from './store.js'
import { withRefsAndMoves, withSkipCauses } from './upgrade.js'

/** Marks a judgement as under way, until the returned function is called. */
export function markRunning(store: Store, title: string, worktree: string): () => void {
  for (const { pid } of store.list<Running>('running')) {
    if (!isAlive(pid)) store.remove(`running/${pid}.json`)
  }
  const name = `running/${process.pid}.json`
  store.write<Running>(name, { pid: process.pid, title, worktree })
  return () => store.remove(name)
}

const holdKey = (refs: readonly string[]): string => fingerprint(refs.toSorted())

export function removeHold(store: Store, refs: readonly string[]): void {
  store.remove(`holds/${holdKey(refs)}.json`)
}

/** Stores a judgement as the last result. It replaces the hold of an earlier judgement of the same `refs`. */
export function recordResult(
  store: Store,
  refs: readonly string[],
  result: Pick<LastResult, 'source' | 'title' | 'worktree' | 'report'>,
  work?: HeldWork,
): boolean {
  const key = holdKey(refs)
  const { title, worktree, report } = result
  const isHeld = report.verdict === 'hold'
  // A setting may be what mends a red run, and counts only once it is approved. So it can be approved meanwhile.
  const findings = report.findings.filter((finding) => finding.level === 'hold' && (isHeld || isOfSettings(finding)))
  if (findings.length > 0) {
    store.write<Hold>(`holds/${key}.json`, { key, title, worktree, findings, refCount: report.refCount, work })
  } else {
    removeHold(store, refs)
  }
  return store.write<LastResult>('last.json', { ...result, hold: isHeld ? key : undefined })
}

function readLast(store: Store): LastResult | undefined {
  const last = store.read<LastResult>('last.json')
  if (!Array.isArray(last?.report?.rules) || !Array.isArray(last.report.findings)) return undefined
  return { ...last, report: withRefsAndMoves(withSkipCauses(last.report), last.title) }
}

export function readStatus(store: Store): Status {
  const holds = store
    .list<Hold>('holds')
    .filter(({ findings }) => Array.isArray(findings))
    .map((hold) => withRefsAndMoves(hold, hold.title))
    .map((hold) => ({ ...hold, findings: hold.findings.filter((finding) => !isApproved(store, finding)) }))
  const last = readLast(store)
  const ahead = runsAhead(store, last)
  return {
    version: 1,
    last: last ?? null,
    running: store.list<Running>('running').filter(({ pid }) => isAlive(pid)),
    holds: holds.filter(({ findings }) => findings.length > 0),
    ...(ahead.length > 0 && { ahead }),
  }
}
