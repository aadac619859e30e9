// What `git add -A && git commit` would make of the working tree. No file, index or ref of the user's is written.

import { copyFileSync, existsSync, lstatSync, mkdtempSync, rmSync, statSync, utimesSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { GuardError } from '../core/error.js'
import { readText } from '../host/text-file.js'
import { fields, git } from './run.js'
import type { Oid, Repo } from './types.js'

const MAX_FILES = 20_000
const MAX_MB = 500

const STATUS = ['status', '--porcelain=v2', '-z', '--branch', '--no-ahead-behind', '--no-renames', '-uall']
/** How many words stand before the path in a line of that status, by its first. */
const WORDS_BEFORE_PATH: Record<string, number> = { '1': 8, u: 10, '?': 1 }
const SCRATCH_INDEX = [
  'core.splitIndex=false',
  'core.hooksPath=/dev/null',
  'core.safecrlf=false',
  'core.looseCompression=1',
].flatMap((setting) => ['-c', setting])

export interface WorkingTree {
  /** Undefined before the first commit. */
  head?: Oid
  /** Undefined when nothing is uncommitted. */
  tree?: Oid
  /** The other sides of a merge that is under way. */
  merging: Oid[]
  /** The paths that are not merged yet. */
  conflicts: string[]
}

interface Change {
  path: string
  isGone: boolean
  isUnmerged: boolean
}

function changesIn(lines: readonly string[]): Change[] {
  return lines.flatMap((line) => {
    const words = line.split(' ')
    const [kind = '', states = ''] = words
    const path = words.slice(WORDS_BEFORE_PATH[kind] ?? words.length).join(' ')
    // Only another repository is listed as a folder, and its files are no part of this one.
    if (!path || path.endsWith('/')) return []
    return { path, isGone: kind === '1' && /^(?:.D|D\.)$/.test(states), isUnmerged: kind === 'u' }
  })
}

function refuseTooMuch(repo: Repo, paths: readonly string[]): void {
  const isTooMany = paths.length > MAX_FILES
  const shares = new Map<string, number>()
  for (const path of paths) {
    const [top = ''] = path.split('/')
    const share = isTooMany ? 1 : (lstatSync(join(repo.cwd, path), { throwIfNoEntry: false })?.size ?? 0)
    shares.set(top, (shares.get(top) ?? 0) + share)
  }
  const total = [...shares.values()].reduce((sum, share) => sum + share, 0)
  if (!isTooMany && total <= MAX_MB * 2 ** 20) return
  const [largest] = [...shares].reduce((one, other) => (other[1] > one[1] ? other : one))
  throw new GuardError(
    `more than ${isTooMany ? `${MAX_FILES} files are` : `${MAX_MB} MB is`} uncommitted, and ${largest} has the most`,
    'Add that to .gitignore or .git/info/exclude, or commit it.',
  )
}

/** Git trusts an entry only if it is older than the index, so the copy keeps the index's time. */
function copyIndex(repo: Repo, copy: string): void {
  // In a pre-commit hook, git may name another.
  const index = resolve(repo.cwd, process.env['GIT_INDEX_FILE'] ?? join(repo.gitDir, 'index'))
  if (!existsSync(index)) return
  const { atime, mtime } = statSync(index)
  copyFileSync(index, copy)
  utimesSync(copy, atime, mtime)
}

function writeTree(repo: Repo, changes: readonly Change[]): Oid {
  const [gone = [], present = []] = [true, false].map((wanted) =>
    changes.filter(({ isGone }) => isGone === wanted).map(({ path }) => path),
  )
  refuseTooMuch(repo, present)
  const scratch = mkdtempSync(join(tmpdir(), 'push-guard-index-'))
  const place = { cwd: repo.cwd, env: { ...repo.env, GIT_INDEX_FILE: join(scratch, 'index') } }
  const update = (paths: readonly string[], ...flags: string[]): void => {
    const input = paths.map((path) => `${path}\0`).join('')
    if (input) git(place, [...SCRATCH_INDEX, 'update-index', ...flags, '-z', '--stdin'], { input })
  }
  try {
    copyIndex(repo, place.env.GIT_INDEX_FILE)
    update(gone, '--force-remove')
    update(present, '--add', '--remove', '--replace')
    return git(place, [...SCRATCH_INDEX, 'write-tree']) as Oid
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
}

/** One `git status` is the only look at all the files. New objects go wherever `repo` writes them. */
export function readWorkingTree(repo: Repo): WorkingTree {
  if (repo.bare) throw new GuardError(`${repo.cwd} has no working tree`, 'Run this in the folder of your files.')
  const lines = fields(git(repo, [...STATUS, '--ignore-submodules=dirty']), '\0')
  const head = lines.map((line) => /^# branch\.oid (\w+)$/.exec(line)?.[1]).find(Boolean) as Oid | undefined
  const changes = changesIn(lines)
  return {
    head,
    tree: changes.length > 0 || !head ? writeTree(repo, changes) : undefined,
    merging: fields(readText(join(repo.gitDir, 'MERGE_HEAD')) ?? '', '\n') as Oid[],
    conflicts: changes.filter(({ isUnmerged }) => isUnmerged).map(({ path }) => path),
  }
}

export function treeOf(repo: Repo, { head, tree }: WorkingTree): Oid {
  return tree ?? (git(repo, ['rev-parse', `${head}^{tree}`]) as Oid)
}

export function parentsOf({ head, merging }: WorkingTree): Oid[] {
  return head ? [head, ...merging] : []
}

const AUTHOR = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, 'push-guard'],
    [`GIT_${role}_EMAIL`, 'push-guard@invalid'],
  ]),
)

/** A commit that no ref reaches. Its subject has no type, such as `refactor`, that could excuse anything. */
export function commitUncommitted(repo: Repo, tree: Oid, parents: readonly Oid[]): Oid {
  const links = [...new Set(parents)].flatMap((id) => ['-p', id])
  return git(repo, ['commit-tree', '--no-gpg-sign', ...links, '-m', 'Uncommitted work', tree], { env: AUTHOR }) as Oid
}
