// From a difference in the trees to the lines that a person is shown.

import { gaps } from '../../../core/align.js'
import { namesOf } from '../../../project/languages/index.js'
import { collect } from '../../../project/syntax/node.js'
import { testChange } from '../change.js'
import type { Difference, Place } from '../pair/difference.js'
import { hasTests, type Outline, type Test } from '../read/outline.js'
import type { TestChange } from '../types.js'
import { contextLines } from './context-lines.js'

const RUNNER_CONTROLS = namesOf('runnerControls')

interface Line {
  number: number
  text: string
  /** It starts inside a string, so its spaces are part of a value. */
  isInString: boolean
}

function lineAt(file: Outline, offset: number): number {
  const known = (file.lineStarts ??= [0, ...[...file.text.matchAll(/\n/g)].map(({ index }) => index + 1)])
  let [low, high] = [0, known.length]
  while (high - low > 1) {
    const middle = (low + high) >> 1
    if ((known[middle] as number) <= offset) low = middle
    else high = middle
  }
  return low + 1
}

function linesIn(place: Place | undefined): Line[] {
  const lines = new Map<number, string>()
  for (const { start, end } of place?.nodes ?? []) {
    const { file } = place as Place
    const first = lineAt(file, start)
    const stop = file.text.indexOf('\n', Math.max(start, end - 1))
    const text = file.text.slice(file.lineStarts?.[first - 1], stop < 0 ? undefined : stop)
    text.split('\n').forEach((line, offset) => lines.set(first + offset, line))
  }
  const strings = place ? (place.file.longStrings ??= longStringsOf(place.file)) : []
  const isInString = (number: number): boolean => strings.some(([first, last]) => first < number && number <= last)
  return [...lines].map(([number, text]) => ({ number, text, isInString: isInString(number) }))
}

function longStringsOf(file: Outline): [first: number, last: number][] {
  return collect(file.root, ({ type }) => type === 'str' || type === 'template')
    .map(({ start, end }): [number, number] => [lineAt(file, start), lineAt(file, end - 1)])
    .filter(([first, last]) => first < last)
}

/** A line without what a formatter would change in it. */
function loosely({ text, isInString }: Line): string {
  return isInString ? text : text.trim().replaceAll('"', "'").replace(/[;,]$/, '')
}

/** A copy, because a slice of a string keeps the whole file in memory. */
const shown = ({ text, isInString }: Line): string => Buffer.from(isInString ? text : text.trim()).toString()

function diffOf(was: Line[], is: Line[]): Pick<TestChange, 'before' | 'after' | 'context' | 'line'> {
  const found = gaps(was.map(loosely), is.map(loosely))
  const differing = [
    found.flatMap(({ lost }) => lost.map((at) => was[at] as Line)),
    found.flatMap(({ gained }) => gained.map((at) => is[at] as Line)),
  ]
  const isCode = ({ text, isInString }: Line): boolean => isInString || !/^\s*(?:\/\/(?!\s*Output:|go:)|# )/.test(text)
  const code = differing.map((lines) => lines.filter(isCode))
  const [lost = [], gained = []] = [code, differing].find((sides) => sides.flat().length > 0) ?? [was, is]
  const listed = new Set([...lost, ...gained])
  const amount = (places: number[], lines: Line[]): number =>
    places.filter((at) => listed.has(lines[at] as Line)).length
  const runs = found.map((gap) => ({ gap, lost: amount(gap.lost, was), gained: amount(gap.gained, is) }))
  return {
    line: (gained[0] ?? is[Math.min(found[0]?.at ?? 0, is.length - 1)] ?? lost[0])?.number,
    before: lost.map(shown),
    after: gained.map(shown),
    context: contextLines(is.map(shown), runs),
  }
}

const controlsIn = (lines: readonly Line[]): number => lines.filter(({ text }) => RUNNER_CONTROLS.test(text)).length

function placeOfTest(test: Test | undefined): Place | undefined {
  return test && { file: test.file, nodes: test.node ? [test.node] : test.scope.setUp }
}

/** `old` and `now` are the test in which the difference was found, if any. */
export function describe(difference: Difference, old?: Test, now?: Test): TestChange {
  const isInTest = !difference.before && !difference.after
  const [before, after] = isInTest ? [placeOfTest(old), placeOfTest(now)] : [difference.before, difference.after]
  const sides = [linesIn(before), linesIn(after)]
  const [was = [], is = []] = sides.map((lines) => lines.filter(({ text, isInString }) => isInString || text.trim()))
  // Stored approvals are bound to a diff that takes every line for code.
  const [wasCode = [], isCode = []] = sides.map((lines) =>
    lines.filter(({ text }) => text.trim()).map((line) => ({ ...line, isInString: false })),
  )
  const file = (after ?? before)?.file as Outline
  const earlier = before?.file ?? old?.file
  const title = isInTest ? old?.node?.label : difference.subject
  const test = title && Buffer.from(title).toString()
  const movedFrom = earlier && earlier.path !== file.path ? earlier.path : undefined
  const change = testChange({
    file: file.path,
    ...(test ? { test } : {}),
    kind: difference.kind,
    message: difference.kind + (movedFrom ? ` (was in ${movedFrom})` : ''),
    movedFrom,
    ...diffOf(wasCode, isCode),
    key: JSON.stringify([wasCode, isCode].map((lines) => lines.map(({ text }) => text))),
    weakens: !!difference.weakens || controlsIn(isCode) > controlsIn(wasCode),
    mayNotRun: difference.mayNotRun,
    replay: {
      restore: [...new Set([old?.file.path, earlier?.path, file.path].filter((path) => path !== undefined))],
      run: [old?.file ?? earlier].flatMap((one) => (one && hasTests(one) ? one.path : [])),
    },
  })
  const hasStrings = [...was, ...is].some(({ isInString }) => isInString)
  return hasStrings ? { ...change, ...diffOf(was, is) } : change
}
