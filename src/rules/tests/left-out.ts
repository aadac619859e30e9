// Whether a whole suite may be left out: its inputs are as in a pass of this clone, or as on the destination branch.

import { changedFilesOf } from '../../git/changes.js'
import { describeObjects } from '../../git/objects.js'
import type { FileChange, Oid } from '../../git/types.js'
import { isWithin, type Suite } from '../../project/suites/suite.js'
import { globMatcher } from '../../settings/globs.js'
import { settingsFiles } from '../../settings/parse.js'
import { MAX_COMPARED, passesOf } from '../../suite/passes.js'
import { isAnyNamed } from '../../suite/strays.js'
import type { TestsJob, Tip } from './types.js'

const UNREAD = 'no test reads the changed files'
const NOT_REACHED = 'the change does not reach it'

/** Whether a change to any of these paths can reach a suite. */
export type Reach = (suite: Suite, paths: readonly string[]) => Promise<boolean>

async function workedOut(
  { repo, ref }: TestsJob,
  suites: readonly Suite[],
): Promise<(suite: Suite, path: string) => boolean> {
  const [{ asPackages }, { ownership }, { reachIn }] = await Promise.all([
    import('../../project/suites/as-packages.js'),
    import('../../project/workspaces/names.js'),
    import('../../suite/package-inputs.js'),
  ])
  const all = await asPackages(ref.files, suites)
  const [ownerOf, reached] = [ownership(all.packages), reachIn(repo, ref.files.tree, all, '')]
  return (suite, path) => {
    const [own, owner] = [all.packages[suites.indexOf(suite)], ownerOf(path)]
    // A file outside every project, such as a lockfile at the root, bears on all.
    return !own || !owner || !!reached.get(own)?.includes(owner)
  }
}

export function reachAmong(job: TestsJob, suites: readonly Suite[]): Reach {
  let reaches: ReturnType<typeof workedOut> | undefined
  return async (suite, paths) => {
    if (paths.some((path) => settingsFiles(job.folder).includes(path))) return true
    if (suite.paths) return paths.some(globMatcher(suite.paths.flatMap((glob) => [glob || '**', `${glob}/**`])))
    // Working it out means reading every project's files, so the plain cases come first.
    const holdsOthers = suites.some(({ folder }) => folder !== suite.folder && isWithin(suite.folder, folder))
    if (!holdsOthers && paths.some((path) => isWithin(suite.folder, path))) return true
    if (paths.length === 0 || paths.some((path) => !path.includes('/'))) return paths.length > 0
    const isReached = await (reaches ??= workedOut(job, suites))
    return paths.some((path) => isReached(suite, path))
  }
}

/** From each of some commits or trees to the pushed one. Undefined for one that git has pruned. */
function changesFrom({ repo, ref }: TestsJob, ids: readonly Oid[]): (FileChange[] | undefined)[] {
  const trees = describeObjects(
    repo,
    ids.map((id) => `${id}^{tree}`),
  )
  const diffs = changedFilesOf(
    repo,
    trees.flatMap((tree) => (tree ? [[tree.id, ref.files.tree] as const] : [])),
  )
  return trees.map((tree) => tree && diffs.shift())
}

/** Whether the push changes nothing that the suite reads, from how its destination has it. */
export async function isAsOnDestination({ job, suite }: Tip, reach: Reach): Promise<boolean> {
  const readsAll = suite.folder === '' && !suite.paths && !suite.isNamed
  const destination = readsAll ? undefined : job.ref.destination()
  const [changes] = changesFrom(job, destination ? [destination] : [])
  return (
    !!changes?.length &&
    !(await reach(
      suite,
      changes.map(({ path }) => path),
    ))
  )
}

export async function whyLeftOut(tip: Tip, reach: Reach): Promise<string | undefined> {
  const { job, suite } = tip
  if (job.ref.settings.testScope === 'all' || suite.steps.length === 0) return undefined
  if (await isAsOnDestination(tip, reach)) return NOT_REACHED
  const passes = (await passesOf(tip)).slice(0, MAX_COMPARED)
  for (const [at, changes] of changesFrom(
    job,
    passes.map(({ tree }) => tree),
  ).entries()) {
    const unread = new Set(passes[at]?.unread)
    const strays =
      changes?.flatMap(({ path, after }) => (!after && passes[at]?.strays?.includes(path) ? path : [])) ?? []
    const leftOut = isAnyNamed(job, strays) ? [] : strays
    // Asking whether a file exists leaves no trace, so nothing follows for any other that comes or goes.
    const read = changes?.filter(
      ({ path, before, after }) =>
        !leftOut.includes(path) && !(before && before.mode === after?.mode && unread.has(path)),
    )
    if (read?.length === 0) return UNREAD
    if (
      read &&
      !(await reach(
        suite,
        read.map(({ path }) => path),
      ))
    )
      return NOT_REACHED
  }
  return undefined
}
