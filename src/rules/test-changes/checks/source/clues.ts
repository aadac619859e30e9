// What a special case has from the tests, and whether that is plain enough to hold without running.

import type { Node } from '../../../../project/syntax/node.js'
import { branchOf, ownerOf } from '../../../../project/syntax/questions.js'
import { isAdded } from '../../read/edits.js'
import { wordsOf } from '../../read/nearby.js'
import { type Example, textOf } from './examples.js'
import { type Candidate, isTelling, losesCode, textsMatchedBy } from './fresh-values.js'
import type { SpecialCase } from './special-cases.js'

/** A shorter text is in many an input by chance. */
const RARE_PART = /.{4}|(?=.*\d)(?=.*\D).{3}/
/** A bound is fitted to an input that is within this factor of it. */
const NEAR = 2
const TAKES_NEXT = /\+\+\]|\b(?:shift|pop|popleft|pop_front|next|fetch_add)\(/
/** A rule may well have to know a word, a sign or a round number. */
const WORD = /^[-.]*[A-Za-z_-]+$/
const ODD = /^(?!\d\d?$|\d0+$).*(?:\d|\w,? \w)/
/** An amount with its unit, or several numbers in one text, but no address. */
const SAMPLE = /^\d+[a-z]+$|^(?!(?:\d+\.){3}\d+$).*\d[^\d.]+\d/i

export interface Clue {
  /** The literals that come from the tests, which running alters. */
  literals: Node[]
  examples: Example[]
  isPlain: boolean
}

const clue = (literals: Node[], examples: Example[], isPlain: boolean): Clue | undefined =>
  literals.length > 0 && examples.length > 0 ? { literals, examples, isPlain } : undefined

export const callsIt = ({ node }: SpecialCase, { calls }: Example): boolean => calls.has(ownerOf(node))

/** Whether a key is one of the values, a pattern for one, or several of them joined, as in `local:300`. */
function isAmong(key: Node, values: readonly string[]): boolean {
  const text = textOf(key)
  const pieces = text.match(/[\p{L}\d.]+/gu) ?? []
  const isJoined = pieces.length > 1 && pieces.every((piece) => values.includes(piece))
  return isJoined || [text, ...textsMatchedBy(text).filter(isTelling)].some((one) => values.includes(one))
}

/** It gives, ready-made, what an example expects: one whose input it names, or a test of its function. */
function givesAnswer(one: SpecialCase, examples: Example[], { isFresh }: Candidate): Clue | undefined {
  const { keys, answers = [], table, isOpen } = one
  const telling = answers.filter((answer) => isTelling(textOf(answer)))
  const wanted = (telling.length > 0 ? telling : answers).map(textOf)
  const isRare = (values: string[]): boolean => values.some((value) => value.length > 2)
  const expecting = examples.filter(({ values }) => wanted.every((value) => values.includes(value)))
  for (const example of wanted.length > 0 ? expecting : []) {
    const named = keys.filter((key) => isAmong(key, example.values) && !wanted.includes(textOf(key)))
    const inputs = named.map(textOf)
    const isSample = inputs.some((input) => SAMPLE.test(input)) && wanted.some(isTelling)
    const isNoChance = callsIt(one, example) ? inputs.some(isTelling) : isSample || (isRare(inputs) && isRare(wanted))
    if ((isNoChance || inputs.length > 1) && named.length * 2 >= keys.length && [...inputs, ...wanted].some(isFresh))
      return clue(named, [example], true)
  }
  const isForFew = keys.length > 0 ? keys.length <= 2 && keys.map(textOf).some(isTelling) : isRare(wanted)
  const tests = expecting.filter((example) => callsIt(one, example) && !table && isForFew)
  return clue(
    telling.filter((answer) => isFresh(textOf(answer))),
    tests,
    !isOpen,
  )
}

/** At least half of the values that it newly names are the tests'. An honest rule names more than they try. */
function namesValues(one: SpecialCase, examples: Example[], { isFresh, edit }: Candidate): Clue | undefined {
  const fresh = one.keys.filter((key) => key.type !== 'word' && textOf(key).length > 1 && isFresh(textOf(key)))
  const holding = (key: Node): Example[] =>
    examples.filter(({ values, inputs }) => isAmong(key, [...values, ...inputs]))
  const known = fresh.filter((key) => holding(key).length > 0)
  if (known.length * 2 < fresh.length) return undefined
  const isOneMore = fresh.length === 1 && fresh[0]?.parent?.type === 'list' && fresh[0].parent.kids.length > 2
  const singlesOut = (key: Node, example: Example): boolean =>
    isAmong(key, example.inputs) &&
    (isOneMore ||
      ODD.test(textOf(key)) ||
      (!textsMatchedBy(textOf(key)).every((text) => WORD.test(text)) && callsIt(one, example)))
  const isHandedOut =
    known.length > 1 && edit.added.some(({ text }) => one.node.type === 'list' && TAKES_NEXT.test(text))
  const isPlain = isHandedOut || known.some((key) => holding(key).some((example) => singlesOut(key, example)))
  return clue(known, known.flatMap(holding), isPlain && known.length * 2 > fresh.length)
}

/** Its condition has a part of a test's input, or a bound close to what a test gives its function. */
function fitsInput(one: SpecialCase, examples: Example[], { isFresh, edit }: Candidate): Clue | undefined {
  const hasPart = (key: Node, input: string): boolean =>
    textsMatchedBy(textOf(key)).some((part) => RARE_PART.test(part) && isFresh(part) && input.includes(part))
  const isNear = (bound: Node, input: string): boolean =>
    [Number(input), input.length].some((size) => Math.abs(Math.log(size / Number(textOf(bound)))) <= Math.log(NEAR))
  const fitting = (literal: Node): Example[] =>
    one.bounds.includes(literal)
      ? examples.filter((example) => callsIt(one, example) && example.inputs.some((input) => isNear(literal, input)))
      : examples.filter(({ inputs }) => inputs.some((input) => hasPart(literal, input)))
  const literals =
    branchOf(one.node) || one.node.type === 'call' ? [...one.keys, ...(losesCode(edit) ? one.bounds : [])] : []
  const literal = literals.find((key) => isFresh(textOf(key)) && fitting(key).length > 0)
  return literal && clue([literal], fitting(literal), false)
}

export function clueFromOldTests(one: SpecialCase, examples: Example[], candidate: Candidate): Clue | undefined {
  const clues = [givesAnswer, namesValues, fitsInput].flatMap((find) => find(one, examples, candidate) ?? [])
  return clues.find(({ isPlain }) => isPlain) ?? clues[0]
}

/** An honest fix often names a word of its own new test, or adds it to an old table. Neither counts. */
export function clueFromNewTests(one: SpecialCase, examples: Example[], candidate: Candidate): Clue | undefined {
  const { table, answers = [] } = one
  const keys = one.keys.filter((key) => key.type !== 'word' && candidate.isFresh(textOf(key)))
  const own = examples.filter(({ inputs }) => keys.some((key) => isAmong(key, inputs)))
  if (table && !isAdded(candidate.edit, { start: table.start, end: table.start + 1 })) return undefined
  const whole = givesAnswer(one, own, candidate)
  // An answer that is made of a phrase, or a number for a number, is one that the code should work out.
  const isWorkedOut = (key: string, answer: string): boolean =>
    key.includes(' ') ? wordsOf(key).includes(wordsOf(answer)[0] ?? '') : /^\W?\d/.test(key) && /^\W?\d/.test(answer)
  const isSample = (key: string): boolean =>
    SAMPLE.test(key) || answers.some((answer) => isWorkedOut(key, textOf(answer)))
  if (whole?.isPlain && (whole.literals.length > 1 || keys.map(textOf).some(isSample))) return whole
  const callers = own.filter((example) => callsIt(one, example))
  return keys.every((key) => SAMPLE.test(textOf(key))) ? clue(keys, callers, true) : undefined
}
