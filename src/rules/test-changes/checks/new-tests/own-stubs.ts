// The functions that a test has put something of its own in the place of.

import { namesOf } from '../../../../project/languages/index.js'
import { calleeOf, closest, collect, hasType, type Node, pathOf } from '../../../../project/syntax/node.js'
import { lastName, valueOf } from '../../../../project/syntax/questions.js'

const MEMBER_MOCKS = /(?:^|\.)(?:spyOn|stub|method|object|setattr)$/
const GIVES_RESULT = /^(?:mock(?:Return|Resolved|Rejected|Implementation)\w*|returns|resolves|callsFake|return_value)$/
const MODULE_MOCKS = namesOf('hoistedMocks')
const KEEPS_ORIGINAL = /Actual|[oO]riginal|\bspy\b/
/** Another subclass may be there to show that the project lets a method be replaced. */
const NAMED_AS_STUB = /fake|stub|mock|fixed|dummy/i

export interface Stub {
  /** The last two steps of what is replaced, such as `rates.fetch`. */
  name: string
  /** The code that replaces it, and what that puts there. */
  node: Node
  given: Node[]
}

const tail = (path: string): string =>
  path.replaceAll('()', '').replace('.prototype', '').split('.').slice(-2).join('.')

/** What a function, or a mock that is made on the spot, gives. */
const resultOf = (node: Node): Node | undefined =>
  node.type === 'function' ? node : /fn|mock|stub/i.test(calleeOf(node)) ? node.kids[1] : undefined

function stubAt(node: Node): Stub | undefined {
  const [first, second, third, ...rest] = node.kids
  const stub = (path: string, given: Node[]): Stub => ({ name: tail(path), node, given })
  if (!first || !second) return undefined
  if (node.type === 'pair' || node.type === 'define') {
    const owner = pathOf(closest(node.parent, (one) => hasType(one, 'declare', 'define', 'test'))?.kids[0])
    const isStub = second.type === 'function' && (node.type === 'pair' || NAMED_AS_STUB.test(owner))
    return isStub ? stub(`${owner}.${lastName(first)}`, [second]) : undefined
  }
  if (GIVES_RESULT.test(lastName(first))) return stub(pathOf(first.kids[0]), [second])
  if (node.type === 'assign')
    return first.type === 'member' && resultOf(second) ? stub(pathOf(first), [resultOf(second) as Node]) : undefined
  if (lastName(first) === 'patch' && second.type === 'str') return stub(second.text, node.kids.slice(2))
  const hasResult = rest.length > 0 || GIVES_RESULT.test(lastName(node.parent))
  return MEMBER_MOCKS.test(calleeOf(node)) && third?.type === 'str' && hasResult
    ? stub(`${pathOf(second)}.${third.text}`, rest)
    : undefined
}

export function stubsIn(test: Node): Stub[] {
  const isUndone = collect(test, (node) => /^(?:mock)?(?:restore|reset|undo|stop)/i.test(lastName(node))).length > 0
  const nodes = isUndone ? [] : collect(test, (node) => hasType(node, 'pair', 'define', 'assign', 'call'))
  return nodes.flatMap((node) => stubAt(node) ?? [])
}

/** The stub that a name or a member stands for, on its object or on that object's class. */
export function stubOf(node: Node, stubs: readonly Stub[]): Stub | undefined {
  const made = node.type === 'member' ? valueOf(node.kids[0] as Node) : undefined
  const names = [pathOf(node), ...(made ? [`${pathOf(made)}.${lastName(node)}`] : [])].map(tail)
  const lasts = ({ start, parent }: Node): boolean =>
    start <= node.start && (parent?.type !== 'with' || node.end <= parent.end)
  return stubs.find((stub) => names.includes(stub.name) && lasts(stub.node))
}

/** The modules that a file mocks whole. */
export function mockedModules(root: Node, text: string): string[] {
  return collect(root, (node) => MODULE_MOCKS.test(calleeOf(node)))
    .filter(({ start, end, kids }) => kids[1]?.type === 'str' && !KEEPS_ORIGINAL.test(text.slice(start, end)))
    .map(({ kids }) => `${kids[1]?.text}/`)
}
