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
