// One program of a test command, as the hold compares it.

import { PACKAGE_MANAGER_NAMES } from '../../../../core/package-managers.js'
import { peeled, type SimpleCommand } from '../../../../project/test-command/simple-commands.js'
import { readShellLines } from '../../../../project/test-command/syntax.js'

export interface Step {
  /** All that is written for it. What is not understood stays here, and so has to stay the same. */
  words: string[]
  /** The operator that follows. The end of a command counts as `&&`: a failure there is the command's failure. */
  followedBy: string
  /** Where it is written, and as what. */
  file: string
  line: string
  command: SimpleCommand
  /** The calls that it stands in for, where one has an option such as `--prefix`, which may send it elsewhere. */
  callers?: SimpleCommand[]
  /** The calls of shell files that it stands in for, where one sets variables for the file. */
  variablesFrom?: Step[]
}

/** Wrappers that only find the program, so that one may come or go. The longer spellings stand first. */
const LAUNCHERS = [
  'npx -y',
  'npx --yes',
  'npx --no-install',
  'npx',
  'bunx',
  'cross-env',
  'env',
  'exec',
  ...[...PACKAGE_MANAGER_NAMES, 'bundle'].flatMap((tool) => [`${tool} exec --`, `${tool} exec`]),
  'uv run',
  'poetry run',
  'pipenv run',
  'python -m',
  'python3 -m',
].map((launcher) => launcher.split(' '))
const INSTALLED = /^(?:\.\/)?node_modules\/\.bin\//

function withoutLaunchers(words: string[]): string[] {
  const launcher = LAUNCHERS.find((one) => one.every((word, at) => word === words[at]))
  return launcher ? withoutLaunchers(words.slice(launcher.length)) : words
}

export function stepOf(command: SimpleCommand): Step {
  const { opening, front, words, redirects, followedBy, file, line } = command
  const all = [...opening, ...front, ...words, ...redirects.flatMap(({ value }) => value.split(' '))]
  return { words: withoutLaunchers(all.map((word) => word.replace(INSTALLED, ''))), followedBy, file, line, command }
}

/** The steps of a list of commands, one a line, without what they call. */
export function splitSteps(lines: string, file: string): Step[] {
  return peeled(readShellLines(lines), { file }).map(stepOf)
}

/** Whether a step is part of the test script that `npm init` writes. */
export function isPlaceholder({ line }: Step): boolean {
  return line.includes('no test specified')
}
