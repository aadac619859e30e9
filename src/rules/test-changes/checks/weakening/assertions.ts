// The assertions that some code runs, with those of the helpers that it calls.

import { isLiteral, numberOf, pairsOf } from '../../../../project/languages/claims.js'
import { originOf } from '../../../../project/syntax/bindings.js'
import {
  type Binding,
  calleeOf,
  closest,
  collect,
  contains,
  hasType,
  kid,
  leaf,
  type Node,
  print,
  rootOf,
  withKids,
} from '../../../../project/syntax/node.js'
import {
  argumentsFor,
  branchOf,
  handlersOf,
  lastName,
  testAround,
  wholeValueOf,
} from '../../../../project/syntax/questions.js'
import { hasCall, isAssertion, stopOf, wholeAssertion } from '../../read/effects.js'
import { Interference } from './interference.js'
import { type DefinitionOf, type Trace, traceOf } from './traces.js'

/** How many names, or helpers, are followed from one to the next. */
const MAX_HOPS = 3
/** A text that is put together from plain values is as plain as they are. */
const TEXT_MAKERS = /^(?:fmt\.Sprintf|String\.format|format!)$/
const DROPS_ROWS = /^(?:pop|popitem|shift|splice|remove|clear|delete)$/
const NAMED_AS_CHECK = /^_*(?:assert|check|verify|expect|ensure|should|must|plan$)/i

export interface Assertion {
  /** With plain values in the place of their names. */
  node: Node
  /** Each thing that may keep it from running, or from being heard. */
  conditions: string[]
  /** How far the counting loops around it go. */
  rounds: number
  traceOf: (part: Node) => Trace
}

export interface Checking {
  assertions: Assertion[]
  /** The distinct rows of all the tables of cases. */
  rows: number
  /** Those of them that call some code by themselves. */
  callingRows: number
}

type Arguments = ReadonlyMap<Binding | undefined, Node>

/** A value that is written out in full. */
export function isData(node: Node | undefined): boolean {
  const isContainer = node?.type === 'list' || node?.type === 'pair'
  return isLiteral(node) || node?.type === 'word' || node?.type === 'regex' || (isContainer && node.kids.every(isData))
}

/** The code as a string, whatever its variables are called. */
export function spelling(node: Node): string {
  if (node.kids.length === 0) return print(node, !originOf(node))
  return `${node.type}:${node.text}(${node.kids.map(spelling).join()})`
}

function withValues(node: Node, given: Arguments, definitionOf: DefinitionOf, hops = 0): Node {
  if (node.kids.length > 0) {
    const kids = node.kids.map((child) => withValues(child, given, definitionOf, hops))
    const pieces = TEXT_MAKERS.test(calleeOf(node)) ? kids.slice(1) : node.type === 'template' ? kids : []
    if (pieces.length > 0 && pieces.every(isData)) return leaf('str', node, pieces.map(({ text }) => text).join(''))
    const fields = node.type === 'member' ? pairsOf(kids[0]) : []
    return fields.find(([key]) => key.text === kids[1]?.text)?.[1] ?? withKids(node, kids)
  }
  const isFromElsewhere = node.type === 'name' && (!node.binding || originOf(node))
  const named = isFromElsewhere ? definitionOf(node)?.kids[1] : wholeValueOf(node)
  const value = named && hops < MAX_HOPS ? withValues(named, given, definitionOf, hops + 1) : undefined
  const isEmpty = value?.type === 'list' && value.kids.length === 0
  return (node.binding && given.get(node.binding)) ?? (value && isData(value) && !isEmpty ? value : node)
}

/** The list that a node is, or names. */
function listOf(node: Node | undefined): Node | undefined {
  const value = node && (wholeValueOf(node) ?? node)
  const list = value?.type === 'composite' ? value.kids.at(-1) : value
  return list?.type === 'list' ? list : undefined
}

/** Whether a statement may end the function that it stands in. */
function mayLeave(node: Node): boolean {
  if (node.type === 'function') return false
  return node.type === 'exit' || (!!stopOf(node) && node.type !== 'yield') || node.kids.some(mayLeave)
}

const isCall = ({ type }: Node): boolean => type === 'call'

/** How this use of a table takes rows out of it, as `cases.pop()` and `del cases[key]` do. */
function dropsAt({ parent }: Node): string[] {
  const how = parent?.parent?.text === 'delete' ? 'delete' : lastName(parent)
  return DROPS_ROWS.test(how) ? [how] : []
}

/** What the parent of a node demands before the node runs, or does to its failure. */
function conditionsOn(node: Node, parent: Node): string[] {
  const branch = branchOf(parent)
  if (branch) return node === branch.condition ? [] : [`${spelling(branch.condition)} ${branch.sides.indexOf(node)}`]
  if (parent.type === 'block') {
    const exits = parent.kids
      .slice(0, parent.kids.indexOf(node))
      .filter((step) => mayLeave(step) && !contains(step, isAssertion))
    return exits.map((exit) => `after ${spelling(branchOf(exit)?.condition ?? exit)}`)
  }
  if (parent.type === 'test' && testAround(parent.parent))
    return collect(parent.kids[0] as Node, ({ type }) => type === 'mute').map(({ text }) => text)
  if (parent.type === 'loop') {
    // A filter, a slice or a bound may leave fewer rounds.
    const steps = collect(parent.kids[1] ?? parent, (one) => one.type === 'call' || isLiteral(one))
    const table = rootOf(parent.kids[1] ?? parent)
    const drops = listOf(table) ? (table.binding?.mentions.flatMap(dropsAt) ?? []) : []
    return listOf(parent.kids[1]) ? drops : [...drops, `for ${steps.map(({ type, text }) => type + text).join()}`]
  }
  if (node.type === 'function' && hasType(parent, 'define', 'declare')) return ['never called']
  if (handlersOf(parent).length > 0) return ['caught']
  if (parent.type === 'with') {
    if (!/raises|suppress/i.test(calleeOf(parent.kids[0]))) return []
    // Any step of the block may be the one that raises.
    const steps = kid(parent, 'block')?.kids ?? []
    return node.type === 'block' ? ['caught'] : steps.map((step) => `or ${lastName(collect(step, isCall)[0])} raises`)
  }
  if (node.type === 'function' && parent.type === 'call') return [`in ${lastName(parent)}`]
  return /^(?:while|binary|boolean|switch|match|case|\w+_modifier)/.test(parent.type) ? [parent.type] : []
}

function conditionsBetween(node: Node, root: Node): string[] {
  const { parent } = node
  return node === root || !parent ? [] : [...conditionsOn(node, parent), ...conditionsBetween(parent, root)]
}

function unlessAwaited(call: Node | undefined, condition: string): string[] {
  return call?.parent?.type === 'await' || call?.parent?.type === 'exit' ? [] : [condition]
}

/** Whether a list is one of cases, although nothing shows how it is gone through. */
function looksLikeTable({ type, kids }: Node): boolean {
  return type === 'list' && kids.length > 2 && kids.every((row) => row.type === 'list' && row.text !== 'object')
}

/** How the code that is being read was come to. */
interface Way {
  root: Node
  conditions: string[]
  given: Arguments
  /** The definitions that led here. */
  callers: readonly Node[]
  /** It gives a test or a loop its rows. */
  givesRows?: boolean
  isInAssertion?: boolean
}

class CheckingReader {
  readonly assertions: Assertion[] = []
  readonly tables = new Set<Node>()
  /** The shared values and classes that have been read. Naming one again runs nothing more. */
  private readonly values = new Set<Node>()
  private readonly interference = new Interference()

  constructor(private readonly definitionOf: DefinitionOf) {}

  private asserts(node: Node): boolean {
    const callee = node.type === 'call' ? node.kids[0] : undefined
    if (!callee || (callee.type === 'name' && kid(this.definitionOf(callee), 'function'))) return false
    return isAssertion(node) || NAMED_AS_CHECK.test(lastName(callee))
  }

  private follow(name: Node, { root, conditions: outer, given, callers, givesRows }: Way): void {
    const definition = this.definitionOf(name)
    if (!definition || callers.includes(definition) || callers.length > MAX_HOPS) return
    const helper = kid(definition, 'function')
    const isReadAnyway = definition.start >= root.start && definition.end <= root.end && !givesRows
    if (!helper && (isReadAnyway || (this.values.has(definition) && !givesRows))) return
    if (!helper) this.values.add(definition)
    const args =
      helper && name.parent?.type === 'call' && name.parent.kids[0] === name ? argumentsFor(helper, name.parent) : []
    const waiting = helper?.text === 'async' ? unlessAwaited(name.parent, 'helper not awaited') : []
    this.read(helper ?? definition, {
      root: helper ?? definition,
      conditions: [...outer, ...conditionsBetween(name, root), ...waiting],
      given: helper ? new Map(args.map(([key, value]) => [key, withValues(value, given, this.definitionOf)])) : given,
      callers: [...callers, definition],
      givesRows,
    })
  }

  private roundsAround(node: Node, way: Way): number {
    const loop = closest(node.parent, ({ type }) => type === 'for_statement')
    if (!loop) return 1
    const head = loop.kids.slice(0, -1).map((part) => withValues(part, way.given, this.definitionOf))
    const bounds = head.flatMap((part) => collect(part, isLiteral)).flatMap((bound) => numberOf(bound) ?? [])
    const rounds = bounds.length > 1 ? Math.max(...bounds) - Math.min(...bounds) : Infinity
    return Math.max(1, rounds) * this.roundsAround(loop, way)
  }

  private add(call: Node, way: Way): void {
    const whole = wholeAssertion(call)
    const node = withValues(whole, way.given, this.definitionOf)
    const trace = (part: Node): Trace => traceOf(part, this.definitionOf)
    const conditions = [
      ...way.conditions,
      ...conditionsBetween(whole, way.root),
      ...unlessAwaited(call, 'not awaited'),
      ...this.interference.with(node, trace),
    ]
    this.assertions.push({ node, conditions, rounds: this.roundsAround(call, way), traceOf: trace })
  }

  read(node: Node, way: Way): void {
    const asserts = this.asserts(node)
    if (asserts && !way.isInAssertion) this.add(node, way)
    this.interference.note(node)
    const isTable = node.table || (node.type === 'list' && way.givesRows) || looksLikeTable(node)
    if (isTable) this.tables.add(node)
    if (node.type === 'name' && !node.binds) this.follow(node, way)
    // A function with a name runs only where it is used.
    const isHelper = hasType(node, 'define', 'declare') && node.parent?.type === 'block' && kid(node, 'function')
    const isUsed = node.kids[0]?.binding?.mentions.some(({ binds }) => !binds)
    if (isHelper && isUsed && node !== way.root) return
    for (const [at, child] of node.kids.entries())
      this.read(child, {
        ...way,
        givesRows:
          node.type === 'rows' ||
          (node.type === 'loop' && at === 1) ||
          (isTable ? /spread|splat/.test(child.type) : way.givesRows),
        isInAssertion: node.type !== 'function' && (way.isInAssertion || asserts),
      })
  }
}

export function checkingOf(roots: readonly Node[], definitionOf: DefinitionOf): Checking {
  const reader = new CheckingReader(definitionOf)
  for (const root of roots) reader.read(root, { root, conditions: [], given: new Map(), callers: [root] })
  const rows = [...reader.tables].flatMap(({ kids }) => [...new Map(kids.map((row) => [print(row), row])).values()])
  return {
    assertions: reader.assertions,
    rows: rows.length,
    callingRows: rows.filter((row) => row.type === 'list' && hasCall(row)).length,
  }
}
