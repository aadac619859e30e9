import type { FileChange } from '../../../git/types.js'
import { settingsFiles } from '../../../settings/parse.js'
import { isRunnerFile } from '../checks/runner/files.js'
import { MANIFEST } from '../checks/surroundings/paths.js'
import { testPathMatcher } from './paths.js'

/** Prose, and the files and folders of tools, whose names start with a dot. */
const NO_SOURCE = /\.(?:md|rst|adoc)$|(?:^|\/)\./i

const LOCKFILE = /[.-]lock(?:\.\w+|b)?$|(?:^|\/)(?:go\.sum|npm-shrinkwrap\.json)$/

/** Whether a file says what is installed, or how the tests are run. */
export function isDependencyFile(path: string): boolean {
  return MANIFEST.test(path) || LOCKFILE.test(path) || isRunnerFile(path)
}

/** Whether any of the files may be code under test. This only informs the reader, and decides nothing. */
export function changesSource(folder: string, testFiles: readonly string[], changes: readonly FileChange[]): boolean {
  const isTest = testPathMatcher(folder, testFiles)
  const settings = settingsFiles(folder)
  return changes.some(
    ({ path }) => !isTest(path) && !isRunnerFile(path) && !settings.includes(path) && !NO_SOURCE.test(path),
  )
}
