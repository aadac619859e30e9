// The shell's variables that bear on what a runner runs.

import type { Environment } from '../../core/context.js'
import { RUNNERS } from './index.js'
import { spelling } from './names.js'
import type { Name } from './runner.js'

const WORD = /(?:"[^"]*"|'[^']*'|\S)+/g

function withoutFlags(options: string, flags: readonly Name[]): string | undefined {
  const words: string[] = options.match(WORD) ?? []
  const isDropped = spelling(flags)
  const kept = words.filter(
    (word, at) => !isDropped.test(word.replace(/^["']|["']$/g, '')) && !flags.includes(`${words[at - 1]}=`),
  )
  return kept.join(' ') || undefined
}

/** `env` without the variables, and the flags in variables, that would keep tests from running or failing. */
export function withoutSelection(env: Environment): Environment {
  const unset = RUNNERS.flatMap(({ unsetVariables }) => unsetVariables ?? [])
  const kept = Object.fromEntries(Object.entries(env).filter(([name]) => !unset.includes(name)))
  for (const [name, flags] of RUNNERS.flatMap(({ optionVariables }) => Object.entries(optionVariables ?? {}))) {
    if (kept[name] !== undefined) kept[name] = withoutFlags(kept[name], flags)
  }
  return kept
}
