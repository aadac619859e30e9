// The files of a working tree that git ignores. `tree` is its root, and may belong to another worktree than the running hook's.

import { UNTIED } from './environment.js'
import { askGit, fields, git } from './run.js'

const LIST = ['ls-files', '-z', '--others', '--ignored']
const WITH_MAGIC = { ...UNTIED, GIT_LITERAL_PATHSPECS: undefined }

function pathsIn(output: string): string[] {
  return fields(output, '\0').map((path) => path.replace(/\/$/, ''))
}

/** A folder stands for all that is in it. */
export function ignoredEntries(tree: string): string[] {
  const listed = fields(git({ cwd: tree, env: UNTIED }, [...LIST, '--exclude-standard', '--directory']), '\0')
  // A folder that is not ignored, but holds nothing else, is listed just before its content.
  const own = listed.filter((path, at) => !(path.endsWith('/') && listed[at + 1]?.startsWith(path)))
  return pathsIn(own.join('\0'))
}

export function ignoredAmong(tree: string, paths: readonly string[]): string[] {
  if (paths.length === 0) return []
  // The ./ keeps a name that starts with a colon from being read as magic.
  const input = paths.map((path) => `./${path}\0`).join('')
  const ignored = askGit({ cwd: tree }, ['check-ignore', '-z', '--stdin'], { env: WITH_MAGIC, input })
  return pathsIn(ignored ?? '').map((path) => path.slice('./'.length))
}

/** Those that a glob matches, and those in a folder that it matches. */
export function ignoredMatching(tree: string, globs: readonly string[]): string[] {
  if (globs.length === 0) return []
  const pathspecs = globs.flatMap((glob) => [`:(glob)${glob || '**'}`, `:(glob)${glob || '**'}/**`])
  return pathsIn(git({ cwd: tree }, [...LIST, '--exclude-standard', '--', ...pathspecs], { env: WITH_MAGIC }))
}

/** The untracked files, ignored or not, that a list in the syntax of .gitignore names. */
export function listedIn(tree: string, list: string): string[] {
  return pathsIn(git({ cwd: tree, env: UNTIED }, [...LIST, `--exclude-from=${list}`]))
}
