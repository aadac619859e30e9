// A digest, for each package of a workspace, of all in a tree that its tests can read.

import { changedFiles } from '../git/changes.js'
import { describeObjects, emptyTree, readBlobs } from '../git/objects.js'
import type { FileChange, Oid, Repo } from '../git/types.js'
import { decode } from '../host/text-file.js'
import { ownership } from '../project/workspaces/names.js'
import { reachOf, type Sources } from '../project/workspaces/reach.js'
import type { Package, Packages, Workspace } from '../project/workspaces/workspace.js'
import { fingerprint } from '../state/store.js'

/** A bigger file is data or a bundle, and is not searched for the names of packages. */
const MAX_FILE_BYTES = 2 ** 20
const BATCH_BYTES = 32 * 2 ** 20

export type Reach = ReadonlyMap<Package, readonly Package[]>

function allFiles(repo: Repo, tree: Oid): FileChange[] {
  return changedFiles(repo, emptyTree(tree), tree)
}

function* readTexts(repo: Repo, paths: readonly string[], idOf: (path: string) => string): ReturnType<Sources['read']> {
  const batches: string[][] = [[]]
  let bytes = 0
  for (const [at, found] of describeObjects(repo, paths.map(idOf)).entries()) {
    if (!found || found.size > MAX_FILE_BYTES) continue
    bytes += found.size
    if (bytes > batches.length * BATCH_BYTES) batches.push([])
    batches.at(-1)?.push(paths[at] as string)
  }
  for (const batch of batches) {
    for (const [at, blob] of readBlobs(repo, batch.map(idOf)).entries()) {
      if (blob && !blob.includes(0)) yield [batch[at] as string, decode(blob)]
    }
  }
}

export function reachIn(repo: Repo, tree: Oid, workspace: Packages, root: string): Reach {
  const ids = new Map(allFiles(repo, tree).map(({ path, after }) => [path, after?.id]))
  return reachOf(workspace, root, {
    paths: [...ids.keys()],
    read: (paths) => readTexts(repo, paths, (path) => ids.get(path) as Oid),
  })
}

/**
 * `workspace` is the tree's own, and `reach` may be another tree's: where two trees agree in a digest, they have the same
 * packages, and the same files in those that are reached, so they agree in all that those name.
 */
export function inputsIn(repo: Repo, tree: Oid, workspace: Workspace, reach: Reach): Map<Package, string> {
  const ownerOf = ownership(workspace.packages)
  const owned = new Map<string | undefined, FileChange[]>()
  for (const file of allFiles(repo, tree)) {
    const folder = ownerOf(file.path)?.folder
    if (!owned.get(folder)?.push(file)) owned.set(folder, [file])
  }
  const digests = new Map([...owned].map(([folder, files]) => [folder, fingerprint(files)]))
  const names = workspace.packages.map(({ folder, name, programs }) => [folder, name, programs])
  const ofAll = fingerprint(digests.get(undefined), names, workspace.shared)
  const digestOf = (pkg: Package, reached: readonly Package[]): string =>
    fingerprint(
      ofAll,
      pkg.folder,
      reached.map(({ folder }) => digests.get(folder)),
    )
  return new Map([...reach].map(([pkg, reached]) => [pkg, digestOf(pkg, reached)]))
}
