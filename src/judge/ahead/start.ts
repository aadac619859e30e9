// testAhead: after a commit, its suite starts in a process of its own.

import { spawn } from 'node:child_process'
import type { Environment, Store } from '../../core/context.js'
import { resolveCommit } from '../../git/refs.js'
import { currentBranch } from '../../git/repo.js'
import type { Repo } from '../../git/types.js'
import { packageFile } from '../../host/package-files.js'
import { isAlive } from '../../host/processes.js'
import { aheadName } from '../../state/ahead.js'
import type { RunAhead } from '../../state/records.js'

/** What git gives only the hooks of a commit, a merge or a rebase. A suite must see the same variables as in a push. */
const OF_THE_COMMIT =
  /^GIT(?:_AUTHOR_(?:NAME|EMAIL|DATE)|_INDEX_FILE|_EDITOR|_REFLOG_ACTION|_CHERRY_PICK_HELP|HEAD_\w+)$/

/** Starts the suite of HEAD, and returns at once. The branch's older run ends itself when it sees that it is replaced. */
export function startAhead(repo: Repo, store: Store, env: Environment): void {
  const commit = resolveCommit(repo, 'HEAD')
  if (!commit) return
  const run = { commit, branch: currentBranch(repo), worktree: repo.cwd }
  const name = aheadName(run)
  const older = store.read<RunAhead>(name)
  if (older?.commit === commit && !older.outcome && isAlive(older.pid)) return
  const child = spawn(process.execPath, [packageFile('dist/guard.js'), 'hook', 'run-ahead'], {
    cwd: repo.cwd,
    env: Object.fromEntries(Object.entries(env).filter(([variable]) => !OF_THE_COMMIT.test(variable))),
    // With none of git's streams, so that whoever reads the commit's output does not wait for the suite.
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    windowsHide: true,
  })
  if (child.pid) store.write<RunAhead>(name, { ...run, pid: child.pid })
  // The child waits for this, so it never looks for its record too early.
  child.stdin.end(name)
  child.unref()
}
