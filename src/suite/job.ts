import type { RuleContext } from '../core/rule.js'
import { shortRef } from '../core/text.js'
import type { Snapshot } from '../git/objects.js'
import type { Oid, Repo } from '../git/types.js'
import type { Ecosystem, OnMachine } from '../project/ecosystems/ecosystem.js'
import { ecosystemsOf } from '../project/ecosystems/index.js'
import type { Suite, SuiteChoice } from '../project/suites/suite.js'
import type { SentRef } from '../push/types.js'
import { workingTreesOf } from './checkout/location.js'
import type { RunOptions } from './steps.js'

export interface SuiteSettings extends SuiteChoice {
  testTimeout: number
  testIn: 'checkout' | 'place'
  testCopy: string[]
  testKeep: string[]
  testParallel: boolean
  knownFailures: 'block' | 'allow'
  testScope: 'all' | 'affected' | 'related'
}

/** All that running a project's tests for one ref of a push needs. */
export interface SuiteJob<Settings extends SuiteSettings = SuiteSettings> {
  repo: Repo
  /** The guarded package's folder from the root, empty for the root. */
  folder: string
  ref: SentRef & { settings: Settings }
  context: RuleContext
  /** The commits were named with `guard check --range`. */
  isRange?: boolean
  /** The tip stands for the working tree, as in `guard test`. */
  isUncommitted?: boolean
}

/** One suite, at one commit. */
export interface Subject<Settings extends SuiteSettings = SuiteSettings> {
  job: SuiteJob<Settings>
  suite: Suite
  files: Snapshot
  /** The commit that git shows as HEAD. */
  head: Oid
  /** What is shown while it runs, such as "tests". */
  what: string
  /** Paths that are as another tree has them, as for a replay. */
  restored?: { tree: Oid; paths: readonly string[] }
  /** Nothing may be installed or fetched. */
  isOffline?: boolean
  /** Whether the `build` script runs first. By default it does once the suite was found to need it. */
  builds?: boolean
  /** Is told what went wrong beside the tests, and decides no verdict. */
  onNote?: (message: string) => void
}

export function tipOf<Settings extends SuiteSettings>(job: SuiteJob<Settings>, suite: Suite): Subject<Settings> {
  return { job, suite, files: job.ref.files, head: job.ref.tip.id, what: 'tests' }
}

/** The suite's project as the ecosystems see it, and those of them that it uses. */
export function projectOf({ job, suite, files }: Subject): { project: OnMachine; ecosystems: Ecosystem[] } {
  const { folder, starts } = suite
  const project = { files, folder, starts, workingTrees: workingTreesOf(job.repo), userEnv: job.context.env }
  return { project, ecosystems: ecosystemsOf(project) }
}

export function runOptionsOf({ job: { ref, context }, suite, what }: Subject): RunOptions {
  const { progress, meanwhile } = context
  const showOutput = what === 'tests' ? context.showOutput : undefined
  const label = `${what} of ${shortRef(ref.ref)}${suite.isNamed ? ` (${suite.name})` : ''}`
  return { seconds: suite.timeout ?? ref.settings.testTimeout, label, progress, meanwhile, showOutput }
}
