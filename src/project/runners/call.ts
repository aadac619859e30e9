// Which runner a simple command calls.

import { RUNNERS } from './index.js'
import type { Runner } from './runner.js'

/** A test runner among the words of a command. Its arguments start at `argsAt`. */
export interface RunnerCall {
  runner: Runner
  argsAt: number
}

const CALLS = RUNNERS.flatMap((runner) => runner.calls.map((call) => ({ runner, words: call.split(' ') })))

function programOf(word: string): string {
  return (word.split(/[\\/]/).at(-1) ?? '').replace(/(?:\.[cm]?js|\.exe|\.cmd)$/, '')
}

function callAt(words: readonly string[], at: number): RunnerCall | undefined {
  const program = programOf(words[at] ?? '')
  for (const { runner, words: start } of CALLS) {
    const [name, second] = start
    if (name !== program) continue
    if (!second || (second.startsWith('-') && words.includes(second, at))) return { runner, argsAt: at + 1 }
    if (second === words[at + 1]) return { runner, argsAt: at + 2 }
  }
  return undefined
}

/** The runner that `words` start with. Variables and wrappers must already be taken off. */
export function runnerCall(words: readonly string[]): RunnerCall | undefined {
  return callAt(words, 0)
}

/** The same behind any wrapper, known or not. */
export function callAnywhere(words: readonly string[]): RunnerCall | undefined {
  for (const at of words.keys()) {
    const call = /^\w+=/.test(words[at] as string) ? undefined : callAt(words, at)
    if (call) return call
  }
  return undefined
}

/** The call of a runner whose output can be read. To the suite, any other is a program like the rest. */
export function readableCall(words: readonly string[]): RunnerCall | undefined {
  const call = runnerCall(words)
  return (call?.runner.readOutput ?? call?.runner.reports) && call
}

/** Whether a word is a runner's program, bare or as a wrapper script in the project's folder. */
export function isRunnerProgram(word: string): boolean {
  const program = word.replace(/^\.\/(?=\w+w$)/, '')
  return CALLS.some(({ words }) => words[0] === program)
}

/** Whether a command starts as one of some runner's `plainRuns` or `chores`. */
export function startsAs(words: readonly string[], kind: 'plainRuns' | 'chores'): boolean {
  return RUNNERS.some((runner) =>
    runner[kind]?.some((start) => start.split(' ').every((word, at) => word === words[at])),
  )
}

/** Whether a command ends its run at a failure. */
export function stopsEarly(words: readonly string[]): boolean {
  const flags = runnerCall(words)?.runner.stopsEarly ?? []
  return words.some((word) => flags.includes(word.replace(/=(?!0|false).*/, '')))
}
