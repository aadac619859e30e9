import type { FileChange } from '../../git/types.js'
import type { Side } from './pushed-files.js'
import type { ProjectRunner } from './runner/runner.js'
import type { Comparison } from './types.js'

/** A push's changes, with what every part of the comparison asks about them. */
export interface PushedTests extends Comparison {
  runner: ProjectRunner
  isTest(path: string): boolean
  /** The changed files that hold tests, or what the tests need. */
  tests: FileChange[]
  changeAt: ReadonlyMap<string, FileChange>
  /** Where each moved file went. */
  moves: ReadonlyMap<string, FileChange>
  /** Undefined for a file that is missing, binary or too big. */
  textOf: (side: Side, path: string) => string | undefined
}
