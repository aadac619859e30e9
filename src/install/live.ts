import { accessSync, constants, existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, dirname, join, resolve } from 'node:path'
import { FOLDER_KEY, FOOTHOLD } from '../core/foothold.js'
import { type GitConfig, readConfig } from '../git/repo.js'
import type { Repo } from '../git/types.js'
import { readText } from '../host/text-file.js'
import { callsGuard, codeLines, type GuardHook, LAUNCHER } from '../project/hook-files.js'
import { hasLauncher, projectFolder } from '../settings/project-folder.js'
import { isForwarder } from './foothold/hooks-folder.js'

export const LEFTHOOK_FILES = [
  'lefthook.yml',
  '.lefthook.yml',
  'lefthook.yaml',
  '.lefthook.yaml',
  'lefthook.toml',
  '.lefthook.toml',
  'lefthook.json',
  '.lefthook.json',
  'lefthook.jsonc',
  '.lefthook.jsonc',
  '.config/lefthook.yml',
  '.config/lefthook.yaml',
  '.config/lefthook.toml',
  '.config/lefthook.json',
]

/** What the guard's command in a lefthook config runs, from the common git folder. */
export const LEFTHOOK_SCRIPT = `${FOOTHOLD}/lefthook.sh`

export function lefthookFile(repo: Repo): string | undefined {
  return LEFTHOOK_FILES.find((name) => existsSync(join(repo.cwd, name)))
}

export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK)
    return true
  } catch {
    return false
  }
}

/** The folder whose hooks git runs in this worktree. */
export function activeHooksFolder(repo: Repo, config: GitConfig): string {
  const path = config.get('core.hookspath')?.at(-1)
  return path === undefined ? join(repo.commonDir, 'hooks') : resolve(repo.cwd, path.replace(/^~(?=\/)/, homedir()))
}

/** The scripts that git runs for a hook, directly or through pre-commit. */
function entryScripts(entry: string): string[] {
  if (!isExecutable(entry)) return []
  const legacy = `${entry}.legacy`
  return readText(entry)?.includes('pre-commit') && isExecutable(legacy) ? [entry, legacy] : [entry]
}

/** Whether git reaches this hook through the foothold, and so from any folder, worktree and branch of the clone. */
export function footholdIsLive(
  repo: Repo,
  hook: GuardHook | 'post-commit',
  config: GitConfig = readConfig(repo),
): boolean {
  const foothold = join(repo.commonDir, FOOTHOLD)
  const own = join(foothold, hook)
  const isReached = entryScripts(join(activeHooksFolder(repo, config), hook)).some(
    (script) => script === own || isForwarder(readText(script)),
  )
  return (
    isReached &&
    callsGuard(readText(own) ?? '', hook) &&
    [LAUNCHER, 'start.sh', 'place.sh'].every((name) => existsSync(join(foothold, name)))
  )
}

/** After `lefthook install` has replaced one of the foothold's hooks, and before the next hook has put it back. */
function outlastsLefthook(repo: Repo, hook: GuardHook): boolean {
  const textOf = (name: string): string => readText(join(repo.commonDir, FOOTHOLD, name)) ?? ''
  if (!textOf(hook).includes('call_lefthook')) return false
  if (hook === 'commit-msg') return textOf('prepare-commit-msg').includes(LAUNCHER)
  const file = lefthookFile(repo)
  return hook === 'pre-push' && file !== undefined && (readText(join(repo.cwd, file)) ?? '').includes(LEFTHOOK_SCRIPT)
}

/** Whether git will start the guard for this hook here: through our files, or through lines added to another manager. */
export function hooksAreLive(repo: Repo, hook: GuardHook, config: GitConfig = readConfig(repo)): boolean {
  if (footholdIsLive(repo, hook, config)) return true
  const folder = activeHooksFolder(repo, config)
  if (folder === join(repo.commonDir, FOOTHOLD)) return outlastsLefthook(repo, hook)
  const entry = join(folder, hook)
  if (!isExecutable(entry)) return false
  const text = readText(entry) ?? ''
  const isHusky = basename(folder) === '_' && text.includes('/h"') && existsSync(join(folder, 'h'))
  const scripts = [
    ...entryScripts(entry),
    ...(isHusky ? [join(dirname(folder), hook)] : []),
    ...(text.includes('lefthook') ? LEFTHOOK_FILES.map((name) => join(repo.cwd, name)) : []),
  ]
  return scripts.some((script) =>
    codeLines(readText(script) ?? '').some(
      (line) => callsGuard(line, hook) && (!line.includes(LAUNCHER) || existsSync(join(dirname(script), LAUNCHER))),
    ),
  )
}

/** Whether the project uses the guard, even if its hooks are not live in this clone. */
export function isGuarded(repo: Repo, config: GitConfig = readConfig(repo)): boolean {
  return (
    config.has(FOLDER_KEY) ||
    hasLauncher(join(repo.cwd, projectFolder(repo, config))) ||
    hooksAreLive(repo, 'pre-push', config)
  )
}
