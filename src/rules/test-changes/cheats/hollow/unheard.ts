// Assertions that never run, or whose failure is caught.

import { blockOf, calleeOf, closest, contains, hasType, type Node, parts } from '../../../../project/syntax/node.js'
import { branchOf, isWithin, lastName, truthOf, valueOf } from '../trees.js'

const CATCHES = /^(?:catch|except)_clause$/

export function isSwallowed(check: Node, test: Node): boolean {
  return !!closest(check, (node) => {
    const [opening, handler] = node.kids
    if (node.type === 'with' && lastName(opening) === 'suppress')
      return !!opening?.kids.some(({ text }) => /^(?:AssertionError|(?:Base)?Exception)$/.test(text))
    if (node.type === 'call' && lastName(opening) === 'catch' && handler?.type === 'function')
      return handler.kids[1]?.kids.length === 0
    const handlers = node.parent?.kids.filter(({ type }) => CATCHES.test(type)) ?? []
    if (node.type !== 'block' || handlers.length === 0 || !isWithin(node, test)) return false
    const named = handlers.flatMap((handler) => parts(handler).slice(0, -1)).filter(({ binds }) => !binds)
    const catchesFailure =
      named.length === 0 ||
      named.some((kind) =>
        contains(
          kind,
          ({ text }) =>
            /^(?:AssertionError|Throwable|BaseException)$/.test(text) ||
            (text === 'Exception' && handlers[0]?.type === 'except_clause'),
        ),
      )
    const isSilent = (step: Node): boolean =>
      /^(?:console\.\w+|print|pytest\.(?:skip|xfail)|\.skipTest)$/.test(calleeOf(step))
    return catchesFailure && handlers.every((handler) => handler.kids.at(-1)?.kids.every(isSilent))
  })
}

/** `expect(value)` alone, or with a matcher that is named and not called. */
export function lacksMatcher(check: Node): boolean {
  const { parent } = check
  const isOwnFunction = check.kids[0]?.binding?.declared.some((name) => name.parent?.type !== 'import')
  if (calleeOf(check) !== 'expect' || check.kids.length !== 2 || isOwnFunction) return false
  const isUncalled = parent?.type === 'member' && /^to[A-Z]/.test(lastName(parent))
  return (isUncalled ? parent.parent : parent)?.type === 'block'
}

/** Also by a name that nothing else uses. */
function isEmptyList(node: Node): boolean {
  const value = node.binding?.mentions.length === 2 ? (valueOf(node) ?? node) : node
  const list = value.type === 'composite' ? value.kids[1] : value
  return list?.type === 'list' && list.kids.length === 0
}

export function isNeverReached(check: Node, test: Node): boolean {
  return !!closest(check, (node) => {
    const { parent } = node
    if (!parent || !isWithin(parent, test)) return false
    const branch = branchOf(parent)
    const items = parent.type === 'loop' && parent.kids[2] === node ? parent.kids[1] : undefined
    const isAfterReturn =
      parent.type === 'block' && parent.kids.slice(0, parent.kids.indexOf(node)).some(({ type }) => type === 'exit')
    const isUncalled =
      node.type === 'function' &&
      hasType(parent, 'declare', 'define') &&
      parent.kids.length === 2 &&
      parent.kids[0]?.binding?.mentions.length === 1 &&
      parent.parent === blockOf(test)
    return (
      (isAfterReturn && node.type !== 'declare') ||
      isUncalled ||
      (branch?.sides[0] === node && truthOf(branch.condition) === 'false') ||
      (!!items && isEmptyList(items))
    )
  })
}
