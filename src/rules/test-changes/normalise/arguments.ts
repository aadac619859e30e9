// Calls whose arguments are the same, parameter by parameter.

import { closest, collect, hasType, type Node, pathOf, print } from '../../../project/syntax/node.js'
import type { CodeMatcher } from '../pair/statements.js'
import { isAssertion, riskOf } from '../read/effects.js'
import type { Parameter } from './declarations.js'
import type { Source } from './source.js'
import { bareName } from './spellings.js'

function byName(args: readonly Node[], parameters: readonly Parameter[]): Map<string, Node> | undefined {
  const placed = parameters.filter(({ isKey }) => !isKey)
  const keysAt = parameters.findIndex(({ isKey }) => isKey)
  const given = args.flatMap((arg, at) => (at === keysAt && arg.text === 'object' ? arg.kids : [arg]))
  const named = new Map<string, Node>()
  let next = 0
  for (const arg of given) {
    const name = arg.type === 'pair' ? arg.kids[0]?.text : placed[next++]?.name
    if (!name || named.has(name) || /spread|splat|variadic/.test(arg.type)) return undefined
    named.set(name, arg.type === 'pair' ? (arg.kids[1] as Node) : arg)
  }
  return named
}

/** The name of the function or class that a call calls. A spy is known by what it was put on. */
function calledBy(callee: Node): string {
  const declaration = callee.binding?.declared[0]?.parent
  const spied =
    declaration?.type === 'declare' ? collect(declaration, (node) => pathOf(node).endsWith('spyOn()'))[0] : undefined
  const [name = '', owner] = pathOf(callee).split('.').toReversed()
  return spied?.kids[2]?.text ?? (name === 'new' && owner && /^[A-Z]/.test(owner) ? owner : bareName(name))
}

/** Whether a new argument hands the code the very value that is expected of it. */
function givesAnswer(value: Node, call: Node): boolean {
  const statement = closest(call, ({ parent }) => parent?.type === 'block')
  const isAnswer = (node: Node): boolean => node !== call && (print(node) === print(value) || node.kids.some(isAnswer))
  return hasType(value, 'num', 'str', 'list') && !!statement && isAssertion(statement) && isAnswer(statement)
}

/** An argument may follow its parameter to another place, or be new where the source now requires it. */
export function keepsArguments(old: Node, now: Node, matcher: CodeMatcher, source: Source): boolean {
  const [[from, ...was], [to, ...is]] = [old.kids, now.kids]
  if (!from || !to || is.length === 0 || calledBy(from) !== calledBy(to)) return false
  const names = calledBy(from)
  const signatures = (['before', 'after'] as const).map(
    (side) =>
      source.parametersOf(side, names) ??
      (pathOf(from).endsWith('.new') ? source.parametersOf(side, 'new') : undefined),
  )
  const [before, after] = signatures
  const [had, has] = [before && byName(was, before), after && byName(is, after)]
  if (!before || !after || !had || !has || !matcher.same(from, to)) return false
  const isNew = (name: string): boolean => !before.some((one) => one.name === name)
  /** A parameter of a new name, in the place of one that is gone, is that one. */
  const successor = (name: string): string => {
    const there = after[before.findIndex((one) => one.name === name)]?.name
    return there && isNew(there) && !after.some((one) => one.name === name) ? there : name
  }
  const kept = new Set([...had.keys()].map(successor))
  // What a spy is expected to get is an expectation, and one more of them lets nothing through.
  const isExpected = !now.parent
  const isExplained = ([name, value]: [string, Node]): boolean => {
    const parameter = after.find((one) => one.name === name)
    const isNeeded = !!parameter && isNew(name) && (parameter.isRequired || isExpected)
    return kept.has(name) || (isNeeded && !givesAnswer(value, now) && !riskOf(value, (used) => matcher.isOld(used)))
  }
  const isKept = ([name, value]: [string, Node]): boolean => {
    const other = has.get(successor(name))
    return !!other && matcher.same(value, other)
  }
  return [...had].every(isKept) && [...has].every(isExplained)
}
