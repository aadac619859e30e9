// What a checkout holds, as the last run left it. Without a record the checkout is made anew.

import { join } from 'node:path'
import type { Oid } from '../../git/types.js'
import { readJson, writeJson } from '../../host/files.js'
import type { Subject } from '../job.js'
import type { RunOptions } from '../steps.js'

/** Untracked paths that last. Between runs they lie outside the checkout, so that a run sees only those that it asks for. */
export interface Shelf {
  paths: string[]
  usedAt: number
  /** Its paths are in the checkout now. */
  isOut?: boolean
  /** What its owner knows of them. */
  note?: unknown
}

export interface CheckoutRecord {
  root: string
  tree?: Oid
  /** Some files are another tree's. */
  isMixed?: boolean
  /** The digest of the git settings that decide how files are written. */
  filters?: string
  submodules: string[]
  /** By owner. */
  shelves: Record<string, Shelf>
  /** The user's small files that lie in the checkout now. */
  copies: string[]
}

/** A slot holds one checkout, with its record, its index and its shelves. */
export interface Slot {
  slot: string
  record: CheckoutRecord
}

/** One use of a checkout. */
export interface Checkout extends Slot {
  subject: Subject
  root: string
  options: RunOptions
  /** The tree that it held before. */
  movedFrom: Oid | undefined
  /** What was untracked when the run had ended, where that was listed already. */
  leftByRun?: string[]
}

export function readRecord(slot: string): CheckoutRecord | undefined {
  return readJson<CheckoutRecord>(join(slot, 'record.json'))
}

export function writeRecord({ slot, record }: Slot): void {
  writeJson(join(slot, 'record.json'), record)
}
