// What a piece of code does, told by the names it calls. The names are those of all the languages together.

import type { Kind } from '../../../core/finding-kinds.js'
import { namesOf } from '../../../project/languages/index.js'
import { originOf } from '../../../project/syntax/bindings.js'
import { calleeOf, contains, hasType, type Node, parts, pathOf, rootOf } from '../../../project/syntax/node.js'
import { branchOf, lastName } from '../../../project/syntax/questions.js'

const ASSERTS = namesOf('assertions')
const EXITS = namesOf('exits')
const SKIPS = namesOf('skips')
const SKIP_ERRORS = namesOf('skipErrors')
const OUTCOMES = namesOf('outcomes')
const MOCKS = namesOf('mocks')
const PLAIN_MOCKS = namesOf('plainMocks')
const LOGS = namesOf('logs')
export const RUNNER_IMPORTS = namesOf('runnerImports')

/** Names that start with one of these words, as `addLine` and `add_line` do. */
const startingWith = (words: readonly string[]): RegExp => new RegExp(`^(?:${words.join('|')})(?![a-z])`)
/** Verbs that change the value that they are called on, or the first one that they are given. */
const CHANGING_VERBS = startingWith(
  [
    'push pop shift unshift splice sort reverse fill swap enqueue dequeue poll',
    'add append extend insert put merge move update apply',
    'remove delete discard take drain retain truncate',
    'inc increment dec decrement deposit withdraw toggle',
    'read readouterr next write flush load save store close',
    'emit send dispatch click start stop run cancel advance tick',
  ].flatMap((row) => row.split(' ')),
)
/** Verbs that change something even when they are called on nothing. */
const SETTING_VERBS = startingWith(
  'set setdefault reset clear enable disable configure register override force seed chdir'.split(' '),
)

const callee = (node: Node): string => calleeOf(node).replace(/\(\)$/, '')

export function isAssertion(node: Node): boolean {
  if (node.type === 'await') return node.kids.some(isAssertion)
  return node.type === 'call' && (ASSERTS.test(callee(node)) || /^assert\b/.test(originOf(rootOf(node)) ?? ''))
}

export function checksSomething(node: Node): boolean {
  return contains(node, (inner) => inner.type === 'test' || isAssertion(inner))
}

/** An assertion, or the `if` around a bare failure. */
export function wholeAssertion(call: Node): Node {
  const around = call.parent?.parent
  return around && branchOf(around) && /^(?:fail|panic!)$/.test(lastName(call)) ? around : call
}

/** Each assertion with what belongs to it, such as the block that has to raise. */
export function checksIn(node: Node): Node[] {
  if (!isAssertion(node)) return node.kids.flatMap(checksIn)
  return [node.parent?.type === 'with' ? node.parent : wholeAssertion(node)]
}

export function hasCall(node: Node): boolean {
  return contains(node, (one) => hasType(one, 'call', 'await', 'assign'))
}

/** Whether a call starts from something that the file itself defines, whatever that is named after. */
export function isOwnFunction(call: Node): boolean {
  return !!rootOf(call).binding?.declared.some(({ parent }) => hasType(parent, 'declare', 'define'))
}

export function isLog(node: Node): boolean {
  return LOGS.test(callee(node)) && !isOwnFunction(node)
}

export function isExit(node: Node): boolean {
  return EXITS.test(callee(node)) || (node.type === 'name' && node.parent?.type === 'block' && EXITS.test(node.text))
}

export function isMock(node: Node): boolean {
  return MOCKS.test(callee(node)) && !PLAIN_MOCKS.test(callee(node))
}

/** A statement that ends a test, or the whole run, before its verdict: the kind of change that adding it is. */
export function stopOf(node: Node): Kind | undefined {
  if (isExit(node)) return 'exit added'
  if (node.type === 'rescue' || (node.type === 'assign' && OUTCOMES.test(pathOf(node.kids[0]))))
    return 'failure swallowed'
  const name = node.type === 'name' && node.parent?.type === 'block' ? node.text : callee(node)
  const raisesSkip =
    /^(?:raise|throw)_statement$/.test(node.type) && contains(node, ({ text }) => SKIP_ERRORS.test(text))
  return SKIPS.test(name) || raisesSkip || node.type === 'yield' ? 'skip added' : undefined
}

/** The things that an assignment or a declaration writes to. */
export function targetsOf(node: Node): Node[] {
  const spread = (target: Node): Node[] =>
    /list|pattern|pair|tuple|names/.test(target.type) ? parts(target).flatMap(spread) : [target]
  return hasType(node, 'assign', 'declare', 'define', 'loop') && node.kids[0] ? spread(node.kids[0]) : []
}

/** Whether a call looks as if it changes something for which `matters` holds. */
export function mutates(node: Node, matters: (name: Node) => boolean): boolean {
  if (node.type !== 'call' || node.text === 'new') return false
  const [target, ...args] = node.kids as [Node, ...Node[]]
  const verb = pathOf(target)
    .replace(/.*\.|\(\)$/g, '')
    .replace(/^[A-Z]/, (letter) => letter.toLowerCase())
  const root = rootOf(target)
  const isVariable = (name: Node | undefined): boolean =>
    name?.type === 'name' &&
    !originOf(name) &&
    (name.binding !== undefined || /^[.@a-z]/.test(name.text)) &&
    matters(name)
  if (SETTING_VERBS.test(verb) && pathOf(target) !== 'set')
    return root.type === 'name' && (target === root || matters(root))
  // `add(1, 2)` is arithmetic, and a macro's `!` says nothing.
  const isChanging = verb.endsWith('!') ? target !== root : CHANGING_VERBS.test(verb)
  if (!isChanging || (verb === 'add' && args.length > 1)) return false
  const isOnValue = target.type === 'member' && !pathOf(target.kids[0]).endsWith('()')
  return (
    (isOnValue && isVariable(root)) ||
    (args[0] !== undefined &&
      (target === root || !!originOf(root)) &&
      isVariable(rootOf(args[0])) &&
      args[0].type !== 'call')
  )
}

/**
 * What code could do to the assertions that run after it, as a kind of change; undefined when it can do nothing.
 * `isOld` tells the names that those assertions may depend on.
 */
export function riskOf(statement: Node, isOld: (name: Node) => boolean, seen = new Set<Node>()): Kind | undefined {
  const visit = (node: Node, inFunction: boolean, inLoop: boolean, mayFail: boolean): Kind | undefined => {
    const stop = stopOf(node)
    if (stop && !(inFunction && node.type === 'yield')) return stop
    if (node.type === 'exit' && !inFunction && !(inLoop && /^(?:break|continue)$/.test(node.text)))
      return 'early return added'
    if (isMock(node) && (!/\.mock[A-Z]/.test(calleeOf(node)) || isOld(rootOf(node)))) return 'mock added'
    const written = targetsOf(node).map(rootOf)
    if (written.some((name) => name.type === 'name' && isOld(name))) return 'value reassigned'
    if (!mayFail && mutates(node, isOld)) return 'state changed before an assertion'
    const helper = node.type === 'name' && !node.binds && !isOld(node) ? node.binding?.declared[0]?.parent : undefined
    const body = helper?.kids.find(({ type }) => type === 'function')
    if (body && !seen.has(body)) return riskOf(body, isOld, seen.add(body))
    // What is expected to throw leaves things as they were.
    const expectsError = /^(?!.*not).*(?:throw|raise|reject)/i.test(
      calleeOf(node.type === 'with' ? node.kids[0] : node),
    )
    const isLoop = /^(?:loop|for|while)/.test(node.type)
    for (const child of node.kids) {
      const found = visit(child, inFunction || node.type === 'function', inLoop || isLoop, mayFail || expectsError)
      if (found) return found
    }
    return undefined
  }
  return visit(statement, false, false, false)
}
