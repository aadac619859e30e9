// Where a clone's records go while its git folder is read-only, as in an agent's sandbox.

import { createHash } from 'node:crypto'
import { mkdirSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { isPrivate } from '../host/files.js'

export const spareRoot = (): string => join(tmpdir(), `push-guard-state-${process.getuid?.() ?? 'user'}`)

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
