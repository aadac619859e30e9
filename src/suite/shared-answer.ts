// Pushes that ask the same question at the same time get one answer between them.

import { join } from 'node:path'
import { readJson, writeJson } from '../host/files.js'
import { NoCheckout, openCloneFolder } from './checkout/location.js'
import { waitForAny } from './checkout/turn.js'
import { runOptionsOf, type Subject } from './job.js'

/** A push may have looked for a remembered pass just before the other one ended. */
const LOOKED_MS = 10_000
/** How long the answer for an asker that was killed waits for the retry. */
const UNCLAIMED_MS = 600_000

interface Shared<T> {
  pid: number
  endedAt: number
  isUnclaimed?: boolean
  answer: T
}

/** Does `work`, unless another push is doing it under the same key. Its answer rests on disk, so it must be masked already. */
export async function sharedAnswer<T extends object>(
  tip: Subject,
  key: string,
  work: () => Promise<T>,
  mayShare: (answer: T) => boolean,
): Promise<T> {
  const { job } = tip
  const since = Math.max(performance.timeOrigin, Date.now() - LOOKED_MS)
  let path: string
  let release: () => void
  try {
    path = join(openCloneFolder(job.repo, job.context.env), 'answers', key)
    release = (await waitForAny([`${path}.lock`], job, runOptionsOf(tip))).release
  } catch (error) {
    // Whether the suite can run without that folder is not decided here.
    if (error instanceof NoCheckout || (error as NodeJS.ErrnoException).syscall) return work()
    throw error
  }
  try {
    const shared = readJson<Shared<T>>(`${path}.json`)
    const isRecent = shared && shared.endedAt > (shared.isUnclaimed ? Date.now() - UNCLAIMED_MS : since)
    const taken = isRecent && shared.pid !== process.pid ? shared : undefined
    const answer = taken?.answer ?? (await work())
    try {
      const { pid, endedAt } = taken ?? { pid: process.pid, endedAt: Date.now() }
      const isUnclaimed = job.context.isAbandoned?.() && (!taken || taken.isUnclaimed)
      if (taken || mayShare(answer))
        writeJson(`${path}.json`, { pid, endedAt, isUnclaimed, answer } satisfies Shared<T>)
    } catch {
      // Whoever waits will run it again.
    }
    return answer
  } finally {
    release()
  }
}
