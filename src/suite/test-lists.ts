// Which tests ran on a tree, as the runner's report lists them.

import type { TestResult } from '../project/runners/types.js'
import { commandsDigest } from './conditions.js'
import type { Subject } from './job.js'
import { type Memory, memoryOf } from './memory.js'

export interface TestList {
  tests: TestResult[]
  /** No test file was left out of the run. */
  isWhole: boolean
}

export function testListOf(subject: Subject): Memory<TestList> {
  return memoryOf(subject.job.context.store, 'tests', subject.files.tree, commandsDigest(subject))
}
