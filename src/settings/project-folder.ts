import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { FOLDER_KEY } from '../core/foothold.js'
import { hookFilePaths, LAUNCHER } from '../core/hooks-folder.js'
import { type GitConfig, readConfig } from '../git/repo.js'
import type { Repo } from '../git/types.js'
import { nearestBelow } from '../host/files.js'
import { readText } from '../host/text-file.js'

/** Whether the guard's hook files are checked out in a project's folder. */
export function hasLauncher(project: string): boolean {
  return hookFilePaths('', LAUNCHER).some((path) => existsSync(join(project, path)))
}

/** The folder of the guarded package, from the repository's root and with `/`; empty for the root itself. */
export function projectFolder(repo: Repo, config: GitConfig = readConfig(repo)): string {
  const recorded = config.get(FOLDER_KEY)?.at(-1)
  if (recorded !== undefined) return recorded
  const hooks = /^(?:\.\/)?(?:([^/].*)\/)?(?:githooks|\.guard-hooks)\/_$/.exec(
    config.get('core.hookspath')?.at(-1) ?? '',
  )
  if (hooks) return hooks[1] ?? ''
  const listsGuard = (at: string): boolean => !!readText(join(at, 'package.json'))?.includes('"push-guard"')
  return nearestBelow(repo.cwd, process.cwd(), (at) => hasLauncher(at) || listsGuard(at))
}
