// How a suite does on the destination branch. That is always run now: what failed earlier excuses nothing.

import { GuardError } from '../../core/error.js'
import { snapshot } from '../../git/objects.js'
import { resolveRevision } from '../../git/refs.js'
import { planSuites } from '../../project/suites/plan.js'
import { fingerprint } from '../../state/store.js'
import { withCheckout } from '../../suite/run.js'
import type { Steps, SuiteRun } from '../../suite/types.js'
import type { Tip } from './types.js'

/** The same suite as the destination has it. Undefined where that has none, or on a first push. */
export async function baseOf(tip: Tip): Promise<Tip | undefined> {
  const { repo, folder, ref } = tip.job
  const head = ref.destination()
  const tree = head && resolveRevision(repo, `${head}^{tree}`)
  if (!head || !tree) return undefined
  const files = tree === ref.base.tree ? ref.base : snapshot(repo, tree)
  try {
    const suite = (await planSuites(files, folder, ref.settings)).suites.find(({ name }) => name === tip.suite.name)
    return suite?.steps.length ? { ...tip, suite, files, head, what: 'tests at the base' } : undefined
  } catch (error) {
    // A manifest that is broken there is the same as no suite.
    if (error instanceof GuardError) return undefined
    throw error
  }
}

/** Once for a whole judgement. A string says why it could not be run. */
export function runAtBase(base: Tip, steps: Steps = base.suite.steps): Promise<SuiteRun | string> {
  return base.job.context.once(fingerprint('run at the base', base.files.tree, base.suite.name, steps), async () => {
    try {
      return await withCheckout(base, (ready) => ready.run(steps))
    } catch (error) {
      if (!(error instanceof GuardError)) throw error
      return error.message
    }
  })
}
