// The places where source picks a result by a value: branches, cases and rows of tables.

import {
  calleeOf,
  closest,
  collect,
  contains,
  field,
  hasType,
  type Node,
  parts,
} from '../../../../project/syntax/node.js'
import { branchOf, lastName, operationOf, valueOf } from '../trees.js'
import { isTelling } from './fresh-values.js'
import { isRow, valuesIn } from './values.js'

export const CASE =
  /^(?:switch_case|expression_case|case_clause|match_arm|when|switch_block_statement_group|switch_rule)$/
const STORES = /^(?:set|put|insert|Store|replace|replaceAll)$/
const HAS_MEMBER = /^(?:includes|include\?|has|contains|Contains|matches!)$/
const MAKES_ERROR = /^(?:Err|errors\.New|fmt\.Errorf)$/
/** The lower bound of a narrow range is more than this share of the upper. */
const NARROW = 0.9

export interface Choice {
  node: Node
  /** The values that it is taken for. */
  inputs: string[]
  /** The values of its result. */
  answers: string[]
  /** Its result depends on no variable. */
  isConstant: boolean
  /** It gives its result back, or throws. */
  isFinal: boolean
  /** It only shifts a value by a fixed number. */
  isNudge?: boolean
  /** Nothing shows that it is meant for few inputs: it names none, or is a plain question that a rule may ask too. */
  mayBeRule?: boolean
  /** The table or `switch` that it is one row of. */
  table?: Node | undefined
}

function isConstant(node: Node, hops = 0): boolean {
  return !contains(node, (inner) => {
    if (inner.type !== 'name' || inner.binds) return inner.type === 'this' || inner.type === 'self'
    const value = valueOf(inner)
    if (value) return value.type !== 'function' && (hops > 2 || !isConstant(value, hops + 1))
    // A name from the top of the file is an import, a function or a type.
    return inner.text.startsWith('.') || !!inner.binding?.scope.parent
  })
}

/** A bound, a remainder or a length is a rule for many inputs. */
function isRule(node: Node): boolean {
  const operation = operationOf(node)
  if (!operation || /^(?:&&|\|\||and|or)$/.test(operation.sign)) return false
  const isAboutShape = (side: Node): boolean =>
    !!operationOf(side) || /^(?:length|len|size)$/.test(lastName(side)) || side.kids[0]?.text === 'typeof'
  return !/^(?:===?|is|in)$/.test(operation.sign) || isAboutShape(operation.left)
}

/** What went into a variable is not what it is compared with. */
const isVariable = (node: Node): boolean => node.type === 'name' && !isConstant(node)
const isNoInput = (node: Node): boolean => isRule(node) || isVariable(node)

function lastStep(node: Node): Node {
  const steps = node.type === 'block' ? node.kids.filter(({ text }) => text !== 'break') : []
  return steps.length > 0 ? lastStep(steps.at(-1) as Node) : node
}

function choice(node: Node, inputs: string[], result: Node, table?: Node): Choice {
  const step = lastStep(result)
  const isStored = step.type === 'assign' || step.type === 'declare'
  const value = (isStored ? step.kids[1] : undefined) ?? step
  const throws =
    /^(?:throw|raise)_statement$/.test(step.type) ||
    (!isStored && !branchOf(step) && contains(step, (part) => MAKES_ERROR.test(calleeOf(part))))
  const isValue = throws || step.type === 'exit' || !/statement$|^(?:loop|block)$/.test(step.type)
  const isFinal =
    isValue && !isStored && (step.type !== 'call' || result.type !== 'block' || node.type.endsWith('_expression'))
  const answers = throws || !isValue ? [] : valuesIn(value, ({ type }) => type === 'function')
  const sum = operationOf(step.kids.at(-1) ?? step)
  const isNudge = /[+-]=/.test(step.text)
    ? value.type === 'num'
    : /^[+-]$/.test(sum?.sign ?? '') && sum?.right.type === 'num'
  return { node, inputs, answers, isConstant: throws || (isValue && isConstant(value)), isFinal, isNudge, table }
}

function keyValues(key: Node): string[] {
  return key.type === 'word' ? [key.text] : valuesIn(key)
}

const isJoint = (node: Node): boolean => /^(?:&&|\|\||and|or)$/.test(operationOf(node)?.sign ?? '')
const isEquality = (node: Node): boolean => /^===?$/.test(operationOf(node)?.sign ?? '')
const isNegation = ({ type, kids }: Node): boolean => type === 'not' || kids[0]?.text === '!'
const hasRemainder = (node: Node | undefined): boolean =>
  !!node && contains(node, (part) => operationOf(part)?.sign === '%')

/** Whether a question says yes, or no, to just the values that it names. Undefined for any other code. */
function answerToNamed(node: Node): 'yes' | 'no' | undefined {
  const [first] = parts(node)
  if (isNegation(node)) return first && answerToNamed(first) === 'yes' ? 'no' : undefined
  if (node.type === 'call') return HAS_MEMBER.test(lastName(first)) ? 'yes' : undefined
  if (/subscript|index/.test(node.type)) return first && isConstant(first) ? 'yes' : undefined
  const { left, sign = '' } = operationOf(node) ?? {}
  if (left?.type !== 'name') return undefined
  return /^(?:===?|in)$/.test(sign) ? 'yes' : /^(?:!==?|not in)$/.test(sign) ? 'no' : undefined
}

/** A question whose answer is the result. Beside a rule it is an exception, as in `n % 2 == 1 and n != 91`. */
function questionAt(node: Node): Choice[] {
  const answer = answerToNamed(node)
  const whole = answer && closest(node, ({ parent }) => !parent || !isJoint(parent))
  if (!whole || !node.parent) return []
  const around = closest(node, ({ type }) => type === 'function')
  const isReturned = whole.parent?.type === 'exit' || (!!around?.kids[1] && lastStep(around.kids[1]) === whole)
  const joint = operationOf(node.parent)?.sign ?? ''
  const inputs = valuesIn(node, isVariable)
  const isOneOfMany = contains(whole, ({ type, text }) => type === 'str' && isTelling(text) && !inputs.includes(text))
  const isException = !isOneOfMany && (answer === 'no' ? /^(?:&&|and)$/ : /^(?:\|\||or)$/).test(joint)
  if (!isReturned && !(isException && hasRemainder(whole))) return []
  return [{ node, inputs, answers: [], isConstant: true, isFinal: true, mayBeRule: !isException }]
}

function isNarrowRange(condition: Node): boolean {
  const bounds = collect(condition, isRule).flatMap((bound) => valuesIn(bound, isVariable).map(Number))
  return bounds.length > 1 && Math.min(...bounds) > NARROW * Math.max(...bounds)
}

function isBranchByRule(node: Node): boolean {
  const condition = branchOf(node)?.condition
  return !!condition && !/^!==?$/.test(operationOf(condition)?.sign ?? '')
}

function branchAt(node: Node, condition: Node, [side, otherSide]: readonly Node[]): Choice[] {
  if (otherSide && /^!==?$/.test(operationOf(condition)?.sign ?? ''))
    return [choice(node, valuesIn(condition, isVariable), otherSide)]
  // A remainder picks many inputs, whatever it gives for them.
  if (!side || hasRemainder(condition)) return []
  const inputs = valuesIn(condition, isNoInput)
  const isNarrowed = isNarrowRange(condition) || contains(condition, isEquality)
  return [{ ...choice(node, inputs, side), mayBeRule: inputs.length === 0 && !isNarrowed }]
}

/** What the `switch` or `match` around a case looks at. */
function subjectOf({ parent }: Node): Node | undefined {
  const whole = closest(parent, ({ type }) => /_(?:statement|expression)$|^case$/.test(type))
  return whole && (field(whole, 'value') ?? parts(whole)[0])
}

function choicesAt(node: Node): Choice[] {
  const branch = branchOf(node)
  if (branch) return branchAt(node, branch.condition, branch.sides)
  const [first, ...rest] = parts(node)
  const last = rest.findLast(({ text }) => text !== 'break')
  if (first && /^(?:&&|and)$/.test(operationOf(node)?.sign ?? '') && hasType(last, 'num', 'str'))
    return branchAt(node, first, rest)
  const questions = questionAt(node)
  if (questions.length > 0) return questions
  // The last step of a function is what it gives in every other case.
  if (node.type === 'function' && last?.kids.length)
    return [{ ...choice(lastStep(last), [], lastStep(last)), mayBeRule: contains(last, isBranchByRule) }]
  if (!first || !last) return []
  if (CASE.test(node.type) && hasRemainder(subjectOf(node))) return []
  if (CASE.test(node.type))
    return [
      choice(
        node,
        rest
          .slice(0, rest.indexOf(last))
          .concat(first)
          .flatMap((part) => valuesIn(part, isRule)),
        last,
        node.parent,
      ),
    ]
  if (node.type === 'pair' && node.parent?.type === 'list') return [choice(node, keyValues(first), last, node.parent)]
  if (isRow(node) && node.parent?.type !== 'pair')
    return [
      choice(
        node,
        [first, ...rest.slice(0, -1)].flatMap((cell) => valuesIn(cell)),
        last,
        node.parent,
      ),
    ]
  if (node.type === 'call' && rest.length === 2 && STORES.test(lastName(first)))
    return [choice(node, valuesIn(rest[0] as Node), last, node.parent)]
  if (node.type === 'assign' && /subscript|index/.test(first.type))
    return [choice(node, valuesIn(parts(first).at(-1) as Node), last, node.parent)]
  return []
}

export function choicesIn(root: Node, isWanted: (node: Node) => boolean): Choice[] {
  return collect(root, ({ kids, type }) => kids.length > 1 || type === 'not')
    .flatMap((node) => (isWanted(node) ? choicesAt(node) : []))
    .filter(({ node }) => isWanted(node))
}
