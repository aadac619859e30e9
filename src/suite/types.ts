import type { Failure, Tally } from '../project/runners/types.js'
import type { PlannedCommand, SuiteCommand } from '../project/test-command/types.js'

export type Steps = readonly (SuiteCommand | PlannedCommand)[]

/** A checkout to run in, with the variables that commands get there. */
export interface Checkout {
  root: string
  env: NodeJS.ProcessEnv
}

/** A suite that is installed and set up, in a place that no other push uses meanwhile. */
export interface ReadySuite extends Checkout {
  /** It is the user's working tree, so nothing in it may be touched. */
  isInPlace: boolean
  /** Runs commands, any number of times. Where the set-up has failed, each call gives that failure. */
  run: (steps: Steps, selection?: Selection) => Promise<SuiteRun>
}

export interface Ended {
  /** The exit status, or why the guard stopped the command. */
  end: number | 'timeout' | 'watching'
  /** It exited with 0 although its tests failed, and `end` is 1 in place of that. */
  hidFailures?: boolean
  /** Without colours, and without its middle when `cut` is set. */
  output: string
  cut: boolean
}

export interface Selected {
  /** How many test files ran, and how many were left out as unaffected. */
  testFiles?: { ran: number; leftOut: number }
  /** A test was seen to list the root folder, and so knows of every file there. */
  listsRoot?: boolean
  /** The run shows that nothing should have been left out, so it decides nothing. */
  needsWholeRun?: boolean
}

/** Prepares, in the `folder` of its reports, a step that may leave out test files. It gives what judges that run. */
export type Selection = (
  step: PlannedCommand,
  root: string,
  folder: string,
) => Promise<((run: Ended & Tally) => Selected & Pick<Tally, 'tests'>) | undefined>

export interface SuiteRun extends Ended, Tally, Selected {
  /** What ran, as a person would type it; after a failure, the step that failed. */
  command: string
  /** A step failed without naming a test. */
  hasUnnamedFailure: boolean
  /** The folders of a workspace's packages whose own script passed. */
  greenPackages?: string[]
  /** What failed is an install script, the build or the set-up. */
  isBeforeTests?: boolean
  /** The `build` script was tried first, since the suite had failed without it. */
  wasBuilt?: boolean
  /** The command of that try, if the build failed too. */
  failedBuild?: string
  /** Something has asked git about the checkout. */
  startedGit?: boolean
  /** The prose that neither this run nor an earlier one in its checkout has read, where that can be told. */
  unread?: string[]
  /** New files of a working tree that the run has not read. */
  strays?: string[]
  /** Why it ran in the working tree, if it did. */
  inPlace?: string
  ms: number
}

/** A test that the push added, or an old one in the file `oldIn`. Undefined in doubt. */
export type FailedTest = 'new' | { oldIn: string } | undefined

/** What a replay needs to know of a change to the tests. */
export interface Replayable {
  file: string
  test?: string
  /** The old lines that were changed. */
  before?: readonly string[]
  /** What the replay puts back to its old version, and which old test files it then runs (none: the whole suite). */
  replay: { restore: string[]; run: string[] }
  failedTest?: (failure: Failure) => FailedTest
}
