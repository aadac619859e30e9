// Whether a test gets to any code outside its own file. A name that can't be placed counts as the project's.

import { wordsIn } from '../../../../core/patterns.js'
import { namesOf } from '../../../../project/languages/index.js'
import type { Signs } from '../../../../project/languages/signs.js'
import { originOf } from '../../../../project/syntax/bindings.js'
import {
  calleeOf,
  closest,
  collect,
  contains,
  hasType,
  marksOn,
  type Node,
  pathOf,
  rootOf,
} from '../../../../project/syntax/node.js'
import { isAssertion } from '../../structure/effects.js'
import type { Edit } from '../edits.js'
import { isWithin, lastName, statementOf } from '../trees.js'
import { GIVES_RESULT, MEMBER_MOCKS } from './own-stubs.js'

const RUNNER_IMPORTS = namesOf('runnerImports')
const MODULE_MOCKS = namesOf('hoistedMocks')
const MAKES_MOCK = /^(?:fn|stub|double|(?:Magic|Async)?Mock|create_autospec)$/
const KEEPS_ORIGINAL = /Actual|[oO]riginal|\bspy\b/

export type TestFile = Pick<Edit, 'signs' | 'after'>

export interface Reach {
  leavesFile: boolean
  usesMock: boolean
  /** The functions and classes of the test's file that it uses. */
  helpers: Node[]
}

/** The last two steps of the member that a call replaces with a result of its own, such as `rates.fetch`. */
function replacedBy(call: Node): string | undefined {
  const [, first, second, third] = call.kids
  const tail = (path: string): string => path.split('.').slice(-2).join('.')
  if (lastName(call.kids[0]) === 'patch' && first?.type === 'str') return tail(first.text)
  if (!MEMBER_MOCKS.test(calleeOf(call)) || second?.type !== 'str') return undefined
  const hasResult = !!third || GIVES_RESULT.test(call.parent?.kids[1]?.text ?? '')
  return hasResult ? tail(`${pathOf(first)}.${second.text}`) : undefined
}

/** The hooks and statements around a test, which run for it unasked. */
function setUpOf(test: Node): Node[] {
  const steps: Node[] = []
  for (let node = test.parent; node; node = node.parent) {
    if (node.type === 'loop' && node.kids[1]) steps.push(node.kids[1])
    if (node.type === 'block') steps.push(...node.kids.filter((one) => hasType(one, 'hook', 'call', 'await', 'assign')))
  }
  return steps
}

/** Tells the names and modules that belong to the language or to a runner. */
export function neutralMatcher({ neutralNames }: Signs): (origin: string) => boolean {
  const neutral = wordsIn(neutralNames)
  return (origin) =>
    RUNNER_IMPORTS.test(origin) ||
    neutral.some((name) => `${origin}/`.startsWith(`${name}/`) || origin.endsWith(`testify/${name}`))
}

/** The runner fills a test's parameters, from its rows or from fixtures. */
export function isFilledByRunner({ binding }: Node): boolean {
  const isOfTest = (name: Node): boolean =>
    closest(name, ({ type }) => type === 'params')?.parent?.parent?.type === 'test'
  return !!binding?.declared.some(isOfTest)
}

/** A class that gives a mock its shape is never run. */
function isShapeOfMock({ parent, type }: Node): boolean {
  if (parent?.type === 'pair') return /^spec(?:_set)?$/.test(parent.kids[0]?.text ?? '')
  return type !== 'call' && parent?.type === 'call' && lastName(parent.kids[0]) === 'create_autospec'
}

/** The object itself, inside a class that the test's file defines. */
function isOwnInstance(node: Node, test: Node): boolean {
  const isInstance = hasType(node, 'this', 'self') || node.text.startsWith('.')
  return (
    isInstance &&
    !!closest(
      node,
      (one) => one.type === 'define' && !isWithin(test, one) && !closest(one, ({ type }) => type === 'hook'),
    )
  )
}

export function reachOf(test: Node, { signs, after: text }: TestFile): Reach {
  const root = closest(test, ({ parent }) => !parent) as Node
  const neutral = wordsIn(signs.neutralNames)
  const isNeutral = neutralMatcher(signs)
  const moduleMocks = collect(root, (node) => MODULE_MOCKS.test(calleeOf(node)))
  const mocked = moduleMocks
    .filter(({ start, end, kids }) => kids[1]?.type === 'str' && !KEEPS_ORIGINAL.test(text.slice(start, end)))
    .map(({ kids }) => `${kids[1]?.text}/`)
  const patches = collect(test, (node) => node.type === 'call' && !!replacedBy(node))
  const replaced = patches.map(replacedBy)
  // Each patch that decorates the test fills one of its first parameters.
  const marks = marksOn(test)
  const fixtures = marks.filter(({ type }) => type === 'fixture').map(({ kids }) => kids[0]?.text)
  const injected = fixtures.slice(0, marks.filter((mark) => patches.includes(mark)).length)
  const reach: Reach = { leavesFile: false, usesMock: false, helpers: [] }
  // The set-up is over before the test patches anything.
  const setUp = patches.length > 0 ? [] : setUpOf(test).filter((step) => !moduleMocks.includes(step))
  const seen = new Set<Node>([test, ...setUp])

  const isMocked = (name: Node, origin: string | undefined): boolean =>
    mocked.some((module) => `${origin}/`.startsWith(module)) ||
    (!name.binding && injected.includes(name.text)) ||
    !!closest(name, isShapeOfMock) ||
    patches.some((patch) => patch.kids[1] && isWithin(name, patch.kids[1])) ||
    !!closest(
      name,
      (node) =>
        node.type === 'member' &&
        rootOf(node) === name &&
        replaced.includes(pathOf(node).split('.').slice(-2).join('.')),
    )

  const visit = (name: Node): void => {
    const origin = originOf(name) ?? (name.text === 'require' ? name.parent?.kids[1]?.text : undefined)
    const declared = name.binding?.declared ?? []
    const isAsserting = name.parent?.kids[0] === name && isAssertion(name.parent) && !name.binding
    if (isMocked(name, origin) || declared.some((one) => patches.some((patch) => patch.parent === one.parent?.parent)))
      reach.usesMock = true
    else if (origin !== undefined || !name.binding) reach.leavesFile ||= !isAsserting && !isNeutral(origin ?? name.text)
    else if (isFilledByRunner(name)) {
      reach.leavesFile ||= !isNeutral(name.text) && !contains(test.kids[0] as Node, ({ type }) => type === 'rows')
    } else if (!isWithin(name.binding.scope, test)) {
      // Another test may fill a variable for this one.
      const isFunction = declared.some(
        ({ parent }) => parent?.type === 'define' || parent?.kids[1]?.type === 'function',
      )
      const uses = name.binding.mentions.filter((use) => !isFunction || !closest(use, ({ type }) => type === 'test'))
      for (const use of uses) seen.add(statementOf(use))
    }
  }

  for (const part of seen) {
    if (part !== test && hasType(part, 'define', 'declare') && contains(part, ({ type }) => type === 'function'))
      reach.helpers.push(part)
    for (const node of collect(part, (one) =>
      hasType(one, 'name', 'call', 'import', 'this', 'self', 'super', 'jsx_tag', 'wildcard', 'output'),
    )) {
      if (isOwnInstance(node, test)) continue
      if (node.type === 'name') visit(node)
      else if (node.type !== 'call')
        reach.leavesFile ||=
          node.type !== 'import' ||
          (!isNeutral(node.text) && !mocked.some((module) => `${node.text}/`.startsWith(module)))
      else if (MAKES_MOCK.test(lastName(node.kids[0]))) reach.usesMock = true
      else if (node.kids[0]?.type === 'import') reach.leavesFile = true
      else if (signs.neutralMethods && part === test && node.kids[0]?.type === 'member')
        reach.leavesFile ||= !wordsIn(signs.neutralMethods).includes(lastName(node.kids[0]))
    }
  }
  // The tree has no types, and a test may be about nothing else.
  const types = [...seen].flatMap(
    ({ start, end }) =>
      text.slice(start, end).match(/(?<=(?:: |<|\bas |satisfies |-> )&?)[A-Z]\w+|@ts-expect-error/g) ?? [],
  )
  reach.leavesFile ||=
    reach.helpers.length === 0 &&
    !reach.usesMock &&
    types.some((name) => !neutral.includes(name) && !/^(?:None|True|False)$/.test(name))
  return reach
}
