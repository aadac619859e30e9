// A clone's suites take turns, since two at once may share a port or a database. Each turn comes with a slot for its checkout.

import { basename, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf, NotWaited } from '../../core/error.js'
import { CheckoutFailed } from '../../git/checkout.js'
import { isNearlyFull } from '../../host/files.js'
import type { SuiteJob } from '../job.js'
import type { RunOptions } from '../steps.js'
import { foldersFor, NoCheckout, openCloneFolder } from './location.js'
import { type Lock, ownerOf, tryLock } from './lock.js'
import { removeIfPossible, SLOT_PREFIX } from './upkeep.js'

const POLL_MS = 100
const MAX_AT_ONCE = 8
const NO_ROOM = /ENOSPC|EDQUOT|EROFS|No space left on device|Disk quota exceeded/

/** Takes the first of some locks that is free, and says meanwhile what it waits for. */
export async function waitForAny(
  locks: readonly string[],
  job: Pick<SuiteJob, 'repo' | 'context'>,
  { label, progress }: Pick<RunOptions, 'label' | 'progress'>,
): Promise<Lock & { path: string }> {
  const started = performance.now()
  for (;;) {
    for (const path of locks) {
      const lock = tryLock(path, `${label} in ${basename(job.repo.cwd)}`)
      if (lock) return { ...lock, path }
    }
    const others = locks.flatMap((path) => ownerOf(path)?.work ?? []).join(' and the ')
    if (others) progress(`${label}: waiting for the ${others}, ${Math.floor((performance.now() - started) / 1000)} s`)
    if (performance.now() - started > (job.context.unattended?.seconds ?? Infinity) * 1000)
      throw new NotWaited('another run of them is under way')
    await sleep(POLL_MS)
  }
}

function waitForTurn(cloneFolder: string, job: SuiteJob, options: RunOptions): ReturnType<typeof waitForAny> {
  // A suite that pushes would wait for its own turn to end.
  const isNested = job.context.env['GUARD_CHECKOUT'] !== undefined
  const length = job.ref.settings.testParallel || isNested ? MAX_AT_ONCE : 1
  const locks = Array.from({ length }, (_, at) => join(cloneFolder, `${SLOT_PREFIX}${at + 1}.lock`))
  return waitForAny(locks, job, options)
}

/** Undefined for a failure that may lie with the commit. */
function faultOfTheMachine(error: unknown, folder: string): string | undefined {
  if (error instanceof NoCheckout) return error.why
  // Git says only that it was unable to write a file.
  if (error instanceof CheckoutFailed && isNearlyFull(folder)) return `no space is left in ${folder}`
  const isOfTheSystem = (error as NodeJS.ErrnoException).syscall !== undefined || NO_ROOM.test(messageOf(error))
  return isOfTheSystem ? messageOf(error) : undefined
}

/** Lends `work` a slot. Where the cache folder won't serve, it is tried again in the temporary one. */
export async function withTurn<T>(job: SuiteJob, options: RunOptions, work: (slot: string) => Promise<T>): Promise<T> {
  const { repo, context } = job
  const faults: string[] = []
  for (const folder of foldersFor(repo, context.env)) {
    let lock: Awaited<ReturnType<typeof waitForAny>> | undefined
    const slot = (): string => lock?.path.replace(/\.lock$/, '') ?? ''
    try {
      lock = await waitForTurn(openCloneFolder(repo, context.env, [folder]), job, options)
      const result = await work(slot())
      if (lock.isHeld()) return result
      throw new NoCheckout('another push took it over while this one was suspended')
    } catch (error) {
      const fault = faultOfTheMachine(error, folder)
      if (!fault) throw error
      faults.push(fault)
      if (lock?.isHeld()) removeIfPossible(slot())
    } finally {
      lock?.release()
      options.progress(undefined)
    }
  }
  throw new NoCheckout(faults.join('; '))
}

/** A run in the working tree takes a turn too, where there is a folder to keep turns in. */
export async function withTurnInPlace<T>(job: SuiteJob, options: RunOptions, work: () => Promise<T>): Promise<T> {
  const waiting = async (): Promise<Lock> => waitForTurn(openCloneFolder(job.repo, job.context.env), job, options)
  const lock = await waiting().catch((error: unknown) =>
    error instanceof NotWaited ? Promise.reject(error) : undefined,
  )
  return work().finally(() => lock?.release())
}
