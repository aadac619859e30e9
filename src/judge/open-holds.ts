// Which stored holds still wait for a person, and which branch each belongs to.

import type { Store } from '../core/context.js'
import { describeObjects } from '../git/objects.js'
import { isAncestor, listRefs } from '../git/refs.js'
import { currentBranch } from '../git/repo.js'
import { branchOf, branchRef, type Oid, type RefName, type Repo, TRUNK_NAMES } from '../git/types.js'
import { isTrunkRef } from '../push/published.js'
import type { Push } from '../push/types.js'
import type { HeldWork, Hold, Status } from '../state/records.js'
import { readStatus } from '../state/results.js'

type Refs = ReadonlyMap<RefName, Oid>

function trunksAmong(refs: Refs): Oid[] {
  return [...new Set([...refs].flatMap(([ref, id]) => (ref.startsWith('refs/remotes/') && isTrunkRef(ref) ? id : [])))]
}

/** What a hold has to remember, to tell later whether its work was merged. */
export function heldWork({ repo, sent, rewound, moves }: Push): HeldWork {
  const refs = [...sent, ...rewound].map(({ ref, tip }) => {
    const source = moves.find((move) => move.ref === ref)?.source
    return { ref, tip: tip.id, branch: source === 'HEAD' ? currentBranch(repo) : branchOf(source ?? '') }
  })
  return { refs, trunks: trunksAmong(listRefs(repo, 'refs/remotes')) }
}

/** A hold without `work` names only its refs, so their local branches stand in for what was pushed. */
function workOf({ work, findings }: Hold, refs: Refs): HeldWork {
  if (work) return work
  const names = new Set(findings.flatMap(({ ref }) => (ref ? (ref as RefName) : [])))
  const tipOf = (ref: RefName): Oid | undefined =>
    TRUNK_NAMES.includes(branchOf(ref) ?? '') ? undefined : refs.get(ref)
  return { refs: [...names].map((ref) => ({ ref, tip: tipOf(ref) })), trunks: [] }
}

/** Whether `trunk` has the held commit, or the held files as they were pushed, as after a squash. */
function contains(repo: Repo, trunk: string, tip: string, { findings }: Hold): boolean {
  if (isAncestor(repo, tip as Oid, trunk as Oid)) return true
  if (findings.some(({ file, commit }) => !file || commit)) return false
  const files = [...new Set(findings.map(({ file }) => file))]
  const [commit, ...found] = describeObjects(repo, [
    tip,
    ...files.flatMap((file) => [`${trunk}:${file}`, `${tip}:${file}`]),
  ])
  return !!commit && files.every((_, at) => found[2 * at]?.id === found[2 * at + 1]?.id)
}

/** Only what happened after a hold was stored ends it, so the hold of a push that was just refused can always be approved. */
function isOver(repo: Repo, hold: Hold, refs: Refs): boolean {
  const work = workOf(hold, refs)
  const moved = trunksAmong(refs).filter((trunk) => !work.trunks.includes(trunk))
  const isIn = (trunks: readonly string[], tip: string): boolean =>
    trunks.some((trunk) => contains(repo, trunk, tip, hold))
  const isDone = ({ branch, tip }: HeldWork['refs'][number]): boolean =>
    (!!branch && !refs.has(branchRef(branch))) || (!!tip && isIn(moved, tip) && !isIn(work.trunks, tip))
  return work.refs.length > 0 && work.refs.every(isDone)
}

/** The status, without the holds whose work was merged or whose branch was deleted. */
export function currentStatus(repo: Repo, store: Store): Status {
  const status = readStatus(store)
  if (status.holds.length === 0) return status
  const refs = listRefs(repo, 'refs/heads', 'refs/remotes')
  return { ...status, holds: status.holds.filter((hold) => !isOver(repo, hold, refs)) }
}

/** By the branch's name here or on the remote. */
export function isHoldOf(branch: string, { work, findings }: Hold): boolean {
  const names = [branch, branchRef(branch), `refs/tags/${branch}`]
  return (
    findings.some(({ ref }) => ref && names.includes(ref)) ||
    !!work?.refs.some((held) => held.branch === branch || names.includes(held.ref))
  )
}
