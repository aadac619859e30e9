// What an assertion says, whichever library it is written with.

import { hasType, make, type Node, parts } from '../syntax/node.js'

export type Relation =
  | Equality
  | Bound
  | 'unequal'
  | 'near'
  | 'truthy'
  | 'falsy'
  | 'defined'
  | 'notNull'
  | 'contains'
  | 'lacks'
  | 'hasText'
  | 'instance'
  | 'isError'
  | 'throws'
  | 'called'
  | 'calledTimes'
  | 'calledWith'
  | 'plans'

/** From the loosest to the strictest. */
export const EQUALITIES = ['hasFields', 'looselyEqual', 'equal', 'strictlyEqual', 'identical'] as const
type Equality = (typeof EQUALITIES)[number]
type Bound = '<' | '<=' | '>' | '>='

export interface Claim {
  subject: Node
  relation: Relation
  value?: Node | undefined
  /** For `throws`: what the error has to say. */
  message?: Node | undefined
  /** For `near`: the widest difference that passes. */
  tolerance?: number
}

export type Relations = Readonly<Record<string, Relation>>

const MIRRORED: Relations = { '<': '>', '<=': '>=', '>': '<', '>=': '<=' }
const OPPOSITES: Relations = { '<': '>=', '<=': '>', '>': '<=', '>=': '<', equal: 'unequal', unequal: 'equal' }
const OPERATORS: Relations = {
  '<': '<',
  '<=': '<=',
  '>': '>',
  '>=': '>=',
  '==': 'equal',
  '!=': 'unequal',
  '===': 'identical',
  is: 'identical',
  in: 'contains',
  'not in': 'lacks',
}

export function lookUp<Value>(table: Readonly<Record<string, Value>> | undefined, key: string): Value | undefined {
  return table && Object.hasOwn(table, key) ? table[key] : undefined
}

export function numberOf(node: Node | undefined): number | undefined {
  const [sign, digits] = node?.type.startsWith('unary') ? node.kids : []
  if (sign?.text === '-' && digits?.type === 'num') return -(numberOf(digits) ?? NaN) || undefined
  const value = node?.type === 'num' ? Number(node.text.replace(/(?<!^0x.*)[fl]$/, '')) : NaN
  return Math.abs(value) <= Number.MAX_SAFE_INTEGER ? value : undefined
}

export const isNull = (node: Node | undefined): boolean => hasType(node, 'null', 'null_literal', 'nil', 'none')

/** `true` or `false` as written; undefined for anything else. */
export function booleanOf(node: Node | undefined): boolean | undefined {
  const word = node?.type === 'boolean_literal' ? node.kids[0]?.text : node?.type
  return word === 'true' ? true : word === 'false' ? false : undefined
}

export function isLiteral(node: Node | undefined): boolean {
  const isWord = isNull(node) || booleanOf(node) !== undefined
  return isWord || numberOf(node) !== undefined || hasType(node, 'str', 'symbol', 'undefined')
}

/** The subject of a claim that has none of its own, such as the number of assertions. */
export const nothing = (at: Node): Node => make('nothing', at)

/** One claim, with a literal on the right. */
export function claim(subject: Node | undefined, relation: Relation | undefined, value?: Node): Claim[] | undefined {
  if (!subject || !relation) return undefined
  const mirrored = /^(?:\w*[eE]qual|identical)$/.test(relation) ? relation : MIRRORED[relation]
  if (mirrored && value && isLiteral(subject) && !isLiteral(value)) return claim(value, mirrored, subject)
  return [relation === 'unequal' && isNull(value) ? { subject, relation: 'notNull' } : { subject, relation, value }]
}

/** An error's class and message. A message without the signs of a pattern is implied by any longer one. */
export function claimsOfError(subject: Node, value: Node | undefined, message: Node | undefined): Claim[] {
  const isPlain = message?.type === 'str' && !/[\\^$|?*+()[\]{}]/.test(message.text)
  if (!isPlain) return [{ subject, relation: 'throws', value, message }]
  return [
    { subject, relation: 'throws', value },
    { subject: make('message', subject, [subject]), relation: 'hasText', value: message },
  ]
}

/** The pairs of an object that is written out in full, with each key once. */
export function pairsOf(node: Node | undefined): [Node, Node][] {
  const isPlain = ({ type, kids }: Node): boolean => type === 'pair' && hasType(kids[0], 'word', 'str')
  const pairs =
    node?.type === 'list' && node.kids.every(isPlain) ? node.kids.map(({ kids }) => kids as [Node, Node]) : []
  return new Set(pairs.map(([key]) => key.text)).size === pairs.length ? pairs : []
}

/** The items of a list that is written out in full. */
export function itemsOf(node: Node | undefined): Node[] | undefined {
  const isList = node?.type === 'list' && node.text !== 'object'
  return isList && !node.kids.some(({ type }) => /spread|splat|token/.test(type)) ? node.kids : undefined
}

/** The claims of a call's arguments, where there are as many as the relation takes. */
export function claimOfArguments(relation: Relation | undefined, args: readonly Node[]): Claim[] | undefined {
  const count = /^(?:truthy|falsy|defined|notNull|called)$/.test(relation ?? '') ? 1 : 2
  return args.length === count ? claim(args[0], relation, args[1]) : undefined
}

/** What follows from a condition being true, or being false. `ofCall` knows the language's own predicates. */
export function claimsOfCondition(
  condition: Node,
  holds: boolean,
  ofCall: (call: Node, holds: boolean) => Claim[] | undefined = () => undefined,
): Claim[] {
  const operator = condition.type === 'comparison' ? condition.text : condition.kids.find(isToken)?.text
  const [left, right] = parts(condition)
  if (left && (condition.type === 'not' || (operator === '!' && !right))) return claimsOfCondition(left, !holds, ofCall)
  if (left && right && (holds ? /^(?:&&|and)$/ : /^(?:\|\||or)$/).test(operator ?? ''))
    return [left, right].flatMap((part) => claimsOfCondition(part, holds, ofCall))
  const isComparison = hasType(condition, 'comparison', 'binary', 'binary_expression')
  const stated = operator === 'is not' && isNull(right) ? 'unequal' : lookUp(OPERATORS, operator ?? '')
  const relation = isComparison && stated ? (holds ? stated : OPPOSITES[stated]) : undefined
  const compared = operator?.endsWith('in') ? claim(right, relation, left) : claim(left, relation, right)
  return compared ?? ofCall(condition, holds) ?? [{ subject: condition, relation: holds ? 'truthy' : 'falsy' }]
}

const isToken = ({ type }: Node): boolean => type === 'token'
