// What the guard stores under <git-common-dir>/push-guard/. The Claude Code mod loads this file, so it imports only types.

import type { Stored } from '../core/context.js'
import type { Finding, Report } from '../core/report.js'

export const STATE_FOLDER = 'push-guard'
export const FORMAT_VERSION = 1

/** What was pushed, and where the remotes' trunks then stood. */
export interface HeldWork {
  /** `branch` is the local one that was pushed. */
  refs: { ref: string; tip?: string; branch?: string }[]
  trunks: string[]
}

/** Findings that wait for a person. Each has an `id`. Stored as `holds/<key>.json`. */
export interface Hold extends Stored, Pick<Report, 'refCount'> {
  key: string
  title: string
  worktree: string
  findings: Finding[]
  /** The earliest holds lack it. */
  work?: HeldWork
}

/** The newest judgement. Stored as `last.json`. */
export interface LastResult extends Stored {
  source: 'push' | 'check' | 'gate' | 'test' | 'turn'
  title: string
  worktree: string
  report: Report
  /** The key of its hold, when the verdict is `hold`. */
  hold?: string
}

/** A judgement under way. Stored as `running/<pid>.json`. */
export interface Running extends Stored {
  pid: number
  title: string
  worktree: string
}

/** The suite of a branch's newest commit, run in the background under `testAhead`. Stored as `ahead/<key>.json`. */
export interface RunAhead extends Stored {
  pid: number
  commit: string
  /** Absent for a detached HEAD. */
  branch?: string
  worktree: string
  /** Absent while it runs. */
  outcome?: 'passed' | 'failed' | 'error'
}

export interface Approval extends Stored {
  rule: string
  via: string
  /** That of the finding. An approval without one covers every edition. */
  edition?: string
}

/** What `guard status --json` prints. `holds` are the open ones, newest first, without their approved findings. */
export interface Status {
  version: 1
  last: LastResult | null
  running: Running[]
  holds: Hold[]
  /** Those under way or newer than `last`, newest first. Absent when there are none. */
  ahead?: RunAhead[]
}

export function approvalName(id: string): string {
  return `approvals/${id}.json`
}

/** The records that approve `findings`, by their names under the state folder. `via` says how the person was asked. */
export function approvalsFor(findings: readonly Finding[], via: string, now: Date): Map<string, Approval> {
  const at = now.toISOString()
  return new Map(
    findings.flatMap(({ id, rule, edition }) =>
      id ? [[approvalName(id), { version: FORMAT_VERSION, at, rule, via, ...(edition ? { edition } : {}) }]] : [],
    ),
  )
}
