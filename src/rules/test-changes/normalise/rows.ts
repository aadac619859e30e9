// Writes tables and subtests out, as one test for each row.

import { isLiteral } from '../../../project/languages/claims.js'
import type { Idioms } from '../../../project/languages/idioms.js'
import {
  type Binding,
  calleeOf,
  collect,
  contains,
  hasType,
  leaf,
  make,
  type Node,
  parts,
} from '../../../project/syntax/node.js'
import { testAround } from '../../../project/syntax/questions.js'
import { checksSomething, hasCall, stopOf } from '../read/effects.js'
import type { Side } from '../types.js'
import { copyOf, isWritten, jumps, parametersIn, rewrite, setApart, statementsIn, substituted } from './trees.js'

const MAX_ROWS = 60
/** On the statements that came from one row or subtest. */
const CASE = 'case'

type Values = Map<Binding | undefined, Node>

/** The list that a node is, or names. */
function listOf(node: Node | undefined): Node | undefined {
  if (node?.type === 'name') {
    const declaration = isWritten(node.binding) ? undefined : node.binding?.declared[0]?.parent
    const list =
      declaration?.type === 'declare'
        ? listOf(declaration.kids[1]?.type === 'name' ? undefined : declaration.kids[1])
        : undefined
    return list?.table ? list : undefined
  }
  if (hasType(node, 'composite', 'reference_expression', 'array_creation_expression')) return listOf(node?.kids.at(-1))
  return node?.type === 'list' ? node : undefined
}

/** The rows that a loop goes through. Those of a record are its keys, or each key with its value. */
function rowsOfLoop(items: Node | undefined, known: Values): Node[] {
  const how = /^Object\.(keys|entries)$|\.(items)$/.exec(calleeOf(items))?.slice(1).join('')
  const named = how ? (items?.kids[1] ?? items?.kids[0]?.kids[0]) : items
  const list = listOf(named)
  if (!how || !list) return list?.kids ?? []
  if (named?.binding) known.set(named.binding, list)
  // Of two entries with one key, only the last counts.
  const entries = new Map(list.kids.map(({ type, kids: [key, value] }) => [type === 'pair' && key?.text, value]))
  return [...entries].flatMap(([key, value]) => {
    const name = leaf('str', list, key || '')
    return entries.has(false) ? [] : how === 'keys' ? name : make('list', list, [name, value])
  })
}

function fieldOf(row: Node, name: string | undefined): Node | undefined {
  const isPlain = row.type === 'list' && row.kids.every(({ type, kids }) => type === 'pair' && kids[0]?.type === 'word')
  return isPlain ? row.kids.findLast(({ kids }) => kids[0]?.text === name)?.kids[1] : undefined
}

/** Gives each variable of a pattern its part of a value. */
function fill(pattern: Node | undefined, value: Node | undefined, values: Values): boolean {
  if (!pattern || !value || /spread|splat|rest|default/.test(pattern.type + value.type)) return false
  if (pattern.type === 'name') return !isWritten(pattern.binding) && !!values.set(pattern.binding, value)
  const [first, second] = parts(pattern)
  if (pattern.type === 'parameter' || (pattern.type === 'params' && !second)) return fill(first, value, values)
  // Go's `for _, row := range rows`.
  if (first?.type === 'word' && first.text === '_' && pattern.kids.length === 2) return fill(second, value, values)
  if (pattern.type === 'object_pattern')
    return pattern.kids.every(({ kids: [key, name] }) => fill(name, fieldOf(value, key?.text), values))
  const isSequence = hasType(value, 'list', 'tuple_expression') && !value.kids.some(({ type }) => type === 'pair')
  return isSequence && pattern.type !== 'expression_list' && fillAll(parts(pattern), parts(value), values)
}

function fillAll(patterns: readonly Node[], row: readonly Node[], values: Values): boolean {
  return patterns.length > 0 && patterns.length <= row.length && patterns.every((one, at) => fill(one, row[at], values))
}

/** Code with a row's values in it, and `row.want` as the value that it picks. */
function withRow(code: Node, values: Values): Node {
  return rewrite(substituted(code, values), (copy) => {
    const [object, word] = copy.kids
    const isPick = copy.type === 'member' || (copy.type === 'subscript_expression' && word?.type === 'str')
    const picked = isPick && object && fieldOf(object, word?.text)
    return picked ? copyOf(picked) : copy
  })
}

/** A row that is more than plain values, such as one with a mark, is not written out. */
function isPlainRow(row: readonly Node[]): boolean {
  return !row.some((cell) => cell.type === 'pair' || contains(cell, (node) => !!stopOf(node)))
}

function unrolled(loop: Node, countsFromIndex: boolean): Node[] | undefined {
  const [pattern, items, body, more] = loop.kids
  const known: Values = new Map()
  const rows = rowsOfLoop(items, known)
  if (!pattern || !body || more || loop.text || jumps(body) || !checksSomething(body)) return undefined
  if (rows.length === 0 || rows.length > MAX_ROWS || !isPlainRow(rows)) return undefined
  // Loops inside loops would multiply.
  if (contains(body, ({ type }) => type === CASE) && rows.length * body.kids.length > MAX_ROWS) return undefined
  if (countsFromIndex && pattern.type === 'name') return undefined
  const filled = rows.map((row): [Values, Node] => [new Map(known), row])
  if (!filled.every(([values, row]) => fill(pattern, row, values))) return undefined
  return filled.map(([values], at) => make(CASE, loop, withRow(setApart(body, `${loop.start}.${at}`), values).kids))
}

/** A subtest as statements of its test, which has a `t` of its own. Any other test inside a test may never be run. */
function unwrapped(subtest: Node, test: Node, idioms: Idioms): Node | undefined {
  const [marks, body] = subtest.kids as [Node, Node]
  const [own, outer] = [body, test.kids[1]].map((func) => collect(func?.kids[0] as Node, ({ binds }) => binds))
  const isRunByTest = ({ type, kids: [name] }: Node): boolean =>
    type === 'runner' && !!name?.binding && name.binding === outer?.[0]?.binding
  const isSubtest = marks.kids.length === 0 ? idioms.nestsTests : marks.kids.every(isRunByTest)
  if (!isSubtest || !own || own.length > 1 || (own[0] && !outer?.[0]) || statementsIn(body).some(jumps))
    return undefined
  if (contains(body, (node) => !!stopOf(node))) return undefined
  const values: Values = new Map(own.map((name) => [name.binding, outer?.[0] as Node]))
  return make(CASE, subtest, substituted(setApart(body.kids[1] as Node, `${subtest.start}`), values).kids)
}

const flat = (node: Node): Node =>
  rewrite(node, (copy) => (copy.type === CASE ? make('splice', copy, copy.kids) : copy))

/** Where a test is nothing but its cases, each is a test too. The new side keeps the whole as well. */
function withCases(test: Node, side: Side): Node[] {
  const [marks, body, name] = test.kids as [Node, Node, Node | undefined]
  const cases = statementsIn(body).filter(({ type }) => type === CASE)
  const rest = statementsIn(body).filter(({ type }) => type !== CASE)
  const isData = ({ type, kids: [, value] }: Node): boolean =>
    type === 'declare' && !!value && (isLiteral(value) || !!listOf(value)?.table)
  if (cases.length === 0 || !rest.every(isData) || contains(body, (node) => !!stopOf(node))) return [flat(test)]
  const constants = rest.filter((statement) => !hasCall(statement))
  const apart = cases.map((one) => {
    const block = make('block', body.kids[1] as Node, [...constants, one])
    return flat({ ...test, kids: [marks, { ...body, kids: [body.kids[0] as Node, block] }, ...(name ? [name] : [])] })
  })
  return side === 'after' ? [...apart, flat(test)] : apart
}

function rowsOfTest(test: Node, idioms: Idioms): Node[] | undefined {
  const [marks, body, name] = test.kids as [Node, Node, Node | undefined]
  const parameters = parametersIn(body)
  const named = (mark: Node): Node => ({ ...mark, kids: mark.kids.map((part) => listOf(part) ?? part) })
  const [table, another] = marks.kids.flatMap((mark) => {
    const rows = idioms.rowsOf?.(named(mark), parameters)
    return rows ? { mark, rows } : []
  })
  if (!table || another || table.rows.length === 0 || table.rows.length > MAX_ROWS) return undefined
  const filled = table.rows.map((row): [Values, Node[]] => [new Map(), row])
  if (!filled.every(([values, row]) => isPlainRow(row) && fillAll(parameters, row, values))) return undefined
  const others = { ...marks, kids: marks.kids.filter((mark) => mark !== table.mark) }
  return filled.map(([values]) => {
    const func = { ...body, kids: [make('params', body), withRow(body.kids[1] as Node, values)] }
    return { ...test, kids: [others, func, ...(name ? [name] : [])] }
  })
}

/** A later test of the same name replaces an earlier one, so only one of a test's copies declares its name. */
function namedOnce(tests: Node[], at: Node): Node {
  const declared = at.kids[2]?.binding?.declared
  if (declared && declared.length > 1) return at
  return make(
    'splice',
    at,
    tests.map((test, place) => (place === 0 ? test : { ...test, kids: test.kids.slice(0, 2) })),
  )
}

export function withRowsWrittenOut(root: Node, side: Side, idioms: Idioms): Node {
  return rewrite(root, (copy, original) => {
    const outer = copy.type === 'loop' || copy.type === 'test' ? testAround(original.parent) : undefined
    if (copy.type === 'await' && copy.kids[0]?.type === CASE) return copy.kids[0]
    if (copy.type === 'loop' && original.parent?.type === 'block') {
      const cases = unrolled(copy, !!idioms.loopsOverIndexes)
      return cases ? make('splice', copy, outer ? cases : cases.flatMap(({ kids }) => kids)) : copy
    }
    if (copy.type !== 'test') return copy
    if (outer) return unwrapped(copy, outer, idioms) ?? flat(copy)
    const tests = (rowsOfTest(copy, idioms) ?? [copy]).flatMap((test) => withCases(test, side))
    return namedOnce(tests, flat(copy))
  })
}
