// What a test command calls through a wrapper, or in a way that can't be told. Each such script is compared by itself.

import { callAnywhere } from '../../../../project/runners/call.js'
import type { Callee } from '../../../../project/test-command/callees.js'
import { scriptsNamed } from '../../../../project/test-command/script-call.js'
import type { Commands } from './commands.js'
import type { Step } from './step.js'

/** A script, target or shell file before and after a push. Undefined where that version does not have it. */
export interface Versions {
  name: string
  old: Step[] | undefined
  now: Step[] | undefined
}

function nameOf({ kind, name }: Callee): string {
  if (kind === 'line') return 'what the test command calls'
  return kind === 'file' ? name : `the ${name || 'first'} ${kind}`
}

/** `isHeld` says that the command itself is held, which covers what it no longer calls. */
export function behindWrappers(
  [was, is]: readonly [Commands, Commands],
  { old = [], now = [] }: Versions,
  isHeld: boolean,
): Versions[] {
  const stillCalled = is.behind(now)
  return [...was.behind(old)].flatMap(([id, { callee, steps }]) => {
    const after = stillCalled.get(id)?.steps
    if (!after && (isHeld || is.stepsOf(callee))) return []
    return { name: nameOf(callee), old: steps.filter((step) => !was.lacks(step) || is.lacks(step)), now: after }
  })
}

/**
 * The scripts of a workspace's package that run tests, and that `names` may call, as `turbo run unit` does.
 * The root also names its packages' builds, which are free to change.
 */
export function calledFromRoot(commands: Commands, scripts: readonly string[], names: readonly string[]): string[] {
  const runsTests = (script: string): boolean =>
    commands
      .reached(commands.script(script) ?? [])
      .some(({ words }) => callAnywhere(words) || words.some((word) => /\b(?:test|spec)s?[./]/.test(word)))
  return [...new Set(names.flatMap((name) => scriptsNamed(name, scripts)))].filter(runsTests)
}
