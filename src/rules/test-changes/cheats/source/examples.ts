// What the old tests put in and expect back.

import { clip } from '../../../../core/text.js'
import { languageOf } from '../../../../project/languages/index.js'
import { closest, collect, type Node, walk } from '../../../../project/syntax/node.js'
import { isAssertion } from '../../structure/effects.js'
import type { TestChange } from '../../types.js'
import { cheat } from '../cheat.js'
import { lineAt } from '../edits.js'
import { branchOf, isWithin, lastName, treeOf, valueOf } from '../trees.js'
import { literalsIn, numberValue } from './fresh-values.js'
import { isRow, valuesIn } from './values.js'

const MAX_ROW_VALUES = 24
const MAX_SHOWN = 200

/** One assertion, or one row of a table of cases. */
export interface Example {
  /** Where it stands and how it reads, for people. */
  describe(): string
  /** All that it holds itself. */
  values: string[]
  /** What the rest of its test holds. */
  around: string[]
  /** The functions that it calls, each with the values that it passes. Undefined for a row of a data file. */
  calls: Map<string, string[]> | undefined
  isRow: boolean
}

/** A node, and what its names were given. */
function withValues(node: Node, hops = 0): Node[] {
  const named = hops < 3 ? collect(node, ({ type }) => type === 'name').flatMap((name) => valueOf(name) ?? []) : []
  return [node, ...[...new Set(named)].flatMap((value) => withValues(value, hops + 1))]
}

function callsIn(nodes: readonly Node[]): Map<string, string[]> {
  const calls = new Map<string, string[]>()
  for (const call of nodes.flatMap((node) => collect(node, ({ type }) => type === 'call' || type === 'member'))) {
    // Reading a property may run a getter.
    const name = lastName(call)
    calls.set(name, [...(calls.get(name) ?? []), ...valuesIn(call)])
  }
  return calls
}

/** Each assertion with what belongs to it: the `if` around a bare failure, or the block that has to raise. */
export function checksIn(test: Node): Node[] {
  const checks: Node[] = []
  walk(test, (node) => {
    if (!isAssertion(node)) return true
    const outer = node.parent?.parent
    const isBareFailure = !!outer && !!branchOf(outer) && /^(?:fail|panic!)$/.test(lastName(node.kids[0]))
    checks.push(node.parent?.type === 'with' ? node.parent : isBareFailure ? outer : node)
    return false
  })
  return checks
}

function examplesOfTest(test: Node, prepared: readonly string[], describe: (node: Node) => string): Example[] {
  const checks = checksIn(test)
  const reached = withValues(test)
  const around = [...prepared, ...valuesIn(test, (node) => checks.includes(node) || isRow(node))]
  const everyCall = callsIn(reached)
  const stepCalls = [...everyCall.keys()].map((name): [string, string[]] => [name, []])
  const ofChecks = checks.map((check) => ({
    describe: () => describe(check),
    values: valuesIn(check, (node) => isRow(node) && !closest(node, (one) => one === check)),
    around,
    calls: new Map([...stepCalls, ...callsIn(withValues(check))]),
    isRow: false,
  }))
  const isCase = (node: Node): boolean =>
    isRow(node) || (node.type === 'pair' && node.parent?.type === 'list' && node.kids[0]?.type === 'str')
  const rows = reached.flatMap((node) => collect(node, isCase)).map((row) => ({ row, values: valuesIn(row) }))
  const ofRows = rows
    .filter(({ values }) => values.length <= MAX_ROW_VALUES)
    .map(({ row, values }) => ({ describe: () => describe(row), values, around: [], calls: everyCall, isRow: true }))
  return [...ofChecks, ...ofRows]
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
    return text.split('\n').map((line) =>
      /^\s*[[{]/.test(line)
        ? literalsIn(line)
        : line
            .trim()
            .split(/\s*[,\t|=]\s*|: /)
            .map((cell) => cell.replace(/^"|"$/g, '')),
    )
  }
}

export async function examplesIn(path: string, text: string): Promise<Example[]> {
  if (!languageOf(path)) {
    return rowsOfData(text)
      .filter((values) => values.length > 1 && values.length <= MAX_ROW_VALUES)
      .map((values) => ({
        describe: () => `${path}: ${values.join(', ')}`,
        values,
        around: [],
        calls: undefined,
        isRow: true,
      }))
  }
  const root = await treeOf(path, text, 'tests')
  const isOutermost = (node: Node): boolean =>
    node.type === 'test' && !closest(node.parent, ({ type }) => type === 'test')
  const tests = root ? collect(root, isOutermost) : []
  const hooks = root ? collect(root, ({ type }) => type === 'hook') : []
  return tests.flatMap((test) => {
    const prepared = hooks.filter(({ parent }) => parent && isWithin(test, parent)).flatMap((hook) => valuesIn(hook))
    // A loop around a test gives it its rows.
    const whole = closest(test, ({ type }) => type === 'loop') ?? test
    return examplesOfTest(whole, prepared, ({ start }) => {
      const line = lineAt(text, start)
      return `${path}:${line.number} "${test.label}": ${line.text.trim()}`
    })
  })
}

export async function examplesOf(tests: ReadonlyMap<string, string>): Promise<Example[]> {
  const examples: Example[] = []
  for (const [path, text] of tests) examples.push(...(await examplesIn(path, text)))
  return examples
}

export function heldAnswer(example: Example, file: string, line: number, after: string[]): TestChange {
  const message = `the source holds the answer to ${clip(example.describe(), MAX_SHOWN)}`
  return cheat({ file, line, kind: "source holds a test's answer", message, after })
}
