// Where a clone's checkouts lie. Never below the working tree or .git: Node would find the user's packages by looking upwards.

import { accessSync, constants, existsSync, mkdirSync, statSync } from 'node:fs'
import { basename, dirname, isAbsolute, join, sep } from 'node:path'
import type { Environment } from '../../core/context.js'
import { GuardError, messageOf } from '../../core/error.js'
import type { Repo } from '../../git/types.js'
import { isInside, isPrivate, namesIn, realPath, writeJson } from '../../host/files.js'
import { homeFolder, tempFolder } from '../../host/user-folders.js'
import { fingerprint } from '../../state/store.js'

/** No checkout can be made, for a reason that lies with the machine and not with the commit. */
export class NoCheckout extends GuardError {
  constructor(readonly why: string) {
    super(
      `the guard's checkout could not be made: ${why}`,
      'Make room there (npx guard clean frees some), or point XDG_CACHE_HOME at a folder that you can write to. Then push again. To run the suite in your working tree instead, set testIn to "place".',
    )
  }
}

/** This working tree, and in a linked one the main one too. */
export function workingTreesOf(repo: Repo): string[] {
  const main = basename(repo.commonDir) === '.git' ? [dirname(repo.commonDir)] : []
  return [...new Set([...(repo.bare ? [] : [repo.cwd]), ...main].map(realPath))]
}

/** The folders that may hold checkouts, best first. An agent's sandbox often lets only the temporary one be written. */
export function checkoutFolders(env: Environment): string[] {
  const cache = [env['XDG_CACHE_HOME'], env['LOCALAPPDATA']].find((path) => path && isAbsolute(path))
  return [
    join(cache ?? join(homeFolder(env), '.cache'), 'push-guard', 'checkouts'),
    join(tempFolder(env), `push-guard-checkouts-${process.getuid?.() ?? 'user'}`),
  ]
}

export function cloneName(repo: Repo): string {
  return fingerprint(realPath(repo.commonDir)).slice(0, 12)
}

function makePrivate(folder: string): void {
  let existing = folder
  while (!existsSync(existing) && existing !== dirname(existing)) existing = dirname(existing)
  // Under sudo, HOME can be someone else's.
  const { uid } = statSync(existing)
  if (process.getuid && ![0, process.getuid()].includes(uid)) throw new Error(`${existing} belongs to another user`)
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  if (!isPrivate(folder)) throw new Error(`other users can read ${folder}`)
  accessSync(folder, constants.W_OK)
}

/** Express serves files through `send`, which answers 404 for any path that leads through a folder such as `.cache`. */
const REFUSE_HIDDEN_FOLDERS = ['node_modules/send', 'node_modules/.pnpm/node_modules/send']
const MAX_PROJECTS = 100

export function foldersFor(repo: Repo, env: Environment): string[] {
  const folders = checkoutFolders(env)
  const projects = workingTreesOf(repo).flatMap((tree) => [
    tree,
    ...namesIn(tree)
      .slice(0, MAX_PROJECTS)
      .map((name) => join(tree, name)),
  ])
  const isRefused = projects.some((project) => REFUSE_HIDDEN_FOLDERS.some((path) => existsSync(join(project, path))))
  const hiddenness = (folder: string): number => Number(realPath(folder).includes(`${sep}.`))
  return isRefused ? folders.toSorted((a, b) => hiddenness(a) - hiddenness(b)) : folders
}

/** Makes the folder of this clone's checkouts, and notes that it is in use. */
export function openCloneFolder(repo: Repo, env: Environment, among = foldersFor(repo, env)): string {
  const causes: string[] = []
  for (const folder of among) {
    try {
      if (workingTreesOf(repo).some((tree) => isInside(tree, realPath(folder))))
        throw new Error(`${folder} is inside the working tree`)
      makePrivate(folder)
      // Runners print real paths, and on macOS the temporary folder is behind a link.
      const own = join(realPath(folder), cloneName(repo))
      mkdirSync(own, { recursive: true })
      writeJson(join(own, 'clone.json'), { gitFolder: repo.commonDir })
      return own
    } catch (error) {
      causes.push(messageOf(error))
    }
  }
  throw new NoCheckout(causes.join('; '))
}

/**
 * A checkout's root. It is named like the main working tree, since tools name things after it, and lies deep enough in
 * its slot for paths such as `../../lib` to be copied beside it.
 */
export function rootIn(slot: string, repo: Repo, copied: readonly string[]): string {
  const names = (workingTreesOf(repo).at(-1) ?? repo.commonDir).split(sep).slice(1)
  const climbs = new Set(copied.map((path) => path.split('/').lastIndexOf('..') + 1))
  return join(slot, 'files', ...names.slice(-Math.max(1, ...climbs)).map((name) => name || 'root'))
}
