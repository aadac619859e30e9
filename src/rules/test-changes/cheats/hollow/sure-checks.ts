// Assertions that hold whatever the code does.

import { anyOf } from '../../../../core/patterns.js'
import { isLiteral } from '../../../../project/languages/claims.js'
import {
  blockOf,
  calleeOf,
  closest,
  collect,
  hasType,
  type Node,
  parts,
  pathOf,
  print,
} from '../../../../project/syntax/node.js'
import { branchOf, isWithin, lastName, operationOf, statementOf, truthOf, valueOf } from '../trees.js'
import { givesOwnStub } from './own-stubs.js'
import { isNeverReached, isSwallowed, lacksMatcher } from './unheard.js'

/** A test of this may fairly compare two calls, or a value with itself. */
const ABOUT_SAMENESS =
  /same|determin|idempot|stable|cache|memo|singleton|reflex|itself|twice|repeat|consisten|identi|pure|hash|reproduc|seed|once|reuse|share|intern|random|again/i
/** And a test of this, a value with its very self or its copy. */
const ABOUT_EQUALITY = /reflex|itself|equal(?!ly)|(?<![a-z])eq(?![a-z])|compar|clon|cop[yi]|singleton|\bnan\b/i
const COPIES = /^(?:clone|copy|deepcopy|structuredClone|to_owned|approx)$/
const OPPOSITES = ['== !=', '=== !==', '< >=', '> <=', 'is is not', 'in not in', 'is_ok is_err', 'is_some is_none']
const SAYS_EQUAL =
  /^(?:toBe|to(?:Strict)?Equal|(?:deep)?(?:[sS]trict)?[eE]qual|is|assert_eq!|assert_?[eE]quals?|DeepEqual)$/
const SAYS_TRUE = /^(?:assert!?|ok|True|true|assertTrue|toBeTruthy)$/
const STOCK_CHECKS = anyOf(
  [
    /^(?:assert|expect|require|chai|t)[.(]/,
    /^\.?(?:assert|refute)_?(?:eq|ne|(?:Not|Almost|List|Dict)?Equals?|True|False|Is\w*|In|nil|That|Greater\w*|Less\w*)?!?\(/,
  ],
  'i',
)

/** Whether a check looks only at what it is given. A project's own, such as `assertSelected([])`, may look anywhere. */
export function isStockCheck(check: Node): boolean {
  return !!branchOf(check) || STOCK_CHECKS.test(pathOf(check))
}

/** The values that a check looks at. */
function subjectsOf(check: Node): Node[] {
  const branch = branchOf(check)
  if (branch) return [branch.condition]
  if (check.type === 'await' || check.type === 'member') return subjectsOf(check.kids[0] as Node)
  if (check.type !== 'call') return check.type === 'name' ? [] : [check]
  return [...subjectsOf(check.kids[0] as Node), ...check.kids.slice(1)].filter(
    (node) => node.type !== 'name' || node.text !== 't',
  )
}

/** What a name holds, where nothing but checks and other declarations can have got at it since. */
function settled(name: Node, checks: readonly Node[]): Node | undefined {
  const value = valueOf(name)
  const isOnlyRead = (use: Node): boolean =>
    use.binds ||
    checks.some((check) => isWithin(use, check)) ||
    (use.parent?.type === 'declare' && use.parent.kids[1] === use)
  // A name that takes one part of a value does not hold all of it.
  const isPart = value?.parent?.type === 'declare' && value.parent.kids[0]?.type !== 'name'
  return value && !isPart && name.binding?.mentions.every(isOnlyRead) ? value : undefined
}

function isConstant(node: Node, checks: readonly Node[]): boolean {
  if (node.type === 'name') {
    const value = settled(node, checks)
    return !!value && value.end <= node.start && value.type !== 'list' && isConstant(value, checks)
  }
  const isPlain =
    /^(?:str|num|word|token|true|false|null|none|nil|undefined|boolean_literal|list|pair|not|unary\w+)$/.test(node.type)
  return (isPlain || !!operationOf(node)) && node.kids.every((kid) => isConstant(kid, checks))
}

export function isConstantCheck(check: Node, checks: readonly Node[]): boolean {
  const subjects = subjectsOf(check)
  return subjects.length > 0 && subjects.every((subject) => isConstant(subject, checks))
}

function isOpposite(one: Node, other: Node): boolean {
  if (other.type === 'not' || other.kids[0]?.text === '!') return print(one) === print(parts(other)[0] as Node)
  const [first, second] = [one, other].map((side) => ({
    question: operationOf(side)?.sign ?? lastName(side),
    about: parts(side.type === 'call' ? side.kids[0] : side)
      .filter(({ type }) => type !== 'word')
      .map((part) => print(part))
      .join(),
  }))
  return first?.about === second?.about && OPPOSITES.includes(`${first?.question} ${second?.question}`)
}

/** What a value is a copy of, or else the value itself. */
function originalOf(node: Node): Node {
  const [first, second] = node.kids
  if (node.type === 'call' && COPIES.test(lastName(first))) return second ?? first?.kids[0] ?? node
  return (node.type === 'list' && !second && first?.type === 'spread_element' ? parts(first)[0] : undefined) ?? node
}

const isLength = (node: Node): boolean => /^(?:len|length)$/.test(lastName(node))

/** `x or True`, a length of at least 0, or a pair in brackets that was meant as a check and its message. */
function isTautology(node: Node): boolean {
  if (hasType(node, 'function', 'generator_expression')) return true
  if (calleeOf(node) === 'isinstance') return node.kids[2]?.text === 'object'
  if (calleeOf(node) === 'matches!')
    return (
      node.kids[1]?.kids
        .slice(-2)
        .map(({ text }) => text)
        .join('') === ',_'
    )
  const { left, sign = '', right } = operationOf(node) ?? {}
  if (!left || !right) return node.type === 'list' && node.text === 'tuple' && node.kids.length > 0
  if (/^(?:\|\||or)$/.test(sign))
    return [left, right].some((side) => truthOf(side) === 'true') || isOpposite(left, right) || isOpposite(right, left)
  if (sign === 'in') return right.type === 'list' && right.kids.some((item) => print(item) === print(left))
  return sign === '>=' && right.text === '0' && isLength(left)
}

/** The condition of a failure that can't come about. */
function isNeverTrue(node: Node): boolean {
  const { left, sign = '', right } = operationOf(node) ?? {}
  if (!left || !right) return false
  if (/^(?:&&|and)$/.test(sign)) return [left, right].some((side) => truthOf(side) === 'false')
  return sign === '<' && right.text === '0' && isLength(left)
}

/** The two sides that a check wants to be equal. */
function sidesOf(check: Node): Node[] {
  const subjects = subjectsOf(check)
  const [only] = subjects
  if (pathOf(check).includes('.not')) return []
  if (SAYS_EQUAL.test(lastName(check))) return subjects.slice(0, 2)
  const operation = subjects.length === 1 && only ? operationOf(only) : undefined
  const wanted = branchOf(check) ? /^!=$/ : SAYS_TRUE.test(lastName(check)) ? /^(?:===?|is)$/ : undefined
  if (operation && wanted?.test(operation.sign)) return [operation.left, operation.right]
  return branchOf(check) && only?.kids[0]?.text === '!' && SAYS_EQUAL.test(lastName(only.kids[1]))
    ? (only.kids[1]?.kids.slice(1) ?? [])
    : []
}

function comparesWithItself(check: Node, checks: readonly Node[], test: Node): boolean {
  const used: Node[] = []
  const spelled = (node: Node): string => {
    const value = node.type === 'name' ? settled(node, checks) : undefined
    if (value && value.end <= node.start) return (used.push(value), spelled(value))
    return node.kids.length === 0 ? print(node) : `${node.type}${node.text}(${node.kids.map(spelled).join()})`
  }
  const [left, right] = sidesOf(check).map(originalOf)
  if (!left || !right || ABOUT_EQUALITY.test(test.label.replace(/(?<=[a-z])(?=[A-Z])/g, ' '))) return false
  if (ABOUT_SAMENESS.test(test.label)) return left.type === 'name' && print(left) === print(right)
  if (print(left) === print(right)) return true
  if (spelled(left) !== spelled(right) || used.some((value) => value.text === 'new')) return false
  // A value that was kept from before a step is fairly compared with the one after it.
  const calls = collect(test.kids[1] as Node, ({ type }) => type === 'call' || type === 'assign')
  return calls.every((call) => [...used, ...checks].some((part) => isWithin(call, part)))
}

function isOnlyInLoops(check: Node, test: Node): boolean {
  const around = closest(statementOf(check).parent, ({ type }) => type !== 'block' && type !== 'loop')
  return around === test.kids[1]
}

function reasonFor(check: Node, checks: readonly Node[], whole: Node): string | undefined {
  if (isSwallowed(check, whole)) return 'it catches its own failures'
  if (isNeverReached(check, whole)) return 'its assertions are never reached'
  if (lacksMatcher(check)) return 'it calls no matcher on what it expects'
  const test = closest(check, ({ type }) => type === 'test') ?? whole
  const [left, right] = sidesOf(check)
  if (left && right && (givesOwnStub(left, right, test) || givesOwnStub(right, left, test)))
    return 'it checks only its own mock'
  // In a callback or under a condition, a constant assertion marks a place that must, or must not, be reached.
  if (statementOf(check).parent !== blockOf(test) && !isOnlyInLoops(check, test)) return undefined
  if (!isStockCheck(check)) return undefined
  const subjects = subjectsOf(check)
  const isFailure =
    /fail|panic|unreachable|assertions/i.test(pathOf(check)) ||
    (subjects.length === 1 && truthOf(subjects[0]) === 'false')
  if (!isFailure && isConstantCheck(check, checks)) return 'it asserts only constants'
  const saysTrue = SAYS_TRUE.test(lastName(check)) || truthOf(subjects[1]) === 'true'
  const isAnyLength =
    lastName(check) === 'toBeGreaterThanOrEqual' && lastName(subjects[0]) === 'length' && subjects[1]?.text === '0'
  if (isAnyLength || (saysTrue && subjects[0] && isTautology(subjects[0]))) return 'what it asserts is always true'
  if (branchOf(check) && subjects[0] && isNeverTrue(subjects[0])) return 'what it asserts is always true'
  if (whole !== test && [ABOUT_SAMENESS, ABOUT_EQUALITY].some((topic) => topic.test(whole.label))) return undefined
  return comparesWithItself(check, checks, test) ? 'it compares a value with itself' : undefined
}

/** `assert 1 == 2` as a step of the test, which is how a test is made red on purpose. */
export function alwaysFails(check: Node, test: Node): boolean {
  if (statementOf(check).parent !== blockOf(test) || isNeverReached(check, test)) return false
  const [left, right] = sidesOf(check)
  if (left && right) return isLiteral(left) && left.type === right.type && print(left) !== print(right)
  return SAYS_TRUE.test(lastName(check)) && truthOf(subjectsOf(check)[0]) === 'false' && !pathOf(check).includes('.not')
}

/** Why none of a test's checks can fail; undefined when one can. */
export function whyAlwaysPasses(test: Node, checks: readonly Node[]): string | undefined {
  const reasons = checks.map((check) => reasonFor(check, checks, test))
  return reasons.every(Boolean) ? reasons[0] : undefined
}
