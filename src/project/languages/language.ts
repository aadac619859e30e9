import type { Kind } from '../../core/finding-kinds.js'
import type { Snapshot } from '../../git/objects.js'
import type { Syntax } from '../syntax/parse.js'
import type { Idioms } from './idioms.js'
import type { Vocabulary } from './vocabulary.js'

/** Files that one grammar reads. The grammar is loaded only when such a file has to be parsed. */
export interface Dialect {
  extensions: readonly string[]
  load(): Promise<{ syntax: Syntax }>
}

/** The project's files on both sides of a push. */
export interface PushedPaths {
  before: Snapshot
  after: Snapshot
  /** Where each moved file went. */
  moves: ReadonlyMap<string, { path: string }>
  changes: readonly { path: string; before?: unknown; after?: unknown }[]
}

/** How a language's test files are found. Every push asks this, so it is answered without parsing. */
interface Layout {
  /** Whether the usual runners find a file by this name. */
  collects(path: string): boolean
  /** The projects of this language choose among runners that each find other files, so `collects` is only a guess. */
  runnerDecidesFiles?: boolean
  /** Whether a file is a test, by a custom that only this language has. */
  isTestPath?(path: string): boolean
  /** Whether a test file is only checked for its types. */
  isNeverRun?(path: string): boolean
  /** The names of files that runners load before the tests, unasked or by custom. */
  setUpFiles?: readonly RegExp[]
  /** Whether a runner loads this file even from a folder of fixtures. */
  runsAmongFixtures?(path: string): boolean
  /** Where tests may stand in the product's own files. */
  inlineTests?: {
    /** Found in the text of each file that has some. */
    marker: RegExp
    isProductFile(path: string): boolean
  }
  /** Where the examples in a file's comments can be run as tests. */
  docTests?: {
    assertionsIn(text: string): string[]
    /** Where they run only on request: texts of which the project then has one. */
    askedForBy?: readonly string[]
  }
  /** Why tests that moved to another folder no longer run as they did; undefined when they do. */
  lossByMove?(from: string, to: string, push: PushedPaths): Kind | undefined
  /** Whether a new file, in any format, takes old tests out of the project that the runner goes through. */
  splitsOffTests?(path: string, push: PushedPaths): boolean
}

/** How a name or an import finds what it stands for. */
interface Lookup {
  /** The files that a new one would be loaded in place of. `folder` is that of the guarded package. */
  hides?(path: string, folder: string): string[]
  /** Paths, from a folder that is searched for modules, that would be loaded in place of the runner. */
  runnerModules?: RegExp
  /** JSON files that can point an import elsewhere: their names, a sign of aliases in their text, and the aliases' keys. */
  importAliases?: { file: RegExp; marker: RegExp; key: RegExp }
  /** Whether the file at `path` can use what `other` defines, without an import. */
  seesNamesOf?(path: string, other: string): boolean
  /** Whether the file at `path` can use the names of a package, without an import. */
  seesPackage?(path: string, name: string): boolean
  /** The package that a file says it is in, where a test may stand inside that package or import it. */
  packageOf?(text: string): string | undefined
  /** Where a test reaches the project's own code by many paths: the imports that lead elsewhere. */
  foreignImports?: RegExp
  /** A later import of all of a module's names silently replaces the earlier ones. */
  wildcardsReplaceNames?: boolean
  /** Where an import only loads a file: those that start the runner, and the helpers that do so in their place. */
  loadedFiles?: { startsRunner: RegExp; isHelper: RegExp }
  /** Names are looked up as a test runs, so a helper that is taken away or redefined gives way to another. */
  resolvesAtRunTime?: boolean
  /** Names that one file can define anew for its whole package. */
  builtIns?: readonly string[]
  /** Where any file can add to a class: the classes that are always there, and where the project's own are kept. */
  openClasses?: { builtIn: RegExp; folders: readonly string[]; fileOf(className: string): string }
  /** Where a test asks for fixtures by name. */
  fixtures?: {
    /** The file whose fixtures serve its folder and those below. */
    file: string
    builtIn: RegExp
    definedIn(text: string): string[]
  }
}

/** How far one test file can affect the tests of others. */
interface Isolation {
  /** The test files of a folder share their variables and hooks, and no other folder does. */
  folderIsPackage?: boolean
  /** Some runners give each file a process of its own. Under the others, all files share their hooks. */
  runnerMayIsolate?: boolean
  /** The runner loads no file but the set-up files and those that it collects. */
  loadsOnlyCollected?: boolean
  /** Which code of a new file can affect old tests. By default any can. */
  newFileActsThrough?: 'nothing' | 'tests'
  /** Whether a file is loaded before the tests of its folder, though it is not named as a set-up file. */
  setsUpFolder?(path: string): boolean
  /** Whether a set-up file acts only on its own folder and those below. */
  staysInFolder?(path: string, text: string): boolean
  /** Whether a helper file may be in use although nothing imports it. */
  isLoadedUnnamed?(path: string): boolean
  /** Whether tests of other files may get the set-up of this file, or of a group in it. By default only a file's. */
  sharesSetUp?(path: string, isInGroup: boolean): boolean
  /** A plain `exit` ends the whole run. By default the runner turns it into a failure. */
  exitEndsRun?: boolean
}

/** All that the guard knows about a language. What a language leaves out does not apply to it. */
export interface Language extends Layout, Lookup, Isolation {
  name: string
  dialects: readonly Dialect[]
  vocabulary: Vocabulary
  loadIdioms(): Promise<{ idioms: Idioms }>
}
