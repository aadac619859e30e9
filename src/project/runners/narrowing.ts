// Turns a runner's command into one that runs only some files.

import { posix } from 'node:path'
import { globMatcher } from '../../settings/globs.js'
import { runnerCall } from './call.js'
import { SWITCHES } from './common.js'
import { RUNNERS } from './index.js'
import { spelling } from './names.js'
import type { Narrowing } from './runner.js'
import type { NamedTest } from './types.js'

function selects(selector: string, file: string): boolean {
  const path = selector.replace(/^\.\//, '').replace(/\/?\.\.\.$/, '')
  return path === '.' || file.includes(path) || globMatcher([path])(file)
}

/** A runner's command, taken apart. */
interface Parts {
  narrow: Narrowing
  program: string[]
  /** The arguments that choose files. */
  selectors: string[]
  options: string[]
}

function partsOf(words: readonly string[]): Parts | undefined {
  const call = runnerCall(words)
  const narrow = call?.runner.narrow
  if (!call || !narrow) return undefined
  const args = words.slice(call.argsAt)
  if (args.some((word) => word === '--' || word === narrow.handsOn)) return undefined
  const switches = spelling([...SWITCHES, ...(narrow.switches ?? [])])
  const isSelector = (word: string, at: number): boolean => {
    const previous = args[at - 1] ?? ''
    const isValue = previous.startsWith('-') && !previous.includes('=') && !switches.test(previous)
    return !word.startsWith('-') && !isValue && !(at === 0 && switches.test(word))
  }
  const options = args.filter((word, at) => !isSelector(word, at) && !spelling(narrow.dropped).test(word))
  return { narrow, program: words.slice(0, call.argsAt), selectors: args.filter(isSelector), options }
}

/** The words that run only `files`, or only `tests` of them. Undefined where the command can't be told to. */
export function narrowedWords(
  words: readonly string[],
  files: readonly string[],
  tests?: readonly NamedTest[],
): string[] | undefined {
  const parts = partsOf(words)
  if (!parts) return undefined
  const { narrow, program, selectors, options } = parts
  // Selectors that miss a file may name what it is compiled to.
  const isMissed = selectors.length > 0 && files.some((file) => !selectors.some((selector) => selects(selector, file)))
  if (isMissed) return undefined
  const placeOf = (file: string): string => `./${narrow.byFolder ? posix.dirname(file) : file}`
  const selection = tests
    ? narrow.selectTests?.(tests.map(({ file, name }) => ({ file: placeOf(file), name })))
    : narrow.select([...new Set(files.map(placeOf))])
  return selection && [...program, ...options, ...selection]
}

/** Whether output says that the runner runs none of the files that it was given. */
export function foundNoTests(output: string): boolean {
  return RUNNERS.some(({ narrow }) => narrow?.noneFound?.test(output))
}
