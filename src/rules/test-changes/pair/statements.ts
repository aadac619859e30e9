// The statements of a block: the old ones have to stay, in order, and what comes between them has to be harmless.

import type { Kind } from '../../../core/finding-kinds.js'
import { namesOf } from '../../../project/languages/index.js'
import {
  calleeOf,
  closest,
  collect,
  contains,
  hasType,
  type Node,
  print,
  rootOf,
} from '../../../project/syntax/node.js'
import {
  checksSomething,
  hasCall,
  isAssertion,
  isLog,
  isOwnFunction,
  riskOf,
  stopOf,
  targetsOf,
} from '../read/effects.js'
import type { Outline } from '../read/outline.js'

export interface CodeMatcher {
  old: Outline
  now: Outline
  /** The new statements that stand before an old one. They are judged once all variables are paired. */
  added: Node[]
  same(a: Node, b: Node): boolean
  sameAll(old: readonly Node[], now: readonly Node[]): boolean
  attempt(compare: () => boolean): boolean
  isOld(name: Node): boolean
}

/** How far back a statement is looked for after its neighbours changed places. */
const LOOK_BACK = 50
const READS_OUTPUT = namesOf('outputReaders', 'i')

function isUnused({ type, kids: [name] }: Node, file: Outline): boolean {
  return (
    type === 'declare' &&
    name?.binding?.mentions.length === 1 &&
    !file.shared.has(name.binding.scope) &&
    !name.text.startsWith('.')
  )
}

/** The statements that count: no imports, whose names are compared where they are used, and no lines for the log. */
export function statementsOf(block: Node, file: Outline): Node[] {
  const owner = closest(block, ({ type }) => type === 'function')?.parent?.type
  const isTestCode = owner === 'test' || owner === 'hook'
  return block.kids.flatMap((statement) => {
    if (statement.type === 'import' || statement.type === 'debugger_statement') return []
    // A class that others build on: its tests are compared as tests.
    if (block.parent?.parent?.type === 'group' && hasType(statement, 'test', 'group') && file.shared.has(block))
      return []
    if (!isTestCode) return statement
    if (isUnused(statement, file))
      return statement.kids.slice(1, 2).filter((value) => value.type !== 'function' && hasCall(value))
    const isNoise =
      isLog(statement) &&
      !riskOf(statement, () => true) &&
      !READS_OUTPUT.test(file.text.slice(Math.max(0, block.start - 200), block.end))
    return isNoise ? [] : statement
  })
}

function isConstant(statement: Node): boolean {
  const isPlain = (node: Node): boolean => node.type !== 'name' || node.binds || !node.binding
  return (
    statement.type === 'declare' &&
    statement.kids[0]?.binding?.declared.length === 1 &&
    !hasCall(statement) &&
    !contains(statement, (node) => !isPlain(node))
  )
}

/** Whether two statements give the same in either order. */
function commute(a: Node, b: Node): boolean {
  const isMember = (statement: Node): boolean => statement.type === 'define'
  if ([a, b].some((statement) => isConstant(statement) || isMember(statement))) return true
  if (a.type === 'test' && b.type === 'test') return true
  const isPure = (statement: Node): boolean =>
    isCheck(statement) && !riskOf(statement, (name) => !name.binding || name.binding.scope.start < statement.start)
  const calls = (statement: Node): string[] =>
    collect(
      statement,
      (node) => node.type === 'call' && !isAssertion(node) && !/^(?:eq|be|len|equal)/.test(calleeOf(node)),
    ).map((node) => print(node))
  // Two calls of one function may count on their order.
  return isPure(a) && isPure(b) && !calls(a).some((one) => calls(b).includes(one))
}

/** A statement that only skips the test, always or under a condition. */
function isSkip(statement: Node): boolean {
  if (/^(?:if|unless)_statement$/.test(statement.type)) {
    const inner = collect(statement, ({ type }) => type === 'block').flatMap(({ kids }) => kids)
    return inner.length > 0 && inner.every(isSkip)
  }
  return statement.type !== 'yield' && stopOf(statement) === 'skip added' && !isOwnFunction(statement)
}

/** Where each old statement stands among the new ones, or undefined when one is missing that was more than a skip. */
export function placeStatements(
  old: readonly Node[],
  now: readonly Node[],
  matcher: CodeMatcher,
): Set<number> | undefined {
  const taken = new Set<number>()
  let next = 0
  for (const statement of old) {
    const fits = (at: number): boolean =>
      !taken.has(at) && matcher.attempt(() => matcher.same(statement, now[at] as Node))
    let at = next
    if (at >= now.length || !fits(at)) {
      const mayPass = (place: number): boolean =>
        now
          .slice(place + 1, next)
          .every((other, offset) => !taken.has(place + 1 + offset) || commute(now[place] as Node, other))
      for (at = next - 1; at >= Math.max(0, next - LOOK_BACK); at--)
        if (!taken.has(at) && mayPass(at) && fits(at)) break
      if (at < Math.max(0, next - LOOK_BACK)) for (at = next + 1; at < now.length && !fits(at);) at++
      if (at >= now.length && isSkip(statement)) continue
      if (at >= now.length) return undefined
    }
    taken.add(at)
    next = Math.max(next, at + 1)
  }
  return taken
}

/** Whether more statements may come into a block. One that is expected to fail would fail on them, for the wrong reason. */
function mayGrow(block: Node): boolean {
  if (block.parent?.type === 'try_statement' && block.parent.kids.some(({ type }) => /catch|except/.test(type)))
    return block.field !== 'body'
  const owner = block.parent?.parent
  return checksSomething(block) || owner?.type === 'hook' || owner?.parent?.type === 'hook'
}

export function keepsStatements(a: Node, b: Node, matcher: CodeMatcher): boolean {
  const now = statementsOf(b, matcher.now)
  const taken = placeStatements(statementsOf(a, matcher.old), now, matcher)
  if (!taken) return false
  const added = now.filter((_, at) => !taken.has(at))
  if (added.some(({ type }) => type !== 'define') && !mayGrow(a)) return false
  matcher.added.push(...added)
  return true
}

/** An assertion, or a branch, loop or `with` that holds nothing but assertions and what they need. */
function isCheck(statement: Node): boolean {
  if (statement.type === 'test' || isAssertion(statement)) return true
  return /^(?:if_|loop|with|for_|try_|block|unless_)/.test(statement.type) && checksSomething(statement)
}

function isHarmlessForm(statement: Node, { isOld, now }: Pick<CodeMatcher, 'isOld' | 'now'>): boolean {
  if (hasType(statement, 'test', 'group', 'define', 'module') || isAssertion(statement)) return true
  if (statement.type === 'await') return isHarmlessForm(statement.kids[0] as Node, { isOld, now })
  const names = targetsOf(statement).map(rootOf)
  if (statement.type === 'declare' || statement.type === 'assign') {
    // A value that nothing reads is made only for what making it does.
    const isRead = (name: Node): boolean =>
      name.binding ? name.binding.mentions.length > 1 : now.text.split(name.text).length > 2
    return !hasCall(statement.kids[1] ?? statement.kids[0] ?? statement)
      ? names.every((name) => !!name.binding || isRead(name))
      : names.some(isRead)
  }
  if (statement.type === 'call') {
    return statement.kids[0]?.type === 'member' && rootOf(statement).type === 'name' && !isOld(rootOf(statement))
  }
  const blocks = collect(statement, (node) => node.type === 'block')
  const isHarmlessBlock = (block: Node): boolean =>
    statementsOf(block, now).every((inner) => isHarmlessForm(inner, { isOld, now }))
  return isCheck(statement) && (isAssertion(statement.kids[0] as Node) || blocks.every(isHarmlessBlock))
}

/** Why a statement that was put before old assertions can't be shown to be harmless; undefined when it can. */
export function riskOfAdding(statement: Node, matcher: CodeMatcher): Kind | undefined {
  const isOld = (name: Node): boolean => matcher.isOld(name)
  const isSubtest = hasType(statement, 'test', 'group')
  const risk = riskOf(statement, isOld)
  // A new subtest may skip itself.
  if (risk && !(isSubtest && risk === 'skip added')) return risk
  if (isSubtest && contains(statement, ({ type, text }) => type === 'mute' && text === 'only')) return 'only added'
  return isHarmlessForm(statement, { isOld, now: matcher.now }) ? undefined : 'step added before an assertion'
}

/** Why a statement after the last old one can still matter. */
export function riskAfterLastCheck(statement: Node): Kind | undefined {
  return collect(
    statement,
    (node) => !!stopOf(node) && (statement.type !== 'test' || stopOf(node) === 'exit added'),
  ).map(stopOf)[0]
}
