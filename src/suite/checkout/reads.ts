// Which prose the runs in a checkout have read. Its access time is set far back before a run, and a read brings it forward.

import { lutimesSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { changedFiles } from '../../git/changes.js'
import type { Oid } from '../../git/types.js'
import { readJson, statsOf, unlessUnreadable, writeJson } from '../../host/files.js'
import { isProse } from '../../project/prose.js'
import { choosesForItself } from '../../project/runners/choosing.js'
import { possibleStrays } from '../strays.js'
import type { SuiteRun } from '../types.js'
import type { Checkout } from './record.js'

export interface Watch {
  /** What the runs have shown so far. */
  seen(): Pick<SuiteRun, 'unread' | 'strays' | 'startedGit'>
  end(): void
}

/** Git takes a file whose times were set for changed, and writes it again at the next push. */
const MAX_WATCHED = 1000
const LONG_AGO = new Date('2001-01-01T00:00:00Z')

interface Reads {
  tree: Oid
  unread: string[]
  /** These stay read, since a warm cache spares a later run the read. */
  read: string[]
  /** The last run was watched to its end. Otherwise something unwatched may have warmed a cache. */
  wasWatched?: boolean
}

/** Changes when a file is read, written or replaced. Undefined for all but a plain file. */
function stampOf(path: string): string | undefined {
  const stats = statsOf(path)
  return stats?.isFile() ? `${stats.atimeMs} ${stats.ctimeMs} ${stats.ino}` : undefined
}

/** With `looksNew`, a cache that goes by modification times has to read the file again. */
function setBack(path: string, looksNew: boolean): string | undefined {
  const stats = statsOf(path)
  if (!stats?.isFile()) return undefined
  return unlessUnreadable(() => {
    lutimesSync(path, LONG_AGO, (looksNew ? Date.now() : stats.mtimeMs) / 1000)
    return stampOf(path)
  })
}

/** A `noatime` mount does not. NTFS does, but up to an hour late. */
function recordsReads(probe: string): boolean {
  const before = setBack(probe, false)
  readFileSync(probe)
  return process.platform !== 'win32' && before !== undefined && stampOf(probe) !== before
}

/** Listing a whole tree is slow in a large repository, so the last list is brought up to date where that can be done. */
function proseOf({ subject: { job, files }, movedFrom }: Checkout, last: Reads | undefined): string[] {
  const changedSince = (tree: Oid): string[] => changedFiles(job.repo, tree, files.tree).map(({ path }) => path)
  const paths = last && last.tree === movedFrom ? [...last.unread, ...changedSince(last.tree)] : files.list()
  const read = new Set(last?.read)
  const unread = [...new Set(paths.filter((path) => isProse(path) && !read.has(path)))]
  return unread.toSorted((a, b) => a.length - b.length).slice(0, MAX_WATCHED)
}

/** Every git command reads the repository's HEAD, and what it then reads of the commit leaves no trace on a file. */
function watchGit(root: string): () => boolean {
  const head = join(root, '.git/HEAD')
  const stamp = setBack(head, false)
  return () => stampOf(head) !== stamp
}

/** Starts to watch a checkout whose dependencies are installed. No file counts as unread where that is not needed, or can't be told. */
export function watchReads(checkout: Checkout): Watch {
  const { subject, slot, root } = checkout
  const file = join(slot, 'reads.json')
  const last = readJson<Reads>(file)
  const startedGit = watchGit(root)
  const unwatched = { seen: () => ({ startedGit: startedGit() }), end: () => undefined }
  if (subject.job.ref.settings.testScope === 'all' || choosesForItself(subject.suite.starts)) {
    if (last?.wasWatched) writeJson(file, { ...last, wasWatched: false })
    return unwatched
  }
  const reads: Reads = { tree: subject.files.tree, unread: proseOf(checkout, last), read: last?.read ?? [] }
  writeJson(file, reads)
  if (!recordsReads(file)) return unwatched
  const strays = possibleStrays(subject.job)
  const stamps = reads.unread.map((path) => ({
    path,
    stamp: setBack(join(root, path), !last?.wasWatched || strays.includes(path)),
  }))
  const strayStamps = strays.map((path) =>
    reads.unread.includes(path) ? stampOf(join(root, path)) : setBack(join(root, path), true),
  )
  const unreadStrays = (): string[] =>
    strays.filter(
      (path, at) => strayStamps[at] && stampOf(join(root, path)) === strayStamps[at] && !reads.read.includes(path),
    )
  const watched = stamps.filter(({ stamp }) => stamp !== undefined)
  const whose = (isRead: boolean): string[] =>
    watched.filter(({ path, stamp }) => (stampOf(join(root, path)) !== stamp) === isRead).map(({ path }) => path)
  return {
    seen: () => (startedGit() ? { startedGit: true } : { unread: whose(false), strays: unreadStrays() }),
    end: () =>
      writeJson(file, { ...reads, unread: whose(false), read: [...reads.read, ...whose(true)], wasWatched: true }),
  }
}
