// The places where source picks out some inputs by their value: branches, questions, rows of tables and collections.

import { booleanOf } from '../../../../project/languages/claims.js'
import { closest, collect, contains, hasType, type Node, parts, walk } from '../../../../project/syntax/node.js'
import { branchOf, isRow, lastName, literalsUnder, operationOf, valueOf } from '../../../../project/syntax/questions.js'

const CASE = /^(?:switch_case|expression_case|case_clause|match_arm|when|switch_block_statement_group|switch_rule)$/
const ASKS =
  /^(?:includes?|has|contains|equals|index(?:Of)?|(?:starts?|ends?)_?with|Has(?:Pre|Suf)fix|test|search|(?:full)?match(?:es|String)?)[?!]?$/i
const PAIRS_UP = /^(?:set|put|insert|Store|[rR]eplace(?:All)?|g?sub)$/
const COMPARES_OR_JOINS = /^(?:[=!]==?|[<>]=?|is|(?:not )?in|&&|\|\||and|or)$/
/** The lower bound of a narrow range is more than this share of the upper. */
const NARROW = 0.9

export interface SpecialCase {
  node: Node
  /** The literals that an input is compared with, and the numbers that bound it or its length. */
  keys: Node[]
  bounds: Node[]
  /** The literals of its result. Undefined where it has none, or one that depends on a variable. */
  answers: Node[] | undefined
  /** It is taken for endlessly many inputs. */
  isOpen: boolean
  /** The table or `switch` that it is one row of. */
  table?: Node | undefined
}

const signOf = (node: Node): string => operationOf(node)?.sign ?? ''
/** A map whose values are `true` is a set, and no table. */
const isEntry = (node: Node): boolean => node.type === 'pair' && booleanOf(node.kids.at(-1)) !== true
const isLimit = (node: Node): boolean =>
  /^[<>]=?$/.test(signOf(node)) || /^(?:length|len)$/.test(lastName(operationOf(node)?.left))

function isConstant(node: Node, hops = 0): boolean {
  return !contains(node, (inner) => {
    if (inner.type !== 'name' || inner.binds) return hasType(inner, 'this', 'self', 'function')
    const value = valueOf(inner)
    const isWorkedOut =
      !!value && !!inner.binding?.scope.parent && contains(value, ({ type, text }) => type === 'call' && !text)
    if (value) return isWorkedOut || hops > 2 || !isConstant(value, hops + 1)
    // A name from the top of the file is an import, a function or a type.
    return inner.text.startsWith('.') || !!inner.binding?.scope.parent
  })
}

function lastStep(node: Node): Node {
  const last = node.type === 'block' ? node.kids.findLast(({ text }) => text !== 'break') : undefined
  return last ? lastStep(last) : node
}

function answersOf(result: Node): Node[] | undefined {
  const step = lastStep(result)
  if (/^(?:throw|raise)_statement$/.test(step.type)) return []
  const value = step.type === 'assign' ? (step.kids.at(-1) as Node) : step
  return isConstant(value) && !branchOf(value) ? literalsUnder(value) : undefined
}

function specialCase(node: Node, question: readonly Node[], result?: Node, table?: Node): SpecialCase {
  const isVariable = (part: Node): boolean => part.type === 'name' && !isConstant(part)
  const isInTable = (literal: Node): boolean => !table && !!closest(literal, (one) => isRow(one) || isEntry(one))
  const literals = question.flatMap((part) => (part.type === 'word' ? part : literalsUnder(part, isVariable)))
  const limits = question.flatMap((part) => collect(part, isLimit)).flatMap((limit) => literalsUnder(limit, isVariable))
  const isInFormula = ({ parent }: Node): boolean =>
    !!parent && (/^[-+*/%]$/.test(signOf(parent)) || /subscript|index/.test(parent.type))
  const bounds = limits.filter(({ type }) => type === 'num')
  const keys = literals.filter(
    (one) => !limits.includes(one) && !isInFormula(one) && !(isInTable(one) && !isInTable(node)),
  )
  const ends = bounds.map(({ text }) => Number.parseFloat(text))
  const isNarrow = ends.length > 1 && Math.min(...ends) > NARROW * Math.max(...ends)
  const hasRemainder = question.some((part) => contains(part, (one) => signOf(one) === '%'))
  const isOpen = hasRemainder || (keys.length === 0 && !isNarrow)
  return { node, keys, bounds, answers: result && answersOf(result), isOpen, table }
}

const isQuestion = (node: Node): boolean =>
  COMPARES_OR_JOINS.test(signOf(node)) || (node.type === 'call' && ASKS.test(lastName(node)))

function specialCaseAt(node: Node): SpecialCase | undefined {
  const branch = branchOf(node)
  if (branch) {
    const [side, otherSide] = branch.sides
    if (!signOf(branch.condition).startsWith('!')) return specialCase(node, [branch.condition], side)
    // Without an `else`, the answer may be the next statement.
    const next = otherSide ? undefined : node.parent?.kids[node.parent.kids.indexOf(node) + 1]
    const answer = next?.type === 'exit' && answersOf(next)?.length ? next : undefined
    return specialCase(answer ?? node, [branch.condition], answer ?? otherSide)
  }
  const all = parts(node).filter(({ text }) => text !== 'break')
  const [first, second, third] = all
  const last = all.at(-1)
  if (!first || !last) return undefined
  if (
    CASE.test(node.type) ||
    (isEntry(node) && node.parent?.type === 'list') ||
    (isRow(node) && node.parent?.type !== 'pair')
  ) {
    const labels = all.slice(0, -1).filter(({ type }) => !/statement$|^(?:assign|declare|call)$/.test(type))
    return specialCase(node, labels, last, node.parent)
  }
  if (node.type === 'call' && second && PAIRS_UP.test(lastName(first))) return specialCase(node, [second], third)
  if (node.type === 'assign' && /subscript|index/.test(first.type))
    return {
      ...specialCase(node, [], last, node.parent),
      keys: parts(first)
        .slice(1)
        .filter(({ kids }) => !kids[0]),
    }
  if (isQuestion(node) || hasType(node, 'list', 'set', 'array_expression')) return specialCase(node, [node])
  // The last step of a function is what it gives in every other case.
  if (node.type === 'function' && last.kids.length > 0)
    return { ...specialCase(lastStep(last), [], last), isOpen: collect(last, (one) => !!branchOf(one)).length > 0 }
  return undefined
}

/** Each literal picks out inputs in one of them only: the outermost, and a question before the collection that it names. */
export function specialCasesIn(root: Node, isWanted: (node: Node) => boolean): SpecialCase[] {
  const found: SpecialCase[] = []
  walk(root, (node) => {
    if (node.type === 'test' || node.kids.length === 0 || (node.parent && !isWanted(node))) return false
    const one = specialCaseAt(node)
    if (one) found.push(one)
    return true
  })
  const taken = new Set<Node>()
  const isCollection = ({ node, table }: SpecialCase): number => Number(!table && hasType(node, 'list', 'set'))
  return found
    .toSorted((a, b) => isCollection(a) - isCollection(b))
    .filter(({ keys, bounds, answers }) => {
      const own = [...keys, ...bounds]
      const isNew = own.length === 0 || !!answers?.length || own.some((literal) => !taken.has(literal))
      for (const literal of own) taken.add(literal)
      return isNew
    })
}
