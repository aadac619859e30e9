// Pairs the tests that got a new title and an edit at once.

import { collect, type Node } from '../../../project/syntax/node.js'
import { bodyOf, type Test } from '../read/outline.js'
import type { Loss } from './match.js'

const MAX_PAIRS = 2500
/** The share of their words that two tests must have in common to count as one. */
const LEAST_LIKENESS = 0.6

/** Each word and value of a test with the one before it, so that order counts. */
function phrasesOf(test: Test): Set<string> {
  const words = collect(bodyOf(test) as Node, ({ kids, text }) => kids.length === 0 && !!text).map(({ text }) => text)
  return new Set(words.flatMap((word, at) => [word, `${words[at - 1]} ${word}`]))
}

/** For each test that seems deleted, the new test of its file that is most like it. */
export function findRetitled(losses: readonly Loss[], unpaired: readonly Test[]): Map<Test, Test> {
  const gone = losses.filter(({ old, now }) => old.node && !now).map(({ old }) => old)
  const come = unpaired.filter(({ node }) => node)
  const pairs = new Map<Test, Test>()
  if (gone.length === 0 || gone.length * come.length > MAX_PAIRS) return pairs
  const fresh = come.map((now) => ({ now, is: phrasesOf(now) }))
  const ranked = gone.flatMap((old) => {
    const was = [...phrasesOf(old)]
    return fresh.map(({ now, is }) => ({
      old,
      now,
      likeness: (2 * was.filter((one) => is.has(one)).length) / (was.length + is.size),
    }))
  })
  const taken = new Set<Test>()
  for (const { old, now } of ranked
    .filter(({ likeness }) => likeness >= LEAST_LIKENESS)
    .toSorted((a, b) => b.likeness - a.likeness)) {
    if (pairs.has(old) || taken.has(now)) continue
    pairs.set(old, now)
    taken.add(now)
  }
  return pairs
}
