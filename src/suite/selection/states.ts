// The paths that tests use, as they lie in the checkout. Git's view would miss what a set-up step has written over them.

import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { namesIn, statsOf, unlessUnreadable } from '../../host/files.js'
import { fingerprint } from '../../state/store.js'

export const ABSENT = 'absent'
/** With these a module depends on files that no call to Node's file system names. */
const USES_UNSEEN_FILES =
  /import\.meta\.glob|import\(\s*(?:\/\*.*?\*\/\s*)?`|\btype:\s*['"]json|node:(?:sqlite|wasi)|\.wasm['"]/

export interface State {
  /** Differs whenever a test could tell a difference. */
  digest: string
  usesUnseenFiles?: boolean
}

/** A path that ends in a slash stands for the names in that folder. */
export function stateOf(root: string, path: string): State {
  const full = join(root, path)
  const stats = statsOf(full)
  if (!stats) return { digest: ABSENT }
  if (!stats.isFile()) return { digest: path.endsWith('/') ? fingerprint(namesIn(full)) : 'no file' }
  const bytes = unlessUnreadable(() => readFileSync(full)) ?? Buffer.alloc(0)
  const digest = createHash('sha256').update(`${stats.mode} `).update(bytes).digest('base64url').slice(0, 22)
  return { digest, usesUnseenFiles: USES_UNSEEN_FILES.test(bytes.toString()) }
}

/** `since` is a file's time, as the clock of the file system lags behind the process's. */
export function wasWritten(root: string, path: string, since: number): boolean {
  const stats = statsOf(join(root, path))
  return !!stats && (stats.isFile() || path.endsWith('/')) && stats.ctimeMs >= since
}

/** Of installed files, which are too many to read. */
export function stampOf(paths: readonly string[]): string {
  const stamps = paths.map((path) => statsOf(path)).map((stats) => stats?.isFile() && [stats.ino, stats.ctimeMs])
  return fingerprint(stamps)
}
