import type { Gap } from '../../../core/align.js'
import type { ContextLines } from '../../../core/report.js'
import { clip } from '../../../core/text.js'

const AROUND = 2
const WIDTH = 200

/** A run of changed lines, of which the finding shows `lost` old ones and `gained` new ones. */
interface Run {
  gap: Gap
  lost: number
  gained: number
}

function nearest(lines: readonly string[], isFirst: boolean, isLast: boolean): string[] {
  if (isFirst) return lines.slice(-AROUND)
  if (isLast) return lines.slice(0, AROUND)
  return lines.length > 2 * AROUND + 1 ? [...lines.slice(0, AROUND), '…', ...lines.slice(-AROUND)] : [...lines]
}

/** The unchanged lines of `now` next to each run. */
export function contextLines(now: readonly string[], runs: readonly Run[]): ContextLines[] | undefined {
  if (runs.length === 0) return undefined
  const context: ContextLines[] = []
  let [before, after, start] = [0, 0, 0]
  for (const [at, run] of [...runs, undefined].entries()) {
    const between = now.slice(start, run?.gap.at).filter((line) => line.trim())
    // A copy, because a slice of a string keeps the whole file in memory.
    const lines = nearest(between, at === 0, !run).map((line) => Buffer.from(clip(line, WIDTH)).toString())
    if (lines.length > 0) context.push({ before, after, lines })
    if (!run) break
    before += run.lost
    after += run.gained
    start = run.gap.at + run.gap.gained.length
  }
  return context.length > 0 ? context : undefined
}
