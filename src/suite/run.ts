// Running a suite, step by step. Each step is a module of its own, and none of them decides by what a run printed.

import { GuardError } from '../core/error.js'
import { isNearlyFull } from '../host/files.js'
import { undoIfInterrupted } from '../host/interruption.js'
import { requireBrowser } from './browser.js'
import { buildCommandsOf, buildScriptsOf, needsBuild } from './build.js'
import { copyIn, removeCopies } from './checkout/copies.js'
import { install, runInstallScripts, tidyDependencies } from './checkout/install.js'
import { restoreOutput, storeOutput } from './checkout/lasting-output.js'
import { NoCheckout } from './checkout/location.js'
import { closeCheckout, moveCheckout } from './checkout/move.js'
import { watchReads } from './checkout/reads.js'
import type { Checkout } from './checkout/record.js'
import { withTurn } from './checkout/turn.js'
import { copiesFor } from './ignored-files.js'
import { runOptionsOf, type Subject } from './job.js'
import { offlineSteps } from './offline.js'
import { prepare, withServices } from './services.js'
import { runSteps } from './steps.js'
import type { ReadySuite, Selection, Steps, SuiteRun } from './types.js'
import { admitCommands, admitted, giveUpIfUnattended } from './unattended.js'

const DISK_FULL = /\bENOSPC: no space|No space left on device|Disk quota exceeded/

async function runIn<T>(checkout: Checkout, work: (ready: ReadySuite) => Promise<T>): Promise<T> {
  const { subject, root, options } = checkout
  const installed = await install(checkout)
  const place = { root, env: installed.env }
  requireBrowser(subject, root, installed.env)
  restoreOutput(checkout, installed)
  const watch = watchReads(checkout)
  const build = needsBuild(subject) ? await buildCommandsOf(subject) : []
  if (build.length > 0) admitCommands(subject, build, buildScriptsOf(subject, build))
  const failedEarly = (await runInstallScripts(checkout, installed)) ?? (await prepare(place, build, options))

  let wasStopped = false
  const workAfter = (failed?: SuiteRun): Promise<T> => {
    const run = async (steps: Steps, selection?: Selection): Promise<SuiteRun> => {
      const ran =
        failed ?? (await runSteps(place, subject.isOffline ? offlineSteps(steps) : steps, { ...options, selection }))
      wasStopped ||= typeof ran.end === 'string'
      if (ran.end === 'timeout') giveUpIfUnattended(subject)
      if (ran.end !== 0 && DISK_FULL.test(ran.output) && isNearlyFull(root))
        throw new NoCheckout(`no space is left in ${root}`)
      return { ...ran, ...watch.seen() }
    }
    return work({ ...place, isInPlace: false, run })
  }
  const result = await (failedEarly ? workAfter(failedEarly) : withServices(subject, place, options, workAfter))
  watch.end()
  if (!wasStopped) storeOutput(checkout, installed, build)
  tidyDependencies(checkout, installed)
  return result
}

/** Lends `work` the guard's own checkout of `subject`, ready to run its tests. What `work` changes there is undone. */
export async function withCheckout<T>(asked: Subject, work: (ready: ReadySuite) => Promise<T>): Promise<T> {
  const subject = admitted(asked)
  const { name, folder, steps } = subject.suite
  if (steps.length === 0) {
    const fix = `Give suites.${name} the right "dir" or a "run" command, or take it out of the settings.`
    throw new GuardError(`no tests were found in ${folder || 'the root folder'}`, fix)
  }
  const copies = await copiesFor(subject)
  return withTurn(subject.job, runOptionsOf(subject), async (slot) => {
    const checkout = await moveCheckout(subject, slot, copies)
    try {
      return await undoIfInterrupted(
        () => removeCopies(checkout),
        async () => {
          copyIn(checkout, copies)
          return runIn(checkout, work)
        },
      )
    } finally {
      closeCheckout(checkout)
    }
  })
}

function whyInPlace({ job: { ref, isRange, context } }: Subject): string | undefined {
  if (ref.settings.testIn === 'place') return 'the testIn setting says so'
  return isRange && !/^(?:|0|false)$/i.test(context.env['CI'] ?? '') ? 'this is a CI job' : undefined
}

/** Like `withCheckout`, for the tip of a ref. The working tree serves where that was asked for, and it is exactly that commit. */
export async function atTip<T>(tip: Subject, work: (ready: ReadySuite) => Promise<T>): Promise<T> {
  const why = tip.suite.steps.length > 0 && whyInPlace(tip)
  const inPlace = why && (await (await import('./in-place.js')).inWorkingTree(admitted(tip), why, work))
  return inPlace ? inPlace.result : withCheckout(tip, work)
}
