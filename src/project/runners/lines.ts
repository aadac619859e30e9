// What the readers of runners' output share.
import type { Tally } from './types.js'

export type Lines = readonly string[]

const MAX_SECTION_LINES = 400
const MAX_ERROR_LINES = 8
const STACK_OR_EXCERPT = /^\s*(?:at .*(?:\d\)?|<anonymous>\))(?: \{)?$|[❯›] |>? ?\d+ ?[|:](?: |$)|\| +\^)/

/** The first line of an error that nothing caught. */
export const THROWN = /^\w*Error\b/

export interface Section {
  /** The heading's groups, from 1. */
  match: RegExpExecArray
  at: number
  body: string[]
}

/** Each line that matches `heading`, with what follows it up to the next one or to a line that matches `end`. */
export function sections(lines: Lines, heading: RegExp, end?: RegExp): Section[] {
  const found: Section[] = []
  let open: string[] | undefined
  for (const [at, line] of lines.entries()) {
    const match = heading.exec(line)
    if (match) found.push({ match, at, body: (open = []) })
    else if (end?.test(line)) open = undefined
    else if (open && open.length < MAX_SECTION_LINES) open.push(line)
  }
  return found
}

/** The start of an error, without its stack, source excerpt and indentation. */
export function errorLines(body: Lines): string[] {
  const kept = body.filter((line) => line.trim() && !STACK_OR_EXCERPT.test(line)).slice(0, MAX_ERROR_LINES)
  return kept.map((line) => line.trim())
}

/** The sum of the first group of `pattern` over the lines that match it; undefined when none does. */
export function total(lines: Lines, pattern: RegExp): number | undefined {
  const numbers = lines.flatMap((line) => pattern.exec(line)?.[1] ?? [])
  return numbers.length > 0 ? numbers.reduce((sum, number) => sum + Number(number), 0) : undefined
}

/** The counts in summary lines such as "2 failed, 1 passed". */
export function summaryCounts(lines: Lines, summary: RegExp): Pick<Tally, 'passed' | 'failed' | 'skipped'> {
  const found = lines.filter((line) => summary.test(line))
  if (found.length === 0) return {}
  return {
    passed: total(found, /\b(\d+) passed/) ?? 0,
    failed: total(found, /\b(\d+) failed/) ?? 0,
    skipped: total(found, /\b(\d+) (?:skipped|ignored)/),
  }
}

export function has(lines: Lines, pattern: RegExp): boolean {
  return lines.some((line) => pattern.test(line))
}
