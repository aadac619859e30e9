// A run that nobody asked for, as at the end of an agent's turn, does only what this clone has done before.

import { NotWaited } from '../core/error.js'
import { commandsDigest } from './conditions.js'
import type { Subject } from './job.js'
import { durationOf, memoryOf } from './memory.js'

/** Notes commands that someone asked for, and refuses any others to an unattended run. */
export function admitCommands({ job: { context } }: Subject, ...commands: unknown[]): void {
  const memory = memoryOf<true>(context.store, 'asked for', ...commands)
  if (!context.unattended) memory.keep(true)
  else if (!memory.recall()) throw new NotWaited('guard test has not run these commands in this clone')
}

function tooLong(seconds: number): NotWaited {
  return new NotWaited(`they take longer than turnEnd, ${seconds} s`)
}

/** The subject as it may be run. */
export function admitted(subject: Subject): Subject {
  const { suite, job } = subject
  const { store, unattended } = job.context
  admitCommands(
    subject,
    commandsDigest(subject),
    suite.starts.map(({ written }) => written),
  )
  if (!unattended) return subject
  const { seconds } = unattended
  if ((durationOf(store, suite).recall() ?? 0) >= seconds * 1000) throw tooLong(seconds)
  const timeout = Math.min(seconds, suite.timeout ?? job.ref.settings.testTimeout)
  return { ...subject, suite: { ...suite, timeout }, isOffline: true }
}

/** After a run that ran out of time. Later turns don't wait for it again, until someone has asked for a quicker run. */
export function giveUpIfUnattended({ job: { context }, suite }: Subject): void {
  const { store, unattended } = context
  if (!unattended) return
  durationOf(store, suite).keep(unattended.seconds * 1000)
  throw tooLong(unattended.seconds)
}
