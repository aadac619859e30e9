// Which tests ran on a tree, as the runner's report lists them.

import type { Stored } from '../core/context.js'
import type { TestResult } from '../project/runners/types.js'
import { fingerprint } from '../state/store.js'
import { commandsDigest } from './conditions.js'
import type { Subject } from './job.js'
import type { Memory } from './memory.js'

export interface TestList {
  tests: TestResult[]
  /** No test file was left out of the run. */
  isWhole: boolean
}

/** The lists are large, so fewer are kept than passes, and in a folder of their own. */
export function testListOf(subject: Subject): Memory<TestList> {
  const { store } = subject.job.context
  const name = `results/${fingerprint(subject.files.tree, commandsDigest(subject))}.json`
  return {
    recall: () => store.read<TestList & Stored>(name),
    keep: (list) => store.write<TestList & Stored>(name, list),
  }
}
