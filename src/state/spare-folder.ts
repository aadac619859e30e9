// Where a clone's records go while its git folder is read-only, as in an agent's sandbox.

import { lstatSync, mkdirSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { GuardError } from '../core/error.js'

const root = (): string => join(tmpdir(), `push-guard-state-${process.getuid?.() ?? 'user'}`)

/** Windows has no user ids, and its temporary folder is private. */
function isPrivate(folder: string): boolean {
  const stats = lstatSync(folder, { throwIfNoEntry: false })
  if (!stats?.isDirectory()) return false
  return !process.getuid || (stats.uid === process.getuid() && (stats.mode & 0o077) === 0)
}

/** Undefined until one was made. `clone` is any name that only this clone has. */
export function findSpareFolder(clone: string): string | undefined {
  return isPrivate(root()) ? join(root(), clone) : undefined
}

export function makeSpareFolder(clone: string): string {
  mkdirSync(root(), { recursive: true, mode: 0o700 })
  const folder = findSpareFolder(clone)
  if (!folder) throw new GuardError(`other users can read ${root()}`, 'Remove that folder.')
  return folder
}
