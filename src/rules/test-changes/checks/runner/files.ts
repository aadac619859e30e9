import { posix } from 'node:path'
import type { FileChange } from '../../../../git/types.js'
import { isSettingsFile } from '../../../../project/runners/settings-files.js'
import { fromRoot } from '../../../../project/suites/plan.js'
import { MAKEFILES } from '../../../../project/test-command/makefile.js'
import type { Comparison } from '../../types.js'

const STEERS_FOUND_SUITE = /(?:^|\/)(?:go\.work|mvnw|gradlew|(?:pytest|unittest)(?:\/__\w+__)?\.py)$/

/** Whether a change may bear on a suite that the guard finds by itself. A file that goes may be what it was found by. */
export function bearsOnFoundSuite({ path, after }: FileChange, folder: string): boolean {
  const isNearTop = /^(?:tests\/)?[^/]+$/.test(path.slice(folder ? folder.length + 1 : 0))
  return (!after && isNearTop) || isRunnerFile(path) || STEERS_FOUND_SUITE.test(path)
}

/** Whether a file says how the tests are run. */
export function isRunnerFile(path: string): boolean {
  return MAKEFILES.includes(posix.basename(path)) || isSettingsFile(path)
}

/** Where each suite runs, and its command unless that is found there. */
export function suitesOf({ folder, testCommand, suites }: Comparison): { folder: string; run?: string }[] {
  if (testCommand === false) return []
  const named = Object.values(suites ?? {}).map(({ dir = '.', run }) => ({ folder: fromRoot(folder, dir), run }))
  return testCommand || !suites ? [{ folder, run: testCommand }, ...named] : named
}
