import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect, it } from 'vitest'
import type { Files, Folder } from '../../scripts/sandbox/sandbox.js'
import { fromCondaForge } from './support/install.js'
import { expectBlocked, expectLands, expectVerdicts, toolProject } from './support/toolchains.js'

const NAME = 'test_discount'
const IGNORED = { '.gitignore': 'node_modules\n.venv\nmy-env\n.stamp\n__pycache__\n*.egg-info\n' }
const FUNCTION = 'import cart\n\ndef test_discount():\n    assert cart.due == 90\n'
const CASE =
  'import unittest, cart\n\nclass Cart(unittest.TestCase):\n    def test_discount(self):\n        self.assertEqual(cart.due, 90)\n'
const BACKENDS = {
  flit: 'requires = ["flit_core"]\nbuild-backend = "flit_core.buildapi"',
  setuptools: 'requires = ["setuptools"]\nbuild-backend = "setuptools.build_meta"',
}

function pyproject(needs: string[], backend: keyof typeof BACKENDS = 'flit') {
  const about = `name = "cart"\nversion = "1"\ndescription = ""\nrequires-python = ">=3.10"\ndependencies = ${JSON.stringify(needs)}`
  return `[project]\n${about}\n[build-system]\n${BACKENDS[backend]}\n`
}

const codeIn =
  (folder: string) =>
  (due: number): Files => ({ [`${folder}cart/__init__.py`]: `due = ${due}\n` })
const code = codeIn('src/')
const shop = (needs: string[], test = FUNCTION) => ({
  ...IGNORED,
  ...code(90),
  'pyproject.toml': pyproject(needs),
  'tests/test_cart.py': test,
})
const activated = (work: Folder, path: string) => ({
  VIRTUAL_ENV: path,
  PATH: `${path}/bin${delimiter}${work.env.PATH}`,
})

/** Leaves main checked out, beside a branch whose code needs a package that the user has not installed. */
function branchWithDependency(work: Folder, files: Files, lock = () => {}) {
  work.git('switch', '-qc', 'feature')
  work.write({ ...files, 'src/cart/__init__.py': 'import six\ndue = 90\n' })
  lock()
  work.commit('Use six')
  work.git('switch', '-q', 'main')
}

it("uv: installs a branch's own dependencies, and tests the commit's sources", () => {
  const made = toolProject(['python3', 'uv'], shop(['pytest']))
  const { work } = made
  work.must('uv', ['sync'])
  work.commit('Lock')
  work.publish()
  branchWithDependency(work, { 'pyproject.toml': pyproject(['pytest', 'six']) }, () => work.must('uv', ['lock']))
  const env = { ...activated(work, join(work.path, '.venv')), UV_PROJECT_ENVIRONMENT: join(work.path, '.venv') }
  expectLands(made, { branch: 'feature', env })
  expectVerdicts(made, code, NAME, { env })
})

it("Poetry: leaves the user's environment outside the project alone", () => {
  const made = toolProject(['python3', 'poetry'], {
    ...shop([], CASE),
    'push-guard.json': '{"test":"poetry run python -m unittest discover -s tests"}',
  })
  made.work.must('poetry', ['install'])
  made.work.commit('Lock')
  made.work.publish()
  const path = made.work.must('poetry', ['env', 'info', '--path'])
  expectVerdicts(made, code, NAME, { env: activated(made.work, path), outside: [path] })
})

it('a virtualenv: a Makefile that runs pip install -e . writes to the checkout only', () => {
  const Makefile =
    'test: .stamp\n\tmy-env/bin/python -m unittest discover -s tests\n.stamp: pyproject.toml\n\tmy-env/bin/pip install -e .\n\ttouch .stamp\n'
  const made = toolProject(['python3'], { ...shop([], CASE), Makefile, 'push-guard.json': '{"test":"make test"}' })
  made.work.must('python3', ['-m', 'venv', 'my-env'])
  made.work.must('make', ['test'])
  made.work.write({ 'untracked.txt': '' })
  expectVerdicts(made, code, NAME)
})

it("a virtualenv: an editable package in a subfolder leads to the checkout's sources", () => {
  const inBackend = codeIn('backend/')
  const made = toolProject(['python3', 'uv'], {
    ...IGNORED,
    ...inBackend(90),
    'backend/pyproject.toml': pyproject([], 'setuptools'),
    'checks/test_cart.py': FUNCTION,
    'package.json': '{"scripts":{"test":".venv/bin/pytest checks"}}',
  })
  made.work.must('uv', ['venv'])
  made.work.must('uv', ['pip', 'install', 'pytest', '-e', 'backend'])
  expectVerdicts(made, inBackend, NAME)
})

it("an activated virtualenv elsewhere: installs a branch's requirements, and follows what the user installs", () => {
  const made = toolProject(['python3', 'uv'], { ...shop([], CASE), 'requirements.txt': '' })
  const { box, work } = made
  const path = join(box.path, 'my environments/shop')
  const options = { env: activated(work, path), outside: [path] }
  work.must('uv', ['venv', path])
  work.must('uv', ['pip', 'install', '-e', '.'], options)
  branchWithDependency(work, { 'requirements.txt': 'six\n' })
  expectLands(made, { ...options, branch: 'feature' })
  work.commit('Use what is not listed', { 'src/cart/__init__.py': 'import iniconfig\ndue = 90\n' })
  expectBlocked(made, 'iniconfig', options)
  work.must('uv', ['pip', 'install', 'iniconfig'], options)
  expectLands(made, options)
})

it("conda: the PATH's pytest sees neither the working tree's sources nor its untracked ones", () => {
  const programs = fromCondaForge('conda-python', ['python', 'pip', 'pytest'])
  const made = toolProject([], { ...shop([]), 'push-guard.json': '{"test":"pytest"}' })
  const env = { PATH: `${programs}${delimiter}${made.work.env.PATH}`, CONDA_PREFIX: join(programs, '..') }
  made.work.must('pip', ['install', '--user', '-e', '.'], { env })
  const options = { env, outside: [join(made.work.env.HOME, '.local')] }
  expectVerdicts(made, code, NAME, options)
  made.work.commit('Forget a file', { 'src/cart/__init__.py': 'from prices import due\n' })
  made.work.write({ 'src/prices.py': 'due = 90\n' })
  expectBlocked(made, 'prices', options)
})

it('a C extension follows the sources of the commit, and is built only when those change', () => {
  const source = (due: string) => ({
    'cart.c': `#include <Python.h>
static PyModuleDef definition = { PyModuleDef_HEAD_INIT, "cart" };
PyMODINIT_FUNC PyInit_cart(void) { PyObject *made = PyModule_Create(&definition); PyModule_AddIntConstant(made, "due", ${due}); return made; }\n`,
  })
  const setup = `import os, setuptools\nopen(os.environ['HOME'] + '/builds', 'a').write('x')\nsetuptools.setup(name='cart', packages=[], ext_modules=[setuptools.Extension('cart', ['cart.c'])])\n`
  const made = toolProject(['python3', 'uv'], {
    '.gitignore': `${IGNORED['.gitignore']}*.so\nbuild\n`,
    ...source('90'),
    'setup.py': setup,
    'tests/test_cart.py': CASE,
  })
  const { box, work } = made
  work.must('uv', ['venv'])
  work.must('uv', ['pip', 'install', '-e', '.'])
  work.commit('Add a note', { 'note.cfg': '' })
  expectLands(made)
  box.write({ 'home/builds': '' })
  work.commit('Add a test', { 'tests/test_more.py': CASE })
  expectLands(made)
  expect(box.read('home/builds')).toBe('')
  work.commit('Break the discount', source('80'))
  expectBlocked(made, NAME)
  work.commit('Break the build', source('not C'))
  expectBlocked(made, 'could not be installed')
})

it('uv: blocks a lock file that is behind, and pip keeps to one where uv is missing', () => {
  const test = 'import six\n\ndef test_discount():\n    assert six.__version__ == "1.15.0"\n'
  const made = toolProject(['python3', 'uv'], shop(['pytest', 'six'], test))
  const { work } = made
  work.must('uv', ['lock', '--upgrade-package', 'six==1.15.0'])
  work.commit('Lock')
  const PATH = work.env.PATH.split(delimiter).filter((folder) => !existsSync(join(folder, 'uv')))
  expectLands(made, { env: { PATH: PATH.join(delimiter) } })
  work.commit('Need more', { 'pyproject.toml': pyproject(['pytest', 'six', 'idna']) })
  expectBlocked(made, 'uv.lock does not match')
})

it('stops at a requirement that can not be installed, although the base has it too', () => {
  const made = toolProject(['python3', 'uv'], {
    ...IGNORED,
    ...codeIn('')(90),
    'test_cart.py': CASE,
    'requirements.txt': './absent\n',
  })
  made.work.must('uv', ['venv'])
  made.work.commit('Add a note', { 'note.cfg': '' })
  expectBlocked(made, 'could not be installed')
})
