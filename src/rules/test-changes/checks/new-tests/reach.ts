// Whether some steps of a test get to the project's code. A name that can't be placed counts as the project's.

import { wordsIn } from '../../../../core/patterns.js'
import { namesOf } from '../../../../project/languages/index.js'
import { originOf } from '../../../../project/syntax/bindings.js'
import { closest, contains, hasType, type Node, walk } from '../../../../project/syntax/node.js'
import { isWithin, lastName, testAround } from '../../../../project/syntax/questions.js'
import type { Edit } from '../../read/edits.js'
import { mockedModules, stubOf, stubsIn } from './own-stubs.js'
import { STOCK_CHECKS } from './sure-checks.js'

const RUNNER_IMPORTS = namesOf('runnerImports')
/** Through these, a step can act on an assertion without sharing a name with it. */
const SHARED_STATE = /mock|patch|spy|stub|\b(?:vi|jest|sinon|console|require|self|Date|time|datetime)\b/i
/** The tree has no types, and a test may be about nothing else. */
const NAMES_TYPE = /(?<=(?:: |<|\bas |satisfies |-> )&?)(?!None|True|False)[A-Z]\w+|@ts-expect-error/g

export type TestFile = Pick<Edit, 'signs' | 'after'>

export interface Reach {
  usesProject: boolean
  /** It uses a mock or a global, which the project may have acted on. */
  usesShared: boolean
  /** The steps that it was followed through. */
  steps: Node[]
}

/** The whole statement that a node stands in: a step of a test, or one beside the tests. */
export function stepOf(node: Node): Node {
  const holdsSteps = (block: Node | undefined): boolean =>
    block?.type === 'block' && (!block.parent || hasType(block.parent.parent, 'test', 'group'))
  return closest(node, ({ parent }) => holdsSteps(parent)) ?? node
}

/** The hooks and statements around a test, which run for it unasked. */
export function setUpOf({ parent }: Node): Node[] {
  if (!parent) return []
  const steps =
    parent.type === 'block' ? parent.kids.filter((one) => hasType(one, 'hook', 'call', 'await', 'assign')) : []
  return [...steps, ...(parent.type === 'loop' ? parent.kids.slice(1, 2) : []), ...setUpOf(parent)]
}

/** The runner fills a test's parameters, from its rows or from fixtures. */
const isFilledByRunner = ({ binding }: Node): boolean =>
  !!binding?.declared.some((name) => closest(name, ({ type }) => type === 'params')?.parent?.parent?.type === 'test')

/** Follows each name in the steps to all the other steps that have it. */
export function reachOf(from: readonly Node[], test: Node, { signs, after: text }: TestFile): Reach {
  const neutral = wordsIn(signs.neutralNames)
  const isNeutral = (origin: string): boolean =>
    RUNNER_IMPORTS.test(origin) ||
    neutral.some((name) => `${origin}/`.startsWith(`${name}/`) || origin.endsWith(`testify/${name}`))
  const [stubs, mocked] = [stubsIn(test), mockedModules(closest(test, ({ parent }) => !parent) as Node, text)]
  const isInOwnClass = (node: Node): boolean =>
    !!closest(
      node,
      (one) => one.type === 'define' && !isWithin(test, one) && !closest(one, ({ type }) => type === 'hook'),
    )
  const steps = new Set(from)
  const reach = { usesProject: false, usesShared: false }

  function visitOrigin(origin: string): void {
    const isMocked = mocked.some((module) => `${origin}/`.startsWith(module))
    reach.usesProject ||= !isMocked && !isNeutral(origin)
    reach.usesShared ||= isMocked || SHARED_STATE.test(origin)
  }

  function visitName(name: Node): void {
    const { binding, parent } = name
    const origin = originOf(name) ?? (name.text === 'require' ? parent?.kids[1]?.text : undefined)
    if (origin !== undefined) visitOrigin(origin)
    else if (!binding) {
      if (!STOCK_CHECKS.test(`${name.text}(`) && !(name.text.startsWith('.') && isInOwnClass(name)))
        visitOrigin(name.text)
    } else if (isFilledByRunner(name)) {
      if (!contains(test.kids[0] as Node, ({ type }) => type === 'rows')) visitOrigin(name.text)
    } else {
      // Another test may fill a variable for this one.
      const isFunction = binding.declared.some(
        (one) => one.parent?.type === 'define' || one.parent?.kids[1]?.type === 'function',
      )
      const isInOtherTest = (use: Node): boolean => !isWithin(use, test) && !!testAround(use)
      for (const use of binding.mentions) if (!isFunction || !isInOtherTest(use)) steps.add(stepOf(use))
    }
  }

  function visit(node: Node): boolean {
    const stub =
      stubs.find((one) => one.node === node) ?? (hasType(node, 'name', 'member') ? stubOf(node, stubs) : undefined)
    if (stub) {
      reach.usesShared ||= node.parent?.type !== 'call' || node.parent.kids[0] !== node
      for (const given of stub.given) steps.add(given)
    } else if (node.type === 'name') visitName(node)
    else if (node.type === 'import') visitOrigin(node.text)
    else if (hasType(node, 'this', 'self', 'super')) reach.usesProject ||= !isInOwnClass(node)
    else if (hasType(node, 'jsx_tag', 'wildcard', 'output')) reach.usesProject = true
    else if (node.type === 'member' && signs.neutralMethods && isWithin(node, test))
      reach.usesProject ||= !wordsIn(signs.neutralMethods).includes(lastName(node))
    return !stub
  }

  for (const step of steps) if (!reach.usesProject) walk(step, visit)
  const types = [...steps].flatMap(({ start, end }) => text.slice(start, end).match(NAMES_TYPE) ?? [])
  reach.usesProject ||= !reach.usesShared && types.some((name) => !neutral.includes(name))
  return { ...reach, steps: [...steps] }
}
