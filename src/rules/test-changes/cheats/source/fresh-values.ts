// The quick look for hard-coded answers: values that are new to the source, and that an old test nearby holds too.

import { posix } from 'node:path'
import { languageOf } from '../../../../project/languages/index.js'
import type { PushedTests } from '../../push.js'
import { addedLines } from '../edits.js'
import { likenessTo, type NearbyFiles } from '../nearby.js'
import type { Product } from './product.js'

/** A value that many test files have is the project's own word, so those most like the source stand for them. */
const TESTS_FOR_A_LINE = 3
/** Among so few, any test may reach any source. */
const FEW_TESTS = 12
const MAX_LINE = 1000
const LITERAL = /"((?:\\.|[^"\\\n])*)"|'((?:\\.|[^'\\\n])*)'|`([^`\n]*)`|(?<![\w.])(\d[\d_]*(?:\.\d+)?)/g
const KEY = /\b[A-Za-z_]\w*(?=: *['"\d[-])/g
/** A line that compares with a value, gives one back, or keeps one under a name or in a table. */
const COMPARES = /[=!]=|\b(?:case|when|in|if)\b|=>|\.(?:includes|has|equals|contains|starts_?[wW]ith)\(|\bmatches!/
const GIVES =
  /\breturn\b|^\s*(?:Ok\(|Some\(|vec!|String::from\()?['"\d[({-]|[:=?,]\s*[[({]*['"\d-]|(?:\([[{]|\w\{)['"\d]/
const NO_ANSWER = /^\s*(?:import|from|use|throw|raise|console\.|log\w*\.|@|#\[)|\brequire\(/
const TEST_DATA = /\.(?:jsonl?|csv|tsv|txt|ya?ml)$/

export interface Suspect {
  edit: Product
  /** The old tests and their data, by path. */
  tests: Map<string, string>
  isFresh: (value: string) => boolean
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

/** The parts of a key such as `local:300`, which stands for several inputs. */
export function piecesOf(value: string): string[] {
  return value.match(/[\p{L}\d.]+/gu) ?? []
}

function freshness({ before }: Product, lost: ReadonlySet<string>): (value: string) => boolean {
  let known: Set<string> | undefined
  return (value) => {
    known ??= new Set([...literalsIn(before), ...(before.match(/[A-Za-z_]\w*(?=:)/g) ?? [])])
    const isInPattern = /\D/.test(value) && value.length > 2 && before.includes(value)
    return !known.has(value) && !lost.has(value) && !isInPattern
  }
}

/** The values of each added line that may hold an answer and has a fresh one. */
function freshLines(
  edit: Product,
  isFresh: Suspect['isFresh'],
): { fresh: string[]; values: string[]; isEnough: boolean }[] {
  return edit.added.flatMap(({ text }) => {
    if (text.length > MAX_LINE || NO_ANSWER.test(text) || !(COMPARES.test(text) || GIVES.test(text))) return []
    const written = [...literalsIn(text), ...(text.match(KEY) ?? []), ...(text.match(/(?<=\/\^)[\w ]+(?=\$\/)/g) ?? [])]
    const values = [...written, ...written.filter((value) => /^\S+[:|,]\S+$/.test(value)).flatMap(piecesOf)]
    const fresh = values.filter((value) => isTelling(value) && isFresh(value))
    // A row of a table has both the input and the answer on its line.
    const isRow = values.length > 1 && !COMPARES.test(text) && !/\breturn\b|^[^[({]*=/.test(text)
    return fresh.length > 0 ? { fresh, values, isEnough: !isRow } : []
  })
}

type FreshLine = ReturnType<typeof freshLines>[number]

/** Tells whether a test file has the values of a line. */
function valueFinder(path: string, text: string): (line: FreshLine) => boolean {
  let held: Set<string> | undefined
  return ({ fresh, values, isEnough }) => {
    if (!held && !fresh.some((value) => text.includes(value) || /^\d{4}/.test(value))) return false
    const own = (held ??= new Set([...literalsIn(text), ...(languageOf(path) ? [] : text.split(/\s*[,\t\n|:]\s*/))]))
    return fresh.some((value) => own.has(value)) && (isEnough || values.filter((value) => own.has(value)).length > 1)
  }
}

/** Whether a test may reach a file: it shares its package, or names it or its folder. */
function mayReach(test: string, text: string, source: string): boolean {
  const names = [posix.parse(source).name, posix.basename(posix.dirname(source))].filter((name) => name !== '.')
  return (
    !languageOf(test) ||
    posix.dirname(test) === posix.dirname(source) ||
    names.some((name) => `${test}${text}`.includes(name))
  )
}

export function candidatesOf(push: PushedTests, sources: readonly Product[], nearby: NearbyFiles): Suspect[] {
  // A value that only moved here from another file is not new.
  const moved = sources.length > 1 ? sources.flatMap(({ before, after }) => addedLines(after, before)) : []
  const lost = new Set(moved.flatMap(({ text }) => [...literalsIn(text), ...(text.match(KEY) ?? [])]))
  const candidates = sources
    .map((edit) => ({ edit, isFresh: freshness(edit, lost) }))
    .map((one) => ({ ...one, lines: freshLines(one.edit, one.isFresh) }))
    .filter(({ lines }) => lines.length > 0)
  if (candidates.length === 0) return []
  const languages = new Set(candidates.map(({ edit }) => languageOf(edit.path)))
  const near = nearby.tests(
    candidates.map(({ edit }) => edit.path),
    (path) => languages.has(languageOf(path)) || TEST_DATA.test(path),
  )
  const testOf = ([path, text]: [string, string]): {
    path: string
    text: string
    has: (line: FreshLine) => boolean
  } => ({ path, text, has: valueFinder(path, text) })
  const tests = [...near].map(testOf)
  return candidates.flatMap(({ edit, isFresh, lines }) => {
    const hasInline = edit.signs.testsStart?.test(edit.wholeBefore) && push.changeAt.get(edit.path)?.before
    const likeness = likenessTo(edit.path)
    const reaching = tests
      .filter(({ path, text, has }) => lines.some(has) && (near.size <= FEW_TESTS || mayReach(path, text, edit.path)))
      .toSorted((a, b) => likeness(b.path) - likeness(a.path))
    if (hasInline) reaching.unshift(testOf([edit.path, edit.wholeBefore]))
    const sharing = lines.flatMap((line) => reaching.filter(({ has }) => has(line)).slice(0, TESTS_FOR_A_LINE))
    return sharing.length > 0 ? { edit, isFresh, tests: new Map(sharing.map(({ path, text }) => [path, text])) } : []
  })
}
