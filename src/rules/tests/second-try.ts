// A second try for tests that failed. It only says whether the whole suite is worth another run, which then decides.

import { posix } from 'node:path'
import type { Finding } from '../../core/report.js'
import { clip } from '../../core/text.js'
import type { Snapshot } from '../../git/objects.js'
import type { Failure } from '../../project/runners/types.js'
import { packageSteps } from '../../project/test-command/plan.js'
import type { PlannedCommand } from '../../project/test-command/types.js'
import { failureId } from '../../suite/failures.js'
import { narrowSteps } from '../../suite/replay/narrow.js'
import type { ReadySuite, SuiteRun } from '../../suite/types.js'
import { ranNoTests, titleOf } from './findings.js'
import type { Tip } from './types.js'

/** More files than this do not fail by chance. */
const MAX_FILES = 20
const MAX_NAMED = 10

/** A tracked file that holds the test. Playwright names it from the tests' folder, and go test names its package. */
function fileOf(files: Snapshot, { file, testFile }: Failure): string | undefined {
  const named = testFile ?? file
  if (!named || files.read([named]).has(named)) return named
  const tracked = files.list()
  const ofPackage = tracked
    .filter((path) => path.endsWith('_test.go') && (!path.includes('/') || named.endsWith(`/${posix.dirname(path)}`)))
    .toSorted((a, b) => b.lastIndexOf('/') - a.lastIndexOf('/'))
  return tracked.find((path) => path.endsWith(`/${named}`)) ?? ofPackage[0]
}

/** The steps that run only the files of these failures. Undefined where those can't be named, or the command can't be narrowed. */
export async function stepsForFilesOf(
  { suite, files }: Tip,
  failures: readonly Failure[],
): Promise<PlannedCommand[] | undefined> {
  const byName = new Map(failures.map((failure) => [failure.testFile ?? failure.file, failure]))
  if (byName.size === 0 || byName.size > MAX_FILES) return undefined
  const paths = [...byName.values()].map((failure) => fileOf(files, failure))
  if (!paths.every((path) => path !== undefined)) return undefined
  const narrowed =
    narrowSteps(suite.steps, paths) ?? narrowSteps(suite.isFound ? await packageSteps(files, suite.folder) : [], paths)
  return narrowed?.map(({ step }) => step)
}

/** Runs the failing files by themselves, and gives the failures that passed then. */
export async function secondTry(tip: Tip, ready: ReadySuite, { failures }: SuiteRun): Promise<Failure[]> {
  const steps = await stepsForFilesOf(tip, failures)
  const run = steps && (await ready.run(steps))
  if (!run || run.hasUnnamedFailure || ranNoTests(run)) return []
  const failed = new Set(run.failures.map(failureId))
  return failures.filter((failure) => !failed.has(failureId(failure)))
}

export async function flakyNotes({ job: { context } }: Tip, failures: readonly Failure[]): Promise<Finding[]> {
  const named = failures.slice(0, MAX_NAMED)
  const texts = await context.secrets.mask(named.flatMap((failure) => [failure.name, titleOf(failure)]))
  return named.map(({ file, testFile }, at) => ({
    rule: 'tests',
    level: 'note',
    kind: 'flaky test',
    message: `flaky: ${clip(texts[2 * at + 1] as string, 200)} failed, and passed on a second try`,
    file: testFile ?? file,
    test: clip(texts[2 * at] as string, 200),
  }))
}
