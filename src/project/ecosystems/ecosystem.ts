// What the guard needs to know of a language's tools to run a project's tests in its own checkout.

import type { Environment } from '../../core/context.js'
import type { Snapshot } from '../../git/objects.js'
import type { FileChange } from '../../git/types.js'
import type { Failure } from '../runners/types.js'
import type { SimpleCommand } from '../test-command/simple-commands.js'
import type { SuiteCommand } from '../test-command/types.js'

/** One tree, and the guarded folder in it (empty for the root). All relative paths are from the tree's root. */
export interface Project {
  files: Snapshot
  folder: string
  /** Every program that the planned commands start. Absent while they are being planned. */
  starts?: readonly SimpleCommand[]
}

/** A project, and what the user has of it. */
export interface OnMachine extends Project {
  /** The user's working trees, nearest first. They may be read, and must never be written to or linked to. */
  workingTrees: readonly string[]
  /** The pusher's own variables, which tell what is activated. */
  userEnv: Environment
}

/** A project as it lies in the guard's checkout. */
export interface CheckedOut extends OnMachine {
  /** The checkout's absolute path. It stays the same from one push to the next. */
  root: string
  /** What commands get here. Nothing in it leads into a working tree. */
  env: Environment
  /** A digest of the tracked files that `counts` picks. */
  digestOf(counts: (path: string) => boolean): string
}

export interface CommandResult {
  command: string
  /** The exit status, or why the guard stopped the command. */
  end: number | string
  output: string
}

/** What `install` may do in a checkout. */
export interface Installer {
  /** What an earlier install put into the tool's own folders is still there. */
  isUpdate: boolean
  /** Runs a shell line in a folder of the checkout, under a time limit. `env` adds variables, and undefined unsets one. */
  run(folder: string, line: string, env?: Environment): Promise<CommandResult>
  /** Ends the run as "could not check", with the cause from the command's output, which is saved. */
  fail(result: CommandResult, fix?: string): never
  /** Blocks the push: nobody could install this commit. */
  failOnLockfile(result: CommandResult, lockfile: string, command: string): never
}

/** One set of a project's dependencies. All that its install leaves in the checkout lasts, and is checked before each run. */
export interface Dependencies {
  /** Suites that need the same set share one install. */
  name: string
  /** When this changes, the install starts from nothing. */
  ground: unknown
  /** When this changes, the tool brings the install up to date. `made` are the paths that the last one left. */
  wanted(made: readonly string[]): unknown
  /** Tells the paths that the tool itself brings up to date. The others are removed first. */
  isToolsOwn(path: string): boolean
  /** The names of what the tool or the runtime rewrites among them during a run, and checks by itself. */
  changesByItself: RegExp
  install(installer: Installer): Promise<void>
  /** What stands in for the install where nothing may be fetched. */
  installOffline?(installer: Installer): Promise<void>
  /** The project's own install scripts. They run before every run, and `install` leaves them out. */
  scripts?: PlannedScripts
}

export interface PlannedScripts {
  commands: SuiteCommand[]
  /** What those start. */
  starts: SimpleCommand[]
}

/** Build output that may last from one run to the next, since its tool tracks its inputs. */
export interface LastingOutput {
  /** Finds it after a run. In `untracked`, a folder stands for all that is in it. */
  find(checkout: CheckedOut, untracked: readonly string[]): string[]
  /** Tells what the tool would wrongly take for up to date. `changes` is undefined after a run that was stopped. */
  outdatedBy?(changes: readonly FileChange[] | undefined): (path: string) => boolean
}

export interface Ecosystem {
  /** Its language, as its runners name it. */
  name: string
  /** The files in the project's folder that `detect` reads. Those of all ecosystems are read in one git call. */
  signs?: readonly string[]
  /** The names of the files by which a folder is a project of its own, wherever it lies. */
  manifests: readonly string[]
  /** Its commands run only where no other ecosystem has any. */
  isLastResort?: boolean
  /** Whether the project is of this kind. Then its dependencies are installed, whichever command runs its tests. */
  detect(project: Project): boolean
  /** Whether a project that no ecosystem detects is of this kind all the same. It may look at every path. */
  detectWithoutSigns?(project: Project): boolean
  /** What runs the tests when no setting says so, or why nothing does. */
  testCommands(project: Project): Promise<SuiteCommand[] | { skipped: string }>
  /** For a project in another folder, where `testCommands` gives a command without looking for tests. */
  hasTests?(project: Project): boolean
  /** Whether its found commands also run the tests of the project of this kind that lies at the path `inner` below it. */
  includes?(project: Project, inner: string): Promise<boolean>
  /** The line that runs the tests which one of its commands did not reach, given that run's output and all failures so far. */
  restAfterStop?(output: string, failures: readonly Failure[]): string | undefined
  /** Those of a push's changed paths through which its commands would test less, although they are still found. */
  undercuts?(before: Project, after: Project, paths: readonly string[]): { file: string; why: string }[]
  /** Dependencies given as paths that lead out of the repository, such as `../lib`. They are copied beside the checkout. */
  outsidePaths?(project: Project): Promise<string[]>
  /** The program and arguments that print the runtime's version. A new version means a new install, and a new run. */
  runtimeVersion?: readonly string[]
  /** The files in which a project asks for a version of the runtime, each with the pattern whose group is that version, or `>=` the least. */
  pinnedIn?: Readonly<Record<string, RegExp>>
  /** The project's tool or virtualenv has a runtime of its own, whatever the PATH has. */
  choosesRuntime?(project: OnMachine): boolean
  /** What a run takes from this machine besides the runtime. */
  fromMachine?(project: OnMachine): unknown
  /** Absent where the tool that runs the tests also fetches what they need, into a cache that no project owns. */
  dependencies?(checkout: CheckedOut): Promise<Dependencies[]>
  lasting?: LastingOutput
  /** Variables for every command in the checkout, asked for after the install. Undefined unsets one. */
  variables?(checkout: CheckedOut): Environment
  /** Variables for a found command that runs in the working tree, which is then the `root`. */
  variablesInPlace?(workingTree: Omit<CheckedOut, 'digestOf'>): Environment
  /** What builds the output that a found suite may need and does not build itself. */
  buildCommands?(project: Project): Promise<SuiteCommand[]>
}
