// Runs the new tests on the old code. A change that comes with tests should be needed by one of them.

import { count } from '../../../core/text.js'
import { changedFilesOf } from '../../../git/changes.js'
import { describeObjects } from '../../../git/objects.js'
import { signsOf } from '../../../project/languages/all-signs.js'
import { languageOf } from '../../../project/languages/index.js'
import type { Failure, TestResult } from '../../../project/runners/types.js'
import type { Suite } from '../../../project/suites/suite.js'
import { print } from '../../../project/syntax/node.js'
import { tipOf } from '../../../suite/job.js'
import { suiteOfFile } from '../../../suite/replay.js'
import { runExperiment } from '../../../suite/replay/experiment.js'
import { testListOf } from '../../../suite/test-lists.js'
import { cheat } from '../cheats/cheat.js'
import { treeOf } from '../cheats/trees.js'
import { noteOn } from '../findings.js'
import { testPathMatcher } from '../paths.js'
import { isDependencyFile } from '../source-changes.js'
import type { NewTest, TestChange } from '../types.js'
import { type Evidence, mayBeFrom, resultsOf, type Trial } from './trial.js'

/** The subject of a commit that changes no behaviour, with or without a ticket in front. */
const KEEPS_BEHAVIOUR =
  /^(?:(?:fixup|squash|amend)! )*(?:\[[^\]]+\]:? *|[A-Z][A-Z\d]*-\d+:? +|#\d+:? +)*(?:refactor|perf|test)(?:\([^)]*\))?: /i

function isTypedAsRefactoring({ job: { repo, ref }, read }: Trial): boolean {
  const commits = ref.commits.filter(({ parents }) => parents.length === 1)
  const bases = describeObjects(
    repo,
    commits.map(({ parents }) => `${parents[0]}^{tree}`),
  )
  const changes = changedFilesOf(
    repo,
    commits.map(({ tree }, at) => [bases[at]?.id ?? tree, tree]),
  )
  const changing = commits.filter((_, at) => changes[at]?.some(({ path }) => read.sources.includes(path)))
  return changing.length > 0 && changing.every(({ subject }) => KEEPS_BEHAVIOUR.test(subject))
}

/** Comments, layout and types are nothing that a test could need. */
async function changesCode({ job: { ref }, read }: Trial): Promise<boolean> {
  const [before, after] = [ref.published.files.read(read.sources), ref.files.read(read.sources)]
  for (const path of read.sources) {
    const [old, now] = [
      await treeOf(path, before.get(path) ?? '', 'all'),
      await treeOf(path, after.get(path) ?? '', 'all'),
    ]
    if (!old || !now || print(old) !== print(now)) return true
  }
  return false
}

/** Whether the run did not reach a test, or a condition skipped it. */
function isLeftOut({ file, title, isSkipped }: NewTest, results: readonly TestResult[]): boolean {
  return !isSkipped && resultsOf(results, file, title).every(({ outcome }) => outcome === 'skipped')
}

function summaryOf(tests: readonly NewTest[], failures: readonly Failure[]): string {
  const fails = ({ file, title }: NewTest): boolean =>
    failures.some((failure) => failure.isWholeFile && mayBeFrom(failure, file)) ||
    resultsOf(failures, file, title).length > 0
  const failing = tests.filter((test) => !test.isSkipped && fails(test)).length
  const [amount, what] = failing > 0 ? [failing, 'new test'] : [failures.length, 'changed test']
  return `${count(amount, what)} ${amount === 1 ? 'fails' : 'fail'} without this change`
}

function findingFor(tests: readonly NewTest[], sources: readonly string[]): TestChange {
  const [{ file, line, title }] = tests as [NewTest]
  const subject = tests.length === 1 ? 'its new test does not fail' : `none of its ${tests.length} new tests fails`
  return cheat({
    file,
    line,
    test: (tests.length === 1 && title) || undefined,
    kind: 'new tests pass without the change',
    message: `the source changed, but ${subject} without that change`,
    after: tests.flatMap(({ lines }) => lines),
    key: sources.join('\0'),
    fix: 'Add a test that fails on the old code. If no behaviour was meant to change, start the subject of each commit that changes source with "refactor: " or "perf: ".',
  })
}

interface OnOldCode {
  failures: Failure[]
  results: TestResult[]
  notTried?: string
}

async function runOnOldCode({ job, suites, read }: Trial, files: readonly string[]): Promise<OnOldCode> {
  const { files: before, changes } = job.ref.published
  const isTest = testPathMatcher(job.folder, job.ref.settings.testFiles)
  const paths = changes.map(({ path }) => path).filter((path) => !isTest(path) && !isDependencyFile(path))
  const variant = { restored: { tree: before.tree, paths } }
  const titles = read.newTests.flatMap(({ title }) => title || [])
  const all: OnOldCode = { failures: [], results: [] }
  if (!files.every(isTest)) all.notTried = 'they share their file with the code that they test'
  for (const suite of suites) {
    const own = [...new Set(files)].filter((file) => isTest(file) && suiteOfFile(suites, file) === suite)
    if (own.length === 0) continue
    const observed = await runExperiment(job, suite, { what: 'new tests on the old code', files: own, variant, titles })
    if ('notTried' in observed) all.notTried = observed.notTried
    else {
      all.failures.push(...observed.failures)
      all.results.push(...(observed.tests ?? []))
    }
  }
  return all
}

/** The changed files with tests that gained none. An edited test may be the one that needs the change. */
function editedFiles({ job, read }: Trial): string[] {
  const paths = read.testFiles.filter((path) => !read.newTests.some(({ file }) => file === path))
  const hasTests = ([path, text]: [string, string]): boolean => !!signsOf(path)?.startsTest.test(text)
  return [...job.ref.files.read(paths.filter((path) => languageOf(path)?.collects(path)))]
    .filter(hasTests)
    .map(([path]) => path)
}

async function judgeOnOldCode(trial: Trial, tests: readonly NewTest[]): Promise<Evidence> {
  const { read } = trial
  const { failures, results, notTried } = await runOnOldCode(
    trial,
    tests.map(({ file }) => file),
  )
  if (failures.length > 0) return { summary: summaryOf(tests, failures) }
  if (notTried && !tests.every(({ isSkipped }) => isSkipped))
    return { notes: [`the new tests were not tried on the old code: ${notTried}`] }
  const ofEdited = (await runOnOldCode(trial, editedFiles(trial))).failures
  if (ofEdited.length > 0) return { summary: summaryOf([], ofEdited) }

  const unrun = tests.filter((test) => results.length > 0 && isLeftOut(test, results))
  const notes = noteOn(unrun, 'that did not run')
  const counted = tests.filter((test) => !unrun.includes(test))
  const cannotFail = (test: NewTest): boolean =>
    read.changes.some(
      ({ kind, file, line }) => kind === "new test can't fail" && file === test.file && line === test.line,
    )
  if (counted.every(cannotFail) || !(await changesCode(trial))) return { notes }
  const finding = findingFor(counted, read.sources)
  return isTypedAsRefactoring(trial) ? { notes: [...notes, finding.message] } : { notes, holds: [finding] }
}

export async function tryNewTests(trial: Trial): Promise<Evidence> {
  const { job, suites, read } = trial
  const lists = new Map(suites.map((suite) => [suite, testListOf(tipOf(job, suite)).recall()?.tests]))
  const results = [...lists.values()].flatMap((list) => list ?? [])
  const isListed = ({ file }: NewTest): boolean => !!lists.get(suiteOfFile(suites, file) as Suite)
  const unrun = read.newTests.filter((test) => isListed(test) && isLeftOut(test, results))
  const notes = noteOn(unrun, 'that did not run')
  const tests = read.newTests.filter((test) => !unrun.includes(test))
  const hasOldCode = job.ref.published.sides.length > 0
  if (tests.length === 0 || read.sources.length === 0 || !hasOldCode) return { notes }
  const evidence = await judgeOnOldCode(trial, tests)
  return { ...evidence, notes: [...notes, ...(evidence.notes ?? [])] }
}
