// A lease protects only what was not fetched, so after a fetch git lets a forced push erase a colleague's commit.

import type { Environment } from '../../core/context.js'
import type { Kind } from '../../core/finding-kinds.js'
import type { Finding } from '../../core/report.js'
import { shortId } from '../../core/text.js'
import { readCommit, readCommits } from '../../git/commits.js'
import { listRefs } from '../../git/refs.js'
import { currentBranch } from '../../git/repo.js'
import { droppedCommits, excluding } from '../../git/twins.js'
import { branchOf, branchRef, type Commit, type Oid, TRUNK_NAMES } from '../../git/types.js'
import { isTrunkRef } from '../../push/published.js'
import type { Push, RefMove } from '../../push/types.js'
import { cherryPick, commandLine, thenPublish } from '../../stacks/advice.js'
import type { StackedLayer } from '../../stacks/read.js'
import { trackingRef } from '../../stacks/tips.js'
import { fingerprint } from '../../state/store.js'

const KIND: Kind = 'commit dropped'

export function authorOf({ authored }: Commit): string {
  return authored.slice(0, authored.lastIndexOf(' ')).toLowerCase()
}

/** Where git has no address for the pusher, the new tip's author stands in. */
export function ownAddresses({ repo, config }: Push, env: Environment, tip: Oid): string[] {
  const named = [
    env['GIT_AUTHOR_EMAIL'],
    config.get('author.email')?.at(-1),
    config.get('user.email')?.at(-1),
    env['EMAIL'],
  ]
  const addresses = named.flatMap((address) => (address ? address.toLowerCase() : []))
  return addresses.length > 0 ? addresses : [authorOf(readCommit(repo, tip))]
}

/** Published work that the branch merely stood on. A branch that contains `old` is a copy of it, or stands on it in turn. */
function standingElsewhere({ repo }: Push, branch: string, old: Oid): Oid[] {
  if (TRUNK_NAMES.includes(branch)) return []
  const trunks = [...listRefs(repo, 'refs/remotes')].filter(([ref]) => isTrunkRef(ref) && !ref.endsWith('/HEAD'))
  const others = [...listRefs(repo, `--no-contains=${old}`, 'refs/remotes')]
  const isCopy = (ref: string): boolean => ref.split('/').slice(3).join('/') === branch
  return [...trunks, ...others].filter(([ref]) => !isCopy(ref)).map(([, id]) => id)
}

/** One hold for each commit of another author that a rewrite drops. */
export function othersCommitsDropped(
  push: Push,
  move: RefMove,
  stacked: StackedLayer | undefined,
  env: Environment,
): Finding[] {
  const { repo, remote } = push
  const { ref, source, remote: old, tip } = move
  const branch = branchOf(ref)
  if (move.kind !== 'rewrite' || !branch || !old || !tip) return []
  const own = ownAddresses(push, env, tip)
  const byOthers = (excluded: readonly Oid[]): Commit[] =>
    readCommits(repo, [old, ...excluding([tip, ...excluded])]).filter((commit) => !own.includes(authorOf(commit)))
  if (byOthers([]).length === 0) return []

  const local = stacked?.layer.branch ?? (source === 'HEAD' ? currentBranch(repo) : branchOf(source)) ?? branch
  const rewrite = { old, tip, local: branchRef(local), tracking: trackingRef(remote, branch) }
  const pushedBeside = push.moves.flatMap((other) => (other !== move && other.kind === 'create' && other.tip) || [])
  const dropped = droppedCommits(repo, rewrite, byOthers([...standingElsewhere(push, branch, old), ...pushedBeside]))
  if (dropped.length === 0) return []
  const keep = dropped.some(({ parents }) => parents.length > 1)
    ? `git merge --no-edit ${shortId(old)}`
    : cherryPick(dropped)
  const fix = stacked
    ? `To keep that work, run ${thenPublish(repo, stacked, keep)}.`
    : `To keep that work, run ${commandLine(keep)} on ${local}, and push again.`
  return dropped.map((commit) => ({
    rule: 'stack',
    level: 'hold',
    kind: KIND,
    ref,
    commit: commit.id,
    message: `this forced push drops a commit by ${authorOf(commit)} from ${branch}: ${commit.subject}`,
    fix,
    id: fingerprint('stack', KIND, commit.id),
  }))
}
