// Installs a commit's dependencies, and its own packages, in the checkout's virtualenvs.

import { existsSync, writeFileSync } from 'node:fs'
import { join, posix } from 'node:path'
import { shellWord } from '../../../core/text.js'
import { findOnPath } from '../../../host/find-program.js'
import { readText } from '../../../host/text-file.js'
import type { CheckedOut, CommandResult, Dependencies, Installer } from '../ecosystem.js'
import { hasAny } from '../signs.js'
import { readToml, valueAt } from '../toml.js'
import { borrowEnvironment, localInstalls, makeVirtualenv } from './borrow.js'
import { PYTEST, PYTHON } from './commands.js'
import { type Lock, lockedIn } from './lock-tools.js'
import { MANIFESTS, type PythonPackage, readPackage } from './manifest.js'
import { ownBuildKey } from './own-build.js'
import { pythonCommands, sitePackagesOf, usersPackages, usersPython, type Virtualenv, virtualenvsOf } from './places.js'
import { addPip } from './scripts.js'
import { confinedTo } from './variables.js'

const DECIDES_INSTALL = [...MANIFESTS, 'uv.lock', 'poetry.lock', 'uv.toml', 'poetry.toml']
const REQUIREMENT_LIST = /(?:requirements|constraints)[^/]*(?:\/[^/]+)?\.(?:txt|in)$/
const LISTS_OF_PYPROJECT = [
  ['project', 'dependencies'],
  ['project', 'optional-dependencies'],
  ['dependency-groups'],
  ['tool', 'poetry'],
]
const OWN_BUILD_FIX =
  'Mend that, commit, and push again. If the project is not meant to be installed, set package = false under [tool.uv] in pyproject.toml.'

/** A virtualenv that is being filled. */
interface Filling {
  checkout: CheckedOut
  installer: Installer
  virtualenv: Virtualenv
  /** Its absolute path. */
  environment: string
}

function runIn({ checkout, installer, environment }: Filling, folder: string, line: string): Promise<CommandResult> {
  return installer.run(folder, line, confinedTo(environment, checkout.env))
}

/** A virtualenv that uv made has no pip, and its Python may be unable to get one. */
function usesUv({ checkout, virtualenv, environment }: Filling): boolean {
  const isUvs = (folder?: string): boolean => !!folder && /^uv =/m.test(readText(join(folder, 'pyvenv.cfg')) ?? '')
  return [virtualenv.users, environment].some(isUvs) && !!findOnPath('uv', checkout.env)
}

async function pipInstall(filling: Filling, folder: string, args: readonly string[], fix?: string): Promise<void> {
  if (args.length === 0) return
  const start = usesUv(filling) ? 'uv pip install' : 'pip install --disable-pip-version-check --no-input'
  const result = await runIn(filling, folder, [start, ...args.map(shellWord)].join(' '))
  if (result.end !== 0) filling.installer.fail(result, fix)
}

async function installLocked(filling: Filling, lock: Lock): Promise<void> {
  const { checkout, installer, virtualenv, environment } = filling
  const { tool, top } = lock
  const [folder = top] = virtualenv.folders
  // Poetry makes only a .venv by itself. For any other place it gets an empty environment.
  const makesItself = tool.program === 'uv' || environment === join(checkout.root, folder, '.venv')
  if (!makesItself && !installer.isUpdate) await makeVirtualenv(checkout, installer, PYTHON, environment)
  const unactivated = makesItself && { VIRTUAL_ENV: undefined, CONDA_PREFIX: undefined }
  const own = (await lockedIn(lock)).flatMap(({ name, version }) => (version ? [] : name))
  const line = tool.line(await readPackage({ ...checkout, folder }), own)
  const result = await installer.run(folder, line, { ...confinedTo(environment, checkout.env), ...unactivated })
  if (result.end !== 0 && tool.isBehind.test(result.output))
    installer.failOnLockfile(result, posix.join(top, tool.lockFile), `${tool.program} lock`)
  if (result.end !== 0) installer.fail(result)
  addPip(environment)
}

/** On a machine without the lock file's tool, pip is held to its versions. A package that is locked twice has no one version. */
async function constraintsOf(lock: Lock, environment: string): Promise<string[]> {
  const locked = await lockedIn(lock)
  const pinned = locked.filter(
    ({ name, version }) => version && locked.filter((other) => other.name === name).length === 1,
  )
  const path = join(environment, 'constraints.txt')
  writeFileSync(path, pinned.map(({ name, version }) => `${name}==${version}\n`).join(''))
  return ['-c', path]
}

async function installWithPip(filling: Filling, constraints: readonly string[]): Promise<void> {
  const { checkout, virtualenv, environment } = filling
  const install = (folder: string, args: readonly string[], fix?: string): Promise<void> =>
    pipInstall(filling, folder, args.length > 0 ? [...args, ...constraints] : [], fix)
  // What the user has installed from a folder of the working tree has to come from the commit too.
  const locals = localInstalls([sitePackagesOf(environment)], [checkout.root]).map(({ folder }) => folder)
  const folders = new Set([
    ...virtualenv.folders,
    ...locals.filter((folder) => hasAny({ ...checkout, folder }, MANIFESTS)),
  ])
  const packages = await Promise.all([...folders].map((folder) => readPackage({ ...checkout, folder })))
  const editable = ({ folder, extras }: PythonPackage): string[] => [
    '-e',
    `./${folder}${extras.length > 0 ? `[${extras.join(',')}]` : ''}`,
  ]
  const own = packages.filter(({ folder, isInstallable }) => isInstallable || locals.includes(folder))
  // One call, so that packages which need each other are not looked for in an index.
  await install('', own.flatMap(editable), OWN_BUILD_FIX)
  for (const { folder, requirements, requirementFiles } of packages)
    await install(folder, [...requirements, ...requirementFiles.flatMap((name) => ['-r', name])])
}

async function startFromUsers({ checkout, installer, virtualenv, environment }: Filling): Promise<void> {
  const python = usersPython(checkout, virtualenv)
  if (python) await borrowEnvironment(checkout, installer, python, environment)
}

async function install(filling: Filling): Promise<void> {
  const { checkout, installer, virtualenv, environment } = filling
  const { lock, isUsed } = virtualenv
  if (!isUsed) return startFromUsers(filling)
  if (lock && findOnPath(lock.tool.program, checkout.env)) await installLocked(filling, lock)
  else if (lock?.text) {
    if (!installer.isUpdate)
      await makeVirtualenv(checkout, installer, usersPython(checkout, virtualenv) ?? PYTHON, environment)
    await installWithPip(filling, await constraintsOf(lock, environment))
  } else {
    if (!installer.isUpdate) await startFromUsers(filling)
    await installWithPip(filling, [])
  }
  // A project may leave pytest to the machine.
  const needsPytest = pythonCommands(checkout).some(({ line }) => line.includes(PYTEST))
  const finds = 'python -c "import importlib.util as u, sys; sys.exit(not u.find_spec(\'pytest\'))"'
  if (needsPytest && (await runIn(filling, '', finds)).end !== 0) await pipInstall(filling, '', ['pytest'])
}

/** Without an install, an older release of the package among the user's packages would be tested in its place. */
async function installOffline(filling: Filling): Promise<void> {
  await startFromUsers(filling)
  const sources = filling.virtualenv.folders.map((folder) => join(filling.checkout.root, folder, 'src'))
  const first = sources.filter((folder) => existsSync(folder) && !existsSync(join(folder, '__init__.py')))
  const site = sitePackagesOf(filling.environment)
  if (existsSync(site))
    writeFileSync(join(site, 'push-guard.pth'), `import sys; sys.path[:0] = ${JSON.stringify(first)}\n`)
}

/** The part of a file that says which other packages are needed. */
async function listsIn([path, text]: [string, string]): Promise<unknown> {
  if (posix.basename(path) !== 'pyproject.toml') return [path, text]
  const settings = await readToml(text)
  return [path, LISTS_OF_PYPROJECT.map((keys) => valueAt(settings, ...keys))]
}

async function dependenciesIn(checkout: CheckedOut, virtualenv: Virtualenv): Promise<Dependencies> {
  const { files, root, env } = checkout
  const { path, folders, lock, isUsed } = virtualenv
  const environment = join(root, path)
  const deciding = (isUsed ? files.list() : []).filter(
    (file) => DECIDES_INSTALL.includes(posix.basename(file)) || REQUIREMENT_LIST.test(file),
  )
  const texts = [...files.read(deciding)]
  const tool = lock && findOnPath(lock.tool.program, env) ? lock.tool : undefined
  // pip and Poetry leave a package that is no longer listed.
  const lists = tool?.isExact ? [] : await Promise.all(texts.map(listsIn))
  const pinned = files.read([posix.join(path, '../.python-version')])
  const fill = (installer: Installer): Filling => ({ checkout, installer, virtualenv, environment })
  const isToolsOwn = (made: string): boolean => made === path
  const outputsAmong = (made: readonly string[]): string[] => made.filter((one) => !isToolsOwn(one))
  return {
    name: JSON.stringify([path, folders, isUsed]),
    ground: [tool?.program, lists, [...pinned], usersPackages(checkout, virtualenv)],
    wanted: (made) => isUsed && [texts, ownBuildKey(checkout, environment, folders, outputsAmong(made))],
    isToolsOwn,
    changesByItself: /^(?:__pycache__|\.lock)$/,
    install: (installer) => install(fill(installer)),
    installOffline: lock?.text && isUsed ? undefined : (installer) => installOffline(fill(installer)),
  }
}

export async function dependenciesOf(checkout: CheckedOut): Promise<Dependencies[]> {
  return Promise.all(virtualenvsOf(checkout).map((virtualenv) => dependenciesIn(checkout, virtualenv)))
}
