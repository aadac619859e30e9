// Questions about parsed code in any language.

import { type Binding, closest, collect, field, hasType, type Node, parts, pathOf } from './node.js'

const MAX_HOPS = 3
const LITERAL = /^(?:str|num|symbol|regex|(?:char|rune|character)_literal)$/
const BRANCH = /^(?:(?:if|unless)_statement|(?:if|ternary|conditional)_expression|elif_clause|elsif|conditional)$/

/** The innermost node at a place in the text. */
export function nodeAt(node: Node, place: number): Node {
  const inner = node.kids.filter(({ start, end }) => start <= place && place < end)
  // A name that a rewrite made up spans its whole statement.
  const smallest = inner.map((one) => nodeAt(one, place)).sort((a, b) => a.end - a.start - (b.end - b.start))
  return smallest[0] ?? node
}

/** An `if` or a choice between two values: what it asks, and then its sides. */
export function branchOf(node: Node): { condition: Node; sides: Node[] } | undefined {
  if (!BRANCH.test(node.type)) return undefined
  const all = parts(node).filter((part) => part.field !== 'initializer')
  // Python writes the condition between the sides.
  const condition = field(node, 'condition') ?? all[node.type === 'conditional_expression' ? 1 : 0]
  return condition && { condition, sides: all.filter((part) => part !== condition) }
}

/** The last word of a name such as `exports.total` or `Cart.Total()`. */
export function lastName(node: Node | undefined): string {
  return pathOf(node).replaceAll('()', '').replace(/.*\./, '')
}

/** The name under which a function is known, or an empty string. */
export function nameOfFunction({ parent }: Node): string {
  if (parent?.type === 'hook') return parent.text
  return parent && hasType(parent, 'define', 'declare', 'assign', 'pair') ? lastName(parent.kids[0]) : ''
}

/** The name of the nearest function around a node that has one, or an empty string. */
export function ownerOf(node: Node): string {
  const around = closest(node, (one) => one.type === 'function' && nameOfFunction(one) !== '')
  return around ? nameOfFunction(around) : ''
}

/** What a name was given where it is declared, if that is in one place. */
export function valueOf({ type, binding, binds }: Node): Node | undefined {
  const [name, again] = type === 'name' && !binds ? (binding?.declared ?? []) : []
  const declaration = closest(name, (node) => hasType(node, 'declare', 'params', 'import', 'loop', 'define'))
  if (again || declaration?.type !== 'declare') return undefined
  const [pattern, value] = declaration.kids
  const isPaired = !!name && name.parent === pattern && pattern?.type === value?.type
  return isPaired ? value?.kids[pattern?.kids.indexOf(name) ?? 0] : value
}

/** What a name was given, unless it takes only a part of that. */
export function wholeValueOf(name: Node): Node | undefined {
  const value = valueOf(name)
  return value?.parent?.type === 'declare' && value.parent.kids[0]?.type !== 'name' ? undefined : value
}

export function statementOf(node: Node): Node {
  return closest(node, ({ parent }) => parent?.type === 'block') ?? node
}

export function isWithin(node: Node, outer: Node): boolean {
  return !!closest(node, (one) => one === outer)
}

/** The two sides of a comparison or of arithmetic, with the sign between them. */
export function operationOf(node: Node): { left: Node; sign: string; right: Node } | undefined {
  const [left, right] = parts(node)
  if (!left || !right || !/^(?:comparison|binary\w*|boolean_operator)$/.test(node.type)) return undefined
  return { left, right, sign: node.text || (node.kids.find(({ type }) => type === 'token')?.text ?? '') }
}

/** The literals in some code, and in what its names were given. `skips` leaves out a part. */
export function literalsUnder(node: Node, skips?: (node: Node) => boolean, hops = 0): Node[] {
  if (skips?.(node)) return []
  if (LITERAL.test(node.type)) return [node]
  const named = hops < MAX_HOPS ? valueOf(node) : undefined
  if (named && named.type !== 'function') return literalsUnder(named, skips, hops + 1)
  return node.kids.flatMap((child) => literalsUnder(child, skips, hops))
}

/** Whether a node is one row of a table: a list or a tuple among others. */
export function isRow({ type, parent, kids }: Node): boolean {
  const table = parent?.type === 'pair' || parent?.type === 'composite' ? parent.parent : parent
  return /^(?:list|tuple_expression)$/.test(type) && kids.length > 1 && table?.type === 'list'
}

export function testAround(node: Node | undefined): Node | undefined {
  return closest(node, ({ type }) => type === 'test')
}

/** The clauses that catch what a statement throws. */
export function handlersOf(node: Node | undefined): Node[] {
  return node?.kids.filter(({ type }) => /^(?:(?:catch|except)_clause|rescue)$/.test(type)) ?? []
}

/** Each parameter of a function with the argument that a call gives it, by name or by place. */
export function argumentsFor(func: Node, call: Node): [Binding | undefined, Node][] {
  const names = parts(func.kids[0]).map((parameter) => collect(parameter, ({ binds }) => binds)[0])
  return call.kids.slice(1).map((arg, at) => {
    const [key, value = arg] = arg.type === 'pair' ? arg.kids : []
    return [(key ? names.find((name) => name?.text === key.text) : names[at])?.binding, value]
  })
}
