import { existsSync, readdirSync, rmdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { INCLUDE_KEY } from '../core/foothold.js'
import { setConfig } from '../git/configure.js'
import { readText } from '../host/text-file.js'
import { codeLines, EARLIER_PATH_KEY, hookLine, LAUNCHER } from '../project/hook-files.js'
import { openStore } from '../state/store.js'
import { hooksPathBeneath } from './foothold/config.js'
import { removeFoothold } from './foothold/foothold.js'
import { ATTRIBUTES } from './install.js'
import { hooksIn, type Installation } from './installation.js'
import { removeIgnoreFiles } from './publishing.js'

/** Takes our line out of each hook file, and returns the hooks in which the user has lines of their own. */
function removeHookLines(folder: string): string[] {
  for (const hook of hooksIn(folder)) {
    const path = join(folder, hook)
    const lines = (readText(path) ?? '').split('\n')
    const rest = lines.filter((line) => line.trim() !== hookLine(hook))
    if (rest.length === lines.length) continue
    if (codeLines(rest.join('\n')).length > 0) writeFileSync(path, rest.join('\n'))
    else rmSync(path)
  }
  return hooksIn(folder)
}

/** Removes the foothold, and gives core.hooksPath back unless the project has hooks of its own in our folder. */
export function releaseClone(installation: Installation): string[] {
  const { repo, config, hooks } = installation
  const notes = removeFoothold(installation)
  openStore(repo).remove('cli')
  if (hooksIn(join(repo.cwd, hooks)).length > 0) return notes
  if (hooksPathBeneath(config) === `${hooks}/_`) setConfig(repo, 'core.hooksPath', config.get(EARLIER_PATH_KEY)?.at(-1))
  setConfig(repo, EARLIER_PATH_KEY, undefined)
  return notes
}

/** Removes the hook files and the foothold. Approvals and the log stay. Returns lines to print. */
export function removeHooks(installation: Installation): string[] {
  const { repo, config, hooks } = installation
  const folder = join(repo.cwd, hooks)
  const isActive =
    config.has(INCLUDE_KEY) || (hooksPathBeneath(config) === `${hooks}/_` && hooksIn(folder).length === 0)
  if (!existsSync(join(folder, LAUNCHER)) && !isActive) return []
  removeIgnoreFiles(installation)
  const kept = removeHookLines(folder)
  rmSync(join(folder, LAUNCHER), { force: true })
  const notes = releaseClone(installation)
  if (kept.length > 0) {
    const state = hooksPathBeneath(config) === `${hooks}/_` ? 'Husky still runs' : 'Nothing now runs'
    return [`Took the guard out of ${hooks}/. ${state} your own ${kept.join(', ')} from there.`, ...notes]
  }

  rmSync(join(folder, '_'), { recursive: true, force: true })
  if (readText(join(folder, '.gitattributes')) === ATTRIBUTES) rmSync(join(folder, '.gitattributes'))
  if (existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder)
  return [
    `Removed ${hooks}/, and put this clone's hooks back as they were.`,
    'Once that is on the trunk, the guard leaves every other clone at its next commit or push.',
    ...notes,
  ]
}
