// Files and folders that may be gone, unreadable or links.

import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statfsSync,
  type Stats,
  writeFileSync,
} from 'node:fs'
import { dirname, isAbsolute, join, relative, sep } from 'node:path'
import { readText } from './text-file.js'

export function isInside(folder: string, path: string): boolean {
  const inner = relative(folder, path)
  return inner.split(sep)[0] !== '..' && !isAbsolute(inner)
}

export function withSlashes(path: string): string {
  return path.replaceAll(sep, '/')
}

/** The nearest folder at or above `path` that `wanted` says yes to. */
export function nearestFolder(path: string, wanted: (folder: string) => boolean): string | undefined {
  for (let at = path; ; at = dirname(at)) {
    if (wanted(at)) return at
    if (dirname(at) === at) return undefined
  }
}

/** The nearest such folder below `root`, as a path from there with `/`. Empty where there is none. */
export function nearestBelow(root: string, path: string, wanted: (folder: string) => boolean): string {
  const found = nearestFolder(path, (folder) => isInside(root, folder) && wanted(folder))
  return withSlashes(relative(root, found ?? root))
}

/** Of the path itself, also when it is a link. */
export function statsOf(path: string): Stats | undefined {
  return unlessUnreadable(() => lstatSync(path, { throwIfNoEntry: false }))
}

/** With the links resolved in the part of it that exists. */
export function realPath(path: string): string {
  const existing = nearestFolder(path, existsSync)
  return existing ? join(realpathSync.native(existing), relative(existing, path)) : path
}

/** A file that can't be read, or is gone by now, is one that the suite could not have used in place either. */
export function unlessUnreadable<T>(work: () => T): T | undefined {
  try {
    return work()
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException
    if (['EACCES', 'EPERM', 'ENOENT', 'ENOTDIR', 'ELOOP'].includes(code)) return undefined
    throw error
  }
}

export function namesIn(folder: string): string[] {
  return unlessUnreadable(() => readdirSync(folder).toSorted()) ?? []
}

function makeWritable(path: string): void {
  if (!statsOf(path)?.isDirectory()) return
  chmodSync(path, 0o700)
  for (const name of readdirSync(path)) makeWritable(join(path, name))
}

/** Links are removed, never followed. */
export function remove(path: string): void {
  try {
    rmSync(path, { recursive: true, force: true })
  } catch {
    // Nothing can be removed from a folder that a suite left read-only.
    makeWritable(path)
    rmSync(path, { recursive: true, force: true, maxRetries: 2 })
  }
}

/** Makes the folder that `path` goes into, unless a link would lead that out of `folder`. */
export function makeRoom(folder: string, path: string): boolean {
  const above = dirname(path)
  if (!isInside(folder, realPath(above))) return false
  try {
    mkdirSync(above, { recursive: true })
    return true
  } catch (error) {
    // The commit has a file where the working tree has a folder.
    if (['EEXIST', 'ENOTDIR', 'ENOENT'].includes((error as NodeJS.ErrnoException).code ?? '')) return false
    throw error
  }
}

export interface FoundFile {
  path: string
  stats: Stats
}

/** The files and links at or below some paths, shallow ones first, without what `isSkipped` below them. */
export function* filesAt(paths: readonly string[], isSkipped?: (path: string) => boolean): Generator<FoundFile> {
  const queue = [...paths]
  for (const path of queue) {
    const stats = statsOf(path)
    if (stats?.isDirectory()) {
      for (const inner of namesIn(path).map((name) => join(path, name))) if (!isSkipped?.(inner)) queue.push(inner)
    } else if (stats) yield { path, stats }
  }
}

const LOW_BYTES = 2 ** 28

export function isNearlyFull(folder: string): boolean {
  const { bavail, bsize, files, ffree } = statfsSync(folder)
  return bavail * bsize < LOW_BYTES || (files > 0 && ffree === 0)
}

/** Undefined when the file is absent or cut short. */
export function readJson<T>(path: string): T | undefined {
  try {
    return JSON.parse(readText(path) ?? '') as T
  } catch {
    return undefined
  }
}

export function writeJson(path: string, value: object): void {
  const draft = `${path}.${process.pid}.tmp`
  writeFileSync(draft, JSON.stringify(value), { mode: 0o600 })
  renameSync(draft, path)
}

/** Whether a folder exists that only this user can enter. Windows has no user ids, and a user's folders are private there. */
export function isPrivate(folder: string): boolean {
  const stats = statsOf(folder)
  return !!stats?.isDirectory() && (!process.getuid || (stats.uid === process.getuid() && (stats.mode & 0o077) === 0))
}
