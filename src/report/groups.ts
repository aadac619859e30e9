// The one grouping and order of findings, for every front end. The Claude Code mod loads this file, so it imports only pure files.

import { kindsIn, rankOf, RANKS } from '../core/finding-ranks.js'
import type { Finding } from '../core/report.js'
import { type Diff, diffOf } from './diff.js'

/** Findings that a person can judge by one example, which is the first. An approval stays bound to each one's `id`. */
export interface Group {
  findings: [Finding, ...Finding[]]
  diff: Diff
  /** Where the tests only moved: the folders, or the files, that they left and reached. */
  move?: [from: string, to: string]
}

/** Two paths without the end that they share. */
function foldersOf(from: string, to: string): [string, string] {
  const [old, now] = [from.split('/'), to.split('/')]
  if (old.at(-1) !== now.at(-1)) return [from, to]
  while (old.length > 0 && old.at(-1) === now.at(-1)) {
    old.pop()
    now.pop()
  }
  return [`${old.join('/') || '.'}/`, `${now.join('/') || '.'}/`]
}

function alone(finding: Finding): Group {
  const diff = diffOf(finding)
  const from = finding.movedFrom
  const isMove = from && finding.file && diff.edits.length === 0
  return { findings: [finding], diff, move: isMove ? foldersOf(from, finding.file as string) : undefined }
}

/** What the findings of a group have in common. Only changes to files are grouped. */
function likenessOf({ findings: [finding], diff, move }: Group): string | Finding {
  const { rule, level, ref, kind, message, before, deletedWith, details, fix, replay } = finding
  if (!kind || !before) return finding
  const edits = diff.edits.map((edit) => JSON.stringify(edit)).toSorted()
  // Without an edit to compare, nothing says that two changes are alike.
  if (!move && !deletedWith && edits.length === 0) return finding
  const change = move ?? [message, deletedWith ?? edits]
  return JSON.stringify([rule, level, ref, kind, change, details, fix, replay?.outcome])
}

export function isDangerous({ rule, level, kind }: Finding): boolean {
  if (rule === 'secrets') return level !== 'note'
  return RANKS.indexOf(rankOf(kind)) <= RANKS.indexOf('settings')
}

/** The lower, the sooner it is shown. */
function urgencyOf(finding: Finding): number[] {
  const { rule, level, kind, replay, deletedWith } = finding
  const rank = rankOf(kind)
  const fails = replay?.outcome === 'fails'
  // An old snapshot, or the test of deleted code, is bound to fail. That must not bury a skip.
  const isAlarming = fails && rank !== 'data' && !deletedWith
  const tiers = [rule === 'secrets', isAlarming, isDangerous(finding) && !deletedWith, fails || !!deletedWith, true]
  return [Number(level === 'note'), tiers.indexOf(true), RANKS.indexOf(rank)]
}

/** The dangerous first, notes last, and otherwise in the order given. */
export function groupsOf(findings: readonly Finding[]): Group[] {
  const groups = new Map<string | Finding, Group>()
  for (const finding of findings) {
    const group = alone(finding)
    const likeness = likenessOf(group)
    if (groups.has(likeness)) groups.get(likeness)?.findings.push(finding)
    else groups.set(likeness, group)
  }
  return [...groups.values()]
    .map((group) => ({ group, urgency: urgencyOf(group.findings[0]) }))
    .toSorted((a, b) => a.urgency.map((part, at) => part - (b.urgency[at] as number)).find(Boolean) ?? 0)
    .map(({ group }) => group)
}

/** How many findings there are of each kind, in the order given. A finding of a joint kind counts for each part. */
export function countKinds(findings: readonly Finding[]): [kind: string, amount: number][] {
  const amounts = new Map<string, number>()
  for (const kind of findings.flatMap((finding) => kindsIn(finding.kind)))
    amounts.set(kind, (amounts.get(kind) ?? 0) + 1)
  return [...amounts]
}

/** The first of each kind, which a list keeps however short it is cut. */
export function firstOfEachKind<Item extends Pick<Group, 'findings'>>(groups: readonly Item[]): Set<Item> {
  const firsts = new Map<string, Item>()
  for (const group of groups) {
    const [{ rule, level, kind }] = group.findings
    for (const part of kind ? kindsIn(kind) : [`${rule} ${level}`]) if (!firsts.has(part)) firsts.set(part, group)
  }
  return new Set(firsts.values())
}
