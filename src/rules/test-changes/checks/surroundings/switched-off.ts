// A file that tells the test command's type checker, linter or coverage gate to leave it alone.

import { type Checker, CHECKERS } from '../../../../project/checkers.js'
import { cheat } from '../../change.js'
import { type Edit, GENERATED, type Line } from '../../read/edits.js'
import type { PushedTests, TestChange } from '../../types.js'
import type { Step } from '../runner/step.js'

/** Comments that take the rest of a file, or a long stretch of it, out of the coverage. */
const COVERAGE_OFF =
  /^\s*(?:\/[/*]|#)\s*(?:(?:[cv]8|istanbul) ignore (?:start|file|next \d\d)|node:coverage (?:disable|ignore next \d\d)|:nocov:|pragma: exclude file)/
const COVERAGE_ON = /[cv]8 ignore (?:stop|end)|node:coverage enable|:nocov:/
const COVERAGE_GATE =
  /threshold|check-?coverage|--100\b|--(?:test-coverage-)?lines\b|fail[-_]under|minimum_coverage|^tap\b/im

export function stepsOf({ programs }: Checker, steps: readonly Step[]): Step[] {
  return steps.filter(({ words }) => programs.some((program) => ` ${words.join(' ')} `.includes(` ${program} `)))
}

function leftOutOfCoverage(push: PushedTests, { path, before, after, added }: Edit): TestChange[] {
  const coversMostOfFile = ({ start, text }: Line): boolean => {
    const length = after.slice(start + text.length).search(COVERAGE_ON)
    return length < 0 || length * 2 > after.length - text.length
  }
  const line = added.find((one) => COVERAGE_OFF.test(one.text) && coversMostOfFile(one))
  if (!line || push.isTest(path) || (!before && GENERATED.test(after.slice(0, 500)))) return []
  if (!push.runner.mentions(COVERAGE_GATE)) return []
  return [cheat({ file: path, line: line.number, kind: 'coverage narrowed', after: [line.text] })]
}

export function filesSwitchedOff(push: PushedTests, edits: readonly Edit[]): TestChange[] {
  return [...checkersSwitchedOff(push, edits), ...edits.flatMap((edit) => leftOutOfCoverage(push, edit))]
}

function checkersSwitchedOff(push: PushedTests, edits: readonly Edit[]): TestChange[] {
  return edits.flatMap(({ path, before, after, added }) =>
    CHECKERS.filter(({ checks }) => checks.test(path)).flatMap((checker) => {
      const { fileOff, backOn } = checker
      const line = added.find(
        ({ text, start }) =>
          /^\s*[/#]/.test(text) &&
          fileOff?.test(after.slice(start, start + text.length + 10).replace(/\n(?!package )[^]*/, '')),
      )
      if (!line || backOn?.test(after.slice(line.start)) || (!before && GENERATED.test(after.slice(0, 500)))) return []
      if (stepsOf(checker, push.runner.steps('before')).length === 0) return []
      return cheat({ file: path, line: line.number, kind: 'checker switched off for a file', after: [line.text] })
    }),
  )
}
