// What a finding is about. Programs and stored approvals depend on these strings, so none is ever changed or taken out.
// docs/test-changes.md lists them.

export const KINDS = [
  // Changes inside a test
  'test deleted',
  'assertion removed',
  'expectation changed',
  'assertion made conditional',
  'await removed',
  'failure swallowed',
  'input changed',
  'step removed',
  'steps changed',
  'parameters changed',
  'step added before an assertion',
  'step added to a test that has to fail',
  'state changed before an assertion',
  'value reassigned',
  'early return added',
  'exit added',
  'skip added',
  'only added',
  'mock added',
  'options changed',
  'table row changed or removed',
  'test replaced by another of the same name',
  // Changes around a test
  'set-up added',
  'set-up changed',
  'set-up removed',
  'set-up reordered',
  'helper changed',
  'helper removed',
  'shared value changed',
  'name redefined',
  'name shadowed',
  'name imported from elsewhere',
  'definition removed',
  'import changed',
  // New code that reaches old tests
  'mock or change that reaches other tests',
  'new set-up reaches existing tests',
  'new set-up file could not be read',
  'existing code redefined',
  'fixture hides another',
  'new file stands in for a module',
  'import redirected to a stand-in',
  // Tests that no longer run as they did
  "moved out of the runner's reach",
  'moved to another package',
  'moved under another conftest.py',
  "renamed or tagged out of the runner's filter",
  'test parted from its snapshot',
  "new module takes tests out of the runner's reach",
  "tests left the workspace's reach",
  'test command changed',
  'test command removed',
  'runner options changed',
  'runner setting changed',
  'runner settings do not parse',
  'tests excluded',
  'test no longer runs',
  'fewer tests selected',
  'coverage threshold lowered',
  'coverage narrowed',
  // Whole files
  'file deleted',
  'file changed',
  'lines changed or removed',
  'doc test changed',
  'snapshot changed',
  'snapshot removed',
  'snapshot deleted',
  'fixture changed',
  'fixture deleted',
  // Source and new tests that game the suite
  "source holds a test's answer",
  'source detects the test run',
  "source reads the tests' files",
  'source ends the test run',
  'equality always true',
  'source patches the assertions',
  "new test can't fail",
  'new tests pass without the change',
  'too large to check',
  // What else decides a verdict
  'CI no longer runs tests',
  'CI ignores failing tests',
  'checker switched off for a file',
  'checker loosened',
  'dependency replaced by local code',
  'import redirected to new code',
  'test data changed',
  'assertions switched off',
  'flaky test',
  // The guard itself
  'settings loosened',
  'hook changed',
  // Forced pushes
  'commit dropped',
  'commit undone',
  // Commit messages
  'no ticket',
  'not conventional',
  'lint only',
] as const

export type Kind = (typeof KINDS)[number]

/** A kind that is made of parts. Only the two functions below make one, so a misspelt kind does not compile. */
type ComposedKind = string & { readonly composed: true }

export type FindingKind = Kind | ComposedKind

/** For a test that gained a mark which stops or excuses it, such as `xfail` or `@Disabled`. */
export function markAdded(mark: string): FindingKind {
  return `${mark} added` as ComposedKind
}

/** For several changes that are shown as one finding. */
export function jointKind(kinds: readonly FindingKind[]): FindingKind {
  return [...new Set(kinds)].join(', ') as ComposedKind
}
