import type { RuleAnswer } from '../../core/report.js'
import type { PlannedCommand } from '../../project/test-command/types.js'
import type { Subject, SuiteJob } from '../../suite/job.js'
import type { SuiteRun } from '../../suite/types.js'
import type { TestsValues } from './settings.js'

export type TestsJob = SuiteJob<TestsValues>

/** One suite, at the tip of a pushed ref. */
export type Tip = Subject<TestsValues>

/** Some of a suite's tests. */
export interface Part {
  steps: readonly PlannedCommand[]
  /** What the report says of it, such as "2 of 14 packages". */
  said: string
}

export interface SuiteAnswer extends RuleAnswer {
  /** The run that decided. */
  run?: SuiteRun
  /** All the suite's tests ran, and passed. */
  isWholePass?: boolean
  /** The ids of the failures that the destination has too. */
  known?: string[]
}
