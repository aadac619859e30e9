import { describe, expect, it } from 'vitest'
import { ecosystemsOf } from '../../src/project/ecosystems/index.js'
import { readPackage } from '../../src/project/ecosystems/python/manifest.js'
import { commandsOf, planSuite } from '../../src/project/test-command/plan.js'
import { filesOf } from '../suite/support/snapshot.js'
import { manifest } from '../suite/support/suite.js'

const PYTEST = 'python3 -m pytest --continue-on-collection-errors'
const UNITTEST = 'python3 -m unittest discover'
const FUNCTION = 'def test_cart():\n    assert True\n'
const CASE = 'import unittest\n\nclass Cart(unittest.TestCase):\n    def test_cart(self): pass\n'
const GO = { 'go.mod': 'module shop', 'cart_test.go': '' }
const MAKE = { Makefile: 'test:\n\t./run\n' }

async function stepsOf(files: Record<string, string>, setting?: string, folder = '') {
  const plan = await planSuite(filesOf(files), folder, setting)
  return 'steps' in plan ? plan.steps : []
}

it.each<[string, Record<string, string>, string[]]>([
  ['test functions', { 'pyproject.toml': '', 'tests/test_cart.py': FUNCTION }, [PYTEST]],
  ['test cases beside pytest', { 'requirements-dev.txt': 'pytest\r\n', 'test_cart.py': CASE }, [PYTEST]],
  ['test cases that only pytest finds', { 'setup.py': '', 'cart_test.py': CASE }, [PYTEST]],
  ['test cases in a package', { 'tests/__init__.py': '', 'tests/test_cart.py': CASE }, [UNITTEST]],
  ['test cases in a plain folder', { 'setup.py': '', 'my tests/test_cart.py': CASE }, [`${UNITTEST} -s './my tests'`]],
  ['Python with no manifest', { 'cart.py': '', 'tests/test_cart.py': FUNCTION }, [PYTEST]],
  ['a test of Python deep in something else', { 'tools/lint/test_cart.py': FUNCTION }, []],
  ['Django', { 'manage.py': '', 'cart/tests.py': CASE }, ['python3 manage.py test --no-input']],
  ['Python without tests', { 'pyproject.toml': '[tool.pytest]', 'cart.py': '' }, []],
  ['a broken pyproject.toml', { 'pyproject.toml': '[', 'test_cart.py': FUNCTION }, [PYTEST]],
  ['a Go module', GO, ['go test ./...']],
  [
    'a Go workspace',
    { 'go.work': 'use (\r\n\t./a // one\r\n\t"./b"\r\n\t../c\r\n)', 'a/a_test.go': '' },
    ['go test ./a/... ./b/...'],
  ],
  ['a crate', { 'Cargo.toml': '[package]' }, ['cargo test --no-fail-fast']],
  ['a cargo workspace', { 'Cargo.toml': '[package]\r\n[ workspace ]\r\n' }, ['cargo test --workspace --no-fail-fast']],
  ['default members', { 'Cargo.toml': '[workspace]\ndefault-members = ["a"]' }, ['cargo test --no-fail-fast']],
  ['Maven', { 'pom.xml': '' }, ['mvn --batch-mode --fail-at-end test']],
  ["Maven's wrapper", { 'pom.xml': '', mvnw: '' }, ['./mvnw --batch-mode --fail-at-end test']],
  [
    'two Java builds',
    { 'pom.xml': '', 'build.gradle.kts': '', gradlew: '' },
    ['./gradlew --console=plain --continue test'],
  ],
  ['a Makefile', { ...MAKE, 'package.json': '{}' }, ['make test']],
  ['a Makefile without the target', { Makefile: 'all:\n\tcc a.c\n' }, []],
  ['a Makefile beside another suite', { ...MAKE, ...GO }, ['go test ./...']],
  [
    'several at one root',
    { 'package.json': manifest('jest'), ...GO, 'Cargo.toml': '' },
    ['jest', 'go test ./...', 'cargo test --no-fail-fast'],
  ],
])('finds the command of %s', async (_name, files, lines) => {
  expect((await stepsOf(files)).map(({ does }) => does)).toEqual(lines)
})

it('marks what nobody named as newly found', async () => {
  const files = { 'package.json': manifest('jest'), ...GO }
  expect(await stepsOf(files)).toMatchObject([
    { ecosystem: 'JavaScript', isNewlyFound: false },
    { ecosystem: 'Go', isNewlyFound: true },
  ])
  expect((await stepsOf(files, 'go test .')).map(({ isNewlyFound }) => !!isNewlyFound)).toEqual([false])
})

it('runs a suite once when the test script already starts it', async () => {
  const steps = await stepsOf({
    'package.json': manifest('make test'),
    Makefile: 'test:\n\tgo test -short ./...\n',
    ...GO,
  })
  expect(steps.map(({ does }) => does)).toEqual(['make test'])
})

it('looks in the guarded folder', async () => {
  const files = { 'api/setup.py': '', 'api/tests/test_cart.py': CASE, ...GO }
  expect(await stepsOf(files, undefined, 'api')).toMatchObject([{ folder: 'api', does: `${UNITTEST} -s ./tests` }])
})

it.each<[string, Record<string, string>, string | undefined]>([
  ['the setting', {}, 'cd api && .venv/bin/pytest'],
  ['a package script', { 'package.json': manifest('uv run --project api pytest') }, undefined],
  ['a Makefile', { Makefile: 'test: ready\nready:\n\tpython3 -m unittest\n' }, undefined],
])('knows that Python is used from %s', async (_name, files, setting) => {
  const starts = (await stepsOf(files, setting)).flatMap(commandsOf)
  expect(ecosystemsOf({ files: filesOf(files), folder: '', starts }).map(({ name }) => name)).toContain('Python')
})

it.each<Record<string, string>>([
  { 'go.mod': 'replace lib => ../lib\nreplace own => ./own' },
  { 'Cargo.toml': '', 'a/Cargo.toml': 'lib = { path = "../../lib" }\nb = { path = "../b" }' },
  { 'requirements.txt': '-e ../lib[fast]\n-e .' },
])('sees the dependency beside the repository in %j', async (texts) => {
  const project = { files: filesOf(texts), folder: '' }
  expect(await ecosystemsOf(project)[0]?.outsidePaths?.(project)).toEqual(['../lib'])
})

describe("a Python package's needs", () => {
  const read = (files: Record<string, string>) => readPackage({ files: filesOf(files), folder: '' })

  it('are those for tests, without the package itself', async () => {
    const pyproject = `[project]
name = "my_shop"
dependencies = ["six"]
optional-dependencies = { test = ["My.Shop[fast]", "pytest"], docs = ["sphinx"] }
[dependency-groups]
dev = ["ruff"]
tests = [{ include-group = "fakes" }]
fakes = ["faker", { include-group = "tests" }]
`
    const files = { 'pyproject.toml': pyproject, 'requirements-dev.txt': '', 'requirements/test.txt': '' }
    expect(await read(files)).toMatchObject({
      requirements: ['six', 'pytest', 'faker'],
      requirementFiles: ['requirements/test.txt'],
    })
  })

  it.each([
    ['a module of its name', '', { 'my_shop/__init__.py': '' }, true],
    ['a program', 'scripts = { shop = "api:main" }', {}, true],
    ['nothing to build', '', { 'api/__init__.py': '' }, false],
  ])('include itself only where it is a package: with %s', async (_, more, files, isInstallable) => {
    const pyproject = `[project]\nname = "My-Shop"\n${more}\n[build-system]\nbuild-backend = "hatchling.build"`
    expect(await read({ 'pyproject.toml': pyproject, ...files })).toMatchObject({ isInstallable })
  })

  it('are those for developers where none are for tests', async () => {
    const files = { 'setup.py': 'setup(extras_require={"dev": ["pytest"]})', 'dev-requirements.txt': '' }
    expect(await read(files)).toMatchObject({ extras: ['dev'], requirementFiles: ['dev-requirements.txt'] })
  })
})
