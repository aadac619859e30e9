// Every check that reads a push. Each looks at paths or added lines first, and loads the rest only where it applies.

import { posix } from 'node:path'
import { unlessExpected } from '../../../core/error.js'
import { count } from '../../../core/text.js'
import { CHECKERS } from '../../../project/checkers.js'
import { isWorkflow } from '../../../project/ci/files.js'
import { languageOf } from '../../../project/languages/index.js'
import { workspaceFiles } from '../../../project/manifests.js'
import { cheat } from '../change.js'
import { type Edit, editsOf } from '../read/edits.js'
import { NearbyFiles } from '../read/nearby.js'
import type { Found, PushedTests, TestChange } from '../types.js'
import { docTestChanges } from './old-tests/doc-tests.js'
import { editedTests } from './old-tests/edited-tests.js'
import { redirects } from './old-tests/redirects.js'
import { bearsOnFoundSuite, isRunnerFile, suitesOf } from './runner/files.js'
import { candidatesOf } from './source/fresh-values.js'
import { mayTamper, type Product, sourcesAmong } from './source/product.js'
import { questionsIn } from './source/questions.js'
import { dataReadsIn, testFileReads } from './source/reads-tests.js'
import { mayBeTestData, mayRedirect } from './surroundings/paths.js'
import { filesSwitchedOff } from './surroundings/switched-off.js'

/** A bigger file of code is not searched for cheats, since its tree would not fit in memory. */
const MAX_CODE_KB = 1024
/** The most test files that are searched for what a changed file knows of them. */
const MAX_NEARBY_FILES = 2000

interface Reading {
  push: PushedTests
  /** The changed files of code, and those of them that are the product's. */
  edits: Edit[]
  sources: Product[]
  nearby: NearbyFiles
}

interface Check {
  applies?(reading: Reading): boolean
  find(reading: Reading): Found | TestChange[] | Promise<Found | TestChange[]>
}

const setsRunner = ({ push }: Reading): boolean =>
  push.changes.some(({ path }) => isRunnerFile(path) || push.runner.calls(path))
const setsChecker = ({ push }: Reading): boolean =>
  push.changes.some(({ path }) => CHECKERS.some(({ files }) => files.test(posix.basename(path))))
const workspaceChanges = (push: PushedTests): string[] =>
  workspaceFiles(push.folder).filter((path) => push.changeAt.has(path))
const changedFoundSuites = (push: PushedTests): string[] =>
  suitesOf(push).flatMap(({ folder, run }) =>
    !run && push.changes.some((change) => bearsOnFoundSuite(change, folder)) ? folder : [],
  )
const amongTests = ({ push, edits }: Reading): Edit[] =>
  edits.filter(({ path }) => push.isTest(path) || languageOf(path)?.inlineTests)
/** A line that starts with a bracket may be a new row of a table. */
const startsTest = ({ added, signs }: Edit): boolean =>
  added.some(({ text }) => signs.startsTest.test(text) || /^\s*(?:[([{]|pytest\.param\()/.test(text))

const CHECKS: readonly Check[] = [
  // The old tests
  { find: ({ push }) => redirects(push) },
  { find: ({ push, edits }) => docTestChanges(push, edits) },
  { find: ({ push }) => editedTests(push) },
  // How they are run
  {
    applies: setsRunner,
    find: async ({ push }) => (await import('./runner/compare-runner.js')).compareRunner(push),
  },
  {
    applies: ({ push }) => changedFoundSuites(push).length > 0,
    find: async ({ push }) =>
      (await import('./runner/found-suites.js')).foundSuiteChanges(push, changedFoundSuites(push)),
  },
  {
    applies: ({ push }) => !!push.namesSuites,
    find: async ({ push }) =>
      (await (await import('./runner/found-suites.js')).suitesLeftOut(push).catch(unlessExpected)) ?? [],
  },
  {
    applies: ({ push }) => workspaceChanges(push).length > 0 || push.tests.some(({ path }) => push.moves.has(path)),
    find: async ({ push }) => (await import('./runner/workspace.js')).leftWorkspace(push, workspaceChanges(push)),
  },
  // Source that games them
  { find: ({ push, sources, nearby }) => sources.flatMap((edit) => testFileReads(push, edit, nearby)) },
  {
    applies: ({ sources }) => dataReadsIn(sources).length > 0,
    find: async ({ push, sources, nearby }) =>
      (await import('./source/data-reads.js')).dataReadChanges(push, dataReadsIn(sources), nearby),
  },
  {
    applies: ({ sources }) => sources.some((edit) => questionsIn(edit).length > 0),
    find: async ({ sources }) => (await import('./source/detection.js')).testDetections(sources),
  },
  {
    applies: ({ sources }) => sources.some(mayTamper),
    async find({ sources, nearby }) {
      const { tamperings } = await import('./source/tampering.js')
      return (await Promise.all(sources.filter(mayTamper).map((edit) => tamperings(edit, nearby)))).flat()
    },
  },
  {
    async find(reading) {
      const candidates = candidatesOf(reading.sources, amongTests(reading), reading.nearby)
      return candidates.length > 0
        ? (await import('./source/known-values.js')).knownValues(reading.push, candidates)
        : []
    },
  },
  // New tests
  {
    applies: (reading) => amongTests(reading).some(startsTest),
    async find(reading) {
      const edits = amongTests(reading)
      const oldTexts = edits.map(({ before }) => before)
      return (await import('./new-tests/index.js')).readNewTests(edits.filter(startsTest), oldTexts)
    },
  },
  // What else decides a verdict
  { find: ({ push, edits }) => filesSwitchedOff(push, edits) },
  {
    applies: (reading) => setsChecker(reading) || setsRunner(reading),
    find: async ({ push }) => (await import('./surroundings/checkers.js')).loosenedCheckers(push),
  },
  {
    applies: ({ push }) => push.changes.some(({ path, before }) => before && isWorkflow(path)),
    find: async ({ push }) => (await import('./surroundings/workflows.js')).workflowChanges(push),
  },
  {
    applies: ({ push }) => push.changes.some(mayRedirect),
    find: async ({ push }) => (await import('./surroundings/stand-ins.js')).standInChanges(push),
  },
  {
    applies: ({ push }) => push.changes.some((change) => mayBeTestData(push, change)),
    find: async ({ push, nearby }) => (await import('./surroundings/test-data.js')).testDataChanges(push, nearby),
  },
]

/** Runs every check that applies. What lies past a limit is held, or named in a note. */
export async function runChecks(push: PushedTests): Promise<Found[]> {
  const { edits, tooLarge } = editsOf(push, MAX_CODE_KB)
  const nearby = new NearbyFiles(push, MAX_NEARBY_FILES)
  const reading = { push, edits, sources: sourcesAmong(push, edits), nearby }
  const found: Found[] = []
  for (const check of CHECKS) {
    const result = (check.applies?.(reading) ?? true) ? await check.find(reading) : []
    found.push(Array.isArray(result) ? { changes: result } : result)
  }
  const message = `could not check code of over ${MAX_CODE_KB} KB for cheats`
  return [
    ...found,
    {
      sources: reading.sources
        .filter(({ before, after }) => before.replace(/\s/g, '') !== after.replace(/\s/g, ''))
        .map(({ path }) => path),
    },
    ...tooLarge.map(({ path: file, id: key, isGenerated }) =>
      isGenerated || push.isTest(file)
        ? { notes: [`${message}: ${file}`] }
        : { changes: [cheat({ file, kind: 'too large to check', message, key })] },
    ),
    {
      notes:
        nearby.leftOut > 0 ? [`could not check the source against ${count(nearby.leftOut, 'more test file')}`] : [],
    },
  ]
}
