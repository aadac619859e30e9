// Compiling a hook takes longer than most of its verdicts, so V8's compiled form is kept in the user's cache folder.
// Whatever is wrong with that folder or its files only costs time.

import {
  readdirSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
  type Stats,
} from 'node:fs'
import { basename, dirname, isAbsolute, join } from 'node:path'
import { Script } from 'node:vm'

/** Four bundles, for each of six pairs of a Node and a release of the guard. */
const MAX_FILES = 24
/**
 * A file holds only the functions that have run, since loading the others would cost every push time.
 * Runs differ, so each of the first few adds its own.
 */
const LEARNING_RUNS = 3
/**
 * A file is dated this time, plus a day for each run that it has learnt from. Any other write changes that date.
 * V8 may crash on altered data, and a hash would take most of the time saved.
 */
const UNTOUCHED_MS = Date.UTC(2000, 0)
const DAY_MS = 86_400_000
const WRITABLE_BY_OTHERS = 0o022

function cacheFolder(): string | undefined {
  const { XDG_CACHE_HOME, LOCALAPPDATA, HOME } = process.env
  const base = [XDG_CACHE_HOME, LOCALAPPDATA, HOME && join(HOME, '.cache')].find((path) => path && isAbsolute(path))
  return base && join(base, 'push-guard', 'compiled')
}

/** V8 takes a compiled form only from the same build of Node, started with the same flags. */
function cacheName(filename: string, source: Buffer): string {
  const flags = [process.env['NODE_OPTIONS'], ...process.execArgv].join(' ')
  const flagsDigest = Buffer.from(flags).reduce((digest, byte) => (digest * 31 + byte) >>> 0, 0)
  const node = [process.version, process.arch, statSync(process.execPath).size, flagsDigest]
  return [basename(filename, '.js'), source.length, ...node].join('-')
}

// Windows has no user ids, and its folder for a user's caches is private.
const isMine = ({ uid }: Stats): boolean => !process.getuid || uid === process.getuid()
const isPrivate = (stats: Stats): boolean => !process.getuid || (isMine(stats) && !(stats.mode & WRITABLE_BY_OTHERS))

/** V8 checks only the length of a source, so a file holds the source itself, and then its compiled form. */
function readCompiled(path: string, source: Buffer): { data: Buffer; runs: number } | undefined {
  const stats = statSync(path, { throwIfNoEntry: false })
  if (!stats || !isPrivate(stats) || !isPrivate(statSync(dirname(path)))) return undefined
  const runs = (stats.mtimeMs - UNTOUCHED_MS) / DAY_MS
  if (!Number.isInteger(runs) || runs > LEARNING_RUNS) return undefined
  const stored = readFileSync(path)
  return source.equals(stored.subarray(0, source.length)) ? { data: stored.subarray(source.length), runs } : undefined
}

function writeCompiled(path: string, source: Buffer, script: Script, runs: number): void {
  if (!makePrivateFolder(dirname(path))) return
  if (!existsSync(path)) dropOldest(dirname(path))
  const draft = `${path}.${process.pid}.tmp`
  try {
    writeFileSync(draft, Buffer.concat([source, script.createCachedData()]), { mode: 0o600, flag: 'wx', flush: true })
    utimesSync(draft, new Date(), new Date(UNTOUCHED_MS + runs * DAY_MS))
    renameSync(draft, path)
  } finally {
    // Half a draft would keep a full disk full.
    rmSync(draft, { force: true })
  }
}

function makePrivateFolder(folder: string): boolean {
  let existing = folder
  while (!existsSync(existing) && existing !== dirname(existing)) existing = dirname(existing)
  // Under sudo, HOME can be someone else's.
  if (!isMine(statSync(existing))) return false
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  if (!isPrivate(statSync(folder))) return false
  // CI jobs and repositories of dotfiles have the cache folder inside a working tree.
  writeFileSync(join(folder, '.gitignore'), '*\n')
  return true
}

/** Makes room for one more file. Drafts that a kill left behind go the same way. */
function dropOldest(folder: string): void {
  const files = readdirSync(folder)
    .filter((name) => name !== '.gitignore')
    .map((name) => join(folder, name))
    .map((path) => ({ path, time: statSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0 }))
    .toSorted((a, b) => b.time - a.time)
  for (const { path } of files.slice(MAX_FILES - 1)) rmSync(path, { force: true })
}

/** For a full, read-only or unreadable folder. */
function unlessItFails<T>(work: () => T): T | undefined {
  try {
    return work()
  } catch {
    return undefined
  }
}

/** The script in a file, compiled now or by earlier runs. */
export function compiledScript(filename: string): Script {
  const source = readFileSync(filename)
  const folder = cacheFolder()
  const path = folder && join(folder, cacheName(filename, source))
  const compiled = path ? unlessItFails(() => readCompiled(path, source)) : undefined
  // The build writes only ASCII, which is decoded several times faster so.
  const script = new Script(source.toString('latin1'), { filename, cachedData: compiled?.data })
  const runs = compiled && !script.cachedDataRejected ? compiled.runs : 0
  if (path && runs < LEARNING_RUNS) {
    process.once('exit', () => unlessItFails(() => writeCompiled(path, source, script, runs + 1)))
  }
  return script
}
