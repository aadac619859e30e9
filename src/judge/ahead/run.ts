// The process that tests a commit ahead of its push. It asks the tests rule, which remembers a pass as it always does.

import { constants, setPriority } from 'node:os'
import type { Context } from '../../core/context.js'
import type { Oid, Repo } from '../../git/types.js'
import { interrupt } from '../../host/interruption.js'
import type { RunAhead } from '../../state/records.js'
import { rehearsedCommit } from '../judged-push.js'
import { runRules } from '../run-rules.js'

const LOOK_EVERY_MS = 100

/** Undefined when there was nothing to test. */
async function testCommit(repo: Repo, run: RunAhead, context: Context): Promise<RunAhead['outcome']> {
  const push = rehearsedCommit(repo, { commit: run.commit as Oid, branch: run.branch })
  const { verdict, rules } = await runRules(push, context, { only: ['tests'], isRehearsal: true })
  if (verdict === 'pass') return rules[0]?.outcome === 'passed' ? 'passed' : undefined
  return verdict === 'block' ? 'failed' : 'error'
}

function lowerPriority(): void {
  try {
    setPriority(constants.priority.PRIORITY_BELOW_NORMAL)
  } catch {
    // It is lower than that already.
  }
}

/** Does the run that the record `name` describes, for as long as that record names this process. */
export async function runAhead(repo: Repo, name: string, context: Context): Promise<void> {
  const { store } = context
  const ownRecord = (): RunAhead | undefined => {
    const record = store.read<RunAhead>(name)
    return record?.pid === process.pid ? record : undefined
  }
  const run = ownRecord()
  if (!run) return
  lowerPriority()
  // Nobody signals this process by its id, which may be another program's by then.
  const watch = setInterval(() => ownRecord() ?? interrupt(), LOOK_EVERY_MS)
  const outcome = await testCommit(repo, run, context).catch(() => 'error' as const)
  clearInterval(watch)
  if (!ownRecord()) return
  const { commit, branch, worktree, pid } = run
  if (outcome) store.write<RunAhead>(name, { commit, branch, worktree, pid, outcome })
  else store.remove(name)
}
