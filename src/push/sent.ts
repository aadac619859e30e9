import { changedFilesOf } from '../git/changes.js'
import { snapshots } from '../git/objects.js'
import type { Commit, RefName, Repo } from '../git/types.js'
import { merged, rebased, type Replaced } from './baseline.js'
import type { OwnWork } from './own-work.js'
import type { Baseline, SentRef } from './types.js'

export interface RefWork extends OwnWork {
  ref: RefName
  tip: Commit
  replaces?: Replaced
}

/** Works out each ref's base and changes. The git calls for trees and for the paths to `readAhead` are shared by all refs. */
export function describeRefs(repo: Repo, works: readonly RefWork[], readAhead: readonly string[]): SentRef[] {
  const based = works.map((work) => {
    const base = merged(repo, work.tip, work.standsOn)
    return { ...work, base, published: work.replaces ? rebased(repo, work.tip, base, work.replaces) : base }
  })
  const pairs = based.flatMap(({ tip, base, published }) =>
    [base, published].map(({ tree }) => [tree, tip.tree] as const),
  )
  const distinct = new Map(pairs.map((pair) => [pair.join(), pair]))
  const diffs = changedFilesOf(repo, [...distinct.values()])
  const changes = new Map([...distinct.keys()].map((key, index) => [key, diffs[index] ?? []]))
  const filesOf = snapshots(repo, pairs.flat(), readAhead)

  return based.map(({ ref, tip, commits, ...bases }) => {
    const [base, published] = [bases.base, bases.published].map(({ tree, settled, ...rest }) => ({
      files: filesOf(tree),
      changes: (changes.get([tree, tip.tree].join()) ?? []).filter(({ path }) => !settled?.includes(path)),
      ...rest,
    })) as [Baseline, Baseline]
    return {
      ref,
      tip,
      commits,
      parents: base.sides.map(({ id }) => id),
      destination: () => base.sides[0]?.id,
      base: base.files,
      files: filesOf(tip.tree),
      changes: base.changes,
      published,
    }
  })
}
