// The test command, what it calls, and the runner's settings.

import { posix } from 'node:path'
import { folderOf } from '../../../../core/folders.js'
import { groupBy } from '../../../../core/groups.js'
import { languageOf } from '../../../../project/languages/index.js'
import { treeOf } from '../../../../project/languages/tree-of.js'
import { settingsFile } from '../../../../project/runners/settings-files.js'
import { print } from '../../../../project/syntax/node.js'
import { MAKEFILES } from '../../../../project/test-command/makefile.js'
import { testChange } from '../../change.js'
import type { PushedTests, TestChange } from '../../types.js'
import { changedLines } from '../old-tests/line-rule.js'
import { commandChanges } from './compare-commands.js'
import { settingChanges } from './compare-settings.js'
import { suitesOf } from './files.js'

/** A program that the test command runs may change in layout and comments only. */
async function programChange(push: PushedTests, file: string): Promise<TestChange[]> {
  const [before, after = ''] = [push.before, push.after].map((files) => files.read([file]).get(file))
  if (before === undefined || !languageOf(file)) return []
  const [old, now] = await Promise.all(
    [before, after].map((text) => treeOf(file, text.replaceAll('\r\n', '\n'), 'all')),
  )
  if (old && now && print(old) === print(now)) return []
  const message = 'a script that the test command runs changed'
  return [testChange({ file, kind: 'test command changed', message, ...changedLines(before, after) })]
}

export async function compareRunner(push: PushedTests): Promise<TestChange[]> {
  const paths = push.changes.map(({ path }) => path)
  const called = paths.filter((path) => push.runner.calls(path))
  const withCommands = paths.filter(
    (path) => posix.basename(path) === 'package.json' || MAKEFILES.includes(posix.basename(path)),
  )
  // The project's own command may call into any folder.
  const folders = new Set([
    ...withCommands.map(folderOf),
    ...(called.length + withCommands.length > 0 ? [push.folder, ...suitesOf(push).map(({ folder }) => folder)] : []),
  ])
  const settings = groupBy(
    paths.filter((path) => settingsFile(path)),
    folderOf,
  )
  const wanted = [
    ...[...folders].flatMap((folder) => ['package.json', ...MAKEFILES].map((name) => posix.join(folder, name))),
    ...[...settings.values()].flat(),
    ...called,
  ]
  for (const files of [push.before, push.after]) files.read(wanted)
  const found = commandChanges(push, [...folders])
  for (const group of settings.values()) found.push(...(await settingChanges(push, group)))
  for (const path of called) found.push(...(await programChange(push, path)))
  return found
}
