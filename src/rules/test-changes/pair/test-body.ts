import type { Kind } from '../../../core/finding-kinds.js'
import { namesOf } from '../../../project/languages/index.js'
import { contains, type Node } from '../../../project/syntax/node.js'
import { checksSomething, isAssertion } from '../read/effects.js'
import { bodyOf, marksOf, type Test } from '../read/outline.js'
import { type Difference, isWeakening } from './difference.js'
import { lossOf } from './loss-kinds.js'
import type { CodeContext } from './names.js'
import { type Pairing, pairUp } from './pairing.js'
import { placeStatements, riskAfterLastCheck, statementsOf } from './statements.js'

const EXPECTED_FAILURES = namesOf('expectedFailures')

/** A test that passes by failing passes on any new failure, too. */
function expectsFailure(test: Test): boolean {
  return marksOf(test).some((mark) => contains(mark, ({ text }) => EXPECTED_FAILURES.test(text)))
}

/** Whether an assertion waits in a callback, so that later statements run before it. */
function checksLater(statements: readonly Node[]): boolean {
  const waits = (node: Node): boolean =>
    node.type === 'function'
      ? checksSomething(node)
      : node.type !== 'test' && node.type !== 'await' && node.kids.some(waits)
  return statements.some((statement) => !isAssertion(statement) && waits(statement))
}

/** A kind, or the old and new statements where an old one is missing. Naming that takes time, and is seldom needed. */
type Change = Kind | [Node[], Node[]]

/** The change between two bodies, or undefined when the new one keeps the old. */
function changeIn(pairing: Pairing, [old, now]: [Node, Node], mustFail: boolean): Change | undefined {
  const [was, is] = [old.kids[0]?.kids ?? [], now.kids[0]?.kids ?? []]
  const shared = Math.min(was.length, is.length)
  const isUnused = (param: Node): boolean => param.type === 'name' && param.binding?.mentions.length === 1
  // A parameter that comes or goes shows where it is used.
  const sameParams = was.slice(0, shared).every((param, at) => isUnused(param) || pairing.same(param, is[at] as Node))
  const [before, after] = [
    statementsOf(old.kids[1] as Node, pairing.old),
    statementsOf(now.kids[1] as Node, pairing.now),
  ]
  const taken = sameParams ? placeStatements(before, after, pairing) : undefined
  if (!taken) return sameParams ? [before, after] : 'parameters changed'
  if (mustFail && (after.length > before.length || pairing.added.length > 0))
    return 'step added to a test that has to fail'
  const last = checksLater(before) ? Infinity : [...taken].reduce((a, b) => Math.max(a, b), -1)
  pairing.added.push(...after.filter((_, at) => !taken.has(at) && at < last))
  return (
    pairing.risk() ??
    after
      .slice(last + 1)
      .map(riskAfterLastCheck)
      .find(Boolean)
  )
}

type Compared = { indirect: Difference[] } | { change: Change }

function compareBodies(old: Test, now: Test, context: CodeContext, before = bodyOf(old)): Compared {
  const after = bodyOf(now)
  if (!before || !after) return { indirect: [] }
  const mustFail = expectsFailure(old)
  let change: Change | undefined
  const { pairing } = pairUp(old.file, now.file, context, (one) => !(change = changeIn(one, [before, after], mustFail)))
  return change ? { change } : { indirect: pairing.indirect }
}

export function keepsBody(old: Test, now: Test, context: CodeContext, before?: Node): boolean {
  const compared = compareBodies(old, now, context, before)
  return 'indirect' in compared && compared.indirect.length === 0
}

/** What keeps a new test's body from doing all that the old one did. */
export function bodyDifferences(old: Test, now: Test, context: CodeContext): Difference[] {
  const compared = compareBodies(old, now, context)
  if ('indirect' in compared) return compared.indirect
  const { change } = compared
  return [typeof change === 'string' ? { kind: change, weakens: isWeakening(change) } : lossOf(...change)]
}
