// All that decides how a tree's tests end, and what is remembered under it.

import { choosesByChanges } from '../project/runners/choosing.js'
import { fingerprint } from '../state/store.js'
import { decidingEnvironment } from './environment.js'
import { copiesFor, digestOf } from './ignored-files.js'
import { projectOf, type Subject } from './job.js'
import { type Memory, memoryOf } from './memory.js'
import { versionsFor } from './runtime.js'

/** Tells a suite from one that runs other commands. */
export function commandsDigest({ suite }: Pick<Subject, 'suite'>): string {
  const { folder, steps, setup, ready, teardown, env } = suite
  const commands = steps.map((step) => [step.folder, step.does, step.results])
  return fingerprint(folder, commands, setup, ready, teardown, env)
}

/** A digest of all that decides a suite's outcome besides the tree's files. */
export function conditionsOf(subject: Subject): Promise<string> {
  const { job, suite, files } = subject
  const { testIn, testCopy, testKeep } = job.ref.settings
  const comparesWith = choosesByChanges(suite.starts) && job.ref.destination()
  const asked = fingerprint(commandsDigest(subject), testIn, testCopy, testKeep, comparesWith)
  // Taken before the first run and then kept, so that a file edited meanwhile does not get that run's result.
  return job.context.once(`conditions ${files.tree} ${asked}`, async () => {
    const { project, ecosystems } = projectOf(subject)
    return fingerprint(
      asked,
      decidingEnvironment(subject),
      versionsFor(subject, ecosystems),
      ecosystems.map((ecosystem) => ecosystem.fromMachine?.(project)),
      digestOf(await copiesFor(subject)),
    )
  })
}

/** The place of something that is known of a tree under today's conditions. `what` tells it from the rest. */
export async function treeMemory<T>(subject: Subject, ...what: unknown[]): Promise<Memory<T>> {
  return memoryOf(subject.job.context.store, subject.files.tree, await conditionsOf(subject), ...what)
}
