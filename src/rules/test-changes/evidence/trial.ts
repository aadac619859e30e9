import { posix } from 'node:path'
import { languageOf } from '../../../project/languages/index.js'
import type { TestResult } from '../../../project/runners/types.js'
import type { Suite } from '../../../project/suites/suite.js'
import type { SuiteJob } from '../../../suite/job.js'
import type { TestChangesValues } from '../settings.js'
import type { ComparisonResult, TestChange } from '../types.js'

/** What reading found in one ref, with the suites that can put it to the test. */
export interface Trial {
  job: SuiteJob<TestChangesValues>
  suites: Suite[]
  read: ComparisonResult
}

/** What running adds. */
export interface Evidence {
  holds?: TestChange[]
  notes?: string[]
  /** For the green line. */
  summary?: string
}

/** Some runners name no file, some the one that it was compiled to, and Go an import path. */
export function mayBeFrom({ file }: Pick<TestResult, 'file'>, path: string): boolean {
  if (!file || (languageOf(path)?.folderIsPackage && !languageOf(file))) return true
  return (
    file === path || (posix.extname(file) !== posix.extname(path) && posix.parse(file).name === posix.parse(path).name)
  )
}

/** The name of a result without its groups, and without the row that it ran for. */
export function ownTitleOf(name: string): string {
  return name.replace(/\[.*\]$/, '').replace(/.*(?: > |::)/s, '')
}

const lettersOf = (text: string): string => text.replace(/[^\p{L}\d]+/gu, ' ').trim()

/** The results that may be those of a test. A title that is put together as the test runs could be any in its file. */
export function resultsOf<Result extends Pick<TestResult, 'file' | 'name'>>(
  results: readonly Result[],
  file: string,
  title: string,
): Result[] {
  const inFile = results.filter((result) => mayBeFrom(result, file))
  const words = lettersOf(title)
  return /[%$#{]/.test(title) || !words
    ? inFile
    : inFile.filter(({ name }) => ` ${lettersOf(name)} `.includes(` ${words} `))
}
