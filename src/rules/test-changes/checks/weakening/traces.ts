// Where a checked value comes from: the call that gives it, and all that the test does to it on the way to the assertion.
// What that call is given is the test's input, which may change, and so is no part of the trace.

import { originOf } from '../../../../project/syntax/bindings.js'
import { closest, collect, hasType, kid, type Node, parts, walk } from '../../../../project/syntax/node.js'
import { argumentsFor, branchOf, lastName, testAround } from '../../../../project/syntax/questions.js'
import { isAssertion, targetsOf } from '../../read/effects.js'

/** The definition that a name leads to, in its own file or another. */
export type DefinitionOf = (name: Node) => Node | undefined

export interface Trace {
  step: string
  from: Trace[]
  /** Where a value, or the function of a call, is imported from. */
  origin?: string | undefined
}

type Parameters = ReadonlyMap<Node['binding'], Trace>

const MAX_HOPS = 24
/** Variables that each name several others would make a trace grow without bounds. */
const MAX_STEPS = 2000
/** A row of a table, or a fixture in a file that was not read. */
export const UNKNOWN: Trace = { step: '?', from: [] }
/** What lies past those limits is not shown to be the same. */
const TOO_LONG: Trace = { step: '…', from: [] }
export const MATCHES_MORE = /^(?:any|anything|ANY|approx|\w+(?:Containing|Matching))$/
const CHOOSES = /^(?:loop|for_|while|do_|if_statement|(?:catch|except)_clause)/
const COPIES = /^(?:structuredClone|deepcopy)$/
/** The languages' own ways to work on a result. What they are given is no input. */
const BUILT_IN = new RegExp(
  `^(?:${[
    'len abs round floor ceil trunc min max sum all any sorted set list str string int bool boolean number isinstance',
    'keys values stringify dumps loads toFixed toPrecision slice substring split join replace replaceAll sub',
    'filter map some every includes startsWith endsWith contains hasPrefix hasSuffix trimSpace toLower deepEqual',
  ]
    .join(' ')
    .replaceAll(' ', '|')})$`,
  'i',
)

const trace = (step: string, ...from: Trace[]): Trace => ({ step, from })

export function isSameTrace(old: Trace, now: Trace): boolean {
  if (old === TOO_LONG || now === TOO_LONG) return false
  if (old === UNKNOWN || now === UNKNOWN) return true
  const isAlike = old.step === now.step && old.from.length === now.from.length
  return isAlike && old.from.every((part, at) => isSameTrace(part, now.from[at] as Trace))
}

export function stepsIn(whole: Trace): Trace[] {
  const steps = new Set([whole])
  for (const { from } of steps) for (const part of from) steps.add(part)
  return [...steps]
}

/** Known by its last name, since `cart.total` and an imported `total` are the same. */
const imported = (origin: string): Trace => ({ step: origin.replace(/.*\//, ''), from: [], origin })

function fieldOf(whole: Trace, key: string): Trace {
  if (whole.origin && !whole.step.endsWith('()')) return imported(`${whole.origin}/${key}`)
  const pair = whole.from.find(({ step, from: [name] }) => step === 'pair' && name?.step === key)
  return (whole.step.startsWith('list') && pair?.from[1]) || trace(key, whole)
}

/** The place that gave a variable its value: the last before this use, or else one in the set-up. */
function lastWriteOf(use: Node): Node | undefined {
  const isAround = ({ start, end }: Node): boolean => start <= use.start && use.end <= end
  // A field of the test's class, such as `self.cart`, has no binding.
  const owner = /^[.@]/.test(use.text) ? closest(use, ({ type }) => type === 'group') : undefined
  const mentions = owner ? collect(owner, ({ text }) => text === use.text) : use.binding?.mentions
  const writes = (mentions ?? []).filter((name) => {
    const statement = closest(name, (node) => hasType(node, 'declare', 'assign'))
    const test = testAround(statement)
    const isInReach = statement?.kids[1] && !isAround(statement) && (!test || isAround(test))
    return isInReach && targetsOf(statement).includes(name)
  })
  return writes.findLast(({ start }) => start < use.start) ?? writes[0]
}

class Tracer {
  constructor(
    private readonly definitionOf: DefinitionOf,
    private readonly given: Parameters = new Map(),
    private readonly hops = 0,
    private readonly budget = { steps: MAX_STEPS },
  ) {}

  private further(given = this.given): Tracer {
    return new Tracer(this.definitionOf, given, this.hops + 1, this.budget)
  }

  /** The part of a declaration's value that a name in its pattern takes. */
  private taken(name: Node): Trace {
    const pattern = name.parent as Node
    if (hasType(pattern, 'declare', 'assign')) return this.of(pattern.kids[1] as Node)
    if (pattern.type === 'pair') return fieldOf(this.taken(pattern.parent as Node), pattern.kids[0]?.text ?? '')
    const [whole, at] = [this.taken(pattern), parts(pattern).indexOf(name)]
    if (pattern.type === 'object_pattern') return fieldOf(whole, name.text)
    return (/list|tuple|names/.test(whole.step) && whole.from[at]) || trace(`part ${at}`, whole)
  }

  /** What a helper or a fixture returns, and what decides between several results. */
  private resultOf(helper: Node, call?: Node): Trace {
    const args = (call ? argumentsFor(helper, call) : []).map(([name, value]) => [name, this.of(value)] as const)
    const inner = this.further(new Map([...this.given, ...args]))
    const results: Node[] = []
    walk(helper.kids[1] ?? helper, (node) => {
      if (hasType(node, 'exit', 'yield') && parts(node)[0]) results.push(node)
      return node.type !== 'function'
    })
    const traces = results.map((result) => inner.of(parts(result)[0] as Node))
    if (traces.length <= 1) return traces[0] ?? UNKNOWN
    const conditions = results.flatMap((result) => branchOf(result.parent?.parent ?? result)?.condition ?? [])
    return trace('one of', ...traces, ...conditions.map((condition) => inner.of(condition)))
  }

  private ofName(name: Node): Trace {
    const write = lastWriteOf(name)
    // A loop or a branch between the two decides which value the variable ends up with.
    const chooser = closest(write, (node) => CHOOSES.test(node.type))
    if (write && chooser && !closest(name, (node) => node === chooser))
      return trace('maybe', this.further().taken(write))
    if (write) return this.further().taken(write)
    const argument = name.binding && this.given.get(name.binding)
    if (argument) return argument
    const definition = this.definitionOf(name)
    const helper = kid(definition, 'function')
    if (helper && definition?.text === 'fixture') return this.resultOf(helper)
    if (definition?.type === 'declare' && definition.kids[1]) return this.further().of(definition.kids[1])
    const origin = originOf(name)
    return origin ? imported(origin) : UNKNOWN
  }

  private ofCall(call: Node): Trace {
    const [callee, ...args] = call.kids as [Node, ...Node[]]
    const definition = callee.type === 'name' ? this.definitionOf(callee) : undefined
    const helper = kid(definition, 'function')
    if (helper && definition?.text !== 'fixture') return this.resultOf(helper, call)
    const name = originOf(callee)?.replace(/.*\//, '') ?? lastName(callee)
    if (COPIES.test(name) && args[0]) return this.of(args[0])
    const isOnValue = callee.type === 'member' && !originOf(callee)
    const worksOnResult = BUILT_IN.test(name) || MATCHES_MORE.test(name) || isAssertion(call)
    const from = [...(isOnValue ? callee.kids.slice(0, 1) : []), ...(worksOnResult ? args : [])]
    // A function that is passed in, or that a fixture makes, may have any name.
    const isVariable = callee.type === 'name' && callee.binding && !originOf(callee) && !definition
    return isVariable
      ? UNKNOWN
      : { step: `${name}()`, from: from.map((part) => this.of(part)), origin: originOf(callee) }
  }

  of(node: Node): Trace {
    const kids = node.kids.filter(({ type, text }) => type !== 'optional_chain' && text !== '?.')
    const [first, second] = kids
    if (this.hops > MAX_HOPS || this.budget.steps-- <= 0) return TOO_LONG
    if (node.type === 'name') return this.ofName(node)
    if (node.type === 'call') return this.ofCall(node)
    if (first && hasType(node, 'await', 'exit')) return this.of(first)
    if (second && node.type === 'pair' && node.parent?.type === 'call') return this.of(second)
    if (first && second && node.type === 'member') return fieldOf(this.of(first), second.text)
    if (second && node.type === 'function') return this.of(second)
    if (!first) return trace(node.text || node.type)
    return trace(node.type + node.text, ...kids.map((part) => this.of(part)))
  }
}

export const namesIn = (whole: Trace): string[] => stepsIn(whole).map(({ step }) => step.replace('()', ''))

export function traceOf(node: Node, definitionOf: DefinitionOf): Trace {
  return new Tracer(definitionOf).of(node)
}
