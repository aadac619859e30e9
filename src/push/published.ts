import { listRefs, refsBelow } from '../git/refs.js'
import { remoteNames } from '../git/remotes.js'
import type { GitConfig } from '../git/repo.js'
import { shallowRoots } from '../git/shallow.js'
import { branchOf, branchRef, type Oid, type RefName, type Repo, TRUNK_NAMES } from '../git/types.js'
import type { PushRequest } from './types.js'

export interface Published {
  /** What the target remote is known to have. */
  onTarget: Oid[]
  /** The main line of the target's upstream, which is not the pusher's work. */
  elsewhere: Oid[]
  /** The main line of the one remote that the others are copies of. A fork's is in `elsewhere` only. */
  upstreamTrunks: Oid[]
  trunks: Oid[]
  /** The one branch that others start from: the target's, or else its upstream's. */
  trunk?: { ref: RefName; id: Oid; isOfTarget: boolean }
  /** Where this clone last saw a branch of the target. */
  lastSeen: (ref: RefName) => Oid | undefined
}

/** A remote's name, also when the push names it by its URL. */
export function remoteName(config: GitConfig, remote: string): string {
  const names = remoteNames(config)
  const urls = (name: string): string[] =>
    ['url', 'pushurl'].flatMap((key) => config.get(`remote.${name}.${key}`) ?? [])
  return names.includes(remote) ? remote : (names.find((name) => urls(name).includes(remote)) ?? remote)
}

export function isTrunkRef(ref: string): boolean {
  const branch = ref.split('/').slice(3).join('/')
  return branch === 'HEAD' || TRUNK_NAMES.includes(branch)
}

/** The remotes that others may be forks of, the likeliest first. Any other, such as a backup, vouches for nothing. */
function upstreamNames(config: GitConfig): string[] {
  const followed = TRUNK_NAMES.flatMap((name) => config.get(`branch.${name}.remote`) ?? [])
  return ['upstream', 'origin', ...followed].filter((name) => config.has(`remote.${name}.url`))
}

/** The published commits that a branch's `old` tip stood on. A trunk stands on none. */
export function publishedBelow(repo: Repo, remote: string, ref: RefName, old: Oid, trunks: readonly Oid[]): Oid[] {
  if (TRUNK_NAMES.includes(branchOf(ref) ?? '')) return []
  const own = `refs/remotes/${remote}/${branchOf(ref)}`
  const lower = [...refsBelow(repo, `refs/remotes/${remote}`, old)].filter(
    ([name]) => name !== own && !isTrunkRef(name),
  )
  return [...trunks, ...lower.map(([, id]) => id)].filter((id) => id !== old)
}

/** What counts as published, from the remote-tracking refs. */
export function publishedWork(repo: Repo, config: GitConfig, remote: string, { updates }: PushRequest): Published {
  const prefix = `refs/remotes/${remote}/`
  const tracking = [...listRefs(repo, 'refs/remotes')]
  const ours = tracking.filter(([ref]) => ref.startsWith(prefix))
  // For the refs being pushed git has just asked the remote, which beats a tracking ref that may be stale.
  const asked = new Set([`${prefix}HEAD`, ...updates.map(({ ref }) => prefix + branchOf(ref))])
  const candidates = upstreamNames(config).map((name) => `refs/remotes/${name}/`)
  const upstreams = remote === 'upstream' ? [] : candidates.filter((name) => name !== prefix)
  const others = tracking.filter(
    ([ref]) => upstreams.some((name) => ref.startsWith(name)) && (ours.length === 0 || isTrunkRef(ref)),
  )
  const ids = (refs: typeof tracking): Oid[] => [...new Set(refs.map(([, id]) => id))]
  const trunkOf = (start: string): Published['trunk'] => {
    const idOf = (name: string): Oid | undefined => tracking.find(([ref]) => ref === start + name)?.[1]
    const name =
      TRUNK_NAMES.find((one) => idOf(one) && idOf(one) === idOf('HEAD')) ?? ['HEAD', ...TRUNK_NAMES].find(idOf)
    return name ? { ref: branchRef(name), id: idOf(name) as Oid, isOfTarget: start === prefix } : undefined
  }
  return {
    trunk: [prefix, ...upstreams].map(trunkOf).find(Boolean),
    // A shallow root was fetched, so it is published, even where no tracking ref says so.
    onTarget: [...ids(ours.filter(([ref]) => !asked.has(ref))), ...shallowRoots(repo)],
    elsewhere: ids(others),
    upstreamTrunks: ids(others.filter(([ref]) => ref.startsWith(candidates[0] as string) && isTrunkRef(ref))),
    trunks: ids(ours.filter(([ref]) => isTrunkRef(ref))),
    lastSeen: (ref) => ours.find(([name]) => name === prefix + branchOf(ref))?.[1],
  }
}
