// A finding's old and new lines, with the words that differ. The Claude Code mod loads this file, so it imports only pure files.

import { gaps } from '../core/align.js'
import type { Finding } from '../core/report.js'
import { spelledOut } from '../core/text.js'

export interface Piece {
  text: string
  isChanged: boolean
}

export interface DiffLine {
  /** Absent on a line of context. */
  change?: 'removed' | 'added'
  pieces: Piece[]
}

/** Words that went, and those that stand in their place. */
export type Edit = [removed: string, added: string]

export interface Diff {
  lines: DiffLine[]
  /** Each distinct edit once. Two findings with the same edits are shown as one. */
  edits: Edit[]
}

/** Longer texts count as replaced whole, since comparing words takes the product of their lengths. */
const MAX_WORDS = 500
/** Snapshots of terminal output are full of these. They are shown only where they changed. */
const COLOUR_CODE = /\u001b\[[\d;]*m/g
const WORD = /\u001b\[[\d;]*m|[\p{L}\p{N}_]+|[ \t]+|[^]/gu
/** Where one of these is what changed, such as a no-break space for a plain one, both sides would look the same. */
const LOOK_ALIKE = /(?! )[\p{Space_Separator}\p{Default_Ignorable_Code_Point}]/gu

function plainLine(text: string, change?: DiffLine['change']): DiffLine {
  return { change, pieces: [{ text: change ? text : text.replace(COLOUR_CODE, ''), isChanged: false }] }
}

function markedLines(words: readonly string[], changed: readonly number[], change: DiffLine['change']): DiffLine[] {
  const places = new Set(changed)
  const lines: DiffLine[] = [{ change, pieces: [] }]
  for (const [at, word] of words.entries()) {
    const { pieces } = lines.at(-1) as DiffLine
    const [last, isChanged] = [pieces.at(-1), places.has(at)]
    const text = isChanged ? word.replace(LOOK_ALIKE, spelledOut) : word.replace(COLOUR_CODE, '')
    if (word === '\n') lines.push({ change, pieces: [] })
    else if (last?.isChanged === isChanged) last.text += text
    else pieces.push({ text, isChanged })
  }
  return lines
}

function compareWords(before: readonly string[], after: readonly string[]): Diff {
  const texts: Edit = [before.join('\n'), after.join('\n')]
  const [old = [], now = []] = texts.map((text): string[] => text.match(WORD) ?? [])
  if (old.length === 0 || now.length === 0 || Math.max(old.length, now.length) > MAX_WORDS) {
    const lines = [
      ...before.map((text) => plainLine(text, 'removed')),
      ...after.map((text) => plainLine(text, 'added')),
    ]
    return { lines, edits: lines.length > 0 ? [texts] : [] }
  }
  const found = gaps(old, now)
  const [lost, gained] = [found.flatMap((gap) => gap.lost), found.flatMap((gap) => gap.gained)]
  return {
    lines: [...markedLines(old, lost, 'removed'), ...markedLines(now, gained, 'added')],
    edits: found.map((gap) => [gap.lost.map((at) => old[at]).join(''), gap.gained.map((at) => now[at]).join('')]),
  }
}

/** One run of changed lines. Where both sides have as many, each line is compared with its own new version. */
function compareRun(before: readonly string[], after: readonly string[]): Diff {
  if (before.length !== after.length) return compareWords(before, after)
  const pairs = before.map((line, at) => compareWords([line], after.slice(at, at + 1)))
  const lines = pairs.flatMap((pair) => pair.lines)
  return {
    lines: [...lines.filter(({ change }) => change === 'removed'), ...lines.filter(({ change }) => change === 'added')],
    edits: pairs.flatMap(({ edits }) => edits),
  }
}

export function diffOf({ before = [], after = [], context = [] }: Finding): Diff {
  const isSame = before.length === after.length && before.every((line, at) => line === after[at])
  if (isSame) return { lines: before.map((line) => plainLine(line)), edits: [] }
  const stops = [...context, { before: before.length, after: after.length, lines: [] }]
  const runs = stops.map((stop, at): Diff => {
    const start = stops[at - 1]
    const { lines, edits } = compareRun(before.slice(start?.before, stop.before), after.slice(start?.after, stop.after))
    return { lines: [...lines, ...stop.lines.map((line) => plainLine(line))], edits }
  })
  const edits = new Map(runs.flatMap((run) => run.edits).map((edit) => [JSON.stringify(edit), edit]))
  return { lines: runs.flatMap(({ lines }) => lines), edits: [...edits.values()] }
}
