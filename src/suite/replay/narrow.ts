// Turns a test command into one that runs only some files, where its runner is known.

import { posix } from 'node:path'
import { readableCall } from '../../project/runners/call.js'
import { narrowedWords } from '../../project/runners/narrowing.js'
import type { NamedTest } from '../../project/runners/types.js'
import { commandText, type SimpleCommand, simpleCommands } from '../../project/test-command/simple-commands.js'
import type { PlannedCommand } from '../../project/test-command/types.js'

const CHECKER = /^(?:eslint|prettier|standard|xo|biome|oxlint|oxfmt|stylelint|tsd|ruff|flake8|mypy)$/

/** More files or tests than this may not fit on a command line. */
const MAX_NAMED = 100

export interface Narrowed {
  step: PlannedCommand
  listsFiles: boolean
}

/** Whether a command simply runs after the one before it, in the same folder. */
function isPlain({ words, opening, isSyntax, folder, followedBy }: SimpleCommand): boolean {
  const movesOn = followedBy === '&&' || followedBy === ';'
  return movesOn && !isSyntax && opening.length === 0 && folder === '' && words[0] !== 'cd'
}

/** The step that runs only `files` (from the root), or undefined where the command can't be told to. */
function narrowStep(
  { folder, does }: PlannedCommand,
  files: readonly string[],
  tests?: readonly NamedTest[],
): Narrowed | undefined {
  const within = (file: string): string => posix.relative(`/${folder}`, `/${file}`)
  const inner = files.map(within)
  const own = tests?.flatMap(({ file, name }) => (files.includes(file) ? { file: within(file), name } : []))
  const parts = simpleCommands(does)
  const narrowings = parts.map(({ words }) => readableCall(words)?.runner.narrow)
  const fitting = narrowings.flatMap((found, at) => (inner.every((file) => found?.reads.test(file)) ? [at] : []))
  const [at] = fitting
  if (at === undefined || fitting.length > 1 || !parts.every(isPlain)) return undefined
  const run = parts[at] as SimpleCommand
  const words = narrowedWords(run.words, inner, own)
  if (!words || run.redirects.length > 0) return undefined
  // What comes before the runner may build what the tests need. A linter's view of the old files does not matter.
  const before = parts
    .slice(0, at)
    .filter(
      (part) => !readableCall(part.words) && !CHECKER.test(part.words[0] ?? '') && !part.words.includes('--noEmit'),
    )
  const line = [...before.flatMap((part) => [commandText(part), part.followedBy]), commandText(run, words)].join(' ')
  return { step: { folder, line, does: line }, listsFiles: narrowings[at]?.listsFiles ?? false }
}

/** Narrows each step to the files in its folder, or to `tests` of them. Undefined when that can't be done for every file. */
export function narrowSteps(
  steps: readonly PlannedCommand[],
  files: readonly string[],
  tests?: readonly NamedTest[],
): Narrowed[] | undefined {
  if (files.length === 0 || (tests ?? files).length > MAX_NAMED) return undefined
  const deepestFirst = steps.toSorted((a, b) => b.folder.length - a.folder.length)
  const owners = files.map((file) => deepestFirst.find(({ folder }) => !folder || file.startsWith(`${folder}/`)))
  const narrowed = [...new Set(owners)].map(
    (owner) =>
      owner &&
      narrowStep(
        owner,
        files.filter((_, at) => owners[at] === owner),
        tests,
      ),
  )
  return narrowed.every((found) => found !== undefined) ? narrowed : undefined
}
