// A project's settings: those of every rule, read from the working tree or from a commit.

import { join } from 'node:path'
import * as v from 'valibot'
import type { Snapshot } from '../git/objects.js'
import type { Repo } from '../git/types.js'
import { readText } from '../host/text-file.js'
import { type Found, parseTable, settingsFiles } from '../settings/parse.js'
import { projectFolder } from '../settings/project-folder.js'
import {
  neitherIsStricter,
  onIsStricter,
  schemaOf,
  setting,
  strictestFirst,
  type ValuesOf,
} from '../settings/setting.js'
import { RULES } from './index.js'

/** The settings that belong to no rule on a push. */
const OTHER_SETTINGS = {
  $schema: setting({ schema: v.optional(v.string()), stricter: neitherIsStricter }),
  actions: onIsStricter(true, 'Keep agents from watching or rerunning GitHub Actions.'),
  turnEnd: setting({
    schema: v.optional(
      v.pipe(
        v.union([
          v.pipe(v.number(), v.minValue(0, 'a number of seconds'), v.maxValue(900, 'at most 900 seconds')),
          v.literal(false),
        ]),
        v.description(
          "The longest suite, in seconds, that an agent's turn waits for. false: the end of a turn is not checked.",
        ),
      ),
      90,
    ),
    stricter: (before, after) => (after === false || (before !== false && before > after) ? before : after),
  }),
  approvers: strictestFirst(
    ['others', 'writers'],
    'writers',
    "Who may approve a pull request's hold. others: not its author.",
  ),
}

type TablesOf<Rules> = Rules extends readonly [{ settings: infer Table }, ...infer Rest]
  ? Table & TablesOf<Rest>
  : unknown

export const SETTINGS = Object.assign({}, ...RULES.map(({ settings }) => settings), OTHER_SETTINGS) as TablesOf<
  typeof RULES
> &
  typeof OTHER_SETTINGS

export type Settings = ValuesOf<typeof SETTINGS>
export type FoundSettings = Found<Settings>

export const DEFAULT_SETTINGS: Settings = v.parse(schemaOf(SETTINGS), {})

/** The settings in the files that `textOf` gives. Invalid ones throw a SettingsError. */
export function parseSettings(folder: string, textOf: (file: string) => string | undefined): FoundSettings {
  return parseTable(SETTINGS, folder, textOf) ?? { settings: DEFAULT_SETTINGS, written: [] }
}

/** The settings of the working tree: for commits and agents' commands, never for a push. */
export function workingSettings(repo: Repo, folder: string = projectFolder(repo)): FoundSettings {
  return parseSettings(folder, (file) => readText(join(repo.cwd, file)))
}

export function committedSettings(files: Snapshot, folder: string): FoundSettings {
  const texts = files.read(settingsFiles(folder))
  return parseSettings(folder, (file) => texts.get(file))
}
