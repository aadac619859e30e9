// What a pushed ref is measured from when its tests run. That a commit is published somewhere else proves nothing.

import { readCommit, readHistory } from '../git/commits.js'
import { mergeBase } from '../git/merges.js'
import { isAncestor } from '../git/refs.js'
import { branchOf, type Oid, type RefName, type Repo } from '../git/types.js'
import type { RefWork } from './sent.js'

export interface Destined {
  ref: RefName
  tip: Oid
  /** Where the remote has the ref, as far as this clone knows that commit. */
  old: Oid | undefined
}

/** The tip of the destination branch; for a new branch or a tag, its fork from the trunk. Git is asked on first use. */
export function destinationOf(repo: Repo, { ref, tip, old }: Destined, trunk: Oid | undefined): () => Oid | undefined {
  let found = branchOf(ref) && old ? { id: old as Oid | undefined } : undefined
  return () => (found ??= { id: trunk && mergeBase(repo, [tip, trunk]) }).id
}

/** Of refs whose commits the remote has already: those whose tip neither the destination nor the trunk has. */
export function newToDestination(repo: Repo, refs: readonly Destined[], trunk: Oid | undefined): RefWork[] {
  const tips = refs.map(({ tip }) => tip)
  const offTrunk = trunk ? readHistory(repo, tips, [trunk]).inside : undefined
  return refs
    .filter(({ tip, old }) => (offTrunk?.has(tip) ?? true) && !(old && isAncestor(repo, tip, old)))
    .map(({ ref, tip }) => {
      const commit = offTrunk?.get(tip) ?? readCommit(repo, tip)
      return { ref, tip: commit, commits: [], standsOn: [commit] }
    })
}
