// The assertions that the examples in a file's comments have lost.

import { filesWith } from '../../../../git/search.js'
import { languageOf } from '../../../../project/languages/index.js'
import { testChange } from '../../change.js'
import type { Edit } from '../../read/edits.js'
import type { PushedTests, TestChange } from '../../types.js'

function missing(from: readonly string[], within: readonly string[]): string[] {
  const bare = (code: string): string => code.replace(/\s+|,\s*(?=\))/g, '')
  const known = new Set(within.map(bare))
  return from.filter((code) => !known.has(bare(code))).flatMap((code) => code.split('\n'))
}

export function docTestChanges(push: PushedTests, edits: readonly Edit[]): TestChange[] {
  const files = edits.flatMap(({ path, before, after }) => {
    const docTests = languageOf(path)?.docTests
    return docTests ? { path, docTests, old: docTests.assertionsIn(before), now: docTests.assertionsIn(after) } : []
  })
  // An example may move to another file with its function.
  const moved = files.flatMap(({ old, now }) => now.filter((example) => !old.includes(example)))
  const asked = new Map<readonly string[], boolean>()
  const isAskedFor = (signs: readonly string[]): boolean => {
    if (!asked.has(signs)) asked.set(signs, filesWith(push.repo, push.before.tree, signs)?.length !== 0)
    return asked.get(signs) === true
  }
  return files.flatMap(({ path: file, docTests: { askedForBy }, old, now }) => {
    if (missing(old, [...now, ...moved]).length === 0 || (askedForBy && !isAskedFor(askedForBy))) return []
    const lines = { before: missing(old, now), after: missing(now, old) }
    return testChange({ file, kind: 'doc test changed', ...lines, skipsReplay: true })
  })
}
