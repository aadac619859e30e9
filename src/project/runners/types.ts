export interface Failure {
  /** With its groups, such as "cart > adds up". */
  name: string
  /** From the repository's root; for go test, the package. */
  file?: string
  /** Where the runner names no file: the one that the error's stack starts from. It is no part of the failure's identity. */
  testFile?: string
  error: string[]
  /** The file as a whole failed, as when it does not load, so its tests have no outcome. */
  isWholeFile?: boolean
}

export interface TestResult {
  /** From the repository's root; for go test, the package. */
  file?: string
  /** Spelled as a failure's name is. */
  name: string
  outcome: 'passed' | 'failed' | 'skipped'
}

/** A test's file, and its name among the results. */
export type NamedTest = Required<Pick<TestResult, 'file' | 'name'>>

/** What a runner's report or output tells. A count is absent where it does not. */
export interface Tally {
  passed?: number
  failed?: number
  skipped?: number
  failures: Failure[]
  /** Every test of the run. Absent unless the list is whole. */
  tests?: TestResult[]
  /** The runner gave up at a failure, so later tests did not run. */
  stoppedEarly?: boolean
}
