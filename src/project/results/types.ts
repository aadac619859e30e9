import type { TestResult } from '../runners/types.js'

/** A test as its runner's report gives it. Its `file` may be absolute, or from the folder that the command ran in. */
export interface ReportedTest extends TestResult {
  /** Absent for a test that fails only because a subtest does. */
  error?: string
  isWholeFile?: boolean
}

/** One run of one runner, or one part of it. */
export interface Report {
  /** Absent while it runs, and so for ever if it is killed. */
  tests?: ReportedTest[]
  stoppedEarly?: boolean
}

/** What a probe inside a runner's process writes. The parts of one run have the same `run`. */
export interface ProbeReport extends Report {
  runner: string
  run: string
}

/** The file, among the reports, whose presence asks a probe to record what each test file uses. */
export const SELECTION_FILE = 'selection.json'

export interface SelectionRequest {
  root: string
  /** Absolute paths of the test files that need not run. */
  leaveOut: string[]
}

/** A line of a recorder's log. Without a `test` file, the run as a whole is meant. */
export interface Use {
  test?: string
  /**
   * `found` and `missing` are of a path in the project, which ends in a slash where a folder was listed.
   * `doubt` says why what was used can't be told.
   */
  kind: 'found' | 'missing' | 'installed' | 'doubt' | 'left out'
  what: string
}
