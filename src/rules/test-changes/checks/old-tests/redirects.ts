// Files outside the tests that change which code the old tests load, or whether they are found at all.

import { posix } from 'node:path'
import type { Kind } from '../../../../core/finding-kinds.js'
import { languageOf, LANGUAGES } from '../../../../project/languages/index.js'
import { linesOf, testChange } from '../../change.js'
import type { PushedTests, TestChange } from '../../types.js'

function replacesRunner(push: PushedTests, path: string): boolean {
  const runnerModules = languageOf(path)?.runnerModules
  if (!runnerModules) return false
  const name = push.isTest(path) ? posix.basename(path) : posix.relative(push.folder, path).replace(/^src\//, '')
  return runnerModules.test(name)
}

export function redirects(push: PushedTests): TestChange[] {
  const added = push.changes.filter(({ before }) => !before).map(({ path }) => path)
  const held = (kind: Kind, files: readonly string[]): TestChange[] =>
    [...push.after.read(files)].map(([file, text]) => testChange({ file, kind, after: linesOf(text) }))
  return [
    ...held(
      'new file stands in for a module',
      added.filter((path) => replacesRunner(push, path)),
    ),
    ...held(
      "new module takes tests out of the runner's reach",
      added.filter((path) => LANGUAGES.some((language) => language.splitsOffTests?.(path, push))),
    ),
  ]
}
