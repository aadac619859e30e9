// In a workspace, only the packages that a change can reach are tested.

import { count } from '../../core/text.js'
import { workspaceOf } from '../../project/workspaces/index.js'
import type { Package, Workspace } from '../../project/workspaces/workspace.js'
import { inputsIn, type Reach, reachIn } from '../../suite/package-inputs.js'
import { packagePasses } from '../../suite/package-passes.js'
import { baseOf } from './base.js'
import { ranNoTests } from './findings.js'
import { judgeSuite } from './judge-suite.js'
import type { Part, SuiteAnswer, Tip } from './types.js'

/** The inputs that the packages have on the destination branch. */
async function inputsAtBase(tip: Tip, reach: Reach): Promise<Map<Package, string> | undefined> {
  // On a clean tree `guard test` is asked about the destination's own files, so they excuse nothing.
  if (tip.job.isUncommitted && tip.job.ref.changes.length === 0) return undefined
  const base = await baseOf(tip)
  const workspace = base && (await workspaceOf({ files: base.files, folder: base.suite.folder }, tip.suite.steps))
  return base && workspace && inputsIn(tip.job.repo, base.files.tree, workspace, reach)
}

/** The packages, and those without which they would not run as they do in the whole suite. */
function withCompanions(workspace: Workspace, reach: Reach, packages: readonly Package[]): Package[] {
  const builders = packages.flatMap((pkg) => reach.get(pkg) ?? []).filter(({ buildsInItsTests }) => buildsInItsTests)
  const all = [...new Set([...packages, ...builders, ...(workspace.companionsOf?.(packages) ?? [])])]
  return all.length > packages.length ? withCompanions(workspace, reach, all) : all
}

/** Undefined where the suite is not that of a workspace's packages. */
export async function judgePackages(tip: Tip): Promise<SuiteAnswer | undefined> {
  const { repo, ref } = tip.job
  const { folder, setup = '' } = tip.suite
  const workspace = await workspaceOf({ files: ref.files, folder }, tip.suite.steps)
  const tested = workspace?.packages.filter(({ isTested }) => isTested) ?? []
  if (!workspace || tested.length === 0) return undefined
  const setUp = [...workspace.setUp, setup]
  const reach = reachIn(repo, ref.files.tree, { ...workspace, setUp }, folder)
  const inputs = inputsIn(repo, ref.files.tree, workspace, reach)
  const passes = await packagePasses(tip, inputs)
  const unproven = tested.filter((pkg) => !passes.has(pkg))
  const old = await inputsAtBase(tip, reach)
  const reached = unproven.filter((pkg) => old?.get(pkg) !== inputs.get(pkg))
  const chosen = withCompanions(workspace, reach, reached)

  const judge = async (packages: readonly Package[], part?: Part): Promise<SuiteAnswer> => {
    const answer = await judgeSuite(tip, part)
    const { run } = answer
    if (run && !ranNoTests(run)) passes.keep(run.end === 0 ? packages : workspace.passedIn(run, packages), run)
    return answer
  }
  if (chosen.length === tested.length) return judge(tested)
  const said = `${chosen.length} of ${count(tested.length, 'package')}`
  const steps = workspace.stepsFor(chosen)
  if (steps.length === 0)
    return { findings: [], skipped: "each package has passed before, or is out of the change's reach" }
  const answer = await judge(chosen, { steps, said })
  // Only the whole suite can tell whether it still runs a test.
  return answer.run?.end === 0 && ranNoTests(answer.run) ? judge(tested) : answer
}
