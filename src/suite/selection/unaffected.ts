// Which test files of a recording a change can't have reached. When in doubt, none.

import { posix } from 'node:path'
import { readBlobs } from '../../git/objects.js'
import { filesWith } from '../../git/search.js'
import type { FileChange, Oid, Repo } from '../../git/types.js'
import { isProse } from '../../project/prose.js'
import { NAMED_TEST, SCRIPT } from '../../project/runners/scripts.js'
import type { Recording, TestFile } from './recording.js'
import { ABSENT, stampOf, type State } from './states.js'

/** Native code, or a program that is started before the runner, may read these. */
const SETTINGS = /^\.|^(?:package|[tj]sconfig.*)\.json$|[.-](?:config|conf|workspace|lock|env)\b/
const LINK_OR_SUBMODULE = /^1[26]/

function changesOnlyVersion(repo: Repo, { path, before, after }: FileChange): boolean {
  if (posix.basename(path) !== 'package.json' || !before || !after) return false
  const [old, now] = readBlobs(repo, [before.id, after.id]).map((blob) =>
    blob?.toString().replace(/"version":\s*"[^"]*"/, ''),
  )
  return old !== undefined && old === now
}

/** A package manager gives its scripts the version in a variable, which leaves no trace on a file. */
function takesVersionUnseen(repo: Repo, tree: Oid): boolean {
  return filesWith(repo, tree, ['npm_package_version'])?.length !== 0
}

/** Whether only the tests that were seen to use a changed file can tell that it changed. */
function isTraceable(repo: Repo, tree: Oid, change: FileChange, isUsed: boolean): boolean {
  const { path, before, after } = change
  if ([before, after].some((side) => LINK_OR_SUBMODULE.test(side?.mode ?? ''))) return false
  if (SETTINGS.test(posix.basename(path))) return changesOnlyVersion(repo, change) && !takesVersionUnseen(repo, tree)
  if (isProse(path)) return true
  // Any other file that comes or goes may change what an import leads to.
  if (!before || !after) return NAMED_TEST.test(path)
  return isUsed || SCRIPT.test(path)
}

/** `changes` lead from the recording's tree to the one in the checkout, where `stateNow` looks. */
export function unaffectedFiles(
  repo: Repo,
  { tree, paths, shared, installed, files }: Recording,
  changes: readonly FileChange[],
  stateNow: (path: string) => State,
): string[] {
  const used = new Set(paths.map(({ path }) => path))
  if (!changes.every((change) => isTraceable(repo, tree, change, used.has(change.path)))) return []
  const changesOnlyScripts = changes.every(({ path, before, after }) => before && after && SCRIPT.test(path))
  const isSame = paths.map(
    ({ path, digest, usesUnseenFiles }) => stateNow(path).digest === digest && (!usesUnseenFiles || changesOnlyScripts),
  )
  const areSame = (places: readonly number[]): boolean => places.every((place) => isSame[place])
  if (!areSame(shared) || stampOf(installed.paths) !== installed.stamp) return []
  const isUnaffected = ({ uses, doubt }: TestFile): boolean => !doubt && areSame(uses)
  const present = Object.entries(files).filter(([file]) => stateNow(file).digest !== ABSENT)
  const unaffected = present
    .filter(([, file]) => isUnaffected(file))
    .toSorted(([, a], [, b]) => a.uses.length - b.uses.length)
  // A runner that is left no file fails, so the one that uses least runs all the same.
  return unaffected.slice(unaffected.length === present.length ? 1 : 0).map(([file]) => file)
}
