import * as v from 'valibot'
import { neitherIsStricter, setting, strictestFirst, type ValuesOf } from '../../settings/setting.js'
import { command, globs, seconds, suitesSetting } from './suites-setting.js'

export const TESTS_SETTINGS = {
  test: setting({
    schema: v.optional(
      v.pipe(
        v.union([command, v.literal(false)]),
        v.description('The test command, or false. Default: the test script.'),
      ),
    ),
    // Two commands can't be ranked: a changed one is run as changed, and shown to a person.
    stricter: (before, after) => (after === false ? before : after),
    isLoosened: (before, after) => before !== false && before !== after,
    loosenedMessage: 'the test command was changed',
    loosenedKind: 'test command changed',
  }),
  testSetup: setting({
    schema: v.optional(
      v.pipe(
        command,
        v.description('A command that runs before the suite. Default: the build script, if a found suite needs it.'),
      ),
    ),
    stricter: neitherIsStricter,
    // It can rewrite any test before that runs.
    isLoosened: (before, after) => after !== undefined && before !== after,
    loosenedMessage: 'the command that runs before the suite was changed',
    loosenedKind: 'test command changed',
  }),
  suites: suitesSetting,
  testCopy: setting({
    schema: v.optional(
      v.pipe(globs, v.description('Globs of ignored files, or paths beside the repository, that the suite needs.')),
      [],
    ),
    stricter: neitherIsStricter,
  }),
  testKeep: setting({
    schema: v.optional(v.pipe(globs, v.description('Ignored folders that last from one run to the next.')), []),
    stricter: (before, after) => after.filter((glob) => before.includes(glob)),
  }),
  testParallel: setting({
    schema: v.optional(v.pipe(v.boolean(), v.description('Suites of this clone may run at the same time.')), false),
    stricter: neitherIsStricter,
  }),
  testIn: strictestFirst(
    ['checkout', 'place'],
    'checkout',
    'place: run in the working tree when that is exactly the commit.',
  ),
  testAhead: setting({
    schema: v.optional(v.pipe(v.boolean(), v.description('Start the suite in the background after a commit.')), false),
    stricter: neitherIsStricter,
  }),
  testTimeout: setting({
    schema: v.optional(v.pipe(seconds, v.description('Seconds that a suite may run.')), 600),
    stricter: neitherIsStricter,
  }),
  knownFailures: strictestFirst(
    ['block', 'allow'],
    'block',
    'allow: tests that also fail on the destination branch do not block.',
  ),
  flakyTests: strictestFirst(['block', 'retry'], 'retry', 'block: a test that fails gets no second try.'),
  testScope: strictestFirst(
    ['all', 'affected', 'related'],
    'related',
    'all: the whole suite on each new tree. affected: whole suites and packages that a change reaches. related: of those, only the test files that were recorded to use it.',
  ),
}

export type TestsValues = ValuesOf<typeof TESTS_SETTINGS>
