// New set-up that the old tests need, or never meet.

import { booleanOf } from '../../../project/languages/claims.js'
import { originOf } from '../../../project/syntax/bindings.js'
import { calleeOf, collect, contains, hasType, make, type Node, pathOf, rootOf } from '../../../project/syntax/node.js'
import { definitionsOf } from '../structure/definitions.js'
import { checksSomething, isMock, mutates, riskOf, stopOf, targetsOf } from '../structure/effects.js'
import type { Outline, Scope } from '../structure/outline.js'
import { isHookOfNewType, sideEffectsOfTests } from '../structure/side-effects.js'
import { hasWord } from './declarations.js'
import type { Source } from './source.js'
import { rewrite, testAround } from './trees.js'

const SETS_ANSWER = /(\w+)\.(?:mock[A-Z]\w+|return_value$)/

/** The function or module that a statement stubs, and the node that names it. */
function stubbedBy(statement: Node): { name: string; named?: Node } | undefined {
  const [target, value] = statement.kids
  if (statement.type === 'assign' && target?.type === 'member') {
    const name =
      SETS_ANSWER.exec(pathOf(target))?.[1] ?? (/\.fn$|Mock$/.test(calleeOf(value)) ? target.kids[1]?.text : '')
    return name ? { name } : undefined
  }
  const mocks =
    statement.type === 'call'
      ? collect(statement, (node) => isMock(node) || /\.(?:On|mock\.method)$/.test(calleeOf(node)))
      : []
  const first = mocks.findLast(({ start }) => start <= (statement.kids[0] as Node).end)
  if (!first) return undefined
  const named = mocks
    .toReversed()
    .flatMap(({ kids }) => kids.slice(1, 3))
    .find(({ type }) => type === 'str' || type === 'symbol')
  const isAnswer = !named || /\.mock[A-Z]/.test(calleeOf(named.parent))
  const called = SETS_ANSWER.exec(calleeOf(first))?.[1] ?? /\.(\w+)$/.exec(calleeOf(first.kids[1]))?.[1]
  const name = isAnswer ? called : /[\w$]+$/.exec(named.text)?.[0]
  return name ? { name, ...(named && !isAnswer ? { named } : {}) } : undefined
}

/** Whether a stub has an answer of its own, which could be the one that a test expects. */
export function givesValue(stub: Node, named?: Node): boolean {
  const isValue = (node: Node): boolean =>
    node !== named &&
    (hasType(node, 'num', 'str', 'template') ||
      booleanOf(node) !== undefined ||
      (node.type === 'exit' && node.kids[0]?.type === 'name'))
  return contains(stub, (node) => isValue(node) || (/Return|Value|return/.test(calleeOf(node)) && node.kids.length > 1))
}

/** A block that runs as a class is loaded, and only fills fields that the old tests did not have. */
function onlyFillsNewFields(node: Node, old: Outline): boolean {
  if (node.type !== 'static_initializer') return false
  const isOld = (name: Node): boolean =>
    old.names.has(name.text) && !(name.binding && name.binding.scope.start >= node.start)
  const fields = collect(node, ({ type }) => type === 'assign')
    .flatMap(targetsOf)
    .map(rootOf)
  const isOnOld = (inner: Node): boolean =>
    inner.type === 'call' && inner.text !== 'new' && rootOf(inner).type === 'name' && isOld(rootOf(inner))
  return (
    fields.some(({ binding }) => binding && binding.scope.start < node.start) &&
    !riskOf(node, isOld) &&
    !contains(node, isOnOld)
  )
}

/** Whether code changes a variable that is declared outside it. */
function changesOuterValue(code: Node): boolean {
  const isOuter = (name: Node): boolean => !!name.binding && !originOf(name) && name.binding.scope.start < code.start
  return contains(code, (node) =>
    node.type === 'assign'
      ? targetsOf(node).map(rootOf).some(isOuter)
      : node.kids[0]?.type === 'member' && mutates(node, isOuter),
  )
}

/** Where the new tests start that stand in a function which several groups share. They reach no further than any new test. */
function newTestsOfSuites(file: Outline, old: Outline): Set<number> {
  const isTitled = ({ type }: Node): boolean => type === 'test' || type === 'group'
  const isFocused = (node: Node): boolean =>
    contains(node, ({ type, text }) => type === 'mute' && /^(?:only|focus)$/.test(text))
  const staysAlone = (node: Node): boolean =>
    !isFocused(node) &&
    !changesOuterValue(node) &&
    sideEffectsOfTests([{ file, scope: file.scopes[0] as Scope, node }], old).length === 0
  const [now, before] = [file, old].map((one) =>
    definitionsOf(one).flatMap((definition) => collect(definition, isTitled)),
  ) as [Node[], Node[]]
  const fresh = now.filter((node) => !testAround(node.parent) && !before.some(({ label }) => label === node.label))
  return new Set(fresh.filter(staysAlone).map(({ start }) => start))
}

/** The old side of a test of types, without the lines about a type that is gone: they would no longer compile. */
export function withoutDeletedTypes(root: Node, { path, text, language }: Outline, source: Source): Node {
  if (!language.isNeverRun?.(path)) return root
  const isAboutDeleted = ({ start, end }: Node): boolean => {
    const type = /^expect<([\w$]+)>\(\)/.exec(text.slice(start, end))?.[1]
    return !!type && source.deletes(type)
  }
  return make(
    'block',
    root,
    root.kids.filter((statement) => !isAboutDeleted(statement)),
  )
}

/** The new side without its stubs for what the source has only now come to use. Code that the push wrote gets no answers. */
export function withoutExplainedSetUp(root: Node, file: Outline, old: Outline, source: Source): Node {
  const newTests = newTestsOfSuites(file, old)
  const isExplained = (statement: Node | undefined): boolean => {
    const { name, named } = (statement && stubbedBy(statement)) ?? {}
    if (!statement || !name || hasWord(old.text, name) || !source.newlyUses(name)) return false
    if (checksSomething(statement) || contains(statement, (node) => !!stopOf(node))) return false
    return !source.adds(name) || !givesValue(statement, named)
  }
  return rewrite(root, (copy, original) => {
    if (copy.type === 'with' && isExplained(original.kids[0])) return make('splice', copy, copy.kids[1]?.kids)
    if (hasType(copy, 'test', 'group') && newTests.has(copy.start)) return undefined
    if (isHookOfNewType(original, file, old)) return undefined
    const isStatement = original.parent?.type === 'block' || original.parent?.type === 'marks'
    return isStatement && (isExplained(original) || onlyFillsNewFields(original, old)) ? undefined : copy
  })
}
