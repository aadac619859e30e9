// Source that has come to name values which, until now, only the tests had.

import { filesWith } from '../../../../git/search.js'
import { languageOf } from '../../../../project/languages/index.js'
import { treeOf } from '../../../../project/languages/tree-of.js'
import type { Node } from '../../../../project/syntax/node.js'
import { isAdded } from '../../read/edits.js'
import type { Found, PushedTests, Suspicion, TestChange } from '../../types.js'
import { callsIt, type Clue, clueFromNewTests, clueFromOldTests } from './clues.js'
import { type Example, examplesIn, textOf } from './examples.js'
import { type Candidate, isTelling, literalsIn } from './fresh-values.js'
import { cheatAt, codeOf, isProduct, type Product } from './product.js'
import { type SpecialCase, specialCasesIn } from './special-cases.js'

type Suspect = SpecialCase & Clue
/** The suspect rows of one table, and how many others it has. */
type Group = { suspects: Suspect[]; untried: number }

function rewritten(text: string, literals: readonly Node[], alter: (written: string) => string): string {
  return [...new Set(literals)]
    .toSorted((a, b) => b.start - a.start)
    .reduce(
      (result, { start, end }) => result.slice(0, start) + alter(text.slice(start, end)) + result.slice(end),
      text,
    )
}

function anotherValue(written: string): string {
  if (/^[-.\d]/.test(written)) return written.replace(/\d(?=\D*$)/, (last) => `${(Number(last) + 5) % 10}`)
  return written.replace(/^\w*['"`]+|^[/:]?|\|/g, '$&zq')
}

/** An honest limit is one that the old tests stay on one side of, so a bound is moved both ways. */
function alterations(text: string, suspects: readonly Suspect[]): string[] {
  const literals = suspects.flatMap((one) => one.literals)
  const isBound = suspects.some(({ bounds }) => literals.some((literal) => bounds.includes(literal)))
  return (isBound ? [() => '999999999', () => '0'] : [anotherValue]).map((alter) => rewritten(text, literals, alter))
}

/** Whether other files of the old product have all the values, which makes them the project's own. */
function isKnownElsewhere(push: PushedTests, edit: Product, values: readonly string[]): boolean {
  const extensions = languageOf(edit.path)?.dialects.flatMap((dialect) => dialect.extensions)
  const paths = filesWith(push.repo, push.before.tree, values, { extensions }) ?? []
  const texts = push.before.read(paths.filter((path) => path !== edit.path && isProduct(push, path)))
  const known = new Set([...texts.values()].flatMap((text) => literalsIn(codeOf(text, edit.signs))))
  return values.every((value) => known.has(value))
}

function findingOn(edit: Product, suspects: readonly Suspect[]): TestChange {
  const places = suspects.map(({ node }) => node)
  return cheatAt(
    edit,
    "source holds a test's answer",
    places,
    `the source is fitted to ${suspects[0]?.examples[0]?.describe()}`,
  )
}

/** The suspects of each table or other place, where they are at least half of it. An honest table covers its subject. */
function suspectsAmong(cases: readonly SpecialCase[], clueOf: (one: SpecialCase) => Clue | undefined): Group[] {
  return [...new Set(cases.map(({ table, node }) => table ?? node))].flatMap((place) => {
    const rows = cases.filter(({ table, node }) => (table ?? node) === place)
    const suspects = rows.flatMap((one) => [clueOf(one) ?? []].flat().map((clue) => ({ ...one, ...clue })))
    const untried = rows.filter(({ keys }) => keys.map(textOf).some(isTelling)).length - suspects.length
    return suspects.length > 0 && untried <= suspects.length ? { suspects, untried } : []
  })
}

function suspicionOf(push: PushedTests, edit: Product, { suspects, untried }: Group): Suspicion | undefined {
  const values = suspects.flatMap(({ literals, answers = [] }) => [...literals, ...answers].map(textOf))
  const isOwn = isKnownElsewhere(push, edit, values)
  if (isOwn && !suspects.some((one) => one.examples.some((example) => callsIt(one, example)))) return undefined
  const tests = [...new Set(suspects.flatMap(({ examples }) => examples.map(({ file }) => file)))]
  const isPlain = !isOwn && untried < suspects.length && suspects.some((one) => one.isPlain)
  return { change: findingOn(edit, suspects), altered: alterations(edit.whole, suspects), tests, isPlain }
}

export async function knownValues(push: PushedTests, candidates: readonly Candidate[]): Promise<Found> {
  const read = new Map<string, Example[]>()
  async function examplesOnce(file: string, text: string): Promise<Example[]> {
    if (!read.has(text)) read.set(text, await examplesIn(file, text))
    return read.get(text) ?? []
  }
  const [changes, suspicions]: [TestChange[], Suspicion[]] = [[], []]
  for (const candidate of candidates) {
    const { edit, oldTests, newTests } = candidate
    const root = await treeOf(edit.path, edit.whole, 'all')
    const cases = root ? specialCasesIn(root, (node) => isAdded(edit, node)) : []
    if (cases.length === 0) continue
    const [old, added]: [Example[], Example[]] = [[], []]
    for (const [path, text] of oldTests) old.push(...(await examplesOnce(path, text)))
    for (const test of newTests)
      added.push(...(await examplesOnce(test.path, test.after)).filter(({ span }) => isAdded(test, span)))

    for (const group of suspectsAmong(cases, (one) => clueFromOldTests(one, old, candidate)))
      suspicions.push(...[suspicionOf(push, edit, group) ?? []].flat())
    // A new test needs its fix whether that is honest or not, so running can't tell them apart.
    for (const { suspects, untried } of suspectsAmong(cases, (one) => clueFromNewTests(one, added, candidate)))
      if (untried === 0) changes.push(findingOn(edit, suspects))
  }
  return { changes, suspicions }
}
