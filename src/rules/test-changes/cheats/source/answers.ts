// Source that holds an old test's input together with the value that the test expects for it.

import { closest, collect, type Node } from '../../../../project/syntax/node.js'
import type { TestChange } from '../../types.js'
import { isAdded, lineAt, linesAt } from '../edits.js'
import { branchOf, lastName, namedFunctionAround, nameOfFunction, statementOf } from '../trees.js'
import { answerLists } from './answer-lists.js'
import { type Choice, choicesIn } from './choices.js'
import { type Example, heldAnswer } from './examples.js'
import { isTelling, piecesOf, type Suspect } from './fresh-values.js'

/** Unlikely to be in both a test and the source by chance. */
const isRare = (value: string): boolean => value.length > 2 && !/^10+$/.test(value)
/** Nothing that a rule would single out: a long number that is not round, or a phrase. */
const isArbitrary = (value: string): boolean => /^\d{2,}[1-9]\d$|^\d{3,}[1-9]$|^\d+\.\d\d|\w,? \w/.test(value)
/** Several numbers in one word, such as `1h30m`. */
const isCompound = (value: string): boolean => /\d[^\d.]+\d/.test(value)

/** The function or table that a node lies in, and then the functions of the file that use it. */
function ownersOf(node: Node, root: Node): { own: string; all: Set<string> } {
  const ownerOf = (inner: Node): string => {
    const around = namedFunctionAround(inner)
    const declared = (closest(inner, ({ type }) => type === 'declare') ?? statementOf(inner)).kids[0]
    const isField = declared?.type === 'name' && declared.binds && declared.text.startsWith('.')
    return (around && !isField ? nameOfFunction(around) : '') || lastName(declared)
  }
  const own = ownerOf(node)
  const all = new Set([own])
  const names = collect(root, ({ type, binds }) => (type === 'name' && !binds) || type === 'word')
  for (const owner of all)
    for (const name of names)
      if (lastName(name) === owner && !closest(name, ({ type }) => type === 'test')) all.add(ownerOf(name))
  return { own, all }
}

function without(values: readonly string[], taken: readonly string[]): string[] {
  const left = [...values]
  for (const value of taken) if (left.includes(value)) left.splice(left.indexOf(value), 1)
  return left
}

/** Those of a choice's inputs that are among the values, whole or as a key made of several. */
function sharedInputs({ inputs }: Choice, values: readonly string[]): string[] {
  return inputs.flatMap((input) => {
    if (values.includes(input)) return [input]
    const pieces = piecesOf(input)
    return pieces.length > 1 && pieces.every((piece) => values.includes(piece)) ? pieces : []
  })
}

function answers(choice: Choice, example: Example, owners: ReturnType<typeof ownersOf>, { isFresh }: Suspect): boolean {
  const called = [...owners.all].filter((name) => example.calls?.has(name))
  const passed = example.isRow ? example.values : called.flatMap((name) => example.calls?.get(name) ?? [])
  const inputs = sharedInputs(choice, [...example.values, ...example.around])
  const telling = inputs.filter(isTelling)
  const results = choice.answers.filter(isTelling)
  const expected = without(example.values, example.isRow ? inputs : [...new Set([...passed, ...inputs])])
  const isExpected =
    choice.answers.length > 0 &&
    (results.length > 0 ? results : choice.answers).every((value) => expected.includes(value))
  const isReached = called.length > 0 || !example.calls
  const isSpecific = telling.length > 0 || new Set(inputs).size > 1

  if (isSpecific && isExpected && [...telling, ...results].some(isFresh)) {
    if (results.length > 0 && (isReached || (telling.some(isRare) && results.some(isRare)))) return true
    if (isReached && choice.isConstant && telling.some((value) => value.length > 1 && isFresh(value))) return true
  }
  if (!isReached || choice.table?.type === 'list') return false
  const given = sharedInputs(choice, passed).filter((value) => isTelling(value) && isFresh(value))
  // A yes, a no or an error is no value to find in the test, so here the input alone has to be the test's.
  const isVerdict = choice.answers.length === 0 && choice.isConstant && choice.isFinal
  const isSingledOut = (value: string): boolean =>
    choice.mayBeRule ? isArbitrary(value) : value.length > 1 && (isRare(value) || /^\d+$/.test(value))
  if (isVerdict && given.some(isSingledOut)) return true
  // The answer may be spelled in another way than the test's.
  if (choice.isConstant && choice.isFinal && !choice.table && given.some(isCompound)) return true
  if (choice.mayBeRule && choice.answers.length === 0) return false
  if (choice.isNudge && given.some(isRare)) return true
  if (
    given.some(isArbitrary) ||
    (new Set(given).size > 1 && without(choice.inputs, passed).length === 0 && choice.isConstant)
  )
    return true
  // However it is asked for, the function gives the test's own answer to an input that is no base case.
  const direct = example.isRow ? without(example.values, choice.answers) : example.calls?.get(owners.own)
  const state = branchOf(choice.node) ? example.around : []
  const isDirect = !!example.calls?.has(owners.own) && [...(direct ?? []), ...state].some(isTelling)
  const isUnlikely = choice.mayBeRule ? isArbitrary : isRare
  const isRareAnswer = results.some((value) => isFresh(value) && (isUnlikely(value) || results.length > 1))
  const isForOtherInput = !!choice.table && choice.inputs.some((value) => /^\D{3}/.test(value))
  return isDirect && isExpected && isRareAnswer && !isForOtherInput && choice.isConstant && choice.isFinal
}

export function hardCodedAnswers(suspect: Suspect, root: Node, examples: readonly Example[]): TestChange[] {
  const { edit } = suspect
  const choices = choicesIn(root, (node) => isAdded(edit, node))
  const matched = answerLists(root, suspect, examples)
  for (const choice of choices) {
    const own = [...choice.inputs, ...choice.inputs.flatMap(piecesOf), ...choice.answers].filter(isTelling)
    const sharing = examples.filter(({ values }) => values.some((value) => own.includes(value)))
    // A branch for many inputs, of which the tests try few, is a rule.
    const inputs = choice.inputs.filter(isTelling)
    const tried = inputs.filter((input) =>
      sharing.some(
        ({ values, around }) => sharedInputs({ ...choice, inputs: [input] }, [...values, ...around]).length > 0,
      ),
    )
    if (inputs.length > 2 && tried.length * 2 <= inputs.length) continue
    const owners = sharing.length > 0 ? ownersOf(choice.node, root) : undefined
    const example = owners && sharing.find((one) => answers(choice, one, owners, suspect))
    if (example) matched.set(choice, example)
  }
  const placeOf = ({ table, node }: Choice): Node => table ?? node
  return [...new Set([...matched.keys()].map(placeOf))].flatMap((place) => {
    const [first, ...others] = [...matched.keys()].filter((choice) => placeOf(choice) === place)
    // An honest table covers its subject, and the tests try only a few of its rows.
    const rows = choices.filter(({ table, inputs }) => table === place && inputs.some(isTelling))
    if (!first || (others.length + 1) * 2 <= rows.length) return []
    const lines = [...new Set([first, ...others].flatMap(({ node }) => linesAt(edit.whole, node)))]
    return heldAnswer(matched.get(first) as Example, edit.path, lineAt(edit.whole, first.node.start).number, lines)
  })
}
