import { existsSync, readdirSync } from 'node:fs'
import { join, posix } from 'node:path'
import { GuardError } from '../core/error.js'
import { FOLDER_KEY, HOOKS_KEY } from '../core/foothold.js'
import { HIDDEN_HOOKS_FOLDER, hookFilePaths, HOOKS_FOLDER, LAUNCHER } from '../core/hooks-folder.js'
import { resolveRevision } from '../git/refs.js'
import { type GitConfig, openRepo, readConfig } from '../git/repo.js'
import type { Repo } from '../git/types.js'
import { nearestBelow } from '../host/files.js'
import { readText } from '../host/text-file.js'
import { EARLIER_PATH_KEY, GIT_HOOKS } from '../project/hook-files.js'
import { hasLauncher, projectFolder } from '../settings/project-folder.js'

/** Where the guard is, or is to be, installed. */
export interface Installation {
  repo: Repo
  config: GitConfig
  /** The project's folder from the root, with `/`; empty for the root. */
  folder: string
  /** The same, absolute. */
  project: string
  /** The folder of the hook files from the root, with `/`. */
  hooks: string
}

function chosenFolder(repo: Repo, config: GitConfig): string {
  const known = projectFolder(repo, config)
  const nearest = nearestBelow(repo.cwd, process.cwd(), (at) => existsSync(join(at, 'package.json')))
  // The project may have moved to another folder since this clone was set up.
  if (hasLauncher(join(repo.cwd, known))) return known
  if (hasLauncher(join(repo.cwd, nearest))) return nearest
  const isKnown = known || config.has(FOLDER_KEY) || readText(join(repo.cwd, 'package.json'))?.includes('"push-guard"')
  return isKnown ? known : nearest
}

/** Without a src/ folder, setuptools takes each folder with an importable name for a package, and refuses to build two. */
function isFlatSetuptoolsProject(project: string): boolean {
  const has = (name: string): boolean => existsSync(join(project, name))
  const backend = /^\s*build-backend\s*=(.*)/m.exec(readText(join(project, 'pyproject.toml')) ?? '')?.[1]
  return (has('pyproject.toml') || has('setup.py')) && !has('src') && (backend?.includes('setuptools') ?? true)
}

/** The folder, from the root, in which the project in `folder` has its hook files. A sparse checkout may leave it out. */
export function existingHooks(repo: Repo, folder: string): string | undefined {
  const launchers = hookFilePaths(folder, LAUNCHER)
  const launcher =
    launchers.find((path) => existsSync(join(repo.cwd, path))) ??
    launchers.find((path) => resolveRevision(repo, `HEAD:${path}`))
  return launcher && posix.dirname(launcher)
}

function chosenHooks(repo: Repo, config: GitConfig, folder: string): string {
  const existing = existingHooks(repo, folder)
  if (existing) return existing
  // On a branch from before the guard, only the clone's settings know the name.
  if (config.has(FOLDER_KEY)) return posix.join(folder, config.get(HOOKS_KEY)?.at(-1) ?? HOOKS_FOLDER)
  return posix.join(folder, isFlatSetuptoolsProject(join(repo.cwd, folder)) ? HIDDEN_HOOKS_FOLDER : HOOKS_FOLDER)
}

export function openInstallation(): Installation {
  const repo = openRepo()
  if (repo.bare) throw new GuardError('this repository has no working tree to keep hooks in', 'Run this in a clone.')
  const config = readConfig(repo)
  const folder = chosenFolder(repo, config)
  return { repo, config, folder, project: join(repo.cwd, folder), hooks: chosenHooks(repo, config, folder) }
}

/** Whether the team has committed the guard's hooks. */
export function isAdopted({ repo, hooks }: Installation): boolean {
  return resolveRevision(repo, `HEAD:${hooks}/${LAUNCHER}`) !== undefined
}

export function hooksIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).filter((name) => GIT_HOOKS.includes(name)) : []
}

/** True where husky had switched off the scripts in .git/hooks before the guard came. They stay off. */
export function gitHooksAreOff(config: GitConfig): boolean {
  return config.get(EARLIER_PATH_KEY)?.at(-1)?.includes('husky') ?? false
}
