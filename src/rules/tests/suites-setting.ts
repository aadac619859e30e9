// The `suites` setting, and which changes to it make a push test less.

import * as v from 'valibot'
import type { NamedSuite } from '../../project/suites/suite.js'
import { neitherIsStricter, setting } from '../../settings/setting.js'

export const command = v.pipe(v.string(), v.regex(/\S/, 'some text'))
export const seconds = v.pipe(
  v.number(),
  v.gtValue(0, 'a number of seconds above 0'),
  v.maxValue(86_400, 'at most 86400 seconds'),
)
export const globs = v.array(
  v.pipe(v.string(), v.regex(/^\s*[^\s!/]/, 'a relative path or glob that does not start with "!"')),
)

function key<Schema extends v.GenericSchema>(schema: Schema, description: string): v.OptionalSchema<Schema, undefined> {
  return v.optional(v.pipe(schema, v.description(description)) as unknown as Schema)
}

const SUITE_KEYS = {
  dir: key(command, "Its folder, from the guard's own."),
  run: key(command, 'Its command. Default: what is found in dir.'),
  setup: key(command, 'A command that runs before it.'),
  teardown: key(command, 'A command that runs after it, also after a failure or a stop.'),
  ready: key(command, 'A command that has to succeed within 30 s of tries before the tests start.'),
  env: key(v.record(v.string(), v.string()), 'Variables for all its commands.'),
  paths: key(
    v.pipe(globs, v.minLength(1, 'a list of at least one glob')),
    'Globs that reach it, in the place of those worked out.',
  ),
  results: key(command, 'A glob of the JUnit XML files that it writes, from dir.'),
  timeout: key(seconds, 'Seconds that it may run. Default: testTimeout.'),
}

type Suites = Record<string, NamedSuite> | undefined

/** Two commands or folders can't be ranked, and a set-up can rewrite any test. So only a time limit, and more paths, change freely. */
function asksNoLess(before: NamedSuite, after: NamedSuite): boolean {
  const fixed = ({ dir = '.', run, setup, teardown, ready, env = {} }: NamedSuite): string =>
    JSON.stringify([
      dir.replace(/^\.\/(?=.)|\/$/g, ''),
      run,
      setup,
      teardown,
      ready,
      Object.entries(env).toSorted(([a], [b]) => a.localeCompare(b)),
    ])
  const keepsPaths = before.paths ? before.paths.every((glob) => after.paths?.includes(glob)) : !after.paths
  return fixed(before) === fixed(after) && keepsPaths && (!before.results || before.results === after.results)
}

/** A suite may be added or renamed. Whether the found ones are all kept, when the setting comes or goes, is for the test-changes rule to see. */
function losesSome(before: Suites, after: Suites): boolean {
  const kept = Object.values(after ?? {})
  return Object.values(before ?? {}).some((suite) => !kept.some((other) => asksNoLess(suite, other)))
}

export const suitesSetting = setting({
  schema: v.optional(
    v.pipe(
      v.record(v.string(), v.strictObject(SUITE_KEYS)),
      v.description('The suites, by name, in the place of those found.'),
    ),
  ),
  // Like `test`: they run as changed, and the change is shown to a person.
  stricter: neitherIsStricter,
  isLoosened: losesSome,
  loosenedMessage: 'a suite was dropped, or what it runs was changed',
  loosenedKind: 'test command changed',
  entryKeys: Object.keys(SUITE_KEYS),
})
