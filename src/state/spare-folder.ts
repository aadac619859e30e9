// Where a clone's records go while its git folder is read-only, as in an agent's sandbox.

import { createHash } from 'node:crypto'
import { lstatSync, mkdirSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

export const spareRoot = (): string => join(tmpdir(), `push-guard-state-${process.getuid?.() ?? 'user'}`)

/** Windows has no user ids, and its temporary folder is private. */
function isPrivate(folder: string): boolean {
  const stats = lstatSync(folder, { throwIfNoEntry: false })
  if (!stats?.isDirectory()) return false
  return !process.getuid || (stats.uid === process.getuid() && (stats.mode & 0o077) === 0)
}

/** The stand-in for a clone's state folder. Undefined until one was made. */
export function findSpareFolder(stateFolder: string): string | undefined {
  if (!isPrivate(spareRoot())) return undefined
  return join(spareRoot(), createHash('sha256').update(stateFolder).digest('hex').slice(0, 16))
}

export function makeSpareFolder(stateFolder: string): string | undefined {
  try {
    mkdirSync(spareRoot(), { recursive: true, mode: 0o700 })
    return findSpareFolder(stateFolder)
  } catch {
    return undefined
  }
}
