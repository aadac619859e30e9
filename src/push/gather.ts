import { GuardError } from '../core/error.js'
import { readCommit, readHistory } from '../git/commits.js'
import { describeObjects } from '../git/objects.js'
import { isAncestor } from '../git/refs.js'
import { readConfig } from '../git/repo.js'
import { branchOf, type Oid, type Repo, TRUNK_NAMES } from '../git/types.js'
import { projectFolder } from '../settings/project-folder.js'
import { destinationOf, newToDestination } from './destination.js'
import { standsOn, withOwnWork } from './own-work.js'
import { type Published, publishedBelow, publishedWork, remoteName } from './published.js'
import { describeRefs } from './sent.js'
import type { Push, PushRequest, ReadAhead, RefMove, RefUpdate } from './types.js'

// In a partial clone, asking about a commit would fetch it, and hide that this clone never had it.
const NO_FETCH = { GIT_NO_LAZY_FETCH: '1' }

function peel(repo: Repo, { updates }: PushRequest, lastSeen: Published['lastSeen']): Map<Oid | undefined, Oid> {
  const ids = [...new Set(updates.flatMap(({ local, remote }) => [local, remote].flatMap((id) => id ?? [])))]
  // The usual push needs no question: a local branch is a commit, and so is what a tracking ref points at.
  const isPlain = ({ ref, source, remote }: RefUpdate): boolean =>
    (source === 'HEAD' || Boolean(branchOf(source))) && (!remote || remote === lastSeen(ref))
  if (updates.every(isPlain)) return new Map(ids.map((id) => [id, id]))
  const found = describeObjects(
    repo,
    ids.flatMap((id) => [id, `${id}^{commit}`]),
    NO_FETCH,
  )
  const missing = updates.find(({ local }) => local && !found[2 * ids.indexOf(local)])
  if (missing) throw new GuardError(`${missing.local}, which is to become ${missing.ref}, is not in this repository`)
  return new Map(ids.flatMap((id, index) => (found[2 * index + 1] ? [[id, found[2 * index + 1]?.id as Oid]] : [])))
}

/** The facts of a push: what each ref update does, and which commits and changes are its own. A server knows what is `published`. */
export function gatherPush(repo: Repo, request: PushRequest, readAhead: ReadAhead, published?: Published): Push {
  const config = readConfig(repo)
  const folder = projectFolder(repo, config)
  const remote = remoteName(config, request.remote)
  const { onTarget, elsewhere, upstreamTrunks, trunks, trunk, lastSeen } =
    published ?? publishedWork(repo, config, remote, request)
  const commitOf = peel(repo, request, lastSeen)
  // Where the remote has moved on to a commit that this clone lacks, the tip that it last saw is the best it knows.
  const oldTip = ({ ref, remote: id }: RefUpdate): Oid | undefined => id && (commitOf.get(id) ?? lastSeen(ref))
  const known = [...onTarget, ...request.updates.flatMap((update) => oldTip(update) ?? [])]

  // Notes and the like are commits too, but of no code.
  const ofCode = (ref: string): boolean => !ref.startsWith('refs/notes/')
  const tips = request.updates.filter(({ ref }) => ofCode(ref)).flatMap(({ local }) => commitOf.get(local) ?? [])
  const history = readHistory(repo, tips, [...known, ...elsewhere])
  // A tip that only another remote has is not the pusher's work, but it is new here.
  const borrowed = elsewhere.length > 0 ? tips.filter((tip) => !history.inside.has(tip)) : []
  const newHere = readHistory(repo, borrowed, known).inside
  const offUpstream = readHistory(repo, newHere.size > 0 ? borrowed : [], [...known, ...upstreamTrunks]).inside

  const moves = request.updates.map((update): RefMove => {
    const [tip, old] = [commitOf.get(update.local), commitOf.get(update.remote)]
    if (!update.local) return { ...update, kind: 'delete' }
    if (!update.remote) return { ...update, tip, kind: 'create' }
    if (!old) return { ...update, tip, kind: 'overwrite' }
    const isForward = tip && (standsOn(history, tip, old) || isAncestor(repo, old, tip))
    return { ...update, tip, kind: isForward ? 'forward' : 'rewrite' }
  })

  const pushed = moves.flatMap((move) => {
    const { ref, kind, tip: id } = move
    if (!id || !ofCode(ref)) return []
    const old = branchOf(ref) && kind !== 'forward' ? oldTip(move) : undefined
    const isReplaced = old && (kind === 'rewrite' || !isAncestor(repo, old, id))
    const replaces = isReplaced
      ? { old: readCommit(repo, old), below: publishedBelow(repo, remote, ref, old, trunks) }
      : undefined
    const tip = history.inside.get(id) ?? newHere.get(id) ?? (replaces && readCommit(repo, id))
    return tip ? [{ ref, tip, replaces }] : []
  })
  const refs = describeRefs(repo, withOwnWork(history, pushed), readAhead(folder))
  for (const ref of refs) ref.isOnUpstream = newHere.has(ref.tip.id) && !offUpstream.has(ref.tip.id)
  const sent = refs.filter(({ tip }) => history.inside.has(tip.id) || newHere.has(tip.id))
  const rewound = refs.filter((ref) => !sent.includes(ref))
  const destined = moves.flatMap((move) =>
    move.tip && ofCode(move.ref) ? { ref: move.ref, tip: move.tip, old: oldTip(move) } : [],
  )
  // Git has just asked the remote where a pushed trunk is, which beats a tracking ref.
  const pushedTrunk = trunk?.isOfTarget ? destined.find(({ ref }) => ref === trunk.ref) : undefined
  const trunkTip = pushedTrunk ? pushedTrunk.old : trunk?.id
  // A server runs no tests.
  const unsent = published ? [] : destined.filter(({ ref }) => !sent.some((other) => other.ref === ref))
  const republished = describeRefs(repo, newToDestination(repo, unsent, trunkTip), readAhead(folder))
  for (const ref of [...refs, ...republished]) {
    const move = destined.find((other) => other.ref === ref.ref)
    if (move) ref.destination = destinationOf(repo, move, trunkTip)
  }
  // A fork is born with its upstream's history. A remote that lacks even a trunk gets all of it from this push.
  const firstTrunk = moves.find(({ ref, kind }) => kind === 'create' && TRUNK_NAMES.includes(branchOf(ref) ?? ''))
  const isNewCopy = firstTrunk !== undefined && trunks.length === 0 && elsewhere.length > 0
  const commits = isNewCopy
    ? [...readHistory(repo, tips, known).inside.values()].filter(({ id }) => !history.inside.has(id))
    : []
  const copied = isNewCopy ? { ref: firstTrunk.ref, commits } : undefined
  return { repo, remote, folder, config, trunks, moves, sent, rewound, republished, copied }
}
