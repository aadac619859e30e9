// All that the guard knows of one test runner. Only `name`, `language` and `calls` are needed; each further part adds an ability.

import type { Environment } from '../../core/context.js'
import type { Lines } from './lines.js'
import type { NamedTest, Tally } from './types.js'

/** A row of a table: a name, in which `*` stands for any letters, or a pattern for what a name can't say. */
export type Name = string | RegExp

/**
 * Flags by what they mean. `--flag` takes no value, `--flag=` takes one, and `--flag=1` is that value only.
 * Case and inner dashes do not count. A flag that is in no table may neither come nor go.
 */
export interface FlagTable {
  /** Changes only what is printed or how fast it goes: may come and go. */
  cosmetic?: Name[]
  /** May come, but not go. */
  stricter?: Name[]
  /** Runs fewer tests or forgives more: may go, but not come. */
  looser?: Name[]
  /** May go, although it is not looser. */
  optional?: Name[]
  /** Rewrites snapshots, which is looser too. */
  updates?: Name[]
  /** A floor for coverage, which may only rise. */
  threshold?: Name[]
  /** Takes no value, and means none of the above. */
  switches?: Name[]
  /** Its value names files to leave out. It may come while its glob or regular expression picks no test. */
  excludesGlob?: Name[]
  excludesRegex?: Name[]
  /** Its value names something to leave out, in a form that is not tried on the tests. */
  excludesOther?: Name[]
  /** Its value is a file that is loaded before the tests. */
  loads?: Name[]
  /** Its value is some other path that selects no tests. */
  takesPath?: Name[]
  /** Makes the runner search inner folders too. */
  recursive?: Name[]
}

/** Settings by what they mean, in lower case. A name matches the end of a dotted key. A change to any other key is held. */
export interface KeyTable {
  /** May change freely. Here a name matches any part of the key. */
  cosmetic?: Name[]
  /** May be turned on. */
  strict?: Name[]
  /** May be turned off, or lowered. */
  lax?: Name[]
  /** May be set where it was not. */
  mayBeAdded?: Name[]
  /** Patterns of the tests to run, and of those to leave out. */
  includes?: Name[]
  excludes?: Name[]
  /** Its patterns are regular expressions, not globs. */
  regex?: Name[]
  /** Is about coverage. The next three count only together with this. */
  coverage?: Name[]
  threshold?: Name[]
  measures?: Name[]
  omits?: Name[]
  /** Holds arguments for the runner, or whole commands. */
  arguments?: Name[]
  commands?: Name[]
  /** Holds several values, with spaces or commas between them, in an INI file. */
  lists?: Name[]
}

/** A setting that no table can judge. */
export interface KeyRule {
  key: RegExp
  selectsTests?: boolean
  isHarmless(change: Record<'old' | 'now' | 'lost' | 'gained', readonly string[]>): boolean
}

export type Format = 'json' | 'script' | 'toml' | 'ini' | 'yaml' | 'xml' | 'blocks' | 'arguments'

export interface SettingsSource {
  /** Matches the end of the file's path, from the start of a name. */
  path: Name
  /** Where the file's extension does not say it. */
  format?: Format
  /** The keys that are about tests, in a file that is about more. */
  about?: RegExp
  /** Put before each key, where the file's name says what the keys are about. */
  prefix?: string
  /** The folder that holds the file, where its patterns start above that folder. */
  keptIn?: string
}

/** What a runner, or a tool that is used with one, adds to commands and settings. */
export interface Tool {
  /** As its file in ../languages/ names it. */
  language: string
  /** These two count in every command and settings file, since runners borrow each other's words and scripts hide the runner. */
  flags?: FlagTable
  keys?: KeyTable
  /** These two count only in its own command and files, and win there. They are the safe place for a new word. */
  ownFlags?: FlagTable
  ownKeys?: KeyTable
  keyRules?: KeyRule[]
  settingsFiles?: SettingsSource[]
  /** The start of its keys in a file that it shares. Without it a setting is the same in whichever file it stands. */
  section?: RegExp
  /** The names under which its main settings are looked for. */
  usualFiles?: string[]
}

/** How to run only some files. */
export interface Narrowing {
  reads: RegExp
  /** The arguments that select these files, each starting with `./`. */
  select(files: string[]): string[]
  /** The arguments that select just these tests, each with all its rows, in the place of `select`. */
  selectTests?(tests: readonly NamedTest[]): string[]
  /** It is given a file's folder in its place. */
  byFolder?: boolean
  /** It takes the files as a filter, and names each one that it really runs. */
  listsFiles?: boolean
  /** What it prints when it runs none of them. */
  noneFound?: RegExp
  /** Words that take no value and select nothing, exactly as spelled. After any other flag, a word may be its value. */
  switches?: Name[]
  /** With these an old snapshot would be rewritten instead of compared, or a few files would miss a threshold. */
  dropped?: Name[]
  /** What follows this word is not for the runner. */
  handsOn?: string
}

/** How a runner is made to give a structured report. */
export interface Reporting {
  /** Files by which a script that we can't follow may start it. */
  signs?: string[]
  /** Its process loads a probe of ours, which a variable names. */
  probe?: 'node' | 'python'
  /** What follows the runner's name where the guard has the line in hand, to get JUnit XML in `file`. */
  junitFlags?: (file: string) => string[]
  /** The same for Go's events, which come in the place of its usual output. */
  eventsFlag?: string
  /** A glob of the JUnit XML files that it writes unasked. */
  files?: string
  nameOf?: (className: string, name: string) => string
}

export interface Watching {
  /** Exactly as spelled, beside `--watch`. */
  flags?: Name[]
  /** Each subcommand that watches, with the one that runs once. */
  commands?: Record<string, string>
  /** What it prints when it has finished and waits for an edit. */
  waiting?: RegExp
}

export interface Runner extends Tool {
  name: string
  /** A program, alone or with a subcommand (`go test`), or with a flag that may stand anywhere (`node --test`). */
  calls: string[]
  /** Starts of commands that only run tests, so that one more of them can't undo another step. */
  plainRuns?: string[]
  /** Starts of its program's commands that check or build, and leave the tests alone. */
  chores?: string[]
  /** What its test files import, where a project of its language may use one of several runners. */
  modules?: string[]
  /** The npm packages that it is made of, and that a push must not swap for others. */
  packages?: string[]

  /** What it finds when it is told nothing, and what when it is told to search inner folders. */
  collects?: RegExp
  collectsRecursively?: RegExp
  /** The same as globs, for a setting that falls back on them. */
  usualTests?: string[]
  /** What it never takes for a test, whatever its settings say. */
  neverCollects?: RegExp
  /** Without paths it looks in the whole project, not in one folder. */
  searchesEverywhere?: boolean
  /** A path in its command is run whatever its name, and is not a filter. */
  runsNamedPaths?: boolean
  /** Each test file gets a process, or at least modules and hooks, of its own. */
  isolatesFiles?: boolean
  /** Flags and keys whose value picks tests by title or tag. A pattern has that value as its group. */
  filters?: Name[]
  /** Other programs that a CI job may start in its place, and that take its arguments. */
  otherCalls?: RegExp
  /** Further arguments with which a CI job runs only some tests, each as `word` or `--flag=value`. */
  runsFewer?: RegExp[]
  /** Files of code in which such a filter may stand. */
  filterFiles?: string[]
  /** Matches, in the text of its settings, what stands before the files that it loads before the tests. */
  setUpKey?: RegExp
  /** For a runner of browser tests: its settings files, and the folders where page objects lie beside the tests. */
  browser?: { settings: string[]; folders(settings: string): string[] }

  reports?: Reporting
  /** Its probe can record what each test file uses, and leave some out. */
  records?: boolean
  /** Where no report came. Every reader sees all of a suite's output, so it must count only lines that are surely its runner's. */
  readOutput?: ((lines: Lines) => Tally)[]
  /** Matches, at the start of a line, the summary that closes its output. The first group matches only when the run failed. */
  summary?: RegExp
  /** Flags that end the run at a failure, unless their value is 0 or false. */
  stopsEarly?: string[]
  watch?: Watching
  narrow?: Narrowing
  /** Variables that hold flags for it, each with the flags that leave tests out. A suite runs without those flags. */
  optionVariables?: Record<string, Name[]>
  /** The program that it runs on, where no ecosystem names that. */
  runtime?: string
  /** Variables that keep it from answering out of a cache of results, given those that it would have. */
  uncached?(env: Environment, cwd: string): Environment
  /** Variables that would disturb it, and those that keep it from fetching anything. */
  unsetVariables?: string[]
  offlineVariables?: Record<string, string>
}
