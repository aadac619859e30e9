import { createHash } from 'node:crypto'
import { decode } from '../host/text-file.js'
import { fields, git, gitBytes } from './run.js'
import type { Oid, Repo } from './types.js'

export interface ObjectInfo {
  id: Oid
  type: string
  size: number
}

function catFile(repo: Repo, mode: string, names: readonly string[], env?: Repo['env']): Buffer {
  // -z needs git 2.38, so only a name with a line break asks for it.
  const end = names.some((name) => /[\r\n]/.test(name)) ? '\0' : '\n'
  const args = ['cat-file', mode, '--buffer', ...(end === '\0' ? ['-z'] : [])]
  return gitBytes(repo, args, { input: names.map((name) => name + end).join(''), env })
}

/** Splits cat-file's answers; `hasBody` tells --batch from --batch-check. */
function answers(
  output: Buffer,
  names: readonly string[],
  hasBody: boolean,
): ((ObjectInfo & { body: Buffer }) | undefined)[] {
  let at = 0
  return names.map((name) => {
    const header = /^([0-9a-f]{40,64}) (blob|tree|commit|tag) (\d+)\n/.exec(output.toString('latin1', at, at + 100))
    if (!header) {
      // "<name> missing", where the name may itself hold line breaks.
      const echoed = Buffer.from(name)
      const skip = output.subarray(at, at + echoed.length).equals(echoed) ? echoed.length : 0
      at = output.indexOf('\n', at + skip) + 1
      return undefined
    }
    const size = Number(header[3])
    const start = at + header[0].length
    at = hasBody ? start + size + 1 : start
    return { id: header[1] as Oid, type: header[2] as string, size, body: output.subarray(start, at - 1) }
  })
}

/** Id, type and size of each named object (an id, `id^{commit}`, `tree:path`), in one git call. */
export function describeObjects(repo: Repo, names: readonly string[], env?: Repo['env']): (ObjectInfo | undefined)[] {
  return names.length === 0 ? [] : answers(catFile(repo, '--batch-check', names, env), names, false)
}

/** The bytes of each named blob, in one git call; undefined for what is missing or no blob. */
export function readBlobs(repo: Repo, names: readonly string[]): (Buffer | undefined)[] {
  if (names.length === 0) return []
  return answers(catFile(repo, '--batch', names), names, true).map((found) =>
    found?.type === 'blob' ? found.body : undefined,
  )
}

/** The empty tree in the hash that `sample` is written in. Git knows it without storing it. */
export function emptyTree(sample: Oid): Oid {
  return createHash(sample.length === 64 ? 'sha256' : 'sha1')
    .update('tree 0\0')
    .digest('hex') as Oid
}

/** The files of one tree, read on demand and remembered. */
export interface Snapshot {
  tree: Oid
  /** The text of those paths that exist. One git call at most, so ask for many at once. */
  read(paths: readonly string[]): Map<string, string>
  /** Whether a file or folder exists. */
  has(path: string): boolean
  /** Every path, or those under one folder. Listing a whole tree costs work for each file of the repository. */
  list(folder?: string): string[]
}

/** A file's text, a folder as git stores it, or false for nothing. */
type Entry = string | Buffer | false

/** The path of a tree's top folder. It is read along with the first files. */
const TOP = ''

/** Most paths that are asked for are not there, and the top folder shows that without another git process. */
function isAbsent(top: Entry | undefined, path: string): boolean {
  const [name = ''] = path.split('/')
  return Buffer.isBuffer(top) && !['', '.', '..'].includes(name) && !top.includes(` ${name}\0`)
}

function readEntries(repo: Repo, names: readonly string[]): Entry[] {
  if (names.length === 0) return []
  return answers(catFile(repo, '--batch', names), names, true).map((found) =>
    found?.type === 'blob' ? decode(found.body) : (found?.body ?? false),
  )
}

export function snapshot(repo: Repo, tree: Oid, known = new Map<string, Entry>()): Snapshot {
  const listings = new Map<string, string[]>()
  const entries = (paths: readonly string[]): [string, Entry | undefined][] => {
    for (const path of paths) if (isAbsent(known.get(TOP), path)) known.set(path, false)
    const unread = [...new Set(paths)].filter((path) => !known.has(path))
    if (unread.length > 0 && !known.has(TOP)) unread.push(TOP)
    const names = unread.map((path) => `${tree}:${path}`)
    for (const [index, entry] of readEntries(repo, names).entries()) known.set(unread[index] as string, entry)
    return paths.map((path) => [path, known.get(path)])
  }
  return {
    tree,
    read: (paths) => new Map(entries(paths).filter((entry): entry is [string, string] => typeof entry[1] === 'string')),
    has: (path) => entries([path])[0]?.[1] !== false,
    list(folder = '') {
      const args = ['ls-tree', '-r', '-z', '--name-only', '--full-tree', tree, ...(folder ? ['--', folder] : [])]
      const prefix = `${folder}/`
      const isInside = (path: string): boolean => path.startsWith(prefix) || path === folder
      const listing = listings.get(folder) ?? listings.get('')?.filter(isInside) ?? fields(git(repo, args), '\0')
      listings.set(folder, listing)
      return listing
    },
  }
}

/** One snapshot for each tree, with the `wanted` paths already read from all of `trees` in one git call. */
export function snapshots(repo: Repo, trees: readonly Oid[], wanted: readonly string[]): (tree: Oid) => Snapshot {
  const paths = [...wanted, TOP]
  const distinct = [...new Set(trees)]
  const entries = readEntries(
    repo,
    distinct.flatMap((tree) => paths.map((path) => `${tree}:${path}`)),
  )
  const rowOf = (row: number): Map<string, Entry> =>
    new Map(paths.map((path, at) => [path, entries[row * paths.length + at] ?? false]))
  const made = new Map(distinct.map((tree, row) => [tree, snapshot(repo, tree, rowOf(row))]))
  return (tree) => made.get(tree) ?? snapshot(repo, tree)
}

/** The text of one file, which is empty where there is none. */
export function textAt(files: Snapshot, path: string): string {
  return files.read([path]).get(path) ?? ''
}
