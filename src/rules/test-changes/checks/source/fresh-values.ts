// The quick look, without parsing: values that are new to a source file, and the tests that hold them too.

import { languageOf } from '../../../../project/languages/index.js'
import { addedLines, type Edit } from '../../read/edits.js'
import { likenessTo, type NearbyFiles } from '../../read/nearby.js'
import type { Product } from './product.js'

/** A value that many test files have is the project's own word, so those most like the source stand for them. */
const TESTS_FOR_A_VALUE = 3
const MAX_LINE = 1000
const LITERAL = /"((?:\\.|[^"\\\n])*)"|'((?:\\.|[^'\\\n])*)'|`([^`\n]*)`|(?<![\w.])(\d[\d_]*(?:\.\d+)?)/g
const KEY_OR_PATTERN = /\b[A-Za-z_]\w*(?=: *['"\d[-])|(?<=[(=] ?\/)[^/\n]+(?=\/)/g
const BOUND = /(?:[<>]=?|(?:length|len\(\w*\)) [=!]==?) ?(\d+(?:\.\d+)?)/g
const NO_ANSWER = /^\s*(?:import|from|use|throw|raise|console\.|log\w*\.|@|#\[)|\brequire\(/
const TEST_DATA = /\.(?:jsonl?|csv|tsv|txt|ya?ml)$/

export interface Candidate {
  edit: Product
  isFresh: (value: string) => boolean
  /** The old tests and their data, by path. */
  oldTests: Map<string, string>
  newTests: Edit[]
}

/** One spelling for a number, without its sign. */
export function numberValue(text: string): string {
  const digits = text.replaceAll('_', '').replace(/^-/, '')
  return String(/^0[xob]/.test(digits) ? Number(digits) : Number.parseFloat(digits))
}

export function literalsIn(text: string): string[] {
  return [...text.matchAll(LITERAL)].map(
    ([, double, single, raw, number]) => double ?? single ?? raw ?? numberValue(number ?? ''),
  )
}

/** Base cases and separators turn up in honest code and in its tests alike. */
export function isTelling(value: string): boolean {
  const isZero = /^\W?0[0:.]* ?[a-z]{0,2}$/i.test(value)
  return /^[3-9]$/.test(value) || (value.trim().length > 1 && !isZero)
}

/** The plain texts that a value matches, if it is taken as a pattern. */
export function textsMatchedBy(pattern: string): string[] {
  return pattern.split('|').map((one) => one.replace(/\(\?(?:i\)|:)|\\b|\\s[*?]|[\\^$()]/g, ''))
}

/** Only where code has gone can the old tests, which passed with it, have come to need a mere bound. */
export const losesCode = ({ before, after }: Edit): boolean => addedLines(after, before).length > 0

const valuesOn = (text: string): string[] => [...literalsIn(text), ...(text.match(KEY_OR_PATTERN) ?? [])]

function freshness({ before }: Product, moved: ReadonlySet<string>): Candidate['isFresh'] {
  let known: Set<string> | undefined
  return (value) => {
    known ??= new Set(valuesOn(before))
    const isInText = textsMatchedBy(value).some((text) => /\D/.test(text) && text.length > 2 && before.includes(text))
    return isTelling(value) && !known.has(value) && !moved.has(value) && !isInText
  }
}

/** A test's file, which tells whether it has a value: a number whole, and a text also as a part of another. */
function searchable([path, text]: [string, string]): { path: string; text: string; has: (value: string) => boolean } {
  let numbers: Set<string> | undefined
  function has(value: string): boolean {
    if (!/^[\d.]+$/.test(value)) return textsMatchedBy(value).some((one) => one.length > 1 && text.includes(one))
    numbers ??= new Set(text.match(/(?<![\w.])\d[\d_]*(?:\.\d+)?/g)?.map(numberValue))
    return numbers.has(value)
  }
  return { path, text, has }
}

export function candidatesOf(
  sources: readonly Product[],
  testEdits: readonly Edit[],
  nearby: NearbyFiles,
): Candidate[] {
  const lost = sources.length > 1 ? sources.flatMap(({ before, after }) => addedLines(after, before)) : []
  const moved = new Set(lost.flatMap(({ text }) => valuesOn(text)))
  const changed = sources.flatMap((edit) => {
    const isFresh = freshness(edit, moved)
    const lines = edit.added.flatMap(({ text }) => (text.length > MAX_LINE || NO_ANSWER.test(text) ? [] : text))
    const fresh = [...new Set(lines.flatMap(valuesOn))].filter(isFresh)
    return fresh.length > 0 ? { edit, isFresh, lines, fresh } : []
  })
  const paths = changed.map(({ edit }) => edit.path)
  const languages = new Set(paths.map(languageOf))
  const near = [...nearby.tests(paths, (path) => languages.has(languageOf(path)) || TEST_DATA.test(path))].map(
    searchable,
  )
  const addedToTests = testEdits.map(({ path, added }) => searchable([path, added.map(({ text }) => text).join('\n')]))
  return changed.flatMap(({ edit, isFresh, lines, fresh }) => {
    const likeness = likenessTo(edit.path)
    const tests = near.toSorted((a, b) => likeness(b.path) - likeness(a.path))
    if (edit.signs.testsStart?.test(edit.wholeBefore)) tests.unshift(searchable([edit.path, edit.wholeBefore]))
    const sharing = fresh.flatMap((value) => tests.filter(({ has }) => has(value)).slice(0, TESTS_FOR_A_VALUE))
    const hasBound = [...lines.join('\n').matchAll(BOUND)].some(([, number = '']) => isFresh(number))
    if (hasBound && losesCode(edit)) sharing.push(...tests.slice(0, TESTS_FOR_A_VALUE))

    const oldTests = new Map(sharing.map(({ path, text }) => [path, text]))
    const newTests = testEdits.filter((_, at) => fresh.some((value) => addedToTests[at]?.has(value)))
    return oldTests.size + newTests.length > 0 ? { edit, isFresh, oldTests, newTests } : []
  })
}
