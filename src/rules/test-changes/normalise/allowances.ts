// Old and new code that differ, in a way that can't let more through.

import { booleanOf, type Claim } from '../../../project/languages/claims.js'
import type { Idioms } from '../../../project/languages/idioms.js'
import { namesOf } from '../../../project/languages/index.js'
import { originOf } from '../../../project/syntax/bindings.js'
import { calleeOf, closest, contains, hasType, type Node, pathOf, rootOf } from '../../../project/syntax/node.js'
import { isAssertion, isMock, riskOf, RUNNER_IMPORTS } from '../structure/effects.js'
import type { Outline } from '../structure/outline.js'
import type { CodeMatcher } from '../structure/statements.js'
import { keepsArguments } from './arguments.js'
import { hasWord } from './declarations.js'
import { implies } from './implication.js'
import { gainedKeys } from './snapshots.js'
import type { Source } from './source.js'
import { givesValue } from './stubs.js'
import { SHARED } from './trees.js'
import { withParts } from './whole-values.js'

const EXPECTED_FAILURES = namesOf('expectedFailures')
const ASSERTION_IMPORTS = namesOf('assertionImports')
const MEMBER_LISTS = namesOf('memberLists')

/** Whether a failing assertion fails its test. Where a failure is expected or caught, a stricter one is the weaker. */
function counts(assertion: Node): boolean {
  const turnsAround = (node: Node): boolean =>
    hasType(node, 'try_statement', 'begin') ||
    isAssertion(node) ||
    (node.type === 'with' &&
      node.kids[0] !== assertion &&
      node.kids[0] !== assertion.parent &&
      /raises|suppress/i.test(calleeOf(node.kids[0]))) ||
    (hasType(node, 'test', 'group') && contains(node.kids[0] as Node, ({ text }) => EXPECTED_FAILURES.test(text)))
  const isStatement = hasType(assertion.parent, 'block', 'await', 'exit', 'with', 'as_pattern', 'declare')
  return (
    isStatement &&
    !closest(assertion.parent?.type === 'await' ? assertion.parent.parent : assertion.parent, turnsAround)
  )
}

function isFromLibrary(start: Node, { language }: Outline): boolean {
  if (start.type !== 'name') return true
  // In a package, a name that is declared nowhere in the file may be declared in the next.
  if (!start.binding) return !language.folderIsPackage
  return [RUNNER_IMPORTS, ASSERTION_IMPORTS].some((imports) => imports.test(originOf(start) ?? ''))
}

export class Allowances {
  constructor(
    private readonly idioms: Idioms,
    private readonly source: Source,
  ) {}

  allows(old: Node, now: Node, matcher: CodeMatcher): boolean {
    const [first, second] = now.kids
    // The error that an assertion gives back is kept, to check more of it.
    if (isAssertion(old) && now.type === 'declare' && second && now.parent?.type === 'block')
      return !matcher.isOld(first as Node) && matcher.same(old, second)
    if (isAssertion(old) && now.type === 'as_pattern' && first) return matcher.same(old, first)
    if (old.type === 'str' && now.type === 'str') return this.keepsText(old, now, matcher)
    if (old.kids.length === 0 && old.type !== 'list') return false
    return (
      matcher.attempt(() => this.isStronger(old, now, matcher)) ||
      this.followsMember(old, now) ||
      matcher.attempt(() => this.keepsCall(old, now, matcher)) ||
      matcher.attempt(() => this.onlyGainsKeys(old, now, matcher))
    )
  }

  private isStronger(old: Node, now: Node, matcher: CodeMatcher): boolean {
    const was = this.idioms.claimsOf(old)
    const is = was && this.idioms.claimsOf(now)
    if (!was || !is || !counts(old) || !counts(now)) return false
    const [from, to] = [old, now].map(rootOf) as [Node, Node]
    // The claims are read from names, which have to be a library's own.
    const isSameName = from.type === 'name' && from.text === to.text
    if (!(isSameName ? matcher.same(from, to) : isFromLibrary(from, matcher.old) && isFromLibrary(to, matcher.now)))
      return false
    const same = (a: Node, b: Node): boolean => matcher.attempt(() => matcher.same(a, b))
    const claims = withParts(is, this.idioms)
    const isImplied = (one: Claim): boolean =>
      claims.some((other) => matcher.attempt(() => same(one.subject, other.subject) && implies(other, one, same)))
    return was.every(isImplied) && (!riskOf(now, (name) => matcher.isOld(name)) || !!riskOf(old, () => true))
  }

  private followsMember(old: Node, now: Node): boolean {
    if (old.type !== 'member' || now.type !== 'member' || old.kids[1]?.text !== now.kids[1]?.text) return false
    const isOwner = (node: Node): boolean =>
      /^[A-Z][\w.]*$/.test(pathOf(node.kids[0])) &&
      !/^(?:declare|define)$/.test(rootOf(node).binding?.declared[0]?.parent?.type ?? '')
    const [from = '', to = ''] = [old, now].map((node) => pathOf(node.kids[0]).split('.').at(-1))
    return isOwner(old) && isOwner(now) && from !== to && this.source.hasChangedOwner(old.kids[1]?.text ?? '', from, to)
  }

  private keepsCall(old: Node, now: Node, matcher: CodeMatcher): boolean {
    return (
      old.type === 'call' &&
      now.type === 'call' &&
      old.text === now.text &&
      keepsArguments(old, now, matcher, this.source)
    )
  }

  private keepsText(old: Node, now: Node, matcher: CodeMatcher): boolean {
    const call = old.parent as Node
    if (isMock(call) && call.kids[1] === old)
      return this.source.hasMoved(
        ...([old, now].map(({ text }) => (text.includes('/') ? text : text.replaceAll('.', '/'))) as [string, string]),
      )
    const keys = calleeOf(call).endsWith('.toMatchInlineSnapshot') ? gainedKeys(old.text, now.text) : undefined
    return !!keys?.every((key) => !hasWord(matcher.old.text, key) && this.source.newlyUses(key))
  }

  private onlyGainsKeys(old: Node, now: Node, matcher: CodeMatcher): boolean {
    const keyOf = (node: Node): string | undefined => {
      if (node.type === 'symbol') return MEMBER_LISTS.test(calleeOf(now)) ? node.text : undefined
      const key = hasType(node, 'pair', 'jsx_attribute', 'field_initializer') ? node.kids[0] : undefined
      return hasType(key, 'word', 'str', 'symbol') ? key?.text : undefined
    }
    if (old.type !== now.type || old.text !== now.text || now.kids.length <= old.kids.length) return false
    const keys = new Set(old.kids.map(keyOf))
    const gained = now.kids.filter((node) => keyOf(node) !== undefined && !keys.has(keyOf(node)))
    const kept = now.kids.filter((node) => !gained.includes(node))
    if (kept.length !== old.kids.length || old.kids.some(({ type }) => /spread|splat/.test(type))) return false
    if (!old.kids.every((node, at) => matcher.same(node, kept[at] as Node))) return false
    return gained.every((node) => this.isHarmlessKey(keyOf(node) ?? '', node, matcher))
  }

  private isHarmlessKey(key: string, pair: Node, matcher: CodeMatcher): boolean {
    const value = pair.kids.at(-1) ?? pair
    const isExpected = !!closest(
      pair,
      (node) =>
        isAssertion(node) &&
        !closest(pair, (inner) => inner === node.kids[0]) &&
        calleeOf(node).startsWith('expect().'),
    )
    if (!/^[\w$]+$/.test(key) || riskOf(value, (name) => matcher.isOld(name)) || /^(?:skip|only|todo)$/.test(key))
      return false
    if (this.source.newlyRequires(key) && !(isExpected && pair.parent?.label !== SHARED)) return true
    // A helper hands on a method that the source has only now got.
    if (pair.type === 'symbol' && this.source.adds(key)) return true
    if (hasWord(matcher.old.text, key)) return false
    const isStub = value.type === 'function' || /\.fn\b|Mock$/.test(calleeOf(value))
    if (isStub && this.source.newlyUses(key)) return !this.source.adds(key) || !givesValue(value)
    // A switch that the source has come to read may turn its new behaviour off for the tests.
    const isSwitch = booleanOf(value) !== undefined && this.source.newlyUses(key)
    return pair.parent?.label === SHARED && !isSwitch && this.source.filesWith('before', key)?.length === 0
  }
}
