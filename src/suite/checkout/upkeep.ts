// Lists, tidies and removes checkouts. One that is in use is never touched.

import { existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import type { Environment } from '../../core/context.js'
import type { Repo } from '../../git/types.js'
import { filesAt, isPrivate, namesIn, readJson, remove, statsOf } from '../../host/files.js'
import { removeCopies } from './copies.js'
import { checkoutFolders, cloneName } from './location.js'
import { ownerOf, tryLock } from './lock.js'
import { readRecord, writeRecord } from './record.js'
import { putAway } from './shelves.js'

export const SLOT_PREFIX = 'checkout-'
const UNUSED_MS = 30 * 86_400_000
/** An answer that was handed to waiting pushes, or a draft that a kill left. */
const LEFTOVER_MS = 60_000
const BLOCK_BYTES = 512

function isOlder(path: string, ms: number): boolean {
  return Date.now() - (statsOf(path)?.mtimeMs ?? 0) > ms
}

function slotsIn(cloneFolder: string): string[] {
  const names = namesIn(cloneFolder).filter((name) => /^(?:checkout-)?\d+$/.test(name))
  return names.map((name) => join(cloneFolder, name))
}

function bytesIn(folder: string): number {
  let bytes = 0
  for (const { stats } of filesAt([folder])) bytes += stats.blocks * BLOCK_BYTES
  return bytes
}

/** A private folder for one run. It is there while that lasts, and after it was killed. */
export function scratchIn(slot: string): string {
  return join(slot, 'scratch')
}

/** What can't be removed, such as a container's files, must not decide a push. */
export function removeIfPossible(slot: string): void {
  try {
    // First, so that a kill leaves no half of a checkout that looks whole.
    remove(join(slot, 'record.json'))
    remove(slot)
  } catch {
    // It is tried again the next time.
  }
}

/** After a run that was killed: saves what lasts, and removes all else with the copies in it. The slot's lock must be held. */
export function recover(slot: string): void {
  if (!existsSync(scratchIn(slot))) return
  const record = readRecord(slot)
  if (!record) return remove(slot)
  removeCopies({ slot, record })
  putAway({ slot, record })
  writeRecord({ slot, record: { ...record, tree: undefined } })
  remove(join(slot, 'files'))
  remove(scratchIn(slot))
}

/** False when a push is using the slot. */
function unlessInUse(slot: string, work: (slot: string) => void): boolean {
  const lock = tryLock(`${slot}.lock`, 'removal of a checkout')
  if (!lock) return false
  try {
    work(slot)
    return true
  } finally {
    lock.release()
  }
}

function removeLeftovers(folder: string, ms: number): void {
  const paths = namesIn(folder).map((name) => join(folder, name))
  for (const path of paths) if (!path.endsWith('.lock') && isOlder(path, ms)) remove(path)
}

function removeIfEmpty(cloneFolder: string): void {
  removeLeftovers(join(cloneFolder, 'answers'), -Infinity)
  const isInUse = [...namesIn(cloneFolder), ...namesIn(join(cloneFolder, 'answers'))].some(
    (name) =>
      name.endsWith('.lock') && [cloneFolder, join(cloneFolder, 'answers')].some((at) => ownerOf(join(at, name))),
  )
  if (!isInUse && slotsIn(cloneFolder).length === 0) remove(cloneFolder)
}

function tidyClone(folder: string): void {
  const note = join(folder, 'clone.json')
  const clone = readJson<{ gitFolder: string }>(note)
  const isGone = clone ? !existsSync(clone.gitFolder) : isOlder(folder, LEFTOVER_MS)
  for (const slot of slotsIn(folder)) {
    // A slot that is only numbered is of a release that left copies of all ignored files in it, and output in runs/.
    const isOld = !basename(slot).startsWith(SLOT_PREFIX)
    if (isGone || isOld || isOlder(slot, UNUSED_MS)) unlessInUse(slot, removeIfPossible)
    else if (existsSync(scratchIn(slot))) unlessInUse(slot, recover)
  }
  remove(join(folder, 'runs'))
  removeLeftovers(join(folder, 'answers'), LEFTOVER_MS)
  if (isGone || (clone && isOlder(note, UNUSED_MS))) removeIfEmpty(folder)
}

/** For all of this user's clones: removes what killed runs left, and checkouts whose clone is gone or that were not used for 30 days. */
export function tidyCheckouts(env: Environment): void {
  for (const top of checkoutFolders(env).filter(isPrivate)) {
    for (const name of namesIn(top).filter((one) => /^[\da-f]{12}$/.test(one))) {
      try {
        tidyClone(join(top, name))
      } catch {
        // Another clone's trouble must not decide a push.
      }
    }
  }
}

function cloneFoldersOf(repo: Repo, env: Environment): string[] {
  const folders = checkoutFolders(env).filter(isPrivate)
  return folders.map((folder) => join(folder, cloneName(repo))).filter((folder) => existsSync(folder))
}

export function listCheckouts(repo: Repo, env: Environment): { count: number; bytes: number } {
  const slots = cloneFoldersOf(repo, env).flatMap(slotsIn)
  return { count: slots.length, bytes: slots.reduce((sum, slot) => sum + bytesIn(slot), 0) }
}

export function removeCheckouts(repo: Repo, env: Environment): { removed: number; bytes: number; inUse: number } {
  const outcome = { removed: 0, bytes: 0, inUse: 0 }
  for (const folder of cloneFoldersOf(repo, env)) {
    for (const slot of slotsIn(folder)) {
      const bytes = bytesIn(slot)
      if (unlessInUse(slot, removeIfPossible))
        Object.assign(outcome, { removed: outcome.removed + 1, bytes: outcome.bytes + bytes })
      else outcome.inUse += 1
    }
    removeIfEmpty(folder)
  }
  return outcome
}
