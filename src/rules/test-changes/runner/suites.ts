import { fromRoot } from '../../../project/suites/plan.js'
import type { Comparison } from '../types.js'

/** Where each suite runs, and its command unless that is found there. */
export function suitesOf({ folder, testCommand, suites }: Comparison): { folder: string; run?: string }[] {
  if (testCommand === false) return []
  const named = Object.values(suites ?? {}).map(({ dir = '.', run }) => ({ folder: fromRoot(folder, dir), run }))
  return testCommand || !suites ? [{ folder, run: testCommand }, ...named] : named
}
