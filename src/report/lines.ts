// Findings as lines of text. The Claude Code mod loads this file, so it imports only pure files.

import type { Finding } from '../core/report.js'
import { clip, count, printable } from '../core/text.js'
import type { DiffLine, Piece } from './diff.js'
import { firstOfEachKind, isDangerous } from './groups.js'
import { type Entry, leftOutWords, listingOf, type ListingOptions, openingOf, placeAndTest } from './listing.js'

export interface RenderOptions extends ListingOptions {
  color?: boolean
  /** Show every entry and every line, as before an approval. */
  full?: boolean
}

/** One line of a report. `change` marks a line of the old or the new version of what a finding is about. */
export interface Line {
  text: string
  change?: 'removed' | 'added'
}

const SHOWN = { entries: 8, screen: 36, lines: 6, details: 40, width: 200, places: 3, placesInFull: 12 }
/** In a line longer than this, the eye needs to be told which words changed. */
const LONG_LINE = 60
const COLOURS = { red: 31, green: 32, yellow: 33, dim: 2, bold: 1 }
const SIDES = { removed: ['-', 'red'], added: ['+', 'green'], context: [' ', 'dim'] } as const

export type Colour = keyof typeof COLOURS

export function paint(colour: Colour, text: string, { color }: RenderOptions): string {
  return color ? `\u001b[${COLOURS[colour]}m${text}\u001b[0m` : text
}

export function plain(text: string): Line {
  return { text }
}

export function prefixed(prefix: string, lines: readonly Line[]): Line[] {
  return lines.map((line) => ({ ...line, text: prefix + line.text }))
}

export function textsOf(lines: readonly Line[]): string[] {
  return lines.map(({ text }) => text)
}

function some(lines: readonly string[], limit: number, { full }: RenderOptions): string[] {
  if (full) return lines.map(printable)
  const more = lines.length > limit ? [`… ${count(lines.length - limit, 'more line')}`] : []
  return [...lines.slice(0, limit).map((line) => printable(clip(line, SHOWN.width))), ...more]
}

function widthOf(pieces: readonly Piece[]): number {
  return pieces.reduce((sum, { text }) => sum + text.length, 0)
}

/** Cuts a long line so that its first changed word stays in view. */
function clipped(pieces: readonly Piece[]): readonly Piece[] {
  if (widthOf(pieces) <= SHOWN.width) return pieces
  let room = SHOWN.width
  return pieces.flatMap(({ text, isChanged }, at) => {
    const isLongLead = at === 0 && !isChanged && pieces.length > 1 && text.length > LONG_LINE
    const kept = isLongLead ? `…${text.slice(-LONG_LINE)}` : room > 0 ? clip(text, room) : ''
    room -= kept.length
    return kept ? [{ text: kept, isChanged }] : []
  })
}

function diffLine({ change, pieces }: DiffLine, options: RenderOptions): Line {
  const [sign, colour] = SIDES[change ?? 'context']
  const words = (options.full ? pieces : clipped(pieces)).map(({ text, isChanged }) =>
    isChanged && options.color ? `\u001b[7m${printable(text)}\u001b[27m` : printable(text),
  )
  return { text: paint(colour, `${sign} ${words.join('')}`, options), change }
}

/** Each side has its own share of the room, so that a long old version can't push out the new one. */
function diffLines(diff: readonly DiffLine[], options: RenderOptions): Line[] {
  const seen = { removed: 0, added: 0, context: 0 }
  const shown = diff.filter(({ change }) => options.full || ++seen[change ?? 'context'] <= SHOWN.lines)
  const more = shown.length < diff.length ? [plain(`… ${count(diff.length - shown.length, 'more line')}`)] : []
  return [...shown.map((line) => diffLine(line, options)), ...more]
}

/** Where a group's other findings are: each by name while they are few or dangerous, else by file. */
function otherPlaces({ findings: [first, ...rest], others }: Entry, { full }: RenderOptions): string[] {
  if (!others) return []
  const limit = full ? SHOWN.placesInFull : SHOWN.places
  if (rest.length <= limit || (full && isDangerous(first)))
    return [`${others}:`, ...rest.map((finding) => `  ${placeAndTest(finding)}`)]
  const amounts = new Map<string | undefined, number>()
  for (const { file } of rest) amounts.set(file, (amounts.get(file) ?? 0) + 1)
  const files = [...amounts].slice(0, limit).map(([file, amount]) => `  ${amount} in ${file}`)
  return [
    `${others}:`,
    ...files,
    ...(amounts.size > limit ? [`  … and ${count(amounts.size - limit, 'more file')}`] : []),
  ]
}

/** What stands under an entry's headline: its evidence and its fix. */
export function evidenceLines(entry: Entry, options: RenderOptions): Line[] {
  const { diff, edit, others, details, replay, fix } = entry
  const isLong = diff.some(({ change, pieces }) => change && widthOf(pieces) > LONG_LINE)
  const isOnlySpace = diff.every(({ pieces }) => pieces.every(({ text, isChanged }) => !isChanged || !text.trim()))
  const isHardToSpot = !options.color && (isLong || isOnlySpace)
  const words = [
    ...(edit && (others || isHardToSpot) ? [printable(`Changed: ${edit}`)] : []),
    ...some(details, SHOWN.details, options),
    ...some(replay, SHOWN.lines, options),
    ...otherPlaces(entry, options).map(printable),
    ...fix.map(printable),
  ]
  return [...diffLines(diff, options), ...words.map(plain)]
}

export function entryLines(entry: Entry, options: RenderOptions): Line[] {
  return [plain(printable(entry.headline)), ...prefixed('  ', evidenceLines(entry, options))]
}

/** One finding by itself. */
export function renderFinding(finding: Finding, options: RenderOptions = {}): string[] {
  return textsOf(listingOf([finding], options).entries.flatMap((entry) => entryLines(entry, options)))
}

/** From the last entry up, diffs give way to their headlines until all fits on a screen. The first keeps its own. */
function fitted(entries: readonly Entry[], options: RenderOptions): Line[][] {
  const blocks = entries.map((entry) => entryLines(entry, options))
  if (options.full) return blocks
  for (let at = entries.length - 1; at > 0 && blocks.flat().length > SHOWN.screen; at--) {
    const entry = entries[at] as Entry
    if (entry.diff.length === 0) continue
    const alike = entry.others ? ` (${entry.findings.length} in all)` : ''
    blocks[at] = [plain(printable(entry.headline + alike))]
  }
  return blocks
}

/** The opening, then the lines of each entry that there is room for. Every kind keeps an entry. */
export function listedBlocks(findings: readonly Finding[], options: RenderOptions): Line[][] {
  const listing = listingOf(findings, options)
  const { entries, shared } = listing
  const kept = options.full ? new Set(entries) : firstOfEachKind(entries)
  for (const entry of entries) if (kept.size < SHOWN.entries) kept.add(entry)
  const shown = entries.filter((entry) => kept.has(entry))
  const leftOut = entries.filter((entry) => !kept.has(entry))
  const opening = [openingOf(listing) ?? []].flat().map(printable)
  const blocks = [
    [...opening, ...some(shared, SHOWN.lines, options)].map(plain),
    ...fitted(shown, options),
    leftOut.length > 0 ? [plain(printable(leftOutWords(leftOut)))] : [],
  ]
  return blocks.filter((lines) => lines.length > 0)
}

export function listedLines(findings: readonly Finding[], options: RenderOptions = {}): Line[] {
  return listedBlocks(findings, options).flat()
}
