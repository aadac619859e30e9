import type { Folder } from '../../../scripts/sandbox/sandbox.js'
import { printedTallies, sumTallies } from '../../../src/project/runners/tally.js'
import type { PlannedCommand } from '../../../src/project/test-command/types.js'
import { runSteps } from '../../../src/suite/steps.js'

/** What printed text alone tells. */
export function readTally(output: string, root: string, folder: string) {
  return sumTallies([...printedTallies(output, root, folder).values()])
}

/** Runs a line in a folder, as a suite's step. `listed` has a line for each test. */
export async function runLine(
  work: Folder,
  line: string,
  { env = {}, ...step }: Partial<PlannedCommand> & { env?: object } = {},
) {
  const run = await runSteps(
    { root: work.path, env: { ...work.env, CI: 'true', ...env } },
    [{ folder: '', line, does: line, ...step }],
    { seconds: 170, label: 'tests', progress: () => {} },
  )
  const listed = run.tests?.map(({ file, name, outcome }) => [outcome, file, name].filter(Boolean).join(' ')).toSorted()
  return { ...run, listed }
}
