import { changedFiles } from './changes.js'
import { resolveRevision } from './refs.js'
import { fields, git } from './run.js'
import type { Commit, Repo } from './types.js'
import { readWorkingTree, treeOf } from './uncommitted.js'

// A submodule's own status reads this setting, not our flag.
const SHOW_UNTRACKED = ['-c', 'status.showUntrackedFiles=normal']
const STATUS = ['status', '--porcelain=v2', '-z', '--no-renames']

function isCleanAt(repo: Repo, commit: Commit, untracked: 'normal' | 'no'): boolean {
  const flags = ['--branch', '--no-ahead-behind', `-u${untracked}`, '--ignore-submodules=none']
  const lines = fields(git(repo, [...SHOW_UNTRACKED, ...STATUS, ...flags]), '\0')
  if (!lines.every((line) => line.startsWith('# '))) return false
  return lines.includes(`# branch.oid ${commit.id}`) || resolveRevision(repo, 'HEAD^{tree}') === commit.tree
}

/** For a commit that was made of the working tree, and that HEAD knows nothing of. */
function isStillAs(repo: Repo, commit: Commit, untracked: 'normal' | 'no'): boolean {
  const changes = changedFiles(repo, commit.tree, treeOf(repo, readWorkingTree(repo)))
  return changes.every(({ before }) => !before && untracked === 'no')
}

/** Whether the working tree is exactly this commit's tree, apart from ignored files. The index is not written. */
export function holdsExactly(repo: Repo, commit: Commit, isUncommitted = false): boolean {
  if (repo.bare || !(isUncommitted ? isStillAs : isCleanAt)(repo, commit, 'normal')) return false
  // Status does not look at files marked assume-unchanged (lower case) or skip-worktree (S), as in a sparse checkout.
  return !/(?:^|\0)[a-zS] /.test(git(repo, ['ls-files', '-v', '-z']))
}

/** Whether the tracked files are still this commit's, after `holdsExactly` said so. */
export function stillHolds(repo: Repo, commit: Commit, isUncommitted = false): boolean {
  return (isUncommitted ? isStillAs : isCleanAt)(repo, commit, 'no')
}
