// What comes before and after a suite's tests: set up → ready? → the tests → tear down.

import { spawn, spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { GuardError } from '../core/error.js'
import { clip } from '../core/text.js'
import { shellProgram } from '../git/shell.js'
import { undoIfInterrupted } from '../host/interruption.js'
import type { SuiteCommand } from '../project/test-command/types.js'
import type { Subject } from './job.js'
import { tailOf } from './output-tail.js'
import { withPackagePrograms } from './process/command.js'
import { type RunOptions, runSteps } from './steps.js'
import type { Checkout, SuiteRun } from './types.js'

const READY_SECONDS = 30
const BETWEEN_TRIES_MS = 250
const TEARDOWN_SECONDS = 120

/** Runs commands that prepare the tests, up to the first that fails. That one's run names no test. */
export async function prepare(
  place: Checkout,
  commands: readonly SuiteCommand[],
  options: RunOptions,
): Promise<SuiteRun | undefined> {
  for (const command of commands) {
    const run = await runSteps(place, [command], options)
    if (run.end !== 0) return { ...run, failures: [], failed: undefined, hasUnnamedFailure: true, isBeforeTests: true }
  }
  return undefined
}

async function lastWords({ job }: Subject, { output }: SuiteRun): Promise<string> {
  const [said] = await job.context.secrets.mask(tailOf(output).slice(-1))
  return said ? ` (${clip(said.trim(), 200)})` : ''
}

async function waitUntilReady(subject: Subject, place: Checkout, line: string, options: RunOptions): Promise<void> {
  const { name, folder } = subject.suite
  const deadline = performance.now() + READY_SECONDS * 1000
  for (;;) {
    const seconds = Math.max(1, (deadline - performance.now()) / 1000)
    const run = await runSteps(place, [{ folder, line }], { ...options, seconds })
    if (run.end === 0) return
    if (performance.now() > deadline) {
      const problem = `${line} did not succeed within ${READY_SECONDS} s${await lastWords(subject, run)}, so no test was run`
      throw new GuardError(
        problem,
        `Start what the suite needs, or have the suites.${name}.setup setting start it. Then push again.`,
      )
    }
    await sleep(BETWEEN_TRIES_MS)
  }
}

/** The teardown also follows Ctrl-C, and a kill that the guard can't see: then a shell that waits on a pipe from it runs the line. */
async function withTeardown<T>(
  subject: Subject,
  place: Checkout,
  line: string,
  options: RunOptions,
  work: () => Promise<T>,
): Promise<T> {
  const { folder } = subject.suite
  const cwd = join(place.root, folder)
  const where = { cwd, env: withPackagePrograms(place.env, cwd), windowsHide: true }
  const waitsForKill = ['-c', 'read -r _ || exec /bin/sh -c "$1"', 'sh', line]
  const standIn =
    process.platform === 'win32'
      ? undefined
      : spawn('/bin/sh', waitsForKill, { ...where, detached: true, stdio: ['pipe', 'ignore', 'ignore'] })
  const atOnce = (): void => {
    standIn?.kill('SIGKILL')
    spawnSync(line, { ...where, shell: shellProgram(place.env), stdio: 'ignore', timeout: TEARDOWN_SECONDS * 1000 })
  }
  try {
    return await undoIfInterrupted(atOnce, work)
  } finally {
    standIn?.kill('SIGKILL')
    const run = await runSteps(place, [{ folder, line }], { ...options, seconds: TEARDOWN_SECONDS })
    if (run.end !== 0) subject.onNote?.(`the teardown, ${line}, failed${await lastWords(subject, run)}`)
  }
}

/** `work` is given the run of the set-up if that failed. What the set-up leaves running lasts until the teardown has ended. */
export async function withServices<T>(
  subject: Subject,
  place: Checkout,
  options: RunOptions,
  work: (failed?: SuiteRun) => Promise<T>,
): Promise<T> {
  const { folder, setup, ready, teardown } = subject.suite
  const stops: (() => Promise<void>)[] = []
  const setUpAndWork = async (): Promise<T> => {
    const leaveRunning = (stop: () => Promise<void>): number => stops.push(stop)
    const failed = await prepare(place, setup ? [{ folder, line: setup }] : [], { ...options, leaveRunning })
    if (ready && !failed) await waitUntilReady(subject, place, ready, options)
    return work(failed)
  }
  try {
    return await (teardown ? withTeardown(subject, place, teardown, options, setUpAndWork) : setUpAndWork())
  } finally {
    for (const stop of stops) await stop()
  }
}
