// Brings the user's listed files into a checkout. A copy shares nothing that can be written, and names the checkout
// wherever the original names the working tree.

import { chmodSync, constants, copyFileSync, readFileSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { isInside, makeRoom, realPath, remove, statsOf, unlessUnreadable } from '../../host/files.js'
import { relocate } from '../environment.js'
import type { Copy } from '../ignored-files.js'
import { workingTreesOf } from './location.js'
import { type Checkout, type Slot, writeRecord } from './record.js'
import { claim, takeOut } from './shelves.js'

/** A smaller file may be a secret, and is deleted when the run ends. A bigger one is data, and lasts. */
const LASTING_BYTES = 2 ** 20
const BIG_FILES = 'big files'
/** Node sets times to the microsecond. */
const SAME_TIME_MS = 0.01

function copyFile({ subject, root }: Checkout, { source, stats, linksTo }: Copy, target: string): void {
  if (linksTo) return symlinkSync(relative(dirname(source), linksTo), target)
  const workingTrees = workingTreesOf(subject.job.repo)
  const bytes = stats.size < LASTING_BYTES ? readFileSync(source) : undefined
  if (bytes && workingTrees.some((tree) => bytes.includes(tree)) && !bytes.includes(0)) {
    writeFileSync(target, relocate(bytes.toString(), workingTrees, root))
    chmodSync(target, stats.mode)
  } else copyFileSync(source, target, constants.COPYFILE_FICLONE)
  utimesSync(target, stats.atimeMs / 1000, stats.mtimeMs / 1000)
}

function isUpToDate(target: string, { stats }: Copy): boolean {
  const present = statsOf(target)
  return present?.size === stats.size && Math.abs(present.mtimeMs - stats.mtimeMs) < SAME_TIME_MS
}

export function copyIn(checkout: Checkout, copies: readonly Copy[]): void {
  const { slot, root, record, options } = checkout
  // What is ignored on the branch that is checked out may be part of the pushed commit.
  const wanted = copies.filter(({ path }) => !statsOf(join(root, path)))
  const big = new Set(wanted.filter(({ stats }) => stats.size >= LASTING_BYTES).map(({ path }) => path))
  record.copies = wanted.map(({ path }) => path).filter((path) => !big.has(path))
  writeRecord(checkout)
  takeOut(checkout, BIG_FILES, (path) => !big.has(path))
  for (const copy of wanted) {
    const target = join(root, copy.path)
    if (isUpToDate(target, copy) || !makeRoom(join(slot, 'files'), target)) continue
    if (big.has(copy.path)) options.progress(`${options.label}: copying ${copy.path}`)
    remove(target)
    unlessUnreadable(() => copyFile(checkout, copy, target))
  }
  if (big.size > 0) claim(checkout, BIG_FILES, [...big])
}

export function removeCopies({ slot, record }: Slot): void {
  const targets = record.copies.map((path) => join(record.root, path))
  for (const target of targets) if (isInside(slot, realPath(dirname(target)))) remove(target)
  record.copies = []
}
