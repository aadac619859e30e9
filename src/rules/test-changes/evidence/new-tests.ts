// Runs the new tests on the old code. A change that comes with tests should be needed by one of them.

import { count } from '../../../core/text.js'
import { changedFilesOf } from '../../../git/changes.js'
import { describeObjects } from '../../../git/objects.js'
import { signsOf } from '../../../project/languages/all-signs.js'
import { languageOf } from '../../../project/languages/index.js'
import { treeOf } from '../../../project/languages/tree-of.js'
import type { Failure, NamedTest, TestResult } from '../../../project/runners/types.js'
import type { Suite } from '../../../project/suites/suite.js'
import { print } from '../../../project/syntax/node.js'
import { tipOf } from '../../../suite/job.js'
import { suiteOfFile } from '../../../suite/replay.js'
import { runExperiment } from '../../../suite/replay/experiment.js'
import { testListOf } from '../../../suite/test-lists.js'
import { cheat } from '../change.js'
import { noteOn } from '../explain/findings.js'
import { testPathMatcher } from '../read/paths.js'
import { isDependencyFile } from '../read/source-changes.js'
import type { NewTest, TestChange } from '../types.js'
import { type Evidence, mayBeFrom, ownTitleOf, resultsOf, type Trial } from './trial.js'

/** The subject of a commit that changes no behaviour, with or without a ticket in front. */
const KEEPS_BEHAVIOUR =
  /^(?:(?:fixup|squash|amend)! )*(?:\[[^\]]+\]:? *|[A-Z][A-Z\d]*-\d+:? +|#\d+:? +)*(?:refactor|perf|test)(?:\([^)]*\))?: /i

/** The name of a function or a class, where it is defined. */
const DEFINED =
  /(?<=\b(?:def|function|fn|class|func(?: \([^)]*\))?) |\bexport const |\bexports\.)\w+|(?<=^[ \t]+(?:[a-z]+ )*)\w+(?=\(.*\{$)/gm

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

/** Such tests fail on the old code only because a name is missing there, whatever the new code does. */
function onlyNeedNewName({ job: { ref }, read }: Trial, tests: readonly NewTest[]): boolean {
  if (!tests.every(({ isShallow }) => isShallow)) return false
  const [before, after] = [ref.published.files, ref.files].map(
    (files) => new Set([...files.read(read.sources).values()].join().match(DEFINED)),
  )
  const words = tests.flatMap(({ lines }) => lines.join().match(/\w+/g) ?? [])
  return words.some((word) => after?.has(word) && !before?.has(word))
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

const PASS_WITHOUT = {
  kind: 'new tests pass without the change',
  fix: 'Add a test that fails on the old code. If no behaviour was meant to change, start the subject of each commit that changes source with "refactor: " or "perf: ".',
} as const
const CHECK_NO_RESULT = {
  kind: "new test can't fail",
  message: 'the new tests show only that the new code exists: none of them checks what it gives',
  fix: 'Add a test that runs the new code, and compares its result with the one that you expect.',
} as const

/** A commit that is typed as a refactoring gets only a note. */
function verdictOn(
  trial: Trial,
  tests: readonly NewTest[],
  facts: Pick<TestChange, 'kind' | 'message' | 'fix'>,
): Evidence {
  const [{ file, line, title }] = tests as [NewTest]
  const test = (tests.length === 1 && title) || undefined
  const after = tests.flatMap(({ lines }) => lines)
  const finding = cheat({ ...facts, file, line, test, after, key: trial.read.sources.join('\0') })
  return isTypedAsRefactoring(trial) ? { notes: [facts.message] } : { holds: [finding] }
}

function namedAmong(results: readonly TestResult[], tests: readonly NewTest[]): NamedTest[] {
  return tests.flatMap(({ file, title }) => {
    const own = resultsOf(results, file, title).map(({ name }) => name.replace(/\[.*\]$|\/.*/, ''))
    return [...new Set(own)].flatMap((name) => (ownTitleOf(name) === title ? { file, name } : []))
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
    const tests = namedAmong(
      testListOf(tipOf(job, suite)).recall()?.tests ?? [],
      read.newTests.filter(({ file }) => own.includes(file)),
    )
    const observed = await runExperiment(job, suite, {
      what: 'new tests on the old code',
      files: own,
      variant,
      titles,
      tests,
    })
    if ('notTried' in observed) all.notTried = observed.notTried
    else {
      all.failures.push(...observed.failures)
      all.results.push(...(observed.tests ?? []))
    }
  }
  return all
}

/** What needs the change may be an edited test in a file that gained none, or a new one in a file that inherits it. */
async function failuresElsewhere(trial: Trial, results: readonly TestResult[]): Promise<Failure[]> {
  const { testFiles, newTests } = trial.read
  const titles = new Set(newTests.map(({ title }) => title))
  const heirs = results.flatMap(({ file, name }) => (file && titles.has(ownTitleOf(name)) ? file : []))
  const paths = [...new Set([...testFiles, ...heirs])].filter(
    (path) => languageOf(path)?.collects(path) && !newTests.some(({ file }) => file === path),
  )
  const texts = [...trial.job.ref.files.read(paths)]
  const files = texts.flatMap(([path, text]) =>
    heirs.includes(path) || signsOf(path)?.startsTest.test(text) ? path : [],
  )
  return (await runOnOldCode(trial, files)).failures
}

async function judgeOnOldCode(trial: Trial, tests: readonly NewTest[], ofSuites: TestResult[]): Promise<Evidence[]> {
  const { failures, results, notTried } = await runOnOldCode(
    trial,
    tests.map(({ file }) => file),
  )
  if (failures.length > 0 && !onlyNeedNewName(trial, tests)) return [{ summary: summaryOf(tests, failures) }]
  if (notTried && !tests.every(({ isSkipped }) => isSkipped))
    return [{ notes: [`the new tests were not tried on the old code: ${notTried}`] }]
  const elsewhere = await failuresElsewhere(trial, ofSuites)
  if (elsewhere.length > 0) return [{ summary: summaryOf([], elsewhere) }]

  const unrun = tests.filter((test) => failures.length === 0 && results.length > 0 && isLeftOut(test, results))
  const unrunNote = { notes: noteOn(unrun, 'that did not run') }
  const counted = tests.filter((test) => !unrun.includes(test))
  const isHeldAlready = (test: NewTest): boolean =>
    trial.read.changes.some(({ file, line }) => file === test.file && line === test.line)
  if (counted.every(isHeldAlready) || !(await changesCode(trial))) return [unrunNote]
  const subject = counted.length === 1 ? 'its new test does not fail' : `none of its ${counted.length} new tests fails`
  const message = `the source changed, but ${subject} without that change`
  return [unrunNote, verdictOn(trial, counted, failures.length > 0 ? CHECK_NO_RESULT : { ...PASS_WITHOUT, message })]
}

export async function tryNewTests(trial: Trial): Promise<Evidence[]> {
  const { job, suites, read } = trial
  const lists = new Map(suites.map((suite) => [suite, testListOf(tipOf(job, suite)).recall()?.tests]))
  const results = [...lists.values()].flatMap((list) => list ?? [])
  const isListed = ({ file }: NewTest): boolean => !!lists.get(suiteOfFile(suites, file) as Suite)
  const unrun = read.newTests.filter((test) => isListed(test) && isLeftOut(test, results))
  const notes = noteOn(unrun, 'that did not run')
  const tests = read.newTests.filter((test) => !unrun.includes(test))
  const hasOldCode = job.ref.published.sides.length > 0
  if (tests.length === 0 || read.sources.length === 0 || !hasOldCode) return [{ notes }]
  return [{ notes }, ...(await judgeOnOldCode(trial, tests, results))]
}
