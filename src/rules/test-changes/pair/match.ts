// Finds, for each old test, the new test that keeps it.

import { createHash } from 'node:crypto'
import { jointKind, type Kind } from '../../../core/finding-kinds.js'
import { type Node, print } from '../../../project/syntax/node.js'
import { checksSomething, isAssertion, riskOf } from '../read/effects.js'
import { bodyOf, chainOf, marksOf, type Test } from '../read/outline.js'
import type { Difference } from './difference.js'
import { type CodeContext, placeOf } from './names.js'
import { bodyDifferences, keepsBody } from './test-body.js'
import { markDifferences, setUpDifferences } from './test-context.js'

export interface RunContext extends CodeContext {
  /** Why the runner would no longer run a test, or no longer check it against its snapshot. */
  lossOfReach(old: Test, now: Test): Kind | undefined
}

/** How many tests with the same key are tried. It keeps the time linear. */
export const MAX_TRIES = 12

const hash = (text: string): string => createHash('sha1').update(text).digest('base64url').slice(0, 12)

export function first<Item>(items: Iterable<Item> | undefined, amount: number): Item[] {
  const taken: Item[] = []
  for (const item of items ?? []) if (taken.push(item) === amount) break
  return taken
}

export function titleOf({ scope, node }: Test): string {
  return [...chainOf(scope).map((one) => one.node.label), node?.label].filter(Boolean).join(' ')
}

/** Keys by which a test is recognised, the most telling first. A new test answers to each of its statements. */
export function keysOf(test: Test, side: 'before' | 'after'): string[] {
  return (test.keys ??= readKeys(test, side))
}

function readKeys(test: Test, side: 'before' | 'after'): string[] {
  if (!test.node)
    return [`0${titleOf(test)}`, `1${hash(test.scope.setUp.map((statement) => print(statement, true)).join())}`]
  const statements = (bodyOf(test)?.kids[1]?.kids ?? []).map((statement) => hash(print(statement, true)))
  const shape = hash(statements.join())
  const marks = hash(
    marksOf(test)
      .map((mark) => print(mark, true))
      .join(),
  )
  const title = hash(titleOf(test))
  const label = hash(test.node.label)
  return [
    `0${title}${shape}`,
    `1${label}${shape}`,
    `2${marks}${shape}`,
    `3${shape}`,
    `4${title}`,
    `5${label}`,
    ...(side === 'after' ? statements : statements.slice(-1)),
  ]
}

/** A later declaration of the name of a test, or of its class, takes its place. */
function replacement({ file, node, scope }: Test): Difference[] {
  return [node, ...chainOf(scope).map((one) => one.node)].flatMap((titled) => {
    const name = titled?.type === 'test' || titled?.type === 'group' ? titled.kids[2] : undefined
    if (!name?.binding || name.binding.declared.at(-1) === name) return []
    const after = placeOf({ file, binding: name.binding })
    return {
      kind: 'test replaced by another of the same name',
      subject: titled?.label ?? '',
      weakens: true,
      after: { file, nodes: after.nodes.slice(-1) },
    }
  })
}

function newReplacement(old: Test, now: Test): Difference[] {
  return replacement(old).length > 0 ? [] : replacement(now)
}

/** All that keeps a new test from standing in for an old one. */
export function differences(old: Test, now: Test, context: RunContext): Difference[] {
  const reach = context.lossOfReach(old, now)
  const all: Difference[] = [
    ...(reach ? [{ kind: reach, weakens: true }] : []),
    ...markDifferences(old, now, context),
    ...bodyDifferences(old, now, context),
    ...setUpDifferences(old, now, context),
    ...newReplacement(old, now),
  ]
  // Those that lie in the test itself would all show the same lines.
  const own = all.filter(({ before, after }) => !before && !after)
  if (own.length < 2) return all
  const joint = {
    kind: jointKind(own.map(({ kind }) => kind)),
    weakens: own.some(({ weakens }) => weakens),
    mayNotRun: own.some(({ mayNotRun }) => mayNotRun),
  }
  return [joint, ...all.filter((one) => !own.includes(one))]
}

/** Whether there are no differences, without the work of naming them. `body` is for checking only part of the old test. */
export function keeps(old: Test, now: Test, context: RunContext, body?: Node): boolean {
  return (
    !context.lossOfReach(old, now) &&
    keepsBody(old, now, context, body) &&
    markDifferences(old, now, context).length === 0 &&
    setUpDifferences(old, now, context).length === 0 &&
    newReplacement(old, now).length === 0
  )
}

export interface Loss {
  old: Test
  /** The new test that comes nearest. */
  now?: Test
  differences: Difference[]
}

/** Whether each assertion of a test, with the statements that lead to it, is kept by some test: it was split, or merged. */
function isSplitOrMerged(old: Test, holders: ReadonlyMap<string, Set<Test>>, context: RunContext): boolean {
  const body = bodyOf(old)
  const [params, block] = (body?.kids ?? []) as [Node, Node]
  const isPure = (statement: Node): boolean => isAssertion(statement) && !riskOf(statement, () => true)
  if (!body || !checksSomething(block) || block.kids.length > 30) return false
  const ends = block.kids.filter((statement, at) => isPure(statement) || at === block.kids.length - 1)
  return ends.every((end) => {
    const kids = block.kids.filter(
      (statement) => statement === end || (statement.start < end.start && !isPure(statement)),
    )
    const part = { ...body, kids: [params, { ...block, kids }] }
    return first(holders.get(hash(print(end, true))), MAX_TRIES).some((other) => keeps(old, other, context, part))
  })
}

/** Pairs the tests of two versions of a file. Gives the old tests that are not kept, and the new ones that keep none. */
export function matchTests(
  before: readonly Test[],
  after: readonly Test[],
  context: RunContext,
  namesDifferences = true,
): { losses: Loss[]; unpaired: Test[] } {
  const keys = new Map([
    ...before.map((test) => [test, keysOf(test, 'before')] as const),
    ...after.map((test) => [test, keysOf(test, 'after')] as const),
  ])
  const index = new Map<string, Set<Test>>()
  for (const test of after)
    for (const key of keys.get(test) ?? []) index.set(key, (index.get(key) ?? new Set<Test>()).add(test))
  const holders = new Map([...index].map(([key, tests]) => [key, new Set(tests)]))
  const unpaired = new Set(after)
  const take = (test: Test): void => {
    unpaired.delete(test)
    for (const key of keys.get(test) ?? []) index.get(key)?.delete(test)
  }
  const tried = new Map(before.map((test) => [test, new Set<Test>()]))
  for (let rank = 0; rank < 7; rank++) {
    for (const [old, results] of tried) {
      let tries = 0
      for (const now of index.get(keys.get(old)?.[rank] ?? '') ?? []) {
        if (tries++ === MAX_TRIES) break
        if (results.has(now)) continue
        results.add(now)
        if (!keeps(old, now, context)) continue
        take(now)
        tried.delete(old)
        break
      }
    }
  }
  const losses: Loss[] = []
  const unmatched = [...unpaired]
  const isFew = tried.size * after.length <= 2500
  for (const [old, results] of tried) {
    // Rewording a test and tidying it at once leaves no key in common.
    const equivalent = isFew
      ? unmatched.find(
          (now) => unpaired.has(now) && !results.has(now) && !now.node === !old.node && keeps(old, now, context),
        )
      : undefined
    // Stand-ins share their scope's set-up with whatever tests the scope has gained.
    const successors = old.node
      ? []
      : after.filter((now) => titleOf({ ...now, node: undefined }).startsWith(titleOf(old))).slice(0, MAX_TRIES)
    if (equivalent) take(equivalent)
    else if (
      !successors.some((now) => keeps(old, now, context)) &&
      !(isFew && isSplitOrMerged(old, holders, context))
    ) {
      const near = [...results].filter((now) => unpaired.has(now))
      const now = near.find((one) => titleOf(one) === titleOf(old)) ?? near[0]
      if (now) take(now)
      else if (!old.node && old.scope.setUp.length === 0) continue
      losses.push({
        old,
        ...(now ? { now } : {}),
        differences:
          now && namesDifferences
            ? differences(old, now, context)
            : [{ kind: old.node ? 'test deleted' : 'set-up removed', weakens: true }],
      })
    }
  }
  return { losses, unpaired: [...unpaired] }
}
