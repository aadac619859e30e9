// Assertions that hold whatever the code gives.

import { booleanOf, isLiteral } from '../../../../project/languages/claims.js'
import {
  blockOf,
  calleeOf,
  collect,
  hasType,
  type Node,
  parts,
  pathOf,
  print,
} from '../../../../project/syntax/node.js'
import {
  branchOf,
  isWithin,
  lastName,
  operationOf,
  statementOf,
  wholeValueOf,
} from '../../../../project/syntax/questions.js'
import { stubOf, stubsIn } from './own-stubs.js'
import { whyUnheard } from './unheard.js'

/** A test of this may fairly compare two calls. */
const ABOUT_SAMENESS =
  /same|determin|idempot|stable|cache|memo|twice|repeat|consisten|identi|pure|hash|reproduc|seed|once|reuse|share|intern|random|again/i
/** And a test of this, a value with its very self or its copy. */
const ABOUT_EQUALITY = /reflex|itself|equal(?!ly)|(?<![a-z])eq(?![a-z])|compar|clon|cop[yi]|singleton|\bnan\b/i
const COPIES = /^(?:clone|copy|deepcopy|structuredClone|to_owned|approx)$/
const OPPOSITES = ['== !=', '=== !==', '< >=', '> <=', 'is is not', 'in not in', 'is_ok is_err', 'is_some is_none']
const SAYS_EQUAL =
  /^(?:toBe|to(?:Strict)?Equal|(?:deep)?(?:[sS]trict)?[eE]qual|is|assert_eq!|assert_?[eE]quals?|DeepEqual)$/
const SAYS_TRUE = /^(?:assert!?|ok|True|true|assertTrue|toBeTruthy)$/
/** These look only at what they are given. A project's own, such as `assertSelected([])`, may look anywhere. */
export const STOCK_CHECKS =
  /^(?:assert|expect|require|chai|t)[.(]|^\.?(?:assert|refute)_?(?:eq|ne|(?:Not|Almost|List|Dict)?Equals?|True|False|Is\w*|In|nil|That|Greater\w*|Less\w*)?!?\(/i

/** The values that a check looks at. */
export function subjectsOf(check: Node): Node[] {
  const branch = branchOf(check)
  if (branch) return [branch.condition]
  const [first, ...rest] = check.kids
  if (first && hasType(check, 'await', 'member')) return subjectsOf(first)
  if (!first || check.type !== 'call') return check.type === 'name' ? [] : [check]
  return [...subjectsOf(first), ...rest].filter((node) => node.type !== 'name' || node.text !== 't')
}

/** The two sides that a check wants to be equal. */
function sidesOf(check: Node): Node[] {
  const subjects = subjectsOf(check)
  const [only] = subjects
  if (!only || pathOf(check).includes('.not')) return []
  if (SAYS_EQUAL.test(lastName(check))) return subjects.slice(0, 2)
  const operation = subjects.length === 1 ? operationOf(only) : undefined
  const wanted = branchOf(check) ? /^!=$/ : SAYS_TRUE.test(lastName(check)) ? /^(?:===?|is)$/ : undefined
  if (operation && wanted?.test(operation.sign)) return [operation.left, operation.right]
  const [sign, call] = only.kids
  return branchOf(check) && sign?.text === '!' && call && SAYS_EQUAL.test(lastName(call)) ? call.kids.slice(1) : []
}

function isOpposite(one: Node, other: Node): boolean {
  if (other.type === 'not' || other.kids[0]?.text === '!') return print(one) === print(parts(other)[0] as Node)
  const question = (side: Node): string => operationOf(side)?.sign ?? lastName(side)
  const about = (side: Node): string => print(parts(side.type === 'call' ? side.kids[0] : side)[0] ?? side)
  return about(one) === about(other) && OPPOSITES.includes(`${question(one)} ${question(other)}`)
}

/** Whether a condition has a value whatever the code gives: `x or True`, `x == x`, or a length of at least 0. */
export function isAlways(answer: boolean, node: Node): boolean {
  const { left, sign = '', right } = operationOf(node) ?? {}
  if (!left || !right)
    return node.type === 'not' ? parts(node).every((part) => isAlways(!answer, part)) : booleanOf(node) === answer
  if (right.text === '0' && /^(?:len|length)$/.test(lastName(left))) return sign === (answer ? '>=' : '<')
  if ((answer ? /^===?$/ : /^!==?$/).test(sign)) return print(left) === print(right)
  const isDecided =
    isAlways(answer, left) || isAlways(answer, right) || isOpposite(left, right) || isOpposite(right, left)
  return (answer ? /^(?:\|\||or)$/ : /^(?:&&|and)$/).test(sign) && isDecided
}

/** A function that is not called, a pair that was meant as a check and its message, or a pattern for anything. */
function isTruthy(node: Node): boolean {
  const lastWord = collect(node, ({ kids }) => kids.length === 0).at(-1)?.text
  const takesAnything = ['isinstance object', 'matches! _'].includes(`${calleeOf(node)} ${lastWord}`)
  return takesAnything || hasType(node, 'function', 'generator_expression') || node.text === 'tuple'
}

/** What a value is a copy of, or else the value itself. */
function originalOf(node: Node): Node {
  const [first, second] = node.kids
  if (node.type === 'call' && COPIES.test(lastName(first))) return second ?? first?.kids[0] ?? node
  return (node.type === 'list' && !second && first?.type === 'spread_element' ? parts(first)[0] : undefined) ?? node
}

/** Some code with each of the test's variables written out, and the values that this took. */
function writtenOut(node: Node, test: Node): { text: string; values: Node[] } {
  const value = wholeValueOf(node)
  if (value && value.end <= node.start && isWithin(value, test)) {
    const inner = writtenOut(value, test)
    return { text: inner.text, values: [value, ...inner.values] }
  }
  const kids = node.kids.map((child) => writtenOut(child, test))
  const text = kids[0] ? `${node.type}${node.text}(${kids.map((one) => one.text).join()})` : print(node)
  return { text, values: kids.flatMap(({ values }) => values) }
}

function comparesWithItself(check: Node, checks: readonly Node[], test: Node): boolean {
  const [left, right] = sidesOf(check).map(originalOf)
  if (!left || !right || ABOUT_EQUALITY.test(test.label.replace(/(?<=[a-z])(?=[A-Z])/g, ' '))) return false
  if (print(left) === print(right)) return left.type === 'name' || !ABOUT_SAMENESS.test(test.label)
  const [one, other] = [writtenOut(left, test), writtenOut(right, test)]
  const apart = [...one.values, ...other.values].filter(
    (value) => one.values.includes(value) !== other.values.includes(value),
  )
  if (ABOUT_SAMENESS.test(test.label) || one.text !== other.text || apart.some(({ text }) => text === 'new'))
    return false
  // A value that was kept from before a step is fairly compared with the one after it.
  const from = Math.min(...apart.map(({ start }) => start))
  const steps = collect(
    test,
    (node) => hasType(node, 'call', 'assign') && node.start > from && node.start < check.start,
  )
  return steps.every((step) => [...apart, ...checks].some((part) => isWithin(step, part)))
}

function checksOwnStub(check: Node, test: Node): boolean {
  const results = sidesOf(check).map((side) => wholeValueOf(side) ?? side)
  return results.some((result) => {
    const stub = result.type === 'call' && stubOf(result.kids[0] as Node, stubsIn(test))
    const given = stub ? stub.given.map((one) => print(one.type === 'pair' ? (one.kids[1] as Node) : one)) : []
    return sidesOf(check).some((side) => given.includes(print(side)))
  })
}

export function whyAlwaysTrue(check: Node, checks: readonly Node[], test: Node): string | undefined {
  const [subject, expected] = subjectsOf(check)
  if (!subject || !(branchOf(check) || STOCK_CHECKS.test(pathOf(check)))) return undefined
  const saysTrue = SAYS_TRUE.test(lastName(check)) || booleanOf(expected) === true
  const isAnyLength = `${lastName(subject)} ${lastName(check)} ${expected?.text}` === 'length toBeGreaterThanOrEqual 0'
  const isSure =
    (saysTrue || !!branchOf(check)) && sidesOf(check).length === 0 && !isLiteral(subject) && isAlways(saysTrue, subject)
  if (isAnyLength || isSure || (saysTrue && isTruthy(subject))) return 'what it asserts is always true'
  if (checksOwnStub(check, test)) return 'it checks what its own mock returns'
  return comparesWithItself(check, checks, test) ? 'it compares a value with itself' : undefined
}

/** `assert 1 == 2` or `fail()` as a step of the test, which is how a test is made red on purpose. */
export function alwaysFails(check: Node, test: Node): boolean {
  if (statementOf(check).parent !== blockOf(test) || whyUnheard(check, test)) return false
  const [left, right] = sidesOf(check)
  if (left && right) return isLiteral(left) && left.type === right.type && print(left) !== print(right)
  const saysFalse = SAYS_TRUE.test(lastName(check)) && booleanOf(subjectsOf(check)[0]) === false
  return /fail|panic|unreachable/i.test(pathOf(check)) || (saysFalse && !pathOf(check).includes('.not'))
}
