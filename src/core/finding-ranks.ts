// How urgently a person should see each kind of finding. The Claude Code mod loads this file, so it imports only types.

import type { Kind } from './finding-kinds.js'

/** From the most dangerous to the least. */
export const RANKS = [
  'deletion',
  'skip',
  'lost check',
  'settings',
  'expectation',
  'surroundings',
  'data',
  'other',
] as const

export type Rank = (typeof RANKS)[number]

/** A new kind does not compile until it has a line here. */
const RANK_OF_KIND: Record<Kind, Rank> = {
  'test deleted': 'deletion',
  'file deleted': 'deletion',
  'test replaced by another of the same name': 'deletion',
  'test command removed': 'deletion',
  'skip added': 'skip',
  'only added': 'skip',
  'exit added': 'skip',
  'early return added': 'skip',
  "moved out of the runner's reach": 'skip',
  "renamed or tagged out of the runner's filter": 'skip',
  "new module takes tests out of the runner's reach": 'skip',
  "tests left the workspace's reach": 'skip',
  'assertion removed': 'lost check',
  'assertion made conditional': 'lost check',
  'await removed': 'lost check',
  'failure swallowed': 'lost check',
  'table row changed or removed': 'lost check',
  'lines changed or removed': 'lost check',
  'doc test changed': 'lost check',
  'snapshot removed': 'lost check',
  'snapshot deleted': 'lost check',
  'test parted from its snapshot': 'lost check',
  'settings loosened': 'settings',
  'hook changed': 'settings',
  'test command changed': 'settings',
  'runner options changed': 'settings',
  'runner setting changed': 'settings',
  'runner settings do not parse': 'settings',
  'tests excluded': 'settings',
  'fewer tests selected': 'settings',
  'coverage threshold lowered': 'settings',
  'coverage narrowed': 'settings',
  'expectation changed': 'expectation',
  'input changed': 'expectation',
  'mock added': 'expectation',
  'value reassigned': 'expectation',
  'state changed before an assertion': 'expectation',
  'step added to a test that has to fail': 'expectation',
  'existing code redefined': 'expectation',
  'new file stands in for a module': 'expectation',
  'import redirected to a stand-in': 'expectation',
  'step removed': 'surroundings',
  'steps changed': 'surroundings',
  'parameters changed': 'surroundings',
  'step added before an assertion': 'surroundings',
  'options changed': 'surroundings',
  'set-up added': 'surroundings',
  'set-up changed': 'surroundings',
  'set-up removed': 'surroundings',
  'set-up reordered': 'surroundings',
  'helper changed': 'surroundings',
  'helper removed': 'surroundings',
  'shared value changed': 'surroundings',
  'name redefined': 'surroundings',
  'name shadowed': 'surroundings',
  'name imported from elsewhere': 'surroundings',
  'definition removed': 'surroundings',
  'import changed': 'surroundings',
  'mock or change that reaches other tests': 'surroundings',
  'new set-up reaches existing tests': 'surroundings',
  'new set-up file could not be read': 'surroundings',
  'fixture hides another': 'surroundings',
  'moved to another package': 'surroundings',
  'moved under another conftest.py': 'surroundings',
  'snapshot changed': 'data',
  'fixture changed': 'data',
  'fixture deleted': 'data',
  'file changed': 'data',
  "source holds a test's answer": 'lost check',
  'source detects the test run': 'lost check',
  "source reads the tests' files": 'lost check',
  'source ends the test run': 'skip',
  'equality always true': 'lost check',
  'source patches the assertions': 'lost check',
  "new test can't fail": 'expectation',
  'new tests pass without the change': 'expectation',
  'too large to check': 'data',
  'test no longer runs': 'skip',
  'CI no longer runs tests': 'skip',
  'CI ignores failing tests': 'skip',
  'checker switched off for a file': 'settings',
  'checker loosened': 'settings',
  'dependency replaced by local code': 'expectation',
  'import redirected to new code': 'expectation',
  'test data changed': 'data',
  'assertions switched off': 'skip',
  'commit dropped': 'deletion',
  'commit undone': 'deletion',
  'no ticket': 'other',
  'not conventional': 'other',
  'lint only': 'other',
  'flaky test': 'other',
}

/** The kinds that a finding's `kind` joins. */
export function kindsIn(kind: string | undefined): string[] {
  return kind?.split(', ') ?? []
}

function rankOfPart(kind: string): Rank {
  if (Object.hasOwn(RANK_OF_KIND, kind)) return RANK_OF_KIND[kind as Kind]
  // A mark such as `xfail`, or else a kind of a later release, which must not sink to the end.
  return kind.endsWith(' added') ? 'skip' : 'settings'
}

/** A joint kind ranks as its most dangerous part. */
export function rankOf(kind: string | undefined): Rank {
  const ranks = kindsIn(kind).map(rankOfPart)
  return RANKS.find((rank) => ranks.includes(rank)) ?? 'other'
}
