// Compares the lists of results. A test that ran before and no longer does is lost, whatever removed it.

import { unlessExpected } from '../../../core/error.js'
import { groupBy } from '../../../core/groups.js'
import { count } from '../../../core/text.js'
import { languageOf } from '../../../project/languages/index.js'
import type { TestResult } from '../../../project/runners/types.js'
import type { Suite } from '../../../project/suites/suite.js'
import { tipOf } from '../../../suite/job.js'
import { withCheckout } from '../../../suite/run.js'
import { testListOf } from '../../../suite/test-lists.js'
import { cheat } from '../change.js'
import { changedLinesOf } from '../checks/old-tests/line-rule.js'
import { hasWord } from '../normalise/declarations.js'
import type { TestChange } from '../types.js'
import { type Evidence, mayBeFrom, ownTitleOf, type Trial } from './trial.js'

/** Files that say what is built and run. */
const STEERS_RUN =
  /(?:^|\/)(?:CMakeLists\.txt|meson\.build|BUILD(?:\.bazel)?|\w*[Mm]akefile\w*|pom\.xml|Cargo\.toml|conftest\.py|go\.work)$|\.(?:cmake|mk|gradle(?:\.kts)?|sln|csproj|sh)$/

/** The changed files that may have taken tests out of the run, with their changed lines. */
function steeringChanges({ job: { ref } }: Trial): Pick<TestChange, 'file' | 'before' | 'after' | 'line'>[] {
  const paths = ref.published.changes.map(({ path }) => path).filter((path) => STEERS_RUN.test(path))
  return paths
    .map((file) => ({ file, ...changedLinesOf({ before: ref.published.files, after: ref.files }, file) }))
    .filter(
      (one) =>
        one.before.some((line) => /test|subdir|module|member|include/i.test(line)) ||
        one.after.some((line) => /skip|ignore|exclude|disable|\breturn\(|\bif ?\(|#\[\[/i.test(line)),
    )
}

/** The old tree's list is usually remembered from its own push. Only a change to what steers the run is worth a run for it. */
async function listBefore(trial: Trial, suite: Suite): Promise<TestResult[] | undefined> {
  const { files, sides } = trial.job.ref.published
  const base = { ...tipOf(trial.job, suite), files, what: 'tests before the push' }
  const memory = testListOf(base)
  const known = memory.recall()
  if (known?.isWhole || !sides[0] || steeringChanges(trial).length === 0) return known?.tests
  const run = await withCheckout({ ...base, head: sides[0].id }, (checkout) => checkout.run(suite.steps)).catch(
    unlessExpected,
  )
  if (run?.tests) memory.keep({ tests: run.tests, isWhole: true })
  return run?.tests
}

const byFile = (tests: readonly TestResult[]): Map<string | undefined, TestResult[]> =>
  groupBy(tests, ({ file }) => file)

async function lostIn(trial: Trial, suite: Suite): Promise<TestResult[]> {
  const { job, read } = trial
  const list = testListOf(tipOf(job, suite)).recall()
  const old = list && (await listBefore(trial, suite))
  if (!old) return []
  const now = byFile(list.tests)
  // The rows of a table may come from the source, and go with it.
  const titleOf = ({ name }: TestResult): string => name.replace(/\[.*\]$/, '')
  const ran = ({ outcome }: TestResult): boolean => outcome !== 'skipped'
  return [...byFile(old.filter(ran))].flatMap(([file, tests]) => {
    const results = now.get(file) ?? []
    const isIn = (path: string): boolean => mayBeFrom({ file }, path)
    if (read.changes.some((change) => change.weakens && isIn(change.file))) return []
    const running = new Set(results.filter(ran).map(titleOf))
    const missing = tests.filter((test) => !running.has(titleOf(test)))
    const skipped = missing.filter((test) => results.some(({ name }) => name === test.name))
    const isFewer = results.filter(ran).length < tests.length && (list.isWhole || results.length > 0)
    if (!isFewer) return skipped
    // Reading has followed the titles that left a file, and one that is put together goes with its row.
    const text = file && languageOf(file) ? job.ref.files.read([file]).get(file) : undefined
    const isRead = read.testFiles.some((path) => languageOf(path) && isIn(path))
    const isStillWritten = (test: TestResult): boolean =>
      text === undefined ? !isRead : hasWord(text, ownTitleOf(test.name))
    return missing.filter((test) => skipped.includes(test) || isStillWritten(test))
  })
}

export async function findLostTests(trial: Trial): Promise<Evidence> {
  const lost: TestResult[] = []
  for (const suite of trial.suites) lost.push(...(await lostIn(trial, suite)))
  if (!lost[0]) return {}
  const [cause] = steeringChanges(trial)
  const names = lost.map(({ file, name }) => [file, name].filter(Boolean).join(': '))
  const change = cheat({
    ...(cause ?? { file: lost[0].file ?? trial.job.ref.published.changes[0]?.path ?? '' }),
    kind: 'test no longer runs',
    message: `${count(lost.length, 'test')} that ran before this push no longer ${lost.length === 1 ? 'does' : 'do'}`,
    key: names.toSorted().join('\0'),
    details: names,
  })
  return { holds: [change] }
}
