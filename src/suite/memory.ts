// Outcomes that are remembered, so that the same tree is not tested twice.

import type { Store, Stored } from '../core/context.js'
import type { Suite } from '../project/suites/suite.js'
import { fingerprint } from '../state/store.js'
import type { SuiteJob } from './job.js'

interface Remembered<T> extends Stored {
  outcome: T
}

export interface Memory<T> {
  recall(): T | undefined
  /** False when the state folder can't be written. */
  keep(outcome: T): boolean
}

/** The place of one outcome. `key` is everything that it depends on. */
export function memoryOf<T>(store: Store, ...key: unknown[]): Memory<T> {
  const name = `passes/${fingerprint(...key)}.json`
  return {
    recall: () => store.read<Remembered<T>>(name)?.outcome,
    keep(outcome) {
      return store.write<Remembered<T>>(name, { outcome })
    },
  }
}

/** How long a suite's last run took, in milliseconds. */
export function durationOf(store: Store, { name, folder }: Suite): Memory<number> {
  return memoryOf(store, 'duration', name, folder)
}

/** The suites that the tests rule has let through in this judgement, by name, each with the ids of the failures that it excused. */
export function testedIn({ ref, context }: SuiteJob): Map<string, string[]> {
  return context.once(`tested ${ref.files.tree}`, () => new Map<string, string[]>())
}
