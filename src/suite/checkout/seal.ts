// Notices what was written among installed packages since their install. The file system stamps every write, so no list is kept.

import { type Dirent, lstatSync, readdirSync, rmdirSync } from 'node:fs'
import { join, sep } from 'node:path'
import { remove, statsOf, unlessUnreadable } from '../../host/files.js'

export interface Seal {
  /** When the newest of them was last changed. */
  at: number
  files: number
}

export interface Sealed {
  root: string
  paths: readonly string[]
  /** Names that are not looked at. */
  skipped: RegExp
}

function entriesIn(folder: string, skipped: RegExp): Dirent[] {
  const entries = unlessUnreadable(() => readdirSync(folder, { withFileTypes: true })) ?? []
  return entries.filter(({ name }) => !skipped.test(name))
}

/** Calls `visit` for each file and link, and for each folder after its content. Moving a path stamps it, so those given are left out. */
function walk(
  { root, paths, skipped }: Sealed,
  visit: (path: string, changedAt: number, isFolder: boolean) => void,
  since = 0,
): void {
  const enter = (folder: string): void => {
    for (const entry of entriesIn(folder, skipped)) {
      const path = folder + sep + entry.name
      const changedAt = lstatSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0
      if (entry.isDirectory() && changedAt > since) enter(path)
      visit(path, changedAt, entry.isDirectory())
    }
  }
  for (const path of paths) if (statsOf(join(root, path))?.isDirectory()) enter(join(root, path))
}

export function sealOf(sealed: Sealed): Seal {
  const seal = { at: 0, files: 0 }
  walk(sealed, (_, changedAt, isFolder) => {
    seal.at = Math.max(seal.at, changedAt)
    if (!isFolder) seal.files += 1
  })
  return seal
}

function removeIfNewer(seal: Seal, path: string, changedAt: number, isFolder: boolean): void {
  if (changedAt <= seal.at) return
  if (!isFolder) remove(path)
  else if (readdirSync(path).length === 0) rmdirSync(path)
}

/** Whether every file is still as it was sealed. With `tidies`, what was added or changed since is removed. */
export function isIntact(sealed: Sealed, seal: Seal, tidies: boolean): boolean {
  let unchanged = 0
  walk(sealed, (path, changedAt, isFolder) => {
    if (!isFolder && changedAt <= seal.at) unchanged += 1
    if (tidies) removeIfNewer(seal, path, changedAt, isFolder)
  })
  return unchanged === seal.files
}

/** Removes what a run added near the top, as tools do with their caches. It looks only into folders that have changed. */
export function removeAdded(sealed: Sealed, seal: Seal): void {
  walk(sealed, (path, changedAt, isFolder) => removeIfNewer(seal, path, changedAt, isFolder), seal.at)
}
