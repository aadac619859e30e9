// What a turn did itself, apart from what was there before it and what it fetched.

import { readHistory } from '../../git/commits.js'
import { helperCommit, mergeInMemory } from '../../git/merges.js'
import { isAncestor, listRefs } from '../../git/refs.js'
import { currentBranch } from '../../git/repo.js'
import { git } from '../../git/run.js'
import type { Commit, Oid, Repo } from '../../git/types.js'
import { commitUncommitted, parentsOf, treeOf, type WorkingTree } from '../../git/uncommitted.js'
import { ownWork } from '../../push/own-work.js'
import { describeRefs } from '../../push/sent.js'
import type { Push } from '../../push/types.js'
import type { Turn } from './record.js'

/** What the turn's work stands on. After a switch to other work, that is the newest commit there from before the turn. */
export function startOf(repo: Repo, { start, branch, startedAt }: Turn, { head, tree }: WorkingTree): WorkingTree {
  if (!start.head || !head || branch === currentBranch(repo) || isAncestor(repo, start.head, head)) return start
  const before = `--min-age=${Math.floor(startedAt / 1000)}`
  const older = git(repo, ['rev-list', '--first-parent', '--max-count=1', before, head])
  if (!older) return start
  const there = { head: older as Oid, merging: [], conflicts: [] }
  if (!start.tree || !tree) return there
  // Git takes uncommitted work along.
  const root = helperCommit(repo, treeOf(repo, { ...there, head: start.head }), [])
  const side = (files: Oid): Commit => helperCommit(repo, files, [root.id])
  return { ...there, ...mergeInMemory(repo, side(treeOf(repo, there)), [side(start.tree)]) }
}

/** The push of the working tree, as it would be if `start` were published. */
export function pushSince(push: Push, start: WorkingTree, now: WorkingTree): Push {
  const { repo } = push
  const base = commitUncommitted(repo, treeOf(repo, start), parentsOf(start))
  const uncommitted = commitUncommitted(repo, treeOf(repo, now), [base, ...parentsOf(now)])
  const history = readHistory(repo, [uncommitted], [base, ...listRefs(repo, 'refs/remotes').values()])
  const tip = history.inside.get(uncommitted) as Commit
  const works = push.sent.map(({ ref }) => ({ ref, tip, ...ownWork(history, tip, new Set()) }))
  return { ...push, sent: describeRefs(repo, works, []), rewound: [], copied: undefined, uncommitted }
}
