import { errorLines, type Lines, sections, total } from './lines.js'
import type { Runner } from './runner.js'
import type { Failure, Tally } from './types.js'

/** A test's method, where it lies, and the values of a subtest. */
const RESULT = /^(?:FAIL|ERROR|UNEXPECTED SUCCESS): (\S+) \(([\w.]+)\)( .+)?$/
const RAN = /^Ran (\d+) tests? in [\d.]+s$/
const SUMMARY = /^(?:OK|FAILED) \([a-z ]+=\d/
const NOT_LOADED = 'unittest.loader._FailedTest'

/** What was raised stands below the last frame of the traceback. */
function raisedIn(body: Lines): string[] {
  const below = body.slice(body.findLastIndex((line) => line.startsWith('  File "')) + 1)
  return errorLines(below.filter((line) => !/^(?: {4}|-{70}|={70})/.test(line)))
}

function readUnittest(lines: Lines): Tally {
  const ran = total(lines, RAN)
  if (ran === undefined) return { failures: [] }
  const failures = sections(lines, RESULT, RAN).map(
    ({ match: [, method = '', place = '', values = ''], body }): Failure => {
      if (place.startsWith(NOT_LOADED)) return { name: method, error: raisedIn(body), isWholeFile: true }
      // Since Python 3.11 the place ends in the method's name.
      const name = place.endsWith(`.${method}`) ? place : `${place}.${method}`
      return { name: name + values, error: raisedIn(body) }
    },
  )
  const summaries = lines.filter((line) => SUMMARY.test(line))
  const counted = (kind: string): number => total(summaries, new RegExp(`(?:\\(|, )${kind}=(\\d+)`)) ?? 0
  const failed = counted('failures') + counted('errors') + counted('unexpected successes')
  return { passed: Math.max(0, ran - failed - counted('skipped')), failed, skipped: counted('skipped'), failures }
}

export const unittest: Runner = {
  name: 'unittest',
  language: 'Python',
  calls: ['unittest'],
  runsFewer: [/^-k/, /^(?:-p|--pattern)=(?!\*|test_?\*)/],
  readOutput: [readUnittest],
  summary: /Ran \d+ tests? in [\d.]+s\n\n(?:OK|(FAILED))/,
  stopsEarly: ['-f', '--failfast'],
}
