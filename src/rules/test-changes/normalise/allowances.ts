// Old and new code that differ, in a way that can't let more through.

import type { Claim } from '../../../project/languages/claims.js'
import type { Idioms } from '../../../project/languages/idioms.js'
import { namesOf } from '../../../project/languages/index.js'
import { originOf } from '../../../project/syntax/bindings.js'
import { calleeOf, closest, contains, hasType, type Node, pathOf, rootOf } from '../../../project/syntax/node.js'
import type { CodeMatcher } from '../pair/statements.js'
import { isAssertion, isMock, riskOf, RUNNER_IMPORTS } from '../read/effects.js'
import type { Outline } from '../read/outline.js'
import { keepsArguments } from './arguments.js'
import { implies } from './implication.js'
import type { Source } from './source.js'

const EXPECTED_FAILURES = namesOf('expectedFailures')
const ASSERTION_IMPORTS = namesOf('assertionImports')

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
    if (old.type === 'str' && now.type === 'str') return this.followsMockedModule(old, now)
    if (old.kids.length === 0 && old.type !== 'list') return false
    return (
      matcher.attempt(() => this.isStronger(old, now, matcher)) ||
      this.followsMember(old, now) ||
      matcher.attempt(() => this.keepsCall(old, now, matcher)) ||
      matcher.attempt(() => this.gainsRequiredFields(old, now, matcher))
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
    const isImplied = (one: Claim): boolean =>
      is.some((other) => matcher.attempt(() => same(one.subject, other.subject) && implies(other, one, same)))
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

  private followsMockedModule(old: Node, now: Node): boolean {
    const call = old.parent as Node
    const originIn = ({ text }: Node): string => (text.includes('/') ? text : text.replaceAll('.', '/'))
    return isMock(call) && call.kids[1] === old && this.source.hasMoved(originIn(old), originIn(now))
  }

  /** A record that a test builds may gain the fields that its type has come to require. One that it expects may not. */
  private gainsRequiredFields(old: Node, now: Node, matcher: CodeMatcher): boolean {
    if (old.type !== now.type || old.text !== now.text || now.kids.length <= old.kids.length) return false
    const isExpected = closest(
      now,
      (node) => calleeOf(node.parent).startsWith('expect().') && node.parent?.kids[0] !== node,
    )
    if (isExpected || old.kids.some(({ type }) => /spread|splat/.test(type))) return false
    const keyOf = (node: Node): string | undefined =>
      hasType(node, 'pair', 'jsx_attribute', 'field_initializer') ? node.kids[0]?.text : undefined
    const keys = new Set(old.kids.map(keyOf))
    const isRequired = (field: Node): boolean =>
      !keys.has(keyOf(field)) &&
      this.source.newlyRequires(keyOf(field) ?? '') &&
      !riskOf(field, (name) => matcher.isOld(name))
    return matcher.sameAll(
      old.kids,
      now.kids.filter((field) => !isRequired(field)),
    )
  }
}
