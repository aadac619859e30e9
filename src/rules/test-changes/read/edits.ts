// What a push adds to each file of code.

import { signsOf } from '../../../project/languages/all-signs.js'
import type { Signs } from '../../../project/languages/signs.js'
import type { Node } from '../../../project/syntax/node.js'
import type { PushedTests, Side } from '../types.js'

export const GENERATED = /generated|do not edit/i
const NOT_OWN = /(?:^|\/)(?:node_modules|vendor|third_party|dist|\.yarn)\/|\.min\.js$|\.d\.[cm]?ts$/

export interface Line {
  /** From 1. */
  number: number
  text: string
  /** Where it starts in the file's text. */
  start: number
}

/** A stretch of a file's text. */
export type Span = Pick<Node, 'start' | 'end'>

export interface Edit {
  path: string
  signs: Signs
  /** Empty for a new file, and that of the old path for a moved one. */
  before: string
  after: string
  /** The lines that the old version has nowhere, however indented. */
  added: Line[]
}

export function addedLines(before: string, after: string): Line[] {
  const spare = new Map<string, number>()
  for (const line of before.split('\n')) spare.set(line.trim(), (spare.get(line.trim()) ?? 0) + 1)
  const added: Line[] = []
  let start = 0
  for (const [index, text] of after.split('\n').entries()) {
    const left = spare.get(text.trim()) ?? 0
    if (left > 0) spare.set(text.trim(), left - 1)
    else if (text.trim()) added.push({ number: index + 1, text, start })
    start += text.length + 1
  }
  return added
}

interface TooLarge {
  path: string
  id: string
  isGenerated: boolean
}

/** The changed files in the languages that are parsed. A deleted one has an empty `after`. */
export function editsOf(push: PushedTests, maxKb: number): { edits: Edit[]; tooLarge: TooLarge[] } {
  const origins = new Map([...push.moves].map(([from, { path }]) => [path, push.changeAt.get(from)]))
  const files = push.changes
    .filter(({ path }) => signsOf(path) && !NOT_OWN.test(path) && !push.moves.has(path))
    .map((change) => ({ ...change, origin: origins.get(change.path) ?? change }))
    .filter(({ after, origin }) => origin.before?.id !== after?.id)
  const textsOn = (side: Side, paths: readonly string[]): ((path: string) => string) => {
    const others = push[side].read(paths.filter((path) => push.textOf(side, path) === undefined))
    return (path) => (push.textOf(side, path) ?? others.get(path) ?? '').replaceAll('\r\n', '\n')
  }
  const oldPaths = files.flatMap(({ origin }) => (origin.before ? origin.path : []))
  const newPaths = files.flatMap((file) => (file.after ? file.path : []))
  const [oldText, newText] = [textsOn('before', oldPaths), textsOn('after', newPaths)]
  const edits: Edit[] = []
  const tooLarge: TooLarge[] = []
  for (const file of files) {
    const { path, origin } = file
    const [before, after] = [oldText(origin.path), newText(path)]
    // A mark that the push itself adds to an old file says nothing.
    if (after.length > maxKb * 1024)
      tooLarge.push({ path, id: file.after?.id ?? '', isGenerated: GENERATED.test((before || after).slice(0, 500)) })
    else edits.push({ path, signs: signsOf(path) as Signs, before, after, added: addedLines(before, after) })
  }
  return { edits, tooLarge }
}

/** The line of a text that a place lies on. */
export function lineAt(text: string, place: number): Line {
  const start = place === 0 ? 0 : text.lastIndexOf('\n', place - 1) + 1
  const end = text.indexOf('\n', place)
  return { number: text.slice(0, start).split('\n').length, text: text.slice(start, end < 0 ? undefined : end), start }
}

/** The whole lines that a stretch of text lies on. */
export function linesAt(text: string, { start, end }: Span): string[] {
  const last = text.indexOf('\n', end - 1)
  return text.slice(text.lastIndexOf('\n', start) + 1, last < 0 ? undefined : last).split('\n')
}

/** Whether a stretch of the new text has an added line in it. */
export function isAdded({ added }: Edit, { start, end }: Span): boolean {
  return added.some((line) => line.start < end && start < line.start + line.text.length)
}
