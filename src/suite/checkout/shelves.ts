// All that lasts in a checkout is moved out of it after a run, and back for a run that asks for it. The rest is removed.

import { mkdirSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { isInside, makeRoom, realPath, remove, statsOf } from '../../host/files.js'
import { fingerprint } from '../../state/store.js'
import { type Slot, writeRecord } from './record.js'

const UNUSED_MS = 30 * 86_400_000

function folderOf({ slot }: Slot, owner: string): string {
  return join(slot, 'shelves', fingerprint(owner).slice(0, 12))
}

export function noteOn<Note>({ record }: Slot, owner: string): Note | undefined {
  return record.shelves[owner]?.note as Note | undefined
}

/** Forgets what an owner has, and removes it, also from the checkout. */
export function drop(place: Slot, owner: string): void {
  const { record } = place
  const shelf = record.shelves[owner]
  if (!shelf) return
  delete record.shelves[owner]
  writeRecord(place)
  for (const path of shelf.isOut ? shelf.paths : []) remove(join(record.root, path))
  remove(folderOf(place, owner))
}

/** Moves what an owner has into the checkout, but for what is outdated, or is the commit's by now. Returns those paths. */
export function takeOut(place: Slot, owner: string, isOutdated: (path: string) => boolean = () => false): string[] {
  const { slot, record } = place
  const shelf = record.shelves[owner]
  if (!shelf) return []
  const folder = folderOf(place, owner)
  const paths = shelf.paths.filter((path, at) => {
    const [stored, target] = [join(folder, String(at)), join(record.root, path)]
    const isWanted = !isOutdated(path) && statsOf(stored) && !statsOf(target) && makeRoom(join(slot, 'files'), target)
    if (isWanted) renameSync(stored, target)
    return isWanted
  })
  remove(folder)
  claim(place, owner, paths, shelf.note)
  return paths
}

/** Says that these paths of the checkout are to last. */
export function claim(place: Slot, owner: string, paths: readonly string[], note?: unknown): void {
  if (!place.record.shelves[owner]?.isOut) remove(folderOf(place, owner))
  place.record.shelves[owner] = { paths: [...new Set(paths)], usedAt: Date.now(), isOut: true, note }
  writeRecord(place)
}

/** Moves all that lasts, or `only` one owner's, out of the checkout. An inner path goes first, since one owner's may lie in another's folder. */
export function putAway(place: Slot, only?: string): void {
  const { slot, record } = place
  const shelves = Object.entries(record.shelves)
  const out = shelves.filter(([owner, { isOut }]) => isOut && owner === (only ?? owner))
  const moves = out.flatMap(([owner, { paths }]) => {
    mkdirSync(folderOf(place, owner), { recursive: true })
    return paths.map((path, at) => ({ from: join(record.root, path), to: join(folderOf(place, owner), String(at)) }))
  })
  for (const { from, to } of moves.toSorted((a, b) => b.from.length - a.from.length)) {
    // A suite may have put a link in the place of a folder above it.
    if (statsOf(from) && isInside(slot, realPath(join(from, '..')))) renameSync(from, to)
  }
  for (const [, shelf] of out) shelf.isOut = false
  for (const [owner, { usedAt }] of shelves) if (Date.now() - usedAt > UNUSED_MS) drop(place, owner)
}
