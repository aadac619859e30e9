import { fields, runGit } from './run.js'
import type { Oid, Repo } from './types.js'

interface Search {
  /** Whether a text counts only as a whole word. */
  isWord?: boolean
  /** The extensions of the files to search; by default any. */
  extensions?: readonly string[]
}

/** The files of a tree that hold any of the texts. Undefined where git can't tell. */
export function filesWith(repo: Repo, tree: Oid, texts: readonly string[], search: Search = {}): string[] | undefined {
  const options = [search.isWord ? '-lzFIw' : '-lzFI', '--full-name', '--no-color', '--no-recurse-submodules']
  const globs = (search.extensions ?? ['']).map((end) => `:(top)*${end}`)
  const args = ['grep', ...options, ...texts.flatMap((text) => ['-e', text]), tree, '--', ...globs]
  const { status, stdout } = runGit(repo, args, { env: { GIT_LITERAL_PATHSPECS: '0' } })
  // git exits with 1 where it finds nothing.
  if (status !== 0 && status !== 1) return undefined
  return fields(stdout.toString(), '\0').map((found) => found.slice(tree.length + 1))
}
