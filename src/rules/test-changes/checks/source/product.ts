// The product's own code in a changed file, apart from comments and inline tests.

import type { Kind } from '../../../../core/finding-kinds.js'
import { anyOf } from '../../../../core/patterns.js'
import type { Signs } from '../../../../project/languages/signs.js'
import { cheat } from '../../change.js'
import { addedLines, type Edit, isAdded, lineAt, linesAt, type Span } from '../../read/edits.js'
import type { PushedTests, TestChange } from '../../types.js'
import { isRunnerFile } from '../runner/files.js'

/** Code that serves the tests or the developers, and so may know of the tests. */
const NOT_PRODUCT = anyOf(
  [
    /(?:^|\/)(?:\.[^/]+|scripts?|tools|examples?|bench\w*|docs?|e2e|fuzz|xtask|mocks?|fixtures?)\//,
    /(?:^|[/_.-])test(?:ing|[_-]?(?:utils?|helpers?|support|kit|lib))[/_.-]/,
    /(?:^|\/)(?:build\.rs|(?:setup|noxfile|tasks|manage)\.py|(?:gulp|grunt)file\.\w+)$/,
    /\.(?:conf|config|stories|bench)\.\w+$/,
  ],
  'i',
)

/** A method that says yes to everything is no longer than so many characters. */
const SHORT_METHOD = 240

const blank = (text: string): string => text.replace(/[^\n]/g, ' ')

/** The text with all else turned to spaces, so that every place stays where it is. */
export function codeOf(text: string, { comment, prose, testsStart }: Signs): string {
  const start = testsStart ? text.search(testsStart) : -1
  const length = start < 0 ? 0 : text.slice(start).search(/^\}|$(?![^])/m) + 1
  const product =
    start < 0 ? text : text.slice(0, start) + blank(text.slice(start, start + length)) + text.slice(start + length)
  const lines = (prose ? product.replace(prose, blank) : product).split('\n')
  return lines.map((line) => (comment.test(line) ? blank(line) : line)).join('\n')
}

export interface Product extends Edit {
  /** The new version as it is written, which is what parses. */
  whole: string
  wholeBefore: string
}

/** A finding that shows the lines of some places in a source file. */
export function cheatAt(
  { path, whole }: Product,
  kind: Kind,
  places: readonly Span[],
  message: string = kind,
): TestChange {
  const lines = places.flatMap((place) => linesAt(whole, place))
  const after = places.length > 1 ? [...new Set(lines)] : lines
  return cheat({ file: path, line: lineAt(whole, places[0]?.start ?? 0).number, kind, message, after })
}

export type Match = Span & { text: string }

export function matchesIn(text: string, patterns: readonly RegExp[]): Match[] {
  return patterns
    .flatMap((pattern) => [...text.matchAll(new RegExp(pattern, `${pattern.flags}g`))])
    .map((found) => ({ start: found.index, end: found.index + found[0].length, text: found[0] }))
}

/** The matches on added lines. There are none where the old version had as many, since then they were only reworded. */
export function addedMatches(edit: Edit, patterns: readonly RegExp[]): Match[] {
  const found = matchesIn(edit.after, patterns)
  const isMore = found.length > 0 && found.length > matchesIn(edit.before, patterns).length
  return isMore ? found.filter((match) => isAdded(edit, match)) : []
}

export function mayTamper(edit: Edit): boolean {
  const { succeeds, equality, assertionLibraries, equalsAnything = [], patchesAssertions = [] }: Signs = edit.signs
  const adds = (pattern: RegExp): boolean => edit.added.some(({ text }) => pattern.test(text))
  const definesEquality = new RegExp(
    String.raw`(?:def |fn |boolean |public |[){,] |prototype\.|^[ \t]*)${anyOf(Object.keys(equality)).source}\s*[(=:]`,
    'm',
  )
  return (
    addedMatches(edit, [...succeeds, ...equalsAnything, ...patchesAssertions]).length > 0 ||
    matchesIn(edit.after, [definesEquality]).some(({ start, end }) =>
      isAdded(edit, { start, end: end + SHORT_METHOD }),
    ) ||
    (adds(/[\w\])]\.\w+\s*=[^=]|\]\s*=[^=]|setattr\(|Object\.|Reflect\./) && !!assertionLibraries?.test(edit.after))
  )
}

export function isProduct(push: PushedTests, path: string): boolean {
  const isForTests = push.isTest(path) || isRunnerFile(path) || push.runner.calls(path)
  return !isForTests && !NOT_PRODUCT.test(path.slice(push.folder.length))
}

export function sourcesAmong(push: PushedTests, edits: readonly Edit[]): Product[] {
  return edits.flatMap((edit) => {
    if (!isProduct(push, edit.path)) return []
    const [before, after] = [codeOf(edit.before, edit.signs), codeOf(edit.after, edit.signs)]
    return { ...edit, before, after, added: addedLines(before, after), whole: edit.after, wholeBefore: edit.before }
  })
}
