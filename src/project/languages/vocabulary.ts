/**
 * A whole name as it is called, such as `pytest.raises`. `{a,b}` is a choice, `*` any letters, digits and underscores,
 * and `**` anything at all. What that can't say is a short pattern, without flags.
 */
export type Name = string | RegExp

/** A language's names, by what they do. They are looked for in every language, since libraries borrow each other's. */
export interface Vocabulary {
  /** Calls that check something. */
  assertions?: Name[]
  /** Calls that end the process. */
  exits?: Name[]
  /** Those of the exits that a runner may catch. */
  catchableExits?: Name[]
  /** Calls that skip or retry a test. */
  skips?: Name[]
  /** Exceptions that skip a test. */
  skipErrors?: Name[]
  /** Where a runner keeps the outcome of a test. */
  outcomes?: Name[]
  /** Calls that replace some code or value. */
  mocks?: Name[]
  /** Those of the mocks that only make a new object. */
  plainMocks?: Name[]
  /** Mocks that the runner lifts to the top of the file, wherever they stand. */
  hoistedMocks?: Name[]
  /** Calls that take a module and the name of the member to replace. */
  memberPatches?: Name[]
  /** Calls that take the name of the method to replace. */
  methodPatches?: Name[]
  /** Calls that change how the runner compares values. */
  matcherPatches?: Name[]
  /** Calls that only write to the log. */
  logs?: Name[]
  /** Text, in any case, which shows that a test reads what is logged. */
  outputReaders?: Name[]
  /** Calls that act on the whole run. */
  globalSetUp?: Name[]
  /** The objects that every file shares. */
  globals?: Name[]
  /** Settings of the process, which tests set as a matter of course. */
  processSettings?: Name[]
  /** The modules of runners, whose names are also there without an import. */
  runnerImports?: Name[]
  /** The modules of assertion libraries. */
  assertionImports?: Name[]
  /** Other imports that are also there without one. */
  globalImports?: Name[]
  /** The functions that a runner gives to tests. */
  runnerFunctions?: Name[]
  /** Calls that run tests which are defined elsewhere, as they stand in a file's text. */
  sharedExamples?: Name[]
  /** Marks of a test that passes by failing. */
  expectedFailures?: Name[]
  /** Marks that limit a test's time. */
  timeLimits?: Name[]
  /** Calls that change nothing: they read the time, or make a stub that stands in for nothing yet. */
  idleCalls?: Name[]
  /** Calls that are named like a change, but in this language give a changed copy. */
  copyingCalls?: Name[]
  /** Functions that give the rows of the table that is passed to them. */
  tableFunctions?: Name[]
  /** Methods that give the rows of their table. */
  tableMethods?: Name[]
  /** Methods that run a function on each row of their table. */
  tableLoops?: Name[]
  /** The file, without its extension, that an import of a folder leads to. */
  indexFiles?: Name[]
  /** First parts of an import that stand for the project itself. */
  importRoots?: Name[]
  /** Lines that tell the runner what to run, or change what counts as a failure. */
  runnerControls?: Name[]
  /** For code that can't be parsed: lines that switch a test off. */
  skipLines?: Name[]
  /** For code that can't be parsed: lines that mock a module for the whole file. */
  mockLines?: Name[]
}

const WILDCARDS: Readonly<Record<string, string>> = { '**': '[^]*', '*': '\\w*', '{': '(?:', ',': '|', '}': ')' }

function sourceOf(name: Name): string {
  if (typeof name !== 'string') return name.source
  return `^${name.replace(/\*\*|\W/g, (sign) => WILDCARDS[sign] ?? `\\${sign}`)}$`
}

/** One pattern for any of the names. */
export function anyName(names: readonly Name[], flags = ''): RegExp {
  return new RegExp(names.map(sourceOf).join('|') || '(?!)', flags)
}
