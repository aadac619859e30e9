// The files that a failed run says it misses, and that the user has outside the commit.

import { join, posix } from 'node:path'
import { ignoredEntries } from '../../git/ignored.js'
import { namesIn, statsOf } from '../../host/files.js'
import { settingFor } from '../../project/suites/suite.js'
import { copiesFor } from '../../suite/ignored-files.js'
import { NOT_FOUND } from '../../suite/output-tail.js'
import type { Tip } from './types.js'

const MAX_COMPLAINTS = 200
const MAX_NAMED = 3
const NEVER_MISSED = /(?:^|\/)(?:node_modules|\.?venv|__pycache__|\.\w+_cache|_)(?:\/|$)/
const BUILD_OUTPUT = /(?:^|\/)(?:dist|build|lib|out|generated)(?:\/|$)|\.gen\./

/** The paths in the output's complaints, each as its parts. Python names a module with dots. */
function pathsNamedIn(output: string): string[][] {
  const complaints = output.split('\n').filter((line) => line.length < 1000 && NOT_FOUND.test(line))
  const words = complaints.slice(0, MAX_COMPLAINTS).flatMap((line) => {
    const module = /no module named '([\w.]+)'/i.exec(line)?.[1]
    return module
      ? [module.replaceAll('.', '/')]
      : (line.replaceAll('\\', '/').match(/[\w@+./-]*[./][\w@+./-]*\w|(?<=["'])[\w-]+(?=["'])/g) ?? [])
  })
  return [...new Set(words)].map((word) => word.split('/'))
}

/** An import may leave out the extension. */
function existing(tree: string, path: string): string | undefined {
  if (statsOf(join(tree, path))) return path
  const folder = posix.dirname(path)
  const name = namesIn(join(tree, folder)).find((one) => one.startsWith(`${posix.basename(path)}.`))
  return name && posix.join(folder, name)
}

function ignoredNamed(tree: string, named: readonly string[][]): string[] {
  const entries = ignoredEntries(tree).filter((entry) => !NEVER_MISSED.test(entry))
  return entries.flatMap((entry) => {
    const names = [posix.basename(entry), posix.parse(entry).name]
    return named.flatMap((parts) => {
      const at = parts.includes('node_modules') ? -1 : parts.findLastIndex((part) => names.includes(part))
      return at < 0 ? [] : (existing(tree, posix.join(entry, ...parts.slice(at + 1))) ?? [])
    })
  })
}

/** A run names such a path from its own folder, or by where it would lie beside the checkout. */
function besideNamed(tree: string, folder: string, named: readonly string[][]): string[] {
  const paths = named.flatMap((parts) => {
    const slot = parts.findIndex((part, at) => part === 'files' && !!parts[at - 1]?.startsWith('checkout-'))
    return slot < 0 ? posix.join(folder, ...parts) : posix.join('..', ...parts.slice(slot + 1))
  })
  const own = `../${posix.basename(tree)}/`
  return paths.filter((path) => /^\.\.\/[^.]/.test(path) && !`${path}/`.startsWith(own) && statsOf(join(tree, path)))
}

/** Advice for each kind of file that is missed. */
export async function missedFiles(tip: Tip, output: string): Promise<string[]> {
  const { repo, folder } = tip.job
  const named = pathsNamedIn(output)
  if (named.length === 0 || repo.bare) return []
  const copied = new Set((await copiesFor(tip)).map(({ path }) => path))
  const listed = (paths: readonly string[]): string[] =>
    [...new Set(paths)]
      .filter((path) => !copied.has(path) && (path.startsWith('..') || !tip.files.has(path)))
      .slice(0, MAX_NAMED)
      .map((path) => posix.relative(`/a/${folder}`, `/a/${path}`))
  const [ignored, beside] = [
    listed(ignoredNamed(repo.cwd, named)),
    listed(besideNamed(repo.cwd, tip.suite.folder, named)),
  ]
  const build = `If a build makes it, name that command in ${settingFor(tip.suite, 'setup')}.`
  const commit = 'Commit it (git add -f), or list it in the testCopy setting.'
  const ways = ignored.some((path) => BUILD_OUTPUT.test(path)) ? [build, commit] : [commit, build]
  return [
    ...(ignored.length > 0 ? [`The run misses ${ignored.join(', ')}, which you have, but git ignores.`, ...ways] : []),
    ...(beside.length > 0
      ? [`The run misses ${beside.join(', ')}, which lies beside the repository. List it in the testCopy setting.`]
      : []),
  ]
}
