import { spawnSync } from 'node:child_process'
import { join, posix } from 'node:path'
import type { CheckedOut, Ecosystem, LastingOutput } from '../ecosystem.js'
import { contentOf, filesNamed, hasAny, leadingOut, PLAIN_VERSION } from '../signs.js'
import { PYTEST, PYTEST_FILES, PYTHON, testCommands } from './commands.js'
import { lockOf } from './lock-tools.js'
import { MANIFESTS, REQUIREMENTS } from './manifest.js'
import { isVirtualenv, pythonCommands, usersPackages, virtualenvsOf } from './places.js'
import { activated, confinedTo } from './variables.js'

const OF_A_PROJECT = [...MANIFESTS, 'requirements.txt', 'Pipfile', 'manage.py']
const SIGNS = [
  ...OF_A_PROJECT,
  ...PYTEST_FILES,
  'requirements-dev.txt',
  'tox.ini',
  'environment.yml',
  'tests/__init__.py',
]
/** Python needs no manifest. A test further down may belong to a project of its own. */
const TOP_LEVEL_TEST = /^(?:tests?\/(?:.+\/)?)?(?:test_[^/]*|[^/]*_test)\.py$/
/** `python -m` looks in the current folder first. */
const STAND_IN = /^(?:pytest|unittest)(?:\/__(?:init|main)__)?\.py$/
/** As in `path = "../lib"` and `-e ../lib`. */
const PATH_UPWARDS = /(?:\bpath\s*=\s*["']|^(?:-e\s+)?)(\.\.\/[^\s"'[]+)/gm

/** Python checks these against their sources, but only by size and to the second, so those of a changed source go. */
const compiledModules: LastingOutput = {
  find: ({ root }, untracked) =>
    untracked
      .filter((path) => posix.basename(path) === '__pycache__')
      .flatMap((folder) => contentOf(root, folder))
      .filter((path) => path.endsWith('.pyc')),
  outdatedBy(changes) {
    const changed = new Set(changes?.map(({ path }) => path))
    // pytest's settings decide how it compiles a test.
    const startsAnew = !changes || [...changed].some((path) => /\.(?:toml|ini|cfg)$/.test(path))
    return (path) => startsAnew || changed.has(path.replace(/__pycache__\/([^.]+)\..*$/, '$1.py'))
  },
}

function environmentIn(checkout: Omit<CheckedOut, 'digestOf'>): string | undefined {
  return virtualenvsOf(checkout)
    .map(({ path }) => join(checkout.root, path))
    .find(isVirtualenv)
}

/** Poetry keeps a working tree's environment outside of it. */
function poetryEnvironment(checkout: Omit<CheckedOut, 'digestOf'>): string | undefined {
  const { root, folder, env } = checkout
  if (lockOf(checkout, folder)?.tool.program !== 'poetry') return undefined
  const { stdout } = spawnSync('poetry', ['env', 'info', '--path'], { cwd: join(root, folder), env, encoding: 'utf8' })
  return stdout?.trim() || undefined
}

export const python: Ecosystem = {
  name: 'Python',
  signs: SIGNS,
  manifests: [...OF_A_PROJECT, 'pytest.ini'],
  detect: (project) => hasAny(project, SIGNS) || pythonCommands(project).length > 0,
  detectWithoutSigns: ({ files, folder }) =>
    files.list(folder).some((path) => TOP_LEVEL_TEST.test(path.slice(folder ? folder.length + 1 : 0))),
  testCommands: async (project) => testCommands(project),
  async includes(project) {
    const settings = [...filesNamed(project, [...MANIFESTS, ...PYTEST_FILES, 'tox.ini']).values()]
    const commands = testCommands(project)
    const collectsAll =
      Array.isArray(commands) && commands.some((command) => 'line' in command && command.line.startsWith(PYTEST))
    return collectsAll && !settings.some((text) => text.includes('testpaths'))
  },
  undercuts(_before, { files, folder }, paths) {
    const standIns = paths.filter((path) => STAND_IN.test(posix.relative(`/${folder}`, `/${path}`)) && files.has(path))
    return standIns.map((file) => ({ file, why: 'Python would run this file in place of the test runner' }))
  },
  async outsidePaths(project) {
    const texts = [...filesNamed(project, ['pyproject.toml', ...REQUIREMENTS]).values()]
    return leadingOut(
      project.folder,
      texts.flatMap((text) => [...text.matchAll(PATH_UPWARDS)].map(([, path = '']) => path)),
    )
  },
  runtimeVersion: [PYTHON, '--version'],
  pinnedIn: { '.python-version': PLAIN_VERSION, '.tool-versions': /^python +([\d.]+)/m },
  choosesRuntime: (project) => virtualenvsOf(project).some(({ users, lock }) => users ?? lock),
  fromMachine: (project) => virtualenvsOf(project).map((virtualenv) => usersPackages(project, virtualenv)),
  dependencies: async (checkout) => (await import('./install.js')).dependenciesOf(checkout),
  lasting: compiledModules,
  variables(checkout) {
    const environment = environmentIn(checkout)
    return environment ? confinedTo(environment, checkout.env) : {}
  },
  variablesInPlace(workingTree) {
    const environment = environmentIn(workingTree) ?? poetryEnvironment(workingTree)
    return environment ? activated(environment, workingTree.env) : {}
  },
}
