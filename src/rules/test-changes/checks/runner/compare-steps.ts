// Whether a changed command still runs all the tests that it ran, and still fails when they do.

import { callAnywhere, startsAs } from '../../../../project/runners/call.js'
import { Flags } from '../../../../project/runners/flags.js'
import { keepsArguments } from './arguments.js'
import { isChore } from './chores.js'
import type { ProjectFiles } from './selection.js'
import type { Step } from './step.js'

export function isTool({ words }: Step): boolean {
  return isChore(words) && !words.some((word) => /^\d?>(?!&|\/dev\/null)|\$\(|`/.test(word))
}

function isRun({ words }: Step): boolean {
  if (!startsAs(words, 'plainRuns')) return false
  const flags = new Flags(callAnywhere(words)?.runner)
  return !words.some((word) => flags.means(word, 'updates'))
}

/** The steps that were lost or loosened, and the new ones that could undo the rest. Both are empty when all is kept. */
export function compareSteps(
  old: readonly Step[],
  now: readonly Step[],
  files: ProjectFiles,
): { lost: Step[]; gained: Step[] } {
  const spelled = (steps: readonly Step[]): string =>
    JSON.stringify(steps.map(({ words, followedBy }) => [words, followedBy]))
  if (spelled(old) === spelled(now)) return { lost: [], gained: [] }
  const taken = new Set<Step>()
  const follows = (steps: readonly Step[], at: number): boolean => steps[at - 1]?.followedBy === '||'
  let next = 0
  const lost = old.filter((step, index) => {
    if (/^(?:echo|printf)$/.test(step.words[0] ?? '')) return false
    const fits = (other: Step, at: number): boolean => {
      if (
        taken.has(other) ||
        (other.followedBy !== step.followedBy && other.followedBy !== '&&') ||
        (follows(now, at) && !follows(old, index))
      )
        return false
      if (step.words.join('\0') === other.words.join('\0')) return at >= next || isTool(step) || isRun(step)
      return isTool(step)
        ? isTool(other) && step.words[0] === other.words[0] && step.words[0] !== 'set'
        : (at >= next || isRun(step)) && keepsArguments(step.words, other.words, files)
    }
    const at = now.findIndex(fits)
    if (at >= 0) taken.add(now[at] as Step)
    if (!isTool(step)) next = Math.max(next, at + 1)
    // `|| true` may go.
    return (
      at < 0 &&
      !(
        follows(old, index) &&
        /^(?:true|:|exit)$/.test(step.words[0] ?? '') &&
        now.every(({ followedBy }) => followedBy !== '||')
      )
    )
  })
  const isHarmless = (step: Step, at: number): boolean =>
    at >= next
      ? !follows(now, at) && now[next - 1]?.followedBy === '&&'
      : (isTool(step) || isRun(step)) && step.followedBy !== '||'
  const known = new Set(old.map(({ words, followedBy }) => words.join('\0') + followedBy))
  const gained = now.filter(
    (step, at) =>
      !taken.has(step) &&
      !isHarmless(step, at) &&
      !(isTool(step) && known.has(step.words.join('\0') + step.followedBy)),
  )
  return { lost, gained }
}
