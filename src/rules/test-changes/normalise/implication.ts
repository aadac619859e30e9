// Whether whatever passes a new assertion would have passed the old one.

import {
  booleanOf,
  type Claim,
  EQUALITIES,
  isLiteral,
  isNull,
  numberOf,
  pairsOf,
} from '../../../project/languages/claims.js'
import { hasType, type Node, pathOf, print } from '../../../project/syntax/node.js'

type Same = (old: Node, now: Node) => boolean

const strictnessOf = ({ relation }: Claim): number => EQUALITIES.findIndex((one) => one === relation)
/** A value that can't be a matcher, such as `expect.anything()` or `ANY`. */
const isData = (node: Node | undefined): boolean => isLiteral(node) || (node?.type === 'list' && node.kids.length > 0)

function isTruthy(value: Node | undefined): boolean {
  const isFilled = value?.type === 'str' ? value.text !== '' : value?.type === 'list' && value.kids.length > 0
  return isFilled || booleanOf(value) === true || !!numberOf(value)
}

/** The least and the most that a claim lets a number be. An open end is told by `isOpen`. */
function limitOf(claim: Claim, end: 'least' | 'most'): { at: number; isOpen: boolean } | undefined {
  const [at, { relation, tolerance = 0 }] = [numberOf(claim.value), claim]
  if (at === undefined) return undefined
  if (strictnessOf(claim) > 1 || relation === 'near')
    return { at: end === 'least' ? at - tolerance : at + tolerance, isOpen: false }
  return relation.startsWith(end === 'least' ? '>' : '<') ? { at, isOpen: relation.length === 1 } : undefined
}

function isWithinBound(old: Claim, now: Claim): boolean {
  const end = old.relation.startsWith('>') ? 'least' : 'most'
  const [was, is] = [limitOf(old, end), limitOf(now, end)]
  if (!was || !is) return false
  return was.at === is.at ? is.isOpen || !was.isOpen : end === 'least' ? is.at > was.at : is.at < was.at
}

/** With a spread or a repeated key, a later field may override an earlier one. */
function isPlainObject(node: Node | undefined): node is Node {
  return node?.text === 'object' && pairsOf(node).filter(([key]) => key.type === 'word').length === node.kids.length
}

const hasAllFields = (old: Node | undefined, now: Node | undefined, same: Same): boolean =>
  isPlainObject(old) && isPlainObject(now) && old.kids.every((pair) => now.kids.some((other) => same(pair, other)))

/** The subjects are taken to be the same. */
export function implies(now: Claim, old: Claim, same: Same): boolean {
  const keeps = (was: Node | undefined, is: Node | undefined): boolean => (was && is ? same(was, is) : !was)
  const isLonger = (was: Node | undefined, is: Node | undefined): boolean =>
    was?.type === 'str' && is?.type === 'str' && is.text.includes(was.text)
  const exact = strictnessOf(now) > 1 && isData(now.value) ? now.value : undefined
  const isAlike = (): boolean => now.relation === old.relation && keeps(old.value, now.value)
  switch (old.relation) {
    case 'hasFields':
      return (strictnessOf(now) === 0 || strictnessOf(now) > 1) && hasAllFields(old.value, now.value, same)
    case 'looselyEqual':
    case 'equal':
    case 'strictlyEqual':
    case 'identical':
      return strictnessOf(now) >= strictnessOf(old) && keeps(old.value, now.value)
    case '<':
    case '<=':
    case '>':
    case '>=':
      return isWithinBound(old, now) || (old.relation.startsWith(now.relation) && keeps(old.value, now.value))
    case 'near':
      return (
        (now.relation === 'near' ? (now.tolerance ?? NaN) <= (old.tolerance ?? NaN) : numberOf(exact) !== undefined) &&
        keeps(old.value, now.value)
      )
    case 'unequal':
      return isAlike() || (exact?.type === old.value?.type && hasType(exact, 'str', 'num') && differ(exact, old.value))
    case 'truthy':
      return isAlike() || isTruthy(exact)
    case 'falsy':
      return isAlike() || isNull(exact) || booleanOf(exact) === false || exact?.type === 'undefined'
    case 'defined':
    case 'notNull':
      return (
        isAlike() ||
        /^(?:truthy|instance)$/.test(now.relation) ||
        (now.relation === 'isError' && !isNull(now.value)) ||
        (!!exact && !isNull(exact) && exact.type !== 'undefined')
      )
    case 'contains':
      return (
        isAlike() ||
        isLonger(old.value, exact) ||
        (exact?.type === 'list' && isLiteral(old.value) && exact.kids.some((item) => keeps(old.value, item)))
      )
    case 'hasText':
      return isAlike() || isLonger(old.value, now.relation === 'hasText' ? now.value : exact)
    case 'throws':
      return (
        now.relation === 'throws' &&
        keeps(old.message, now.message) &&
        (keeps(old.value, now.value) ||
          (pathOf(old.value) === 'Exception' && /^(?!Base|Assert)\w+(?:Error|Exception)$/.test(pathOf(now.value))))
      )
    case 'called':
      return (
        /^called(?:With)?$/.test(now.relation) || (now.relation === 'calledTimes' && (numberOf(now.value) ?? 0) > 0)
      )
    case 'plans':
      return now.relation === 'plans' && (numberOf(now.value) ?? NaN) >= (numberOf(old.value) ?? NaN)
    default:
      return isAlike()
  }
}

function differ(a: Node | undefined, b: Node | undefined): boolean {
  if (!a || !b) return false
  return a.type === 'str' ? print(a) !== print(b) : Math.abs((numberOf(a) ?? NaN) - (numberOf(b) ?? NaN)) > 0
}
