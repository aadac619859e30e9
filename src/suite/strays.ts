// A note, a log or a scratch script may lie beside the work that `guard test` passed, and be left out of the commit.

import { filesWith } from '../git/search.js'
import { isProse } from '../project/prose.js'
import { isSignOfProject } from '../project/suites/projects.js'
import type { SuiteJob } from './job.js'

const MAX_STRAYS = 20
// Only at the root, which every runner lists anyway: a test may count the files of any other folder.
const AT_THE_ROOT = /^[^./][^/]*$/
const SCRAP = /\.(?:txt|log|out|tmp|bak|orig|patch|diff|csv|png|jpe?g|sh|py|[cm]?[jt]s)$/
/** An install reads these, or Python's imports go by them, before any read is watched. */
const DECIDES_EARLIER = /requirements|constraints|^setup\.py$|^__\w+__\.py$/

/** The new files of a working tree whose reads are worth watching. */
export function possibleStrays({ ref, isUncommitted }: SuiteJob): string[] {
  const added = isUncommitted ? ref.changes.filter(({ before }) => !before).map(({ path }) => path) : []
  const isScrap = (path: string): boolean => AT_THE_ROOT.test(path) && (isProse(path) || SCRAP.test(path))
  return added
    .filter((path) => isScrap(path) && !DECIDES_EARLIER.test(path) && !isSignOfProject(path))
    .slice(0, MAX_STRAYS)
}

/** Asking whether a file exists leaves no trace, but takes its name. */
export function isAnyNamed({ repo, ref }: SuiteJob, paths: readonly string[]): boolean {
  return paths.length > 0 && filesWith(repo, ref.files.tree, paths)?.length !== 0
}
