import { existsSync, rmSync, writeFileSync } from 'node:fs'
import { join, posix } from 'node:path'
import type { Replay } from '../../core/report.js'
import { readableCall } from '../../project/runners/call.js'
import { THROWN } from '../../project/runners/lines.js'
import { foundNoTests } from '../../project/runners/narrowing.js'
import { simpleCommands } from '../../project/test-command/simple-commands.js'
import type { PlannedCommand } from '../../project/test-command/types.js'
import { whyIncomplete } from '../completeness.js'
import { NOT_FOUND, tailOf } from '../output-tail.js'
import type { ReadySuite, Replayable, SuiteRun } from '../types.js'
import { type Narrowed, narrowSteps } from './narrow.js'
import { notRun, outcomesOf } from './outcomes.js'

const OUT_OF_REACH = 'the test command does not run it'
const INTERPRETER = /^(?:node|tsx|ts-node|python[\d.]*|ruby)$/
/** Only a type checker can fail on these, and a run of some files does without it. */
const ASSERTS_TYPE = /\b(?:expectTypeOf|expectType|assertType)\b|\bExpect<|@ts-expect-error/
/** A syntax error in every language. */
const UNREADABLE = ') ] } push-guard checks whether the suite reads this file\n'

/** A checkout that has the old tests in it, and how its suite is run. */
export interface Stage {
  checkout: ReadySuite
  steps: PlannedCommand[]
  /** The packages' own test scripts, for a workspace whose root script only hands on to them. */
  packages(): Promise<PlannedCommand[]>
  /** The ids of the failures that `knownFailures` excused in the pushed commit. */
  known: readonly string[]
}

function isPlainScript({ does }: PlannedCommand): boolean {
  return simpleCommands(does).every(({ words }) => INTERPRETER.test(words[0] ?? '') && !readableCall(words))
}

function outcomesOfRun(
  changes: readonly Replayable[],
  run: SuiteRun,
  steps: readonly PlannedCommand[],
  known: readonly string[],
): Replay[] {
  const all = (why: string): Replay[] => changes.map(() => notRun(why))
  if (run.end === 0) return run.passed === 0 ? all(OUT_OF_REACH) : outcomesOf(changes, [], undefined)
  if (typeof run.end === 'string') return all(`${run.command} did not finish in time`)
  if (run.failures.length > 0) return outcomesOf(changes, run.failures, whyIncomplete(run, steps), known)
  const lines = tailOf(run.output)
  const said = lines.find((line) => THROWN.test(line)) ?? lines.at(-1) ?? `exit code ${run.end}`
  // A plain script names no test: it is the test, and fails by throwing or by its exit code.
  const hasFailed = said.startsWith('AssertionError') || (steps.every(isPlainScript) && !NOT_FOUND.test(run.output))
  if (hasFailed) return changes.map(() => ({ outcome: 'fails', detail: said }))
  return all(`with the old tests ${run.command} fails, and names no test: ${said.trim()}`)
}

async function replayNarrowed(
  stage: Stage,
  changes: readonly Replayable[],
  narrowed: Narrowed[],
): Promise<Replay[] | undefined> {
  const steps = narrowed.map(({ step }) => step)
  const run = await stage.checkout.run(steps)
  if (run.failures.length === 0 && foundNoTests(run.output)) return changes.map(() => notRun(OUT_OF_REACH))
  // Perhaps the runner took our arguments amiss, or misses what the package manager sets up.
  if (run.hasUnnamedFailure && typeof run.end === 'number') return undefined
  const isListed = (file: string): boolean => run.output.includes(posix.basename(file))
  const mustBeListed = narrowed.every(({ listsFiles }) => listsFiles) && !run.cut
  return outcomesOfRun(changes, run, steps, stage.known).map((replay, at) =>
    mustBeListed && !changes[at]?.replay.run.every(isListed) ? notRun(OUT_OF_REACH) : replay,
  )
}

async function replayWhole(
  { checkout, steps, known }: Stage,
  changes: readonly Replayable[],
  files: readonly string[],
): Promise<Replay[]> {
  const run = await checkout.run(steps)
  const unseen = files.filter((file) => !run.output.includes(posix.basename(file)))
  // A suite that fails anyway can't be asked, as below, whether it reads a file.
  const outcomes = outcomesOfRun(changes, run, steps, unseen.length === 0 ? known : [])
  if (run.end !== 0 || unseen.length === 0) return outcomes
  // A pass says nothing about files that the suite never reads. If it passes with them broken, it reads none of them.
  for (const path of unseen.map((file) => join(checkout.root, file))) {
    rmSync(path, { force: true })
    writeFileSync(path, UNREADABLE)
  }
  if ((await checkout.run(steps)).end !== 0) return outcomes
  return outcomes.map((replay, at) =>
    changes[at]?.replay.run.some((file) => unseen.includes(file)) ? notRun(OUT_OF_REACH) : replay,
  )
}

/** Runs the old tests behind `changes`: only their files where the runner can be told, else the whole suite. */
export async function replayOn(stage: Stage, changes: readonly Replayable[]): Promise<Replay[]> {
  const asked = new Set(changes.flatMap(({ replay }) => replay.run))
  const files = [...asked].filter((file) => existsSync(join(stage.checkout.root, file)))
  const isNarrow = changes.every(
    ({ replay, before = [] }) => replay.run.length > 0 && !ASSERTS_TYPE.test(before.join()),
  )
  const narrowed = isNarrow
    ? (narrowSteps(stage.steps, files) ?? narrowSteps(await stage.packages(), files))
    : undefined
  return (narrowed && (await replayNarrowed(stage, changes, narrowed))) ?? replayWhole(stage, changes, files)
}
