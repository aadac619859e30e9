import { join } from 'node:path'
import { GuardError } from '../core/error.js'
import { git } from './run.js'
import type { FileChange, FileSide, Oid, Repo } from './types.js'

export function side(mode: string | undefined, id: string | undefined): FileSide | undefined {
  return mode && mode !== '000000' ? { mode, id: id as Oid } : undefined
}

/** The paths that differ between each pair of trees (not commits), in one git call. */
export function changedFilesOf(repo: Repo, pairs: readonly (readonly [from: Oid, to: Oid])[]): FileChange[][] {
  if (pairs.length === 0) return []
  const args = ['diff-tree', '--stdin', '-r', '-z', '--raw', '--no-abbrev', '--no-renames', '--ignore-submodules=none']
  // Git would read the whole index, which says nothing about two trees and is slow in a large repository.
  const env = { GIT_INDEX_FILE: join(repo.gitDir, 'push-guard-no-index') }
  const output = git(repo, args, { env, input: pairs.map((pair) => `${pair.join(' ')}\n`).join('') })
  const results: FileChange[][] = []
  // Each pair is echoed on a line of its own, and its records follow.
  const record = /([0-9a-f]+ [0-9a-f]+(?:\n|$))|:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]*)\0/gy
  for (const [, echo, oldMode, newMode, oldId, newId, path = ''] of output.matchAll(record)) {
    if (echo) results.push([])
    else results.at(-1)?.push({ path, before: side(oldMode, oldId), after: side(newMode, newId) })
  }
  if (results.length !== pairs.length) throw new GuardError('git lacks a tree that was to be compared')
  return results
}

export function changedFiles(repo: Repo, from: Oid, to: Oid): FileChange[] {
  return changedFilesOf(repo, [[from, to]])[0] as FileChange[]
}
