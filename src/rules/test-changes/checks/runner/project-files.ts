// The files of a project that a changed pattern is tried on.

import { posix } from 'node:path'
import { folderOf } from '../../../../core/folders.js'
import { languageOf } from '../../../../project/languages/index.js'
import { common } from '../../../../project/runners/common.js'
import { settingsFile } from '../../../../project/runners/settings-files.js'
import { MAKEFILES } from '../../../../project/test-command/makefile.js'
import type { PushedTests } from '../../types.js'
import type { ProjectFiles } from './selection.js'

/** `file` holds the command or the settings. */
export function projectFilesOf(push: PushedTests, file: string, hasThreshold = false): ProjectFiles {
  const { folder = folderOf(file), tool = common } = settingsFile(file) ?? {}
  const isShell = MAKEFILES.includes(posix.basename(file)) || file.endsWith('.sh')
  const language = isShell ? undefined : tool.language
  const files = (wanted: (path: string) => boolean) => (): string[] =>
    push.before
      .list(folder)
      .filter(
        (path) =>
          languageOf(path) &&
          (!language || languageOf(path)?.name === language) &&
          (push.changeAt.get(path)?.after || !push.changeAt.has(path)) &&
          wanted(path),
      )
      .map((path) => posix.relative(folder, path))
  // A file that is only in a test folder may be a helper, which no pattern needs to pick.
  const isHelper = (path: string): boolean =>
    /(?:^|\/)_*(?:fixtures?|support|helpers?|utils?|mocks|setup|conftest|init)_*[./]/.test(path) &&
    !/[._](?:test|spec)\./.test(path)
  return {
    tests: files(
      (path) =>
        (push.isTest(path) || !!languageOf(path)?.inlineTests) && !!languageOf(path)?.collects(path) && !isHelper(path),
    ),
    sources: files((path) => !push.isTest(path) && !settingsFile(path) && !/\.d\.ts$|\.config\.\w+$/.test(path)),
    hasThreshold,
  }
}
