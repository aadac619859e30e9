// Assertions that never run, or whose failure is caught.

import { itemsOf } from '../../../../project/languages/claims.js'
import { blockOf, calleeOf, closest, contains, type Node, parts, rootOf } from '../../../../project/syntax/node.js'
import { handlersOf, isWithin, lastName, valueOf } from '../../../../project/syntax/questions.js'

const PYTHON_FAILURE = /^(?:AssertionError|(?:Base)?Exception)$/

function isSwallowed(check: Node, test: Node): boolean {
  return !!closest(check, (node) => {
    const [opening, handler] = node.kids
    if (node.type === 'with' && lastName(opening) === 'suppress')
      return !!opening?.kids.some(({ text }) => PYTHON_FAILURE.test(text))
    if (node.type === 'call' && lastName(opening) === 'catch' && handler?.type === 'function')
      return handler.kids[1]?.kids.length === 0
    const handlers = handlersOf(node.parent).filter(({ type }) => type !== 'rescue')
    if (node.type !== 'block' || handlers.length === 0 || !isWithin(node, test)) return false
    const named = handlers.flatMap((one) => parts(one).slice(0, -1)).filter(({ binds }) => !binds)
    const failure = handlers[0]?.type === 'except_clause' ? PYTHON_FAILURE : /^(?:AssertionError|Throwable)$/
    const catchesFailure = named.length === 0 || named.some((kind) => contains(kind, ({ text }) => failure.test(text)))
    const isSilent = (step: Node): boolean =>
      /^(?:console\.\w+|print|pytest\.(?:skip|xfail)|\.skipTest)$/.test(calleeOf(step))
    return catchesFailure && handlers.every((handler) => handler.kids.at(-1)?.kids.every(isSilent))
  })
}

/** `expect(value)` alone, or with a matcher that is named and not called. */
function lacksMatcher(check: Node): boolean {
  const { parent } = check
  const isOwnFunction = check.kids[0]?.binding?.declared.some((name) => name.parent?.type !== 'import')
  if (calleeOf(check) !== 'expect' || check.kids.length !== 2 || isOwnFunction) return false
  const isUncalled = parent?.type === 'member' && /^to[A-Z]/.test(lastName(parent))
  return (isUncalled ? parent.parent : parent)?.type === 'block'
}

/** It stands after a return, or in a loop over nothing. */
function isNeverReached(check: Node, test: Node): boolean {
  return !!closest(check, (node) => {
    const { parent } = node
    if (!parent || !isWithin(parent, test)) return false
    const before = parent.kids.slice(0, parent.kids.indexOf(node))
    if (parent.type === 'block') return node.type !== 'declare' && before.some(({ type }) => type === 'exit')
    const items = parent.type === 'loop' ? before[1] : undefined
    const value = items?.binding?.mentions.length === 2 ? valueOf(items) : items
    return itemsOf(value?.type === 'composite' ? value.kids.at(-1) : value)?.length === 0
  })
}

/** It waits for a timer, and the test neither waits too nor goes on to move the clock. */
function comesTooLate(check: Node, test: Node): boolean {
  const last = blockOf(test)?.kids.at(-1)
  const timer = closest(check, (node) => calleeOf(node) === 'setTimeout')
  const mayWait = (test.kids[1]?.kids[0]?.kids.length ?? 0) > 0 || last?.type !== 'call'
  return !!timer && !!last && !mayWait && rootOf(last) === timer.kids[0]
}

export function whyUnheard(check: Node, test: Node): string | undefined {
  if (isSwallowed(check, test)) return 'it catches its own failures'
  if (isNeverReached(check, test) || comesTooLate(check, test)) return 'its assertions are never reached'
  return lacksMatcher(check) ? 'it calls no matcher on what it expects' : undefined
}
