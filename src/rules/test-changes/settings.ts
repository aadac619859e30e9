import * as v from 'valibot'
import type { Pusher } from '../../core/rule.js'
import {
  moreGlobsAreStricter,
  schemaOf,
  setting,
  strictestFirst,
  strictestOf,
  type ValuesOf,
} from '../../settings/setting.js'
import type { TestsValues } from '../tests/settings.js'

const MODES = ['block', 'masking', 'warn', 'off'] as const
const BY_PUSHER = {
  agents: strictestFirst(MODES, 'masking', 'The mode for any push that is not shown to come from a person.'),
  people: strictestFirst(MODES, 'masking', 'The mode for a push from a terminal, or under pushGuard.ask browser.'),
}

export type TestChangesMode = (typeof MODES)[number]
type Modes = TestChangesMode | ValuesOf<typeof BY_PUSHER>

export function modeFor(pusher: Pusher, modes: Modes): TestChangesMode {
  if (typeof modes === 'string') return modes
  if (pusher === 'unknown') return strictestOf(MODES)(modes.agents, modes.people)
  return pusher === 'person' ? modes.people : modes.agents
}

/** Agents and people are compared each by themselves, so a push can't trade one's mode against the other's. */
function stricterModes(before: Modes, after: Modes): Modes {
  const stricterFor = (pusher: Pusher): TestChangesMode =>
    strictestOf(MODES)(modeFor(pusher, before), modeFor(pusher, after))
  const [agents, people] = [stricterFor('agent'), stricterFor('person')]
  const isSame = (modes: Modes): boolean => modeFor('agent', modes) === agents && modeFor('person', modes) === people
  return [after, before].find(isSame) ?? { agents, people }
}

export const TEST_CHANGES_SETTINGS = {
  testFiles: moreGlobsAreStricter('Globs of test files, besides the usual names and folders.'),
  testChanges: setting({
    schema: v.optional(
      v.pipe(
        v.union([v.picklist(MODES), schemaOf(BY_PUSHER)]),
        v.description('What a change to an existing test does.'),
      ),
      'masking',
    ),
    stricter: stricterModes,
    keys: BY_PUSHER,
  }),
}

/** The comparison reads the test command, and the replay runs it. */
export type TestChangesValues = ValuesOf<typeof TEST_CHANGES_SETTINGS> & TestsValues
