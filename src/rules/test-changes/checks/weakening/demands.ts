// Whether an edit removes, loosens, swallows or conditions an assertion. The old test passing says nothing about that.

import { type Claim, EQUALITIES, isLiteral } from '../../../../project/languages/claims.js'
import type { Idioms } from '../../../../project/languages/idioms.js'
import { collect, contains, hasType, type Node, pathOf, print } from '../../../../project/syntax/node.js'
import { branchOf, lastName } from '../../../../project/syntax/questions.js'
import { implies } from '../../normalise/implication.js'
import { respelled } from '../../normalise/spellings.js'
import { isWritten } from '../../normalise/trees.js'
import { type Assertion, type Checking, isData, spelling } from './assertions.js'
import { pins } from './pinning.js'
import { isSameTrace, MATCHES_MORE, namesIn, stepsIn, type Trace, UNKNOWN } from './traces.js'

export interface Judging {
  idioms: Idioms
  /** Whether an assertion may trade its input and its expected value for others. */
  mayTradeExample: boolean
}

function isAmong(some: readonly string[], all: readonly string[]): boolean {
  return withoutPartners(some, [...all], (a, b) => a === b).length === 0
}

const literalsOf = (node: Node): string[] =>
  collect(node, (one) => isLiteral(one) || one.type === 'regex').map(spelling)
const matchersIn = (node: Node): number => collect(node, ({ text }) => MATCHES_MORE.test(text)).length

/** The code without its values. */
function shapeOf(node: Node): string {
  if (isData(node)) return 'data'
  return node.kids.length === 0 ? spelling(node) : `${node.type}(${node.kids.map(shapeOf).join()})`
}

/** Whether what is checked still comes straight from the code. A list of what is allowed may only shrink. */
function keepsSubject(old: Node, now: Node): boolean {
  if (isData(old)) return !isData(now) || isAmong(literalsOf(now), literalsOf(old))
  return !isData(now)
}

/** Whether an expected value is the same, or is worked out in another way from the same constants. */
function keepsValue(old: Node, now: Node): boolean {
  if (isData(old)) return spelling(old) === spelling(now)
  return isAmong(literalsOf(old), literalsOf(now)) && matchersIn(now) <= matchersIn(old) && keepsSubject(old, now)
}

const isSelfCompared = ({ subject, value }: Claim): boolean => !!value && print(subject) === print(value)

/** Whether a spy's exact arguments only gain more. */
function isSpelledOut({ relation, value: was }: Claim, { relation: next, value: is }: Claim): boolean {
  if (!was || !is) return false
  const areExact = [was, is].every(({ kids }) => kids.slice(1).every(isData))
  return relation === 'calledWith' && next === relation && areExact && isAmong(literalsOf(was), literalsOf(is))
}

function keepsClaim(old: Claim, now: Claim, { mayTradeExample }: Judging): boolean {
  const isEquality = ({ relation }: Claim): boolean =>
    relation !== 'hasFields' && EQUALITIES.some((one) => one === relation)
  const isExample = (claim: Claim): boolean => isEquality(claim) && isData(claim.value) && !isData(claim.subject)
  const isAlike = old.relation === now.relation && shapeOf(old.subject) === shapeOf(now.subject)
  if (mayTradeExample && isAlike && isExample(old) && isExample(now)) return keepsSubject(old.subject, now.subject)
  if (isSpelledOut(old, now)) return true
  // Here the subject is a question, and holds what is expected.
  if (old.relation === 'truthy' || old.relation === 'falsy') {
    const isSameQuestion = old.subject.type !== 'call' || lastName(old.subject) === lastName(now.subject)
    if (!isSameQuestion || !keepsValue(old.subject, now.subject)) return false
  }
  const same = isEquality(old) ? keepsValue : (a: Node, b: Node): boolean => spelling(a) === spelling(b)
  return (
    keepsSubject(old.subject, now.subject) && (isSelfCompared(old) || !isSelfCompared(now)) && implies(now, old, same)
  )
}

/** What a chain such as `expect(total).to.equal(1)` is given first. */
function subjectOf({ kids: [inner] }: Node): Node | undefined {
  return inner && (subjectOf(inner) ?? (inner.type === 'call' ? inner.kids[1] : undefined))
}

/** For assertions whose meaning is not known: the same one, with the same constants. */
function keepsForm(old: Node, now: Node): boolean {
  const [was, is] = [branchOf(old)?.condition, branchOf(now)?.condition]
  if (was && is) return shapeOf(was) === shapeOf(is) && keepsValue(was, is)
  const nameOf = (node: Node): string => pathOf(node).replace(/^\w*\./, '')
  const wordsIn = (node: Node): string[] =>
    collect(node, (one) => one.type === 'word' || (one.type === 'name' && spelling(one) !== '$')).map(spelling)
  const keepsArgument = (arg: Node, other: Node | undefined): boolean =>
    !!other && keepsValue(arg, other) && isAmong(wordsIn(arg), wordsIn(other))
  const [args, others] = [old.kids.slice(1), now.kids.slice(1)]
  const [subject, other] = [subjectOf(old), subjectOf(now)]
  // Where nothing is expected, as in `toBeVisible()`, the subject says it all.
  const isKept = !subject || (!!other && (args.length > 0 ? keepsSubject : keepsValue)(subject, other))
  const isSameCall = !was && nameOf(old) === nameOf(now) && args.length === others.length
  return isSameCall && isKept && args.every((arg, at) => keepsArgument(arg, others[at]))
}

function claimsOf(node: Node, { idioms }: Judging): Claim[] | undefined {
  // What a branch does besides failing is no part of what it claims.
  const [branch, failure] = [branchOf(node), collect(node, (one) => lastName(one.kids[0]) === 'fail').at(-1)]
  const body = branch?.sides[0]
  if (!branch || !body || !failure) return idioms.claimsOf(node)
  return idioms.claimsOf({ ...node, kids: [branch.condition, { ...body, kids: [failure] }] })
}

/** The claims, with all that follows from them about the parts of their subjects. */
function withParts(claims: readonly Claim[], idioms: Idioms): Claim[] {
  return claims.flatMap((claim) => [claim, ...withParts(idioms.partsOf?.(claim) ?? [], idioms)])
}

/** What an assertion demands, in pieces that other assertions may take over one by one. */
interface Demand extends Assertion {
  claim?: Claim
}

function demandsOf(assertions: readonly Assertion[], judging: Judging, hasParts: boolean): Demand[] {
  return assertions.flatMap((written): Demand[] => {
    const assertion = { ...written, node: respelled(written.node, judging.idioms, { testCommands: () => '' }) }
    const claims = claimsOf(assertion.node, judging)
    if (!claims) return [assertion]
    return (hasParts ? withParts(claims, judging.idioms) : claims).map((claim) => ({ ...assertion, claim }))
  })
}

function runsAsOften(now: Assertion, old: Assertion): boolean {
  return isAmong(now.conditions, old.conditions) && now.rounds >= old.rounds
}

/** Of an `if` that fails the test, only the condition checks anything. */
function wholeTraceOf({ node, traceOf }: Assertion): Trace {
  return traceOf(branchOf(node)?.condition ?? node)
}

/** Whether a text is now read back in a wholly other way, from something that the runner gives, such as a folder. */
function isReadAnotherWay({ value }: Claim, old: Trace, now: Trace): boolean {
  const isText = hasType(value, 'bytes', 'template') || (value?.type === 'str' && value.text !== '')
  const sharesStep = namesIn(now).some((name) => name !== UNKNOWN.step && namesIn(old).includes(name))
  return isText && !sharesStep && stepsIn(now).includes(UNKNOWN)
}

function keepsTrace(claim: Claim, old: Trace, now: Trace): boolean {
  // A list of what is allowed may shrink.
  if (claim.relation === 'contains' && old.step === now.step && /^(?:set|list)\w*$/.test(old.step))
    return now.from.every((item) => old.from.some((other) => isSameTrace(other, item)))
  return isSameTrace(old, now) || isReadAnotherWay(claim, old, now)
}

/** Whether two demands are about the same thing, wherever the variables and helpers in them lead. */
function checksTheSame(old: Demand, now: Demand): boolean {
  const [was, is] = [old.claim, now.claim]
  if (!was || !is) return isSameTrace(wholeTraceOf(old), wholeTraceOf(now))
  if (!isData(was.subject) && !keepsTrace(was, old.traceOf(was.subject), now.traceOf(is.subject))) return false
  if (!was.value || !is.value || (isData(was.value) && isData(is.value)) || isSpelledOut(was, is)) return true
  const [before, after] = [old.traceOf(was.value), now.traceOf(is.value)]
  // Where a row of a table stands first, the result stands second.
  const isTurned = old.traceOf(was.subject) === UNKNOWN
  if (isTurned || !EQUALITIES.some((one) => one === was.relation)) return isSameTrace(before, after)
  // Two exact values that both pass are equal, so only a matcher can make one of them say less.
  const matchersOf = (value: Trace): Trace[] =>
    stepsIn(value).filter(({ step }) => MATCHES_MORE.test(step.replace('()', '')))
  return matchersOf(after).every((matcher) => matchersOf(before).some((other) => isSameTrace(other, matcher)))
}

function meets(now: Demand, old: Demand, judging: Judging): boolean {
  const isKept = old.claim && now.claim ? keepsClaim(old.claim, now.claim, judging) : keepsForm(old.node, now.node)
  return isKept && runsAsOften(now, old) && checksTheSame(old, now)
}

/** Takes out of `spare` a partner for each item that has one, and gives the items that have none. */
function withoutPartners<Item>(
  items: readonly Item[],
  spare: Item[],
  fits: (partner: Item, item: Item) => boolean,
): Item[] {
  return items.filter((item) => {
    const at = spare.findIndex((partner) => fits(partner, item))
    if (at >= 0) spare.splice(at, 1)
    return at < 0
  })
}

export function isWeaker(old: Checking, now: Checking, judging: Judging): boolean {
  // A row may have become an assertion of its own.
  const gained = Math.max(0, now.assertions.length - old.assertions.length)
  if (now.rows + gained < old.rows || now.callingRows + gained < old.callingRows) return true
  const spellings = new Map([...old.assertions, ...now.assertions].map((one) => [one, spelling(one.node)]))
  const isSame = (partner: Assertion, one: Assertion): boolean =>
    spellings.get(partner) === spellings.get(one) &&
    runsAsOften(partner, one) &&
    isSameTrace(wholeTraceOf(one), wholeTraceOf(partner))
  const fresh = [...now.assertions]
  const edited = withoutPartners(old.assertions, fresh, isSame)
  // A second copy of an assertion that stays takes the place of no other, unless its variables have new values.
  const isRefilled = ({ binding }: Node): boolean => !!binding && isWritten(binding)
  const kept = new Set(
    old.assertions
      .filter((one) => !edited.includes(one) && !contains(one.node, isRefilled))
      .map(({ node }) => print(node)),
  )
  const offers = demandsOf(
    fresh.filter(({ node }) => !kept.has(print(node))),
    judging,
    true,
  )
  const unmet = withoutPartners(demandsOf(edited, judging, false), [...offers], (offer, demand) =>
    meets(offer, demand, judging),
  )
  const isPinned = (demand: Demand): boolean =>
    offers.some((offer) => offer.claim && runsAsOften(offer, demand) && pins(offer, offer.claim, demand))
  return judging.mayTradeExample ? !unmet.every(isPinned) : unmet.length > 0
}
