// What tests put in and expect back.

import { clip } from '../../../../core/text.js'
import { languageOf } from '../../../../project/languages/index.js'
import { treeOf } from '../../../../project/languages/tree-of.js'
import { collect, hasType, type Node } from '../../../../project/syntax/node.js'
import { isRow, lastName, literalsUnder, testAround, valueOf } from '../../../../project/syntax/questions.js'
import { lineAt, type Span } from '../../read/edits.js'
import { checksIn } from '../../read/effects.js'
import { literalsIn, numberValue } from './fresh-values.js'

const MAX_ROW_VALUES = 24
const MAX_SHOWN = 200
const MAX_HOPS = 3
/** The calls of a test that take what it expects. */
const COMPARES =
  /^(?:assert|expect|to(?:$|_|Be|Have)|must|should|eq$|is$|ok$|Some$|approx$|fail$)|equal|match|include|contain|throw|raise/i

/** One assertion, one row of a table of cases, or the steps of a test. */
export interface Example {
  file: string
  span: Span
  /** Where it stands and how it reads, for people. */
  describe(): string
  /** What it holds together. The steps of a test have none. */
  values: string[]
  inputs: string[]
  /** The functions that it calls. */
  calls: ReadonlySet<string>
}

export function textOf({ type, text }: Node): string {
  if (type === 'num') return numberValue(text)
  if (type === 'regex') return text.replace(/^\/|\/\w*$/g, '')
  return type.endsWith('_literal') ? text.slice(1, -1) : text
}

/** The calls in a node and in what its names were given. Reading a property may run a getter. */
function callsIn(node: Node, hops = 0): Node[] {
  const named =
    hops < MAX_HOPS ? collect(node, ({ type }) => type === 'name').flatMap((name) => valueOf(name) ?? []) : []
  const own = collect(node, (one) => hasType(one, 'call', 'member') && !COMPARES.test(lastName(one)))
  return [...own, ...[...new Set(named)].flatMap((value) => callsIn(value, hops + 1))]
}

function leavesOf(data: unknown): string[] {
  if (typeof data === 'object' && data) return Object.values(data).flatMap(leavesOf)
  return typeof data === 'number' ? [numberValue(String(data))] : typeof data === 'string' ? [data] : []
}

function rowsOfJson(data: unknown, depth = 0): string[][] {
  if (typeof data !== 'object' || !data || depth > 2) return []
  return Object.entries(data).flatMap(([key, row]) => [
    [...(Array.isArray(data) ? [] : [key]), ...leavesOf(row)],
    ...rowsOfJson(row, depth + 1),
  ])
}

export function rowsOfData(text: string): string[][] {
  try {
    return rowsOfJson(JSON.parse(text))
  } catch {
    const cellsOf = (line: string): string[] => line.split(/\s*[,\t|=]\s*|: /).map((cell) => cell.replace(/^"|"$/g, ''))
    return text.split('\n').map((line) => (/^\s*[[{]/.test(line) ? literalsIn(line) : cellsOf(line.trim())))
  }
}

const isCase = ({ length }: readonly string[]): boolean => length > 0 && length <= MAX_ROW_VALUES

export async function examplesIn(file: string, text: string): Promise<Example[]> {
  if (!languageOf(file)) {
    const row = { file, span: { start: 0, end: 0 }, calls: new Set<string>() }
    return rowsOfData(text)
      .filter(isCase)
      .map((values) => ({
        ...row,
        describe: () => clip(`${file}: ${values.join(', ')}`, MAX_SHOWN),
        values,
        inputs: values,
      }))
  }
  const root = await treeOf(file, text, 'tests')
  if (!root) return []
  const names = new Map<Node, Set<string>>()
  const example = (node: Node, values: string[], inputs: string[]): Example => {
    const test = testAround(node) ?? root
    if (!names.has(test)) names.set(test, new Set(callsIn(test, MAX_HOPS).map(lastName)))
    const describe = (): string => {
      const line = lineAt(text, node.start)
      return clip(`${file}:${line.number}${test.label && ` "${test.label}"`}: ${line.text.trim()}`, MAX_SHOWN)
    }
    return { file, span: node, describe, values, inputs, calls: names.get(test) as Set<string> }
  }
  const valuesIn = (node: Node): string[] => literalsUnder(node).map(textOf)
  const inputsIn = (node: Node): string[] => callsIn(node).flatMap(valuesIn)
  const isEntry = (node: Node): boolean => node.type === 'pair' && node.kids[0]?.type === 'str'
  return [
    ...checksIn(root).map((check) => example(check, valuesIn(check), inputsIn(check))),
    ...collect(root, (node) => isRow(node) || isEntry(node)).map((row) => example(row, valuesIn(row), valuesIn(row))),
  ]
    .filter(({ values }) => isCase(values))
    .concat(collect(root, (node) => hasType(node, 'test', 'hook')).map((test) => example(test, [], inputsIn(test))))
}
