import type { Replay } from '../../../core/report.js'
import { changedFiles } from '../../../git/changes.js'
import type { Snapshot } from '../../../git/objects.js'
import type { SuiteJob } from '../../../suite/job.js'
import { replayOldTests } from '../../../suite/replay.js'
import { testPathMatcher } from '../read/paths.js'
import type { TestChangesValues } from '../settings.js'
import type { TestChange } from '../types.js'
import { failedTestFinder } from './failed-test.js'

/** One outcome for each of `asked`. Those of `others` in the same files come back with them, and must answer for their own failures. */
export async function replayChanges(
  job: SuiteJob<TestChangesValues>,
  before: Snapshot,
  asked: readonly TestChange[],
  others: readonly TestChange[],
): Promise<Replay[]> {
  const { repo, folder, ref } = job
  const byFile = new Map(asked.map(({ file, replay }) => [file, replay]))
  const isAsked = new Set(asked)
  const beside = others.flatMap((other) => {
    const replay = byFile.get(other.file)
    return replay && other.test && !isAsked.has(other) ? { ...other, replay } : []
  })
  const failedTest = failedTestFinder({
    before,
    after: ref.files,
    changes: changedFiles(repo, before.tree, ref.tip.tree),
    restored: new Set(asked.flatMap(({ replay }) => replay.restore)),
    isTest: testPathMatcher(folder, ref.settings.testFiles),
  })
  const replays = await replayOldTests(
    job,
    before,
    [...asked, ...beside].map((change) => ({ ...change, failedTest })),
  )
  return replays.slice(0, asked.length)
}
