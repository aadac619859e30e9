// The `bypass` rule on the agents' own settings, and on other files that are only the guard's business in part.

import { homedir } from 'node:os'
import { join } from 'node:path'
import { AGENTS } from '../agents/index.js'
import { readText } from '../host/text-file.js'
import { lostRegistration } from '../project/agents/registration.js'
import { settingsFiles as filesWithSettings } from '../settings/parse.js'
import type { Clone } from './clone.js'
import type { FileChange } from './file-changes.js'
import type { GuardFile } from './guard-files.js'

const TURN_END = /"turnEnd"\s*:\s*([\w.]+)/
const STARTS_GATE = 'the setting that starts the gate'
export const OWN_GIT_SECTION = /\[\s*push-?guard\b/i

/** Files of a project or a user, and the text with which each would switch the guard off or change it. */
const SWITCHES: readonly (readonly [file: string, text: RegExp, what?: string])[] = [
  ...AGENTS.flatMap(({ switches = {} }) => Object.entries(switches)),
  ['.gitconfig', OWN_GIT_SECTION, "the guard's settings in git"],
  ['.config/git/config', OWN_GIT_SECTION, "the guard's settings in git"],
]

/** `said` is all the text of the tool call. It stands in for a new text that can't be told. */
export function settingsFiles(clone: Clone | undefined, { rewrite }: FileChange, said: string): GuardFile[] {
  const textsOf = (path: string): [before: string, after: string | undefined] => {
    const before = readText(path) ?? ''
    return [before, rewrite?.(before)]
  }
  const entry = (root: string, file: string): GuardFile => ({
    path: join(root, file),
    what: STARTS_GATE,
    root,
    isChanged() {
      const [before, after = ''] = textsOf(join(root, file))
      return lostRegistration(file, clone?.folder() ?? '', before, after) !== undefined
    },
  })
  const switchIn = (root: string, [file, text, what = STARTS_GATE]: (typeof SWITCHES)[number]): GuardFile => ({
    path: join(root, file),
    what,
    isChanged() {
      const [before, after] = textsOf(join(root, file))
      // A change to git's settings can loosen the guard by taking a line away, too.
      if (text === OWN_GIT_SECTION) return text.test(before + (after ?? said))
      return after === undefined ? text.test(said) : text.test(after) && !text.test(before)
    },
  })
  const turnEndIn = (path: string): GuardFile => ({
    path,
    what: 'the turnEnd setting, which only a person may do',
    isChanged() {
      const [before, after] = textsOf(path)
      return after === undefined ? said.includes('turnEnd') : TURN_END.exec(before)?.[1] !== TURN_END.exec(after)?.[1]
    },
  })
  const ownSettings = clone
    ? filesWithSettings(clone.folder()).map((file) => turnEndIn(join(clone.repo.cwd, file)))
    : []
  const ofAgents = [homedir(), ...(clone ? [clone.repo.cwd] : [])].flatMap((root) => [
    ...AGENTS.map(({ file }) => entry(root, file)),
    ...SWITCHES.map((row) => switchIn(root, row)),
  ])
  return [...ownSettings, ...ofAgents]
}
