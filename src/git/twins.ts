// Which commits a rewrite drops. A commit that has a twin, which is the same work under another id, is not dropped.

import { readCommit, readCommits } from './commits.js'
import { helperCommit, mergeInMemory } from './merges.js'
import { pastTips } from './rewrites.js'
import { fields, git, gitBytes } from './run.js'
import type { Commit, Oid, Repo } from './types.js'

// Each try is a merge in memory.
const MAX_SQUASH_TRIES = 20

export interface Rewrite {
  old: Oid
  tip: Oid
  /** The local branch and its remote-tracking ref, whose reflogs tell what this clone has had. */
  local: string
  tracking: string
}

export interface DroppedCommit extends Commit {
  /** The local branch once held it, or a commit with the same patch. */
  wasHere: boolean
}

/** What a rebase, an amendment and a cherry-pick keep. */
export function identityOf({ authored, subject }: Commit): string {
  return `${authored} ${subject}`
}

/** The revisions that leave these commits and their history out of a list. */
export function excluding(ids: readonly (Oid | undefined)[]): string[] {
  return ids.flatMap((id) => (id ? `^${id}` : []))
}

/** Without context lines, which a rebase changes. A merge and an empty commit get no entry. */
function patchIds(repo: Repo, commits: readonly Commit[]): Map<Oid, string> {
  if (commits.length === 0) return new Map()
  const input = commits.map(({ id }) => `${id}\n`).join('')
  const patches = gitBytes(repo, ['diff-tree', '--stdin', '--root', '-p', '-U0', '--full-index'], { input })
  const lines = fields(git(repo, ['patch-id', '--stable'], { input: patches }), '\n')
  return new Map(lines.map((line) => line.split(' ').toReversed() as [Oid, string]))
}

/** A merge that git would make unaided, such as GitHub's "Update branch", holds no work of its own. */
function isPlainMerge(repo: Repo, { parents, tree }: Commit): boolean {
  const [first, ...others] = parents.length > 1 ? parents.map((id) => readCommit(repo, id)) : []
  const made = first && mergeInMemory(repo, first, others)
  return made?.tree === tree && made.conflicts.length === 0
}

/** Those of `commits`, children first, whose changes `tip` lacks. It has them after a squash, but empty commits prove nothing. */
export function notSquashedInto<T extends Commit>(repo: Repo, commits: readonly T[], tip: Oid): T[] {
  const start = commits.at(-1)?.parents[0]
  if (!start) return [...commits]
  // Measured from any earlier commit, one that only undoes earlier work would seem to change nothing.
  const target = helperCommit(repo, readCommit(repo, tip).tree, [start])
  const changesSomething = (commit: Commit): boolean =>
    [start, ...commit.parents].every((id) => readCommit(repo, id).tree !== commit.tree)
  const squashed = commits.slice(0, MAX_SQUASH_TRIES).find((commit) => {
    const { tree, conflicts } = mergeInMemory(repo, target, [commit])
    return tree === target.tree && conflicts.length === 0 && changesSomething(commit)
  })
  if (!squashed) return [...commits]
  const taken = new Set(readCommits(repo, [squashed.id, `^${tip}`]).map(({ id }) => id))
  return commits.filter(({ id }) => !taken.has(id))
}

/** Those of `candidates`, which the old tip has and the new one lacks, that have no twin in the new history. */
export function droppedCommits(repo: Repo, rewrite: Rewrite, candidates: readonly Commit[]): DroppedCommit[] {
  if (candidates.length === 0) return []
  const { old, tip, local, tracking } = rewrite
  const past = pastTips(repo, local)
  const added = readCommits(repo, [tip, `^${old}`])
  const unseen = new Set(readCommits(repo, [old, ...excluding([tip, ...past])]).map(({ id }) => id))
  const rebased = new Set(added.map(identityOf))
  const open = candidates.filter((commit) => unseen.has(commit.id) || !rebased.has(identityOf(commit)))
  if (open.length === 0) return []

  const subjects = new Set(open.map(({ subject }) => subject))
  const alike = (commits: Commit[]): Commit[] => commits.filter(({ subject }) => subjects.has(subject))
  const [kept, former] = [alike(added), alike(readCommits(repo, [...past, ...excluding([old, tip])]))]
  const patches = patchIds(repo, [...open, ...kept, ...former])
  const hasPatchOf = (commit: Commit, others: Commit[]): boolean =>
    others.some(({ id, subject }) => subject === commit.subject && patches.get(id) === patches.get(commit.id))
  const unmatched = new Set(fields(git(repo, ['rev-list', '--cherry-pick', '--right-only', `${tip}...${old}`]), '\n'))
  // A clone writes no reflog for its tracking refs, but the local branch began where the remote's stood.
  const publishedBefore = [...pastTips(repo, tracking), ...past.slice(-1)]
  const replaced = new Set(readCommits(repo, [...publishedBefore, `^${old}`]).map(identityOf))
  const messages = added.map(({ message }) => message).join('\n')

  const hasTwin = (commit: DroppedCommit): boolean => {
    // Where someone amended a commit on the remote, our copy of its earlier version lacks that work.
    const isAmendedThere = !commit.wasHere && replaced.has(identityOf(commit))
    if (rebased.has(identityOf(commit)) && !isAmendedThere) return true
    const isReworded = patches.has(commit.id) && !unmatched.has(commit.id)
    return isReworded || hasPatchOf(commit, kept) || messages.includes(`cherry picked from commit ${commit.id}`)
  }
  const dropped = open
    .map((commit) => ({ ...commit, wasHere: !unseen.has(commit.id) || hasPatchOf(commit, former) }))
    .filter((commit) => !hasTwin(commit) && !isPlainMerge(repo, commit))
  return notSquashedInto(repo, dropped, tip)
}
