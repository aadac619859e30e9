// testScope "related": only the test files that the runner finds through the imports of the changed files.

import { posix } from 'node:path'
import { count } from '../../core/text.js'
import { changedFiles } from '../../git/changes.js'
import type { FileChange } from '../../git/types.js'
import { runnerCall } from '../../project/runners/call.js'
import { choosesForItself } from '../../project/runners/choosing.js'
import { foundNoTests, relatedWords } from '../../project/runners/narrowing.js'
import { NAMED_TEST, SCRIPT } from '../../project/runners/scripts.js'
import { commandsOf } from '../../project/test-command/plan.js'
import {
  commandText,
  rewriteLine,
  type SimpleCommand,
  simpleCommands,
} from '../../project/test-command/simple-commands.js'
import type { PlannedCommand } from '../../project/test-command/types.js'
import { atTip } from '../../suite/run.js'
import type { SuiteRun } from '../../suite/types.js'
import { baseOf } from './base.js'
import { ranNoTests } from './findings.js'
import { judgeSuite } from './judge-suite.js'
import type { SuiteAnswer, Tip } from './types.js'

/** The runner is asked about each one, and for more than these the whole suite is likely to be quicker. */
const MAX_MODULES = 8
const MAX_FILES = 100
/** As a pattern for the titles of tests. */
const NO_TITLE = '(?!)'
/** cmd.exe expands %NAME% even between quotes. */
const UNSAFE = /[%!"]/

/** The changed files from the step's folder, if each is a script in that folder that is still there. */
function changedScripts(changes: readonly FileChange[], { folder }: PlannedCommand): string[] | undefined {
  const files = changes.map(({ path }) => posix.relative(`/${folder}`, `/${path}`))
  const isScript = (file: string): boolean => SCRIPT.test(file) && !file.startsWith('../') && !UNSAFE.test(file)
  const isUsable = changes.every(({ after }) => after) && files.every(isScript)
  return isUsable && files.length > 0 && files.length <= MAX_FILES ? files : undefined
}

/** The step's one call of a runner that can follow imports. */
function callIn(step: PlannedCommand): SimpleCommand | undefined {
  const [call, another] = simpleCommands(step.does).filter(({ words }) => runnerCall(words)?.runner.narrow?.related)
  return call?.folder === '' && !another && !choosesForItself(commandsOf(step)) ? call : undefined
}

function stepWith({ folder, ecosystem }: PlannedCommand, line: string): PlannedCommand {
  return { folder, ecosystem, line, does: line }
}

/** Whether some test imports each module. A config file, or a script that tests start as a program, is imported by none. */
async function areImported(
  tip: Tip,
  step: PlannedCommand,
  call: SimpleCommand,
  modules: readonly string[],
): Promise<boolean> {
  const questions = modules.map((file) =>
    stepWith(step, commandText(call, [...(relatedWords(call.words, [file]) ?? []), '-t', NO_TITLE])),
  )
  return atTip(tip, async (ready) => {
    for (const question of questions) {
      const run = await ready.run([question])
      // A question that fails is no failure of the commit: the whole suite will tell.
      if (run.end !== 0 || foundNoTests(run.output)) return false
    }
    return true
  })
}

/** A failure that names no test may be the narrowing's own, as under a floor for coverage. */
function isInDoubt(run: SuiteRun): boolean {
  if (run.end === 0) return ranNoTests(run) || foundNoTests(run.output)
  return typeof run.end === 'number' && run.failures.length === 0
}

/** Undefined where the whole suite has to run. */
export async function judgeRelated(tip: Tip): Promise<SuiteAnswer | undefined> {
  const [step, another] = tip.suite.steps
  const call = step && !another ? callIn(step) : undefined
  const base = call && (await baseOf(tip))
  const files = step && base && changedScripts(changedFiles(tip.job.repo, base.files.tree, tip.files.tree), step)
  const words = call && files && relatedWords(call.words, files)
  if (!step || !call || !files || !words) return undefined
  // For a single file the run itself tells.
  const modules = files.length > 1 ? files.filter((file) => !NAMED_TEST.test(file)) : []
  if (modules.length > MAX_MODULES) return undefined
  if (modules.length > 0 && !(await areImported(tip, step, call, modules))) return undefined
  const line = rewriteLine(step.does, ({ pos }) => (pos === call.pos ? commandText(call, words) : undefined))
  const said = `only those related to ${count(files.length, 'changed file')}`
  const answer = await judgeSuite(tip, { steps: [stepWith(step, line)], said })
  return answer.run && isInDoubt(answer.run) ? undefined : answer
}
