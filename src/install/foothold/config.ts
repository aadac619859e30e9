// The git settings that lead to the foothold.

import { readFileSync } from 'node:fs'
import { join, posix } from 'node:path'
import { FOOTHOLD, FOOTHOLD_CONFIG, INCLUDE_KEY, type Route } from '../../core/foothold.js'
import { addConfig, removeConfigValue } from '../../git/configure.js'
import { type GitConfig, readConfig } from '../../git/repo.js'
import type { Repo } from '../../git/types.js'
import { withSlashes } from '../../host/files.js'
import type { Installation } from '../installation.js'

const quoted = (text: string): string => `"${text.replace(/["\\]/g, '\\$&')}"`

export function isFootholdPath(path: string): boolean {
  return path.endsWith(`/${FOOTHOLD}`)
}

/** What core.hooksPath would be without the foothold. */
export function hooksPathBeneath(config: GitConfig): string | undefined {
  return config.get('core.hookspath')?.findLast((path) => !isFootholdPath(path))
}

/**
 * The foothold's config files, by name. Only an absolute core.hooksPath works from every folder and worktree, but it
 * would turn all hooks off once the clone is moved. So it holds only while the git folder is where it was. After a move
 * a relative path serves the main worktree, whose next hook writes these files again.
 */
export function configFiles({ repo, folder, hooks }: Installation, route: Route): Record<string, string> {
  const facts = `[push-guard]\n\tfolder = ${quoted(folder)}\n\thooks = ${posix.basename(hooks)}\n\troute = ${route}\n`
  if (route === 'hooks-folder') return { config: facts }
  const gitDir = withSlashes(repo.commonDir)
  const pattern = gitDir.replace(/[\\*?[]/g, '\\$&')
  const include = (where: string, file: string): string =>
    `[includeIf ${quoted(`gitdir:${where}`)}]\n\tpath = ${file}\n`
  const hooksPath = (from: string): string => `[core]\n\thooksPath = ${quoted(`${from}/${FOOTHOLD}`)}\n`
  return {
    'moved.config': hooksPath('.git'),
    'here.config': hooksPath(gitDir),
    config:
      facts + include('.git', 'moved.config') + include(pattern, 'here.config') + include(`${pattern}/`, 'here.config'),
  }
}

export function removeInclude(repo: Repo): void {
  removeConfigValue(repo, INCLUDE_KEY, FOOTHOLD_CONFIG)
}

/** Git takes the last value of a setting, so the include has to stand below any other core.hooksPath. */
export function addInclude(repo: Repo, route: Route): void {
  if (readFileSync(join(repo.commonDir, 'config'), 'utf8').includes(FOOTHOLD_CONFIG)) {
    if (route === 'hooks-folder' || isFootholdPath(readConfig(repo).get('core.hookspath')?.at(-1) ?? '')) return
    removeInclude(repo)
  }
  addConfig(repo, INCLUDE_KEY, FOOTHOLD_CONFIG)
}
