// The changes that are reported for an edited test or definition.

import { describe } from '../explain/describe.js'
import type { Test } from '../read/outline.js'
import type { ParsedFiles } from '../read/parsed-files.js'
import type { TestChange } from '../types.js'
import type { Difference } from './difference.js'
import { differences } from './match.js'

/** A helper's change is described once, however many tests use the helper. */
const described = new WeakMap<Difference, TestChange>()

/** It keeps only where the tests are, since the trees of a large push would not fit in memory. */
function askingLater(files: ParsedFiles, old: Test, now: Test): TestChange['checksLess'] {
  const [from, to] = [old.file.path, now.file.path]
  const [was, is] = [old.file.tests.indexOf(old), now.file.tests.indexOf(now)]
  return async () => {
    const { testChecksLess } = await import('../checks/weakening/index.js')
    return testChecksLess(files, files.testAt('before', from, was), files.testAt('after', to, is))
  }
}

export function testEdits(
  files: ParsedFiles,
  old: Test,
  now: Test | undefined,
  found: readonly Difference[],
): TestChange[] {
  const checksLess = now && askingLater(files, old, now)
  return found.map((difference) => {
    const change = described.get(difference) ?? describe(difference, old, now)
    described.set(difference, change)
    return { ...change, checksLess }
  })
}

/** Approvals of such an edit are stored under the key of the test's deletion. */
export function retitledEdit(files: ParsedFiles, deletion: TestChange, old: Test, now: Test): TestChange {
  const found = differences(old, now, files)
  if (!found[0]) return deletion
  const edit = describe({ kind: found[0].kind, weakens: found.some((one) => one.weakens || one.mayNotRun) }, old, now)
  const checksLess = askingLater(files, old, now)
  return { ...edit, message: `${edit.message}, and retitled`, key: deletion.key, edition: edit.key, checksLess }
}

export function definitionEdit(files: ParsedFiles, difference: Difference): TestChange {
  const { before, after } = difference
  const checksLess = async (): Promise<boolean> =>
    !!before && !!after && (await import('../checks/weakening/index.js')).definitionChecksLess(files, before, after)
  return { ...describe(difference), checksLess }
}
