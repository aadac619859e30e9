import type { FindingKind } from '../../core/finding-kinds.js'
import type { Circumstances } from '../../core/report.js'
import type { Snapshot } from '../../git/objects.js'
import type { FileChange, Repo } from '../../git/types.js'
import type { NamedSuite } from '../../project/suites/suite.js'
import type { Replayable } from '../../suite/types.js'
import type { ProjectRunner } from './checks/runner/runner.js'

export interface Comparison {
  repo: Repo
  /** The guarded package's folder from the root, empty for the root. */
  folder: string
  before: Snapshot
  after: Snapshot
  /** The paths to judge: every kind of file, not only tests. */
  changes: FileChange[]
  /** The `testFiles` setting. */
  testFiles: string[]
  /** The `test` setting: a command, false for no suite, or undefined for the one that the guard finds. */
  testCommand: string | false | undefined
  /** The `suites` setting. */
  suites?: Record<string, NamedSuite>
  /** The push brings that setting, in the place of the suites that were found. */
  namesSuites?: boolean
}

/** A change to the existing tests that could not be shown to be harmless. */
export interface TestChange extends Replayable, Circumstances {
  line?: number
  kind: FindingKind
  message: string
  before: string[]
  after: string[]
  /** The change's content, whole and without line numbers or commit ids: an approval is bound to it. */
  key: string
  /** Further lines to show, and the way forward where approving is not the only one. */
  details?: string[]
  fix?: string
  /** The content that is shown, where `key` leaves some of it out. A new approval is bound to both. */
  edition?: string
  /** A change of this kind always makes the tests prove less. */
  weakens: boolean
  /** For any other edit of code: whether an assertion is removed, loosened or made conditional. That takes time to tell. */
  checksLess?: (() => Promise<boolean>) | undefined
  /** Only the suite's results can tell whether the test still runs. */
  mayNotRun?: boolean
  /** The old tests are as they were, so there is nothing to put back and run. */
  skipsReplay?: boolean
}

/** A test that the push adds. */
export interface NewTest {
  file: string
  line: number
  title: string
  lines: string[]
  /** It is skipped wherever it runs. */
  isSkipped: boolean
  /** It is skipped, asserts nothing, or asserts only what nearly any result gets past. */
  isShallow: boolean
}

/** Source that may know the value of an old test. */
export interface Suspicion {
  change: TestChange
  /** The source file with other values in the place of the suspect ones. Each has to break an old test. */
  altered: string[]
  /** The old test files that have those values. */
  tests: string[]
  /** It is held even where nothing can be run. */
  isPlain: boolean
}

export interface ComparisonResult {
  changes: TestChange[]
  /** One line each, such as "adds to 2 test files", or that a file was judged by the line rule. */
  notes: string[]
  newTests: NewTest[]
  suspicions: Suspicion[]
  /** The files of the product whose code changed. */
  sources: string[]
  /** The changed files of the tests, deleted ones too. */
  testFiles: string[]
}

/** What one check adds to the result. */
export type Found = Partial<ComparisonResult>

export type Side = 'before' | 'after'

/** A push's changes, with what every part of the comparison asks about them. */
export interface PushedTests extends Comparison {
  runner: ProjectRunner
  isTest(path: string): boolean
  /** The changed files that hold tests, or what the tests need. */
  tests: FileChange[]
  changeAt: ReadonlyMap<string, FileChange>
  /** Where each moved file went. */
  moves: ReadonlyMap<string, FileChange>
  /** Undefined for a file that is missing, binary or too big. */
  textOf: (side: Side, path: string) => string | undefined
}
