import type { Secrets } from '../core/context.js'
import { GuardError } from '../core/error.js'
import type { Replay } from '../core/report.js'
import { clip } from '../core/text.js'
import { changedFiles } from '../git/changes.js'
import type { Snapshot } from '../git/objects.js'
import { languageOf } from '../project/languages/index.js'
import { readableCall } from '../project/runners/call.js'
import { planSuites } from '../project/suites/plan.js'
import { isWithin, type Suite } from '../project/suites/suite.js'
import { packageSteps } from '../project/test-command/plan.js'
import { treeMemory } from './conditions.js'
import { type SuiteJob, tipOf } from './job.js'
import { testedIn } from './memory.js'
import { hasPassed } from './passes.js'
import { notRun } from './replay/outcomes.js'
import { withCheckout } from './run.js'
import { sparing } from './selection/select.js'
import type { Replayable } from './types.js'

const MAX_DETAIL = 800

/** Putting back a file that holds both would bring the old code back with the old test. */
function sharesFileWithCode({ replay }: Replayable): boolean {
  const isProductFile = (path: string): boolean => !!languageOf(path)?.inlineTests?.isProductFile(path)
  return replay.restore.length === 0 || replay.restore.some(isProductFile)
}

/** `files`, with the paths `restored` as they are in `before`. */
function overlay(files: Snapshot, before: Snapshot, restored: ReadonlySet<string>): Snapshot {
  const read = (paths: readonly string[]): Map<string, string> =>
    new Map([
      ...files.read(paths.filter((path) => !restored.has(path))),
      ...before.read(paths.filter((path) => restored.has(path))),
    ])
  return { ...files, read }
}

async function masked({ mask }: Secrets, replays: readonly Replay[]): Promise<Replay[]> {
  const texts = await mask(replays.flatMap(({ test = '', detail = '' }) => [test, detail]))
  const textAt = (at: number): string | undefined => clip(texts[at] ?? '', MAX_DETAIL) || undefined
  return replays.map(({ outcome }, at) => ({ outcome, test: textAt(2 * at), detail: textAt(2 * at + 1) }))
}

/** The suite that is likeliest to run a file: the innermost, and of those one whose runner reads its language. */
export function suiteOfFile(suites: readonly Suite[], file: string): Suite | undefined {
  const language = languageOf(file)?.name
  const rankOf = ({ folder, starts }: Suite): number => {
    const languages = starts.flatMap(({ words }) => readableCall(words)?.runner.language ?? [])
    const fit = languages.length === 0 ? 0 : Number(!language || languages.includes(language)) || -1
    return (isWithin(folder, file) ? 10 * (folder.length + 1) : 0) + fit
  }
  return suites.toSorted((a, b) => rankOf(b) - rankOf(a))[0]
}

async function replayIn(
  job: SuiteJob,
  suite: Suite,
  before: Snapshot,
  changes: readonly Replayable[],
): Promise<Replay[]> {
  const { repo, ref, context } = job
  const tip = tipOf(job, suite)
  const known = testedIn(job).get(suite.name)
  const asked = changes.map(({ file, test, replay }) => [file, test, replay])
  const memory = await treeMemory<Replay[]>(tip, 'replay', before.tree, asked, known ?? [])
  const recalled = memory.recall()
  if (recalled?.length === changes.length) return recalled

  const restored = new Set(changes.flatMap(({ replay }) => replay.restore))
  const paths = changedFiles(repo, before.tree, ref.tip.tree).flatMap(({ path }) => (restored.has(path) ? [path] : []))
  const files = overlay(ref.files, before, restored)
  // The replay is only evidence, so it installs and fetches no more than the tests rule does for the same commit.
  const isOffline = !known && !(await hasPassed(tip))
  const subject = { ...tip, what: 'old tests', restored: { tree: before.tree, paths }, isOffline }
  const { replayOn } = await import('./replay/run.js')
  const replays = await withCheckout(subject, async (checkout) => {
    const packages = async (): ReturnType<typeof packageSteps> =>
      suite.isFound ? packageSteps(files, suite.folder) : []
    return masked(
      context.secrets,
      await replayOn(
        { checkout: sparing(subject, checkout), steps: suite.steps, packages, known: known ?? [] },
        changes,
      ),
    )
  })
  // What could not run at all may be mended without a new commit.
  if (replays.some(({ outcome }) => outcome !== 'not-run')) memory.keep(replays)
  return replays
}

async function replayAll(
  job: SuiteJob,
  before: Snapshot,
  changes: readonly Replayable[],
): Promise<Map<Replayable, Replay | undefined>> {
  const outcomes = new Map<Replayable, Replay | undefined>()
  try {
    const restored = new Set(changes.flatMap(({ replay }) => replay.restore))
    // A narrowed test script is put back too, and then the old one is what runs.
    const { suites, skipped = '' } = await planSuites(
      overlay(job.ref.files, before, restored),
      job.folder,
      job.ref.settings,
    )
    if (suites.length === 0) throw new GuardError(skipped)
    for (const suite of suites) {
      const own = changes.filter(({ file }) => suiteOfFile(suites, file) === suite)
      const replays = own.length > 0 ? await replayIn(job, suite, before, own) : []
      for (const [at, change] of own.entries()) outcomes.set(change, replays[at])
    }
  } catch (error) {
    if (!(error instanceof GuardError)) throw error
    for (const change of changes) if (!outcomes.has(change)) outcomes.set(change, notRun(error.message))
  }
  return outcomes
}

/** Runs the version that `before` has of the changed tests against the pushed code. One outcome for each change. */
export async function replayOldTests(
  job: SuiteJob,
  before: Snapshot,
  changes: readonly Replayable[],
): Promise<Replay[]> {
  const runnable = changes.filter((change) => !sharesFileWithCode(change))
  const outcomes = runnable.length > 0 ? await replayAll(job, before, runnable) : undefined
  return changes.map((change) => outcomes?.get(change) ?? notRun('it shares its file with the code that it tests'))
}
