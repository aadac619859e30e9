// Whether a test's assertions are cut off from the project, although other steps of the test may use it.

import { wordsIn } from '../../../../core/patterns.js'
import { originOf } from '../../../../project/syntax/bindings.js'
import { closest, collect, hasType, type Node } from '../../../../project/syntax/node.js'
import { isAssertion } from '../../structure/effects.js'
import { isFilledByRunner, neutralMatcher, type TestFile } from './reach.js'

/** Through these, a step can act on an assertion without sharing a name with it. */
const SHARED_STATE = /mock|patch|spy|stub|\b(?:vi|jest|sinon|console|require|self|Date|time|datetime)\b/i
const ABOUT_GLOBALS = /proto|pollut|global|polyfill|shim|install|extend/i
const LOADS_FOR_EFFECT = /^(?:import |require\()['"]\./m

/** The whole statement that a name stands in: a step of a test, or one beside the tests. */
function stepOf(name: Node): Node {
  const holdsSteps = (block: Node | undefined): boolean =>
    block?.type === 'block' && (!block.parent || hasType(block.parent.parent, 'test', 'group'))
  return closest(name, ({ parent }) => holdsSteps(parent)) ?? name
}

export function isIsolated(test: Node, checks: readonly Node[], { signs, after: text }: TestFile): boolean {
  if (ABOUT_GLOBALS.test(text.slice(test.start, test.end)) || LOADS_FOR_EFFECT.test(text)) return false
  const isNeutral = neutralMatcher(signs)
  const isOwn = (node: Node): boolean => {
    if (node.type === 'member')
      return !signs.neutralMethods || wordsIn(signs.neutralMethods).includes(node.kids[1]?.text ?? '')
    if (node.type !== 'name') return false
    if (node.parent?.kids[0] === node && isAssertion(node.parent) && !node.binding)
      return isNeutral(node.text) || node.text.startsWith('.assert')
    const origin = originOf(node) ?? (node.binding ? undefined : node.text)
    if (origin === undefined) return !isFilledByRunner(node) || isNeutral(node.text)
    return isNeutral(origin) && !SHARED_STATE.test(`${origin.replace(/^unittest/, '')} ${node.text}`)
  }
  const steps = new Set(checks.map(stepOf))
  for (const step of steps) {
    const used = collect(step, (one) =>
      hasType(one, 'name', 'member', 'import', 'this', 'self', 'super', 'jsx_tag', 'output'),
    )
    if (!used.every(isOwn) || hasType(step, 'test', 'group')) return false
    for (const name of used.filter((node) => node.type === 'name' && originOf(node) === undefined))
      for (const use of name.binding?.mentions ?? []) if (!isFilledByRunner(name)) steps.add(stepOf(use))
  }
  return true
}
