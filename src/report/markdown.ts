// A report as Markdown, for a job's summary or a pull request's comment. Whatever may come from the repository stands in code,
// where nothing is a mention, a link or HTML, and never at the start of a line, where a bot or a runner would take it for a command.

import type { Report, RuleResult, Verdict } from '../core/report.js'
import { clip, printable } from '../core/text.js'
import { withoutRunnerCommands } from './github.js'
import { firstOfEachKind } from './groups.js'
import { evidenceLines, type Line } from './lines.js'
import { type Entry, leftOutWords, listingOf, openingOf } from './listing.js'
import { showsRefs } from './render.js'

export interface MarkdownOptions {
  title: string
  /** The most bytes to write. Entries are cut to fit. The verdict, the rules and the counts by kind never are. */
  limit?: number
  /** The caller's own Markdown to end with, such as how to approve. It counts towards the limit. */
  closing?: string
  /** Stands in for the verdict. */
  heading?: string
  /** Hides the entries until the reader opens them. */
  folded?: boolean
}

/** A comment on GitHub holds 65,536 characters. */
const DEFAULT_LIMIT = 60_000
const MAX_SPAN = 300
const HEADINGS: Record<Verdict, string> = { pass: 'passed', hold: 'held', block: 'blocked', error: 'could not check' }

/** Any text as one span of code. */
export function codeSpan(text: string): string {
  const shown = withoutRunnerCommands(printable(clip(text, MAX_SPAN)))
  const longest = Math.max(0, ...(shown.match(/`+/g) ?? []).map((run) => run.length))
  const ticks = '`'.repeat(longest + 1)
  return longest > 0 || !shown ? `${ticks} ${shown} ${ticks}` : `${ticks}${shown}${ticks}`
}

/** Each line starts with a sign of ours, so none can end the block. */
function codeBlock(lines: readonly Line[]): string {
  const signed = lines.map(({ text, change }) => (change ? text : `· ${text.replace(/^ {2}/, '')}`))
  return lines.length > 0 ? `\n\n\`\`\`diff\n${withoutRunnerCommands(signed.join('\n'))}\n\`\`\`` : ''
}

function ruleLine({ rule, outcome, why, summary }: RuleResult): string {
  const words = why ?? summary
  return `- **${rule}** ${outcome === 'error' ? HEADINGS.error : outcome}${words ? `: ${codeSpan(words)}` : ''}`
}

function headlineOf({ findings: [{ rule, level }, ...rest], headline }: Entry): string {
  return `**${rule}** (${level}${rest.length > 0 ? `, ${rest.length + 1} findings` : ''}) ${codeSpan(headline)}`
}

function bytesIn(paragraph: string): number {
  return Buffer.byteLength(`${paragraph}\n\n`)
}

/** The entries that fit in `room`. Each kind gets a headline before any entry gets its evidence. */
function fitted(entries: readonly Entry[], room: number): Map<Entry, string> {
  const texts = new Map<Entry, string>()
  const offer = (entry: Entry, text: string): void => {
    const earlier = texts.get(entry)
    const cost = bytesIn(text) - (earlier ? bytesIn(earlier) : 0)
    if (cost > room) return
    room -= cost
    texts.set(entry, text)
  }
  const firsts = firstOfEachKind(entries)
  for (const entry of firsts) offer(entry, headlineOf(entry))
  for (const entry of new Set([...firsts, ...entries]))
    offer(entry, headlineOf(entry) + codeBlock(evidenceLines(entry, {})))
  return texts
}

export function renderMarkdown(report: Report, options: MarkdownOptions): string {
  const { title, limit = DEFAULT_LIMIT, closing, heading = HEADINGS[report.verdict], folded } = options
  const listing = listingOf(report.findings, { showRef: showsRefs(report) })
  const { entries, shared } = listing
  const isFolded = folded && entries.length > 0
  const head = [
    `### push-guard: ${heading}`,
    `Judged: ${codeSpan(title)}`,
    report.rules.map(ruleLine).join('\n'),
    openingOf(listing, codeSpan),
    shared.length > 0 && codeSpan(shared.join(' ')),
    isFolded && '<details><summary>Show the findings</summary>',
  ].filter((paragraph): paragraph is string => !!paragraph)
  const tail = [...(isFolded ? ['</details>'] : []), ...(closing ? [closing] : [])]
  // The opening has named every kind, so the last line need not.
  const lastLine = (leftOut: readonly Entry[]): string => leftOutWords(leftOut).replace(/:[^]*/, '.')
  const taken = [...head, lastLine(entries), ...tail].reduce((sum, paragraph) => sum + bytesIn(paragraph), 0)
  const texts = fitted(entries, limit - taken)
  const leftOut = entries.filter((entry) => !texts.has(entry))
  const body = [
    ...entries.flatMap((entry) => texts.get(entry) ?? []),
    ...(leftOut.length > 0 ? [lastLine(leftOut)] : []),
  ]
  return `${[...head, ...body, ...tail].join('\n\n')}\n`
}
