// Running a suite in the user's working tree, where that was asked for.

import { holdsExactly, stillHolds } from '../git/working-tree.js'
import { withTurnInPlace } from './checkout/turn.js'
import { suiteEnvironment } from './environment.js'
import { projectOf, runOptionsOf, type Subject } from './job.js'
import { withServices } from './services.js'
import { runSteps } from './steps.js'
import type { ReadySuite, Steps, SuiteRun } from './types.js'
import { giveUpIfUnattended } from './unattended.js'

function variablesFor(subject: Subject, root: string): NodeJS.ProcessEnv {
  const { project, ecosystems } = projectOf(subject)
  const env = suiteEnvironment(subject)
  const found = ecosystems.filter(({ name }) => subject.suite.steps.some(({ ecosystem }) => ecosystem === name))
  return Object.assign({}, env, ...found.map((ecosystem) => ecosystem.variablesInPlace?.({ ...project, root, env })))
}

/** Undefined unless the working tree is exactly the pushed commit, before the run and after it, and someone waits for it. */
export async function inWorkingTree<T>(
  tip: Subject,
  why: string,
  work: (ready: ReadySuite) => Promise<T>,
): Promise<{ result: T } | undefined> {
  const { repo, ref, context, isUncommitted } = tip.job
  if (context.isAhead) return undefined
  const options = runOptionsOf(tip)
  return withTurnInPlace(tip.job, options, async () => {
    const started = performance.now()
    if (!holdsExactly(repo, ref.tip, isUncommitted)) return undefined
    const lookMs = performance.now() - started
    const place = { root: repo.cwd, env: variablesFor(tip, repo.cwd) }
    let [ranMs, wasStopped] = [0, false]
    const result = await withServices(tip, place, options, (failed) => {
      const run = async (steps: Steps): Promise<SuiteRun> => {
        const ran = failed ?? (await runSteps(place, steps, options))
        ranMs += ran.ms
        wasStopped ||= typeof ran.end === 'string'
        if (ran.end === 'timeout') giveUpIfUnattended(tip)
        return { ...ran, inPlace: why }
      }
      return work({ ...place, isInPlace: true, run })
    })
    // After an edit or a switch of branch meanwhile, the outcome is not this commit's.
    // A run that was shorter than one look at the working tree is as close in time as a second look could get.
    return wasStopped || ranMs < lookMs || stillHolds(repo, ref.tip, isUncommitted) ? { result } : undefined
  })
}
