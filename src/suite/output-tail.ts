import { THROWN } from '../project/runners/lines.js'

const MAX_ERROR_LINES = 5
const MAX_TAIL_LINES = 20
/** A longer line is none, and would take the pattern quadratic time. */
const MAX_NOISE = 500
/** What Node and npm add to every crash of a script. */
const NOISE =
  /^\s+at (?:.* \()?node:.*\d\)?$|^Node\.js v\d|^npm (?:error|ERR!) (?:Lifecycle script|(?:code \d+|command failed)$|(?:path|location|command) )/

/** How programs say that they miss a file or a module. */
export const NOT_FOUND =
  /(?:cannot|can't|could not|couldn't) (?:find|open|read|stat)|not found|is not recognized|no such file|ENOENT|(?:failed to|could not|cannot) (?:resolve|load)|no module named|does not exist/i

/** The end of an output, led by its last uncaught error where that stands further up. */
export function tailOf(output: string): string[] {
  const lines = output.split('\n').filter((line) => line.trim() && (line.length > MAX_NOISE || !NOISE.test(line)))
  const tail = lines.slice(-MAX_TAIL_LINES)
  const at = lines.findLastIndex((line) => THROWN.test(line))
  const above = at < 0 ? [] : lines.slice(at, -MAX_TAIL_LINES)
  return above.length > MAX_ERROR_LINES ? [...above.slice(0, MAX_ERROR_LINES), '…', ...tail] : [...above, ...tail]
}
