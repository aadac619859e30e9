import type { Finding } from '../../core/report.js'
import { clip, count } from '../../core/text.js'
import { foundNoTests } from '../../project/runners/narrowing.js'
import type { Failure } from '../../project/runners/types.js'
import { settingFor } from '../../project/suites/suite.js'
import { browserAdvice } from '../../suite/browser.js'
import { runOptionsOf } from '../../suite/job.js'
import { tailOf } from '../../suite/output-tail.js'
import { saveOutput } from '../../suite/saved-output.js'
import type { SuiteRun } from '../../suite/types.js'
import type { Tip } from './types.js'

export const FIX_THE_CODE = 'Fix the code, commit, and push again.'
const MAX_FAILURES = 16
/** Further failures are only named. */
const MAX_ERRORS = 4
const MAX_ERROR_LINES = 5
const MAX_WIDTH = 240
/** What a POSIX shell exits with when it finds no such program. */
const NO_PROGRAM = 127
/** What cmd.exe says instead, and what `python -m` and make say. */
const SAYS_NO_PROGRAM =
  /is not recognized as an internal or external command|: No module named \w+$|^make.* Error 127$/m
const SAYS_NO_BROWSER =
  /browserType\.launch\w*: Executable doesn't exist|No version of Cypress is installed|No binary for \w+ browser/

export function titleOf({ file, name }: Failure): string {
  return file && file !== name ? `${file} > ${name}` : name
}

export function failedCount({ failed = 0, failures }: SuiteRun): number {
  return Math.max(failed, failures.length)
}

export function ranNoTests({ passed, failures, output, tests }: SuiteRun): boolean {
  // The list also has the files that were left out because they passed before.
  if (tests?.some(({ outcome }) => outcome === 'passed')) return false
  return failures.length === 0 && (passed === 0 || (passed === undefined && foundNoTests(output)))
}

function lacksProgram(run: SuiteRun): boolean {
  return failedCount(run) === 0 && (run.end === NO_PROGRAM || SAYS_NO_PROGRAM.test(run.output))
}

function listed(failures: readonly Failure[]): string[] {
  const shown = failures.slice(0, MAX_FAILURES).flatMap((failure, index) => {
    const error = failure.error.slice(0, index < MAX_ERRORS ? MAX_ERROR_LINES : 0)
    return [titleOf(failure), ...error.map((line) => `  ${line}`)]
  })
  const more = failures.length - MAX_FAILURES
  return more > 0 ? [...shown, `and ${more} more`] : shown
}

function wording(tip: Tip, run: SuiteRun): Pick<Finding, 'level' | 'message' | 'fix'> {
  const { end, command } = run
  if (end === 'timeout') {
    const fix = `Find the test that hangs. If the suite needs longer, raise ${settingFor(tip.suite, 'timeout')}.`
    return { level: 'error', message: `${command} timed out after ${runOptionsOf(tip).seconds} s and was stopped`, fix }
  }
  if (end === 'watching') {
    const fix = `Make the test script run once, or name a command that does in ${settingFor(tip.suite, 'run')}.`
    return { level: 'error', message: `${command} went into watch mode and was stopped`, fix }
  }
  const failed = failedCount(run)
  if (run.hidFailures) {
    const message = `${count(failed, 'test')} failed, although ${command} exited with 0`
    const fix = `${FIX_THE_CODE} If a passing test only prints these failures, keep them out of the output.`
    return { level: 'block', message, fix }
  }
  if (lacksProgram(run)) {
    const fix = `Put the missing program on the PATH, or list it among the project's dependencies. To run something else, use ${settingFor(tip.suite, 'run')}.`
    return { level: 'error', message: `${command} could not run: a program was not found`, fix }
  }
  if (SAYS_NO_BROWSER.test(run.output))
    return {
      level: 'error',
      message: `${command} could not run: its browser is not installed`,
      fix: browserAdvice(tip),
    }
  const message = failed > 0 ? `${count(failed, 'test')} failed` : `${command} failed with exit code ${end}`
  const before = run.isBeforeTests ? ', before the tests' : ''
  return {
    level: 'block',
    message: message + before + (run.failedBuild ? `, and so did ${run.failedBuild}` : ''),
    fix: FIX_THE_CODE,
  }
}

/** The finding for a run that did not pass. `only` gives it other words, and some of the failures. */
export async function failureFinding(
  tip: Tip,
  run: SuiteRun,
  only?: { message: string; failures: Failure[]; fix?: string },
): Promise<Finding> {
  const { level, message, fix } = wording(tip, run)
  const failures = only?.failures ?? run.failures
  const lines = failures.length > 0 && level === 'block' ? listed(failures) : tailOf(run.output)
  // Masked before it is clipped: half a key is no longer recognised.
  const details = (await tip.job.context.secrets.mask(lines)).map((line) => clip(line, MAX_WIDTH))
  const saved = await saveOutput(tip, run.output)
  return { rule: 'tests', level, message: only?.message ?? message, details, fix: `${only?.fix ?? fix} ${saved}` }
}
