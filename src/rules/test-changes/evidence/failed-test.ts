// Which test a failure in a replay belongs to, as far as the push's files can prove it.

import { posix } from 'node:path'
import type { Snapshot } from '../../../git/objects.js'
import type { FileChange } from '../../../git/types.js'
import type { Failure } from '../../../project/runners/types.js'
import type { FailedTest } from '../../../suite/types.js'
import { ownTitleOf } from './trial.js'

export interface ReplayedFiles {
  before: Snapshot
  after: Snapshot
  /** From `before` to `after`. */
  changes: readonly FileChange[]
  /** The paths that the replay has as they were before. */
  restored: ReadonlySet<string>
  isTest: (path: string) => boolean
}

/** The paths that have this title between quotes, or as the name of a function. */
function declaring(files: Snapshot, paths: readonly string[], title: string): string[] {
  const forms = [`'${title}'`, `"${title}"`, `\`${title}\``, ` ${title}(`]
  return [...files.read(paths)].flatMap(([path, text]) => (forms.some((form) => text.includes(form)) ? path : []))
}

function find(failure: Failure, { before, after, changes, restored, isTest }: ReplayedFiles): FailedTest {
  // Some runners name no file, but their errors do.
  const file = failure.file ?? /(?:^|\s)([\w./-]+):\d+/.exec(failure.error.join('\n'))?.[1]
  if (!file) return undefined
  const last = ownTitleOf(failure.name)
  const changed = changes.map(({ path }) => path).filter(isTest)
  // Go names a package, and a subtest after its test.
  const isPackage = file.endsWith('/')
  const title = isPackage ? last.replace(/\/.*/, '') : last
  if (!isPackage && isTest(file) && declaring(before, [file], title).length > 0) return { oldIn: file }
  const homes = changed.filter(
    (path) => (isPackage ? `${posix.dirname(path)}/` === file : path === file) && !restored.has(path),
  )
  // A title that any changed file had before may be of an old test that moved.
  return declaring(after, homes, title).length > 0 && declaring(before, changed, title).length === 0 ? 'new' : undefined
}

export function failedTestFinder(files: ReplayedFiles): (failure: Failure) => FailedTest {
  const found = new Map<Failure, FailedTest>()
  return (failure) => {
    if (!found.has(failure)) found.set(failure, find(failure, files))
    return found.get(failure)
  }
}
