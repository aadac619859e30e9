// The few files that a suite gets besides the commit's. Nothing here touches a checkout.

import { readFileSync, type Stats, statSync } from 'node:fs'
import { basename, join, posix } from 'node:path'
import { foldersUp } from '../core/folders.js'
import { ignoredAmong, ignoredMatching, listedIn } from '../git/ignored.js'
import { isInside, namesIn, realPath, statsOf, unlessUnreadable } from '../host/files.js'
import { fromRoot } from '../project/suites/plan.js'
import { globMatcher } from '../settings/globs.js'
import { fingerprint } from '../state/store.js'
import { workingTreesOf } from './checkout/location.js'
import { projectOf, type Subject } from './job.js'

const SETTINGS_FILE = /^\.(?:env(?:\.local|\.test.*)?|npmrc)$/
const INCLUDE_LIST = '.worktreeinclude'
/** Dependencies come from the commit, whatever a list says. */
const INSTALLED = /(?:^|\/)(?:node_modules|\.?venv)(?:\/|$)/
/** Up to this size a file counts by its content, so that worktrees with the same .env agree. */
const MAX_READ_BYTES = 2 ** 16

export interface Copy {
  /** From the root. It starts with `../` for what lies beside the repository. */
  path: string
  source: string
  stats: Stats
  /** For a link inside a dependency's folder: where it leads, which is inside that folder too. */
  linksTo?: string
  /** It belongs to a dependency that is given by a path, such as `file:../lib`. */
  isDependency?: boolean
}

/** The files at or below `source`. Links are followed, but for those that stay inside the folder of a `dependency`. */
function filesOf(path: string, source: string, dependency?: string, above: readonly string[] = []): Copy[] {
  const stats = unlessUnreadable(() => statSync(source))
  if (!stats) return []
  const isLink = statsOf(source)?.isSymbolicLink()
  const real = isLink || above.length === 0 ? realPath(source) : source
  const copy = { path, source, stats, isDependency: !!dependency }
  if (isLink && dependency && above.length > 0 && isInside(dependency, real)) return [{ ...copy, linksTo: real }]
  if (!stats.isDirectory()) return stats.isFile() ? [copy] : []
  const isBuildOutput = !!dependency && basename(source) === 'target' && above.length > 0
  if (above.includes(real) || basename(source) === '.git' || isBuildOutput) return []
  return namesIn(real).flatMap((name) => filesOf(`${path}/${name}`, join(real, name), dependency, [...above, real]))
}

/** The paths beside the repository that a glob such as `../data/*.csv` names. */
function besideMatching(tree: string, glob: string): Copy[] {
  const fixed = glob.replace(/\/[^/]*[*?[{].*/, '')
  const climb = /^(?:\.\.\/)+/.exec(glob)?.[0] ?? ''
  const matches = globMatcher([glob.slice(climb.length), `${glob.slice(climb.length)}/**`])
  if (posix.basename(fixed) === '..') return []
  return filesOf(fixed, join(tree, fixed)).filter(({ path }) => matches(path.slice(climb.length)))
}

function listedFor({ job, suite }: Subject, tree: string): Copy[] {
  const folders = new Set(
    [suite, ...suite.steps.flatMap((step) => step.eachPackage?.waves.flat() ?? step)].flatMap(({ folder }) =>
      foldersUp(folder),
    ),
  )
  const settings = [...folders].flatMap((folder) =>
    namesIn(join(tree, folder))
      .filter((name) => SETTINGS_FILE.test(name) && !statsOf(realPath(join(tree, folder, name)))?.isDirectory())
      .map((name) => posix.join(folder, name)),
  )
  const included = statsOf(join(tree, INCLUDE_LIST)) ? listedIn(tree, INCLUDE_LIST) : []
  const globs = job.ref.settings.testCopy.map((glob) => fromRoot(job.folder, glob))
  const isBeside = (glob: string): boolean => glob.startsWith('..')
  const ignored = [
    ...ignoredAmong(tree, [...settings, ...included.filter((path) => !INSTALLED.test(path))]),
    ...ignoredMatching(
      tree,
      globs.filter((glob) => !isBeside(glob)),
    ).filter((path) => !INSTALLED.test(path)),
  ]
  return [
    ...ignored.flatMap((path) => filesOf(path, join(tree, path))),
    ...globs.filter(isBeside).flatMap((glob) => besideMatching(tree, glob)),
  ]
}

async function dependenciesBeside(subject: Subject, tree: string): Promise<Copy[]> {
  const { project, ecosystems } = projectOf(subject)
  const paths = await Promise.all(ecosystems.map(async (ecosystem) => (await ecosystem.outsidePaths?.(project)) ?? []))
  const folders = paths.flat().filter((path) => !path.endsWith('..'))
  return folders.flatMap((path) => filesOf(path, join(tree, path), realPath(join(tree, path))))
}

/** A linked worktree also gets what only the main one has. */
export function copiesFor(subject: Subject): Promise<Copy[]> {
  const { job, suite, files } = subject
  return job.context.once(fingerprint('copies', files.tree, suite.name, job.ref.settings.testCopy), async () => {
    const found: Copy[] = []
    for (const tree of workingTreesOf(job.repo).toReversed())
      found.push(...listedFor(subject, tree), ...(await dependenciesBeside(subject, tree)))
    return [...new Map(found.map((copy) => [copy.path, copy])).values()].toSorted((a, b) => (a.path < b.path ? -1 : 1))
  })
}

export function digestOf(copies: readonly Copy[]): string {
  const contentOf = ({ source, stats, isDependency }: Copy): unknown =>
    stats.size <= MAX_READ_BYTES && !isDependency
      ? unlessUnreadable(() => readFileSync(source, 'latin1'))
      : [stats.size, stats.mtimeMs]
  return fingerprint(copies.map((copy) => fingerprint(copy.path, contentOf(copy))))
}
