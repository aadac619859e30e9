// Snapshots of the working tree are git objects in a folder of the guard's own, so the clone's objects never grow by them.

import { accessSync, constants, existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { GuardError } from '../core/error.js'
import { withObjectFolders } from '../git/object-folders.js'
import type { Repo } from '../git/types.js'
import { STATE_FOLDER } from './records.js'
import { findSpareFolder, makeSpareFolder } from './spare-folder.js'

const DAY_MS = 86_400_000
const KEPT_MS = 3 * DAY_MS

const stateFolder = (repo: Repo): string => join(repo.commonDir, STATE_FOLDER)

function existingFolders(repo: Repo): string[] {
  const parents = [stateFolder(repo), findSpareFolder(stateFolder(repo))]
  return parents.flatMap((parent) => (parent && existsSync(join(parent, 'objects')) ? join(parent, 'objects') : []))
}

function writableIn(parent: string): string {
  const folder = join(parent, 'objects')
  mkdirSync(folder, { recursive: true })
  accessSync(folder, constants.W_OK)
  return folder
}

function writableFolder(repo: Repo): string {
  try {
    return writableIn(stateFolder(repo))
  } catch {
    const spare = makeSpareFolder(stateFolder(repo))
    if (spare) return writableIn(spare)
    throw new GuardError(`neither ${stateFolder(repo)} nor the temporary folder can be written`, 'Make one writable.')
  }
}

/** Git renews the time of an object whenever it would write it again, so an old one is in no recent snapshot. */
function pruneDaily(folder: string): void {
  const ageOf = (path: string): number => Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0)
  const stamp = join(folder, 'pruned')
  if (ageOf(stamp) < DAY_MS) return
  writeFileSync(stamp, '')
  for (const inner of readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory())) {
    const paths = readdirSync(join(folder, inner.name)).map((name) => join(folder, inner.name, name))
    for (const path of paths) if (ageOf(path) > KEPT_MS) rmSync(path, { force: true, recursive: true })
  }
}

/** The repository, with the snapshots in sight: a pushed tree can then be compared with one that passed uncommitted. */
export function readingSnapshots(repo: Repo): Repo {
  const read = existingFolders(repo)
  return read.length > 0 ? withObjectFolders(repo, { read }) : repo
}

/** The same, and every new object goes to the snapshots' folder. */
export function writingSnapshots(repo: Repo): Repo {
  const write = writableFolder(repo)
  pruneDaily(write)
  return withObjectFolders(repo, { write, read: existingFolders(repo) })
}
