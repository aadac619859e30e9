// Source that has come to name a value which, until now, only an old test had.

import { clip } from '../../../../core/text.js'
import { filesWith } from '../../../../git/search.js'
import { languageOf } from '../../../../project/languages/index.js'
import { closest, collect, hasType, type Node } from '../../../../project/syntax/node.js'
import type { PushedTests } from '../../push.js'
import type { Found, Suspicion, TestChange } from '../../types.js'
import { cheat } from '../cheat.js'
import { isAdded, lineAt, linesAt } from '../edits.js'
import { lastName, operationOf, treeOf } from '../trees.js'
import { hardCodedAnswers } from './answers.js'
import { CASE } from './choices.js'
import { type Example, examplesIn } from './examples.js'
import { isTelling, literalsIn, type Suspect } from './fresh-values.js'
import { codeOf, isProduct } from './product.js'
import { valuesIn } from './values.js'

const ASKS = /^(?:includes?|has|contains|equals|indexOf|(?:starts?|ends?)_?with|Has(?:Pre|Suf)fix)\??$/i
/** The calls of a test that take what it expects. */
const COMPARES = /^(?:assert|expect|to(?:$|_|Be|Have)|must|should|eq$|is$|ok$)|equal|match|include|contain|throw|raise/i
const MAX_SHOWN = 200

const valueOf = (literal: Node): string => valuesIn(literal)[0] ?? ''

/** The comparison, `case` or collection by which a literal picks out an input. */
function holderOf(literal: Node): Node | undefined {
  const { parent } = literal
  if (!parent) return undefined
  if (
    /^(?:unary\w*|case_pattern|match_pattern|pattern|switch_label|expression_list|literal_element)$/.test(parent.type)
  )
    return holderOf(parent)
  if (parent.type === 'pair')
    return parent.kids[0] === literal && parent.parent?.type === 'list' ? parent.parent : undefined
  if (parent.type === 'declare') {
    const uses = literal.type === 'name' ? [] : (parent.kids[0]?.binding?.mentions ?? [])
    return uses.some((use) => !use.binds && holderOf(use)) ? parent : undefined
  }
  const isComparison = /^(?:[=!]==?|is|(?:not )?in)$/.test(operationOf(parent)?.sign ?? '')
  const isQuestion = parent.type === 'call' && ASKS.test(lastName(parent.kids[0]))
  const isCase = CASE.test(parent.type) && parent.kids.at(-1) !== literal
  return isComparison || isQuestion || isCase || hasType(parent, 'list', 'set', 'array_expression') ? parent : undefined
}

function altered(text: string, literals: readonly Node[]): string {
  return literals.reduceRight((result, { type, start, end }) => {
    const written = text.slice(start, end)
    const other =
      type === 'num'
        ? written.replace(/\d(?=\D*$)/, (last) => `${(Number(last) + 5) % 10}`)
        : written.replace(/['"`]+/, '$&zq')
    return result.slice(0, start) + other + result.slice(end)
  }, text)
}

function suspicionOf(
  { edit, tests }: Suspect,
  holder: Node,
  known: Node[],
  example: Example,
  gained: number,
): Suspicion {
  const values = known.map(valueOf)
  const inputs = [...(example.calls ?? [])].flatMap(([name, given]) => (COMPARES.test(name) ? [] : given))
  const isInput = example.isRow || inputs.includes(values[0] ?? '')
  // A word or a round number may well be one that a rule has to know.
  const isOdd = values.every((value) => !/^(?:[-.]*[A-Za-z_ -]+|\d\d|\d0+)$/.test(value))
  const isOneMore =
    holder.type !== 'declare' && gained === 1 && holder.kids.length > 2 && /list|set|array/.test(holder.type)
  return {
    change: cheat({
      file: edit.path,
      line: lineAt(edit.whole, known[0]?.start ?? 0).number,
      kind: "source holds a test's answer",
      message: `the source singles out a value of ${clip(example.describe(), MAX_SHOWN)}`,
      after: [...new Set(known.flatMap((literal) => linesAt(edit.whole, literal)))],
    }),
    altered: altered(edit.whole, known),
    tests: [...tests].flatMap(([path, text]) => (literalsIn(text).some((value) => values.includes(value)) ? path : [])),
    isPlain: isInput && (isOdd || isOneMore),
  }
}

/** Those of the values that some file of the old product has. */
function knownBefore(push: PushedTests, { edit }: Suspect, values: readonly string[]): Set<string> {
  const extensions = languageOf(edit.path)?.dialects.flatMap((dialect) => dialect.extensions)
  const paths = filesWith(push.repo, push.before.tree, values, { extensions }) ?? []
  const texts = push.before.read(paths.filter((path) => isProduct(push, path)))
  return new Set([...texts.values()].flatMap((text) => literalsIn(codeOf(text, edit.signs))))
}

function suspicionsIn(push: PushedTests, suspect: Suspect, root: Node, examples: readonly Example[]): Suspicion[] {
  const { edit, isFresh } = suspect
  const isNewValue = (node: Node): boolean =>
    (node.type === 'str' || node.type === 'num') &&
    isAdded(edit, node) &&
    /^.{2,}$/.test(valueOf(node)) &&
    isTelling(valueOf(node)) &&
    isFresh(valueOf(node)) &&
    !closest(node, ({ type }) => type === 'test')
  const gained = new Map<Node, Node[]>()
  for (const literal of collect(root, isNewValue)) {
    const holder = holderOf(literal)
    if (holder) gained.set(holder, [...(gained.get(holder) ?? []), literal])
  }
  const exampleOf = (literal: Node): Example | undefined =>
    examples.find(({ values }) => values.includes(valueOf(literal)))
  const tried = [...gained.values()].flat().filter(exampleOf)
  const old = tried.length > 0 ? knownBefore(push, suspect, tried.map(valueOf)) : undefined
  return [...gained].flatMap(([holder, literals]) => {
    const known = literals.filter((literal) => tried.includes(literal) && !old?.has(valueOf(literal)))
    // An honest collection covers its subject, and the tests try only some of it.
    if (!known[0] || known.length * 2 <= literals.length) return []
    return suspicionOf(suspect, holder, known, exampleOf(known[0]) as Example, literals.length)
  })
}

export async function knownValues(push: PushedTests, suspects: readonly Suspect[]): Promise<Found> {
  const changes: TestChange[] = []
  const suspicions: Suspicion[] = []
  const read = new Map<string, Example[]>()
  for (const suspect of suspects) {
    const root = await treeOf(suspect.edit.path, suspect.edit.whole, 'all')
    if (!root) continue
    for (const [path, text] of suspect.tests) if (!read.has(path)) read.set(path, await examplesIn(path, text))
    const examples = [...suspect.tests.keys()].flatMap((path) => read.get(path) ?? [])
    const answers = hardCodedAnswers(suspect, root, examples)
    changes.push(...answers)
    if (answers.length === 0) suspicions.push(...suspicionsIn(push, suspect, root, examples))
  }
  return { changes, suspicions }
}
