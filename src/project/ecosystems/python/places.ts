// Where a project's Python packages and virtualenvs lie.

import { existsSync } from 'node:fs'
import { basename, dirname, join, posix, relative } from 'node:path'
import { foldersUp } from '../../../core/folders.js'
import { oneOf, wordsIn } from '../../../core/patterns.js'
import { namesIn } from '../../../host/files.js'
import { findOnPath } from '../../../host/find-program.js'
import { joinFolders, type SimpleCommand } from '../../test-command/simple-commands.js'
import type { OnMachine, Project } from '../ecosystem.js'
import { commandsStarting, hasAny } from '../signs.js'
import { type Lock, lockOf } from './lock-tools.js'
import { MANIFESTS, REQUIREMENTS } from './manifest.js'

const IS_WINDOWS = process.platform === 'win32'
const PROGRAMS = new RegExp(
  `^${oneOf([
    /python[\d.]*|py|pip[\d.]*/,
    ...wordsIn(
      'pytest py.test uv uvx poetry pipenv pdm hatch tox nox coverage ruff mypy ty flake8 pylint black alembic',
    ),
  ])}$`,
)
const USUAL_NAME = '.venv'

/** One environment of the checkout, and the folders whose dependencies go into it. All are from the tree's root. */
export interface Virtualenv {
  path: string
  folders: string[]
  /** The absolute path of the user's virtualenv in the same place. */
  users?: string
  lock?: Lock
  /** The suite shows that it uses Python. Any other may have a requirements.txt only for its docs, and gets the user's packages as they are. */
  isUsed: boolean
}

export const scriptsOf = (environment: string): string => join(environment, IS_WINDOWS ? 'Scripts' : 'bin')
export const pythonOf = (environment: string): string =>
  join(scriptsOf(environment), IS_WINDOWS ? 'python.exe' : 'python')
export const isVirtualenv = (folder: string): boolean =>
  existsSync(join(folder, 'pyvenv.cfg')) && existsSync(pythonOf(folder))

export function pythonCommands(project: Project): SimpleCommand[] {
  return commandsStarting(project, PROGRAMS)
}

/** The project's folder, and each package that the suite enters or names, as in `cd api && pytest` or `pytest api/tests`. */
function packageFolders(project: Project): string[] {
  const named = pythonCommands(project).flatMap(({ folder, front, words }) => {
    const paths = [...front, ...words].map(
      (word) => /^(?:--[\w-]+=)?(?:\.\/)?(\w[\w.-]*)(?:\/|$)/.exec(word)?.[1] ?? '.',
    )
    return paths.map((path) => joinFolders(folder, path))
  })
  const inside = [...new Set(named)].filter(
    (folder) => !/^(?:\.\.|\/)/.test(folder) && !/(?:^|\/)test(?:s|ing)?$/.test(folder),
  )
  project.files.read(
    inside.flatMap((folder) => [...MANIFESTS, ...REQUIREMENTS].map((name) => posix.join(folder, name))),
  )
  const packages = inside.filter((folder) => hasAny({ ...project, folder }, [...MANIFESTS, ...REQUIREMENTS]))
  // A folder with no manifest of its own is part of the project around it.
  const home = foldersUp(project.folder).find((folder) =>
    hasAny({ ...project, folder }, [...MANIFESTS, ...REQUIREMENTS]),
  )
  return [...new Set([...packages, home ?? project.folder])]
}

/** The nearest virtualenv that a working tree has in a folder or above it. The activated one wins among neighbours. */
function usersVirtualenv(checkout: OnMachine, folder: string): Pick<Virtualenv, 'path' | 'users'> | undefined {
  for (const tree of checkout.workingTrees) {
    const found = namesIn(join(tree, folder)).filter((name) => isVirtualenv(join(tree, folder, name)))
    const activated = relative(join(tree, folder), checkout.userEnv['VIRTUAL_ENV'] ?? tree)
    const name = [USUAL_NAME, activated, 'venv', ...found].find((one) => found.includes(one))
    if (name) return { path: posix.join(folder, name), users: join(tree, folder, name) }
  }
  return folder === '' ? undefined : usersVirtualenv(checkout, joinFolders(folder, '..'))
}

/** The checkout's environments lie where the user's do, so that a command such as `venv/bin/pytest` finds them. */
export function virtualenvsOf(project: OnMachine): Virtualenv[] {
  const virtualenvs = new Map<string, Virtualenv>()
  const isUsed = pythonCommands(project).length > 0
  for (const folder of packageFolders(project)) {
    const lock = lockOf(project, folder)
    const users = usersVirtualenv(project, folder)
    const isPackage = hasAny({ ...project, folder }, [...MANIFESTS, ...REQUIREMENTS])
    if (!users && (!isUsed || (virtualenvs.size > 0 && !isPackage))) continue
    const found = users ?? { path: posix.join(lock?.top ?? project.folder, USUAL_NAME) }
    const earlier = virtualenvs.get(found.path)
    virtualenvs.set(found.path, {
      ...found,
      isUsed,
      lock: earlier?.lock ?? lock,
      folders: [...(earlier?.folders ?? []), folder],
    })
  }
  return [...virtualenvs.values()]
}

/** The Python that the user tests with: the project's virtualenv, else the activated environment, else the PATH's. */
export function usersPython({ userEnv }: OnMachine, { users }: Virtualenv): string | undefined {
  const environment = [users, userEnv['VIRTUAL_ENV']].find((folder) => folder && isVirtualenv(folder))
  return environment ? pythonOf(environment) : (findOnPath('python3', userEnv) ?? findOnPath('python', userEnv))
}

/** Without a lock file, the user's packages count as part of the machine. The virtualenvs of two worktrees are alike when those are. */
export function usersPackages(project: OnMachine, virtualenv: Virtualenv): unknown {
  if (virtualenv.lock?.text && virtualenv.isUsed) return undefined
  const python = usersPython(project, virtualenv) ?? ''
  const site = sitePackagesOf(join(python, '../..'))
  const version = basename(dirname(site))
  return [virtualenv.users ? version : python, namesIn(site).filter((name) => name !== '__pycache__')]
}

/** The folder of a virtualenv's packages. */
export function sitePackagesOf(environment: string): string {
  if (IS_WINDOWS) return join(environment, 'Lib/site-packages')
  const version = namesIn(join(environment, 'lib')).findLast((name) => /^py(?:thon|py)\d/.test(name)) ?? ''
  return join(environment, 'lib', version, 'site-packages')
}
