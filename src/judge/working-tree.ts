// `guard test`: the working tree, judged as if it were committed and pushed.

import type { Context } from '../core/context.js'
import { currentBranch } from '../git/repo.js'
import type { Repo } from '../git/types.js'
import { commitUncommitted, parentsOf, readWorkingTree, treeOf, type WorkingTree } from '../git/uncommitted.js'
import type { JudgedPush } from '../rules/judged-push.js'
import type { Settings } from '../rules/settings.js'
import { writingSnapshots } from '../state/snapshot-objects.js'
import { judge, type Judgement, RULES_ON_FILES } from './judge.js'
import { rehearsedCommit } from './judged-push.js'

/** `repo` has to write snapshots. With `all`, no test is left out because the change does not reach it. */
export function pushOfWorkingTree(repo: Repo, files: WorkingTree, all = false): JudgedPush<Settings> {
  // Also on a clean tree, so that there is something to test when the remote has it all.
  const uncommitted = commitUncommitted(repo, treeOf(repo, files), parentsOf(files))
  const push = rehearsedCommit(repo, { commit: uncommitted, branch: currentBranch(repo) })
  const sent = push.sent.map((ref) =>
    all ? { ...ref, settings: { ...ref.settings, testScope: 'all' as const } } : ref,
  )
  return { ...push, sent, uncommitted }
}

export function titleOfWorkingTree(repo: Repo): string {
  const branch = currentBranch(repo)
  return branch ? `working tree on ${branch}` : 'working tree'
}

export function judgeWorkingTree(clone: Repo, context: Context): Promise<Judgement> {
  const repo = writingSnapshots(clone)
  const push = pushOfWorkingTree(repo, readWorkingTree(repo), context.isFresh)
  return judge(push, { source: 'test', context, only: RULES_ON_FILES, title: titleOfWorkingTree(repo) })
}
