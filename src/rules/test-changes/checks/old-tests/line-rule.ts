import { gaps } from '../../../../core/align.js'
import { textAt } from '../../../../git/objects.js'
import { unparsedLanguageOf } from '../../../../project/languages/common.js'
import { namesOf } from '../../../../project/languages/index.js'
import { linesOf, testChange } from '../../change.js'
import { contextLines } from '../../explain/context-lines.js'
import type { Comparison, Side, TestChange } from '../../types.js'

/** The lines that differ between two texts. `line` is where they start in the new text. */
export function changedLines(
  before: string,
  after: string,
): Pick<TestChange, 'before' | 'after' | 'context'> & { line: number } {
  const [old, now] = [linesOf(before), linesOf(after)]
  const found = gaps(old, now)
  const first = found.find((gap) => gap.lost.length > 0) ?? found[0]
  return {
    line: Math.max(1, Math.min((first?.at ?? 0) + 1, now.length)),
    before: found.flatMap((gap) => gap.lost.map((at) => old[at] as string)),
    after: found.flatMap((gap) => gap.gained.map((at) => now[at] as string)),
    context: contextLines(
      now,
      found.map((gap) => ({ gap, lost: gap.lost.length, gained: gap.gained.length })),
    ),
  }
}

/** The lines that a push changes in a file. */
export function changedLinesOf(
  { before, after }: Pick<Comparison, Side>,
  file: string,
): ReturnType<typeof changedLines> {
  return changedLines(textAt(before, file), textAt(after, file))
}

const ASSERTS = /assert|expect|require|check|\b(?:ok|is|like)\b/i
/** Before an old assertion, these keep it from running: an end with success, or the start of a comment or a dead branch. */
const CUTS_OFF =
  /^\s*(?:if\b.*)?(?:return 0|return EXIT_SUCCESS|_?exit\((?:0|EXIT_SUCCESS)?\));?\s*$|^\s*(?:\/\*(?!.*\*\/)|=(?:pod|begin)\b|if \((?:0|false)\))/

/** Added lines that leave every old one in place, and still keep an assertion from failing. */
function switchedOff(file: string, before: string, after: string): TestChange[] {
  const [old, now] = [linesOf(before), linesOf(after)]
  const offLines = unparsedLanguageOf(file)?.offLines ?? []
  const places = gaps(old, now).flatMap(({ gained, at }) => {
    const lines = gained.map((place) => now[place] as string)
    const next = now.slice(at + gained.length).find((line) => line.trim()) ?? ''
    const isOpen = !lines.some((line) => /\*\/|^=cut|[{}]\s*$/.test(line) && !CUTS_OFF.test(line))
    const cutsOff = (line: string): boolean => isOpen && ASSERTS.test(next) && CUTS_OFF.test(line)
    const switchesOff = (line = ''): boolean => cutsOff(line) || offLines.some((off) => off.test(line))
    return gained.filter((place) => switchesOff(now[place]))
  })
  if (places[0] === undefined) return []
  const added = places.map((place) => now[place] as string)
  return [
    testChange({
      file,
      line: places[0] + 1,
      kind: 'assertions switched off',
      after: added,
      replay: { restore: [file], run: [file] },
    }),
  ]
}

/** The rule for code that can't be read: a file may gain lines, but not lose any, nor gain a skip or a module's mock. */
export function lineRule(file: string, before: string, after: string): TestChange[] {
  const lines = changedLines(before, after)
  const [skipLine, mockLine] = [namesOf('skipLines'), namesOf('mockLines')]
  const skips = lines.after.some((line) => skipLine.test(line))
  const loses = lines.before.some((line) => line.trim())
  if (!skips && !loses && !lines.after.some((line) => mockLine.test(line))) return switchedOff(file, before, after)
  const kind = skips ? 'skip added' : loses ? 'lines changed or removed' : 'mock added'
  return [
    testChange({
      file,
      kind,
      ...lines,
      weakens: skips || lines.after.length < lines.before.length || lines.before.some((line) => ASSERTS.test(line)),
      replay: { restore: [file], run: [file] },
    }),
  ]
}
