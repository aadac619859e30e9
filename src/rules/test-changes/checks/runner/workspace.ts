// Where each package of a workspace runs its own tests, a test runs only while it lies in such a package.

import { unlessExpected } from '../../../../core/error.js'
import { folderOf, foldersUp } from '../../../../core/folders.js'
import type { Snapshot } from '../../../../git/objects.js'
import { languageOf } from '../../../../project/languages/index.js'
import { manifestPath, workspaceFolders } from '../../../../project/manifests.js'
import { packageSteps } from '../../../../project/test-command/plan.js'
import { testChange } from '../../change.js'
import type { PushedTests, TestChange } from '../../types.js'

/** Looks up a path's own folders, since a workspace may have a thousand packages. */
function liesIn(path: string, folders: ReadonlySet<string>): boolean {
  return foldersUp(folderOf(path)).some((folder) => folders.has(folder || '.'))
}

async function testedPackages(files: Snapshot, folder: string): Promise<string[] | undefined> {
  // A push that breaks a manifest is held for that, and one that mends it must be able to land.
  return (await packageSteps(files, folder).catch(unlessExpected))?.map((step) => step.folder)
}

/** One change for each package whose old tests are still in the project, but in no package that is tested. */
export async function leftWorkspace(push: PushedTests, declarations: readonly string[]): Promise<TestChange[]> {
  const { before, after, folder, moves, changeAt } = push
  const old = push.runner.runsPackages() ? await testedPackages(before, folder) : undefined
  const now = old?.length ? await testedPackages(after, folder) : undefined
  if (!old || !now) return []
  const members = await workspaceFolders(after, folder)
  const placeOf = (path: string): string | undefined =>
    moves.get(path)?.path ?? (changeAt.has(path) && !changeAt.get(path)?.after ? undefined : path)
  const [tested, stillTested] = [new Set(old), new Set(now)]
  const stranded = before.list(folder).flatMap((path) => {
    const place = languageOf(path)?.collects(path) && push.isTest(path) && placeOf(path)
    return place && liesIn(path, tested) && !liesIn(place, stillTested) ? { path, place } : []
  })
  return old.flatMap((home) => {
    const inside = `${home}/`
    // A member that only lost its script is reported for that script.
    const lost = stranded
      .filter(({ path, place }) => path.startsWith(inside) && !(place.startsWith(inside) && members.includes(home)))
      .map(({ path }) => path)
    if (lost.length === 0) return []
    return testChange({
      file: manifestPath(home),
      kind: "tests left the workspace's reach",
      message: 'these tests are no longer in a package that the workspace tests',
      before: lost,
      after: lost.flatMap((path) => moves.get(path)?.path ?? []),
      replay: { restore: [...declarations, ...lost], run: lost },
    })
  })
}
