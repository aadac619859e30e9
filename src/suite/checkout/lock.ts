// A lock is a folder that holds one file, named for its owner. Taking it is one rename, and a dead owner's file is removed
// by its name, so two pushes that both find it abandoned can't both win.

import { randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, readlinkSync, renameSync, rmdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { hostname } from 'node:os'
import { join } from 'node:path'
import { namesIn, readJson, statsOf, unlessUnreadable } from '../../host/files.js'
import { isAlive } from '../../host/processes.js'

const HEARTBEAT_MS = 5000
/** A process id may have been used again, or be another container's. A long copy holds the heartbeat up. */
const SILENT_MS = 300_000

export interface Owner {
  pid: number
  machine: string
  /** Such as "tests of main in shop". */
  work: string
}

export interface Lock {
  /** False once another push has taken it for abandoned, as after a long sleep. */
  isHeld: () => boolean
  release: () => void
}

function thisMachine(): string {
  return `${hostname()} ${unlessUnreadable(() => readlinkSync('/proc/self/ns/pid')) ?? ''}`
}

function vacate(lock: string, file: string): void {
  try {
    rmSync(file, { force: true })
    rmdirSync(lock)
  } catch {
    // Another push has taken it, or removed it.
  }
}

/** Who holds a lock. An abandoned one is freed. */
export function ownerOf(lock: string): Owner | undefined {
  const [name] = namesIn(lock)
  if (!name) return undefined
  const file = join(lock, name)
  const owner = readJson<Owner>(file)
  const isSilent = Date.now() - (statsOf(file)?.mtimeMs ?? 0) > SILENT_MS
  if (owner && !isSilent && (owner.machine !== thisMachine() || isAlive(owner.pid))) return owner
  vacate(lock, file)
  return undefined
}

export function tryLock(lock: string, work: string): Lock | undefined {
  if (ownerOf(lock)) return undefined
  const name = randomUUID()
  const [draft, file] = [`${lock}.${name}.tmp`, join(lock, name)]
  mkdirSync(draft, { recursive: true })
  writeFileSync(join(draft, name), JSON.stringify({ pid: process.pid, machine: thisMachine(), work } satisfies Owner))
  try {
    renameSync(draft, lock)
  } catch (error) {
    rmSync(draft, { recursive: true, force: true })
    if (!['ENOTEMPTY', 'EEXIST', 'EPERM'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error
    // Windows does not rename onto an empty folder.
    vacate(lock, file)
    return undefined
  }
  const beat = (): void => unlessUnreadable(() => utimesSync(file, new Date(), new Date()))
  const heartbeat = setInterval(beat, HEARTBEAT_MS).unref()
  return {
    isHeld: () => existsSync(file),
    release() {
      clearInterval(heartbeat)
      vacate(lock, file)
    },
  }
}
