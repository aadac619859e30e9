// Whether pytest or unittest runs a project's tests.

import { posix } from 'node:path'
import { foldersUp } from '../../../core/folders.js'
import { shellWord } from '../../../core/text.js'
import { joinFolders } from '../../test-command/simple-commands.js'
import type { SuiteCommand } from '../../test-command/types.js'
import type { Project } from '../ecosystem.js'
import { filesNamed, hasAny, ownFiles } from '../signs.js'
import { MANIFESTS, REQUIREMENTS } from './manifest.js'

export const PYTHON = process.platform === 'win32' ? 'python' : 'python3'
export const PYTEST_FILES = [
  'pytest.ini',
  '.pytest.ini',
  'pytest.toml',
  '.pytest.toml',
  'conftest.py',
  'tests/conftest.py',
]
/** Without the flag, one file that does not load keeps every test from running. */
export const PYTEST = `${PYTHON} -m pytest --continue-on-collection-errors`

const TEST_FILE = /(?:^|\/)(?:test_[^/]*|[^/]*_test|tests?)\.py$/
const FOUND_BY_PYTEST = /(?:^|\/)(?:test_[^/]*|[^/]*_test)\.py$/
const FOUND_BY_UNITTEST = /(?:^|\/)test[^/]*\.py$/
const ONLY_FOR_PYTEST = /^(?:(?:async )?def test|(?:import|from) pytest\b|class Test\w*:)/m
const TEST_CASE = /^class \w+\(.*Test/m
const MAX_READ = 300

/** unittest looks only into packages, so it has to start in the folder above a test's outermost one. */
function startOf(path: string, paths: ReadonlySet<string>, top: string): string {
  const folder = joinFolders(path, '..')
  return folder !== top && paths.has(posix.join(folder, '__init__.py')) ? startOf(folder, paths, top) : folder
}

function unittestLines({ files, folder }: Project, tests: readonly string[]): string[] {
  const paths = new Set(files.list(folder))
  const starts = new Set(tests.map((path) => posix.relative(`/${folder}`, `/${startOf(path, paths, folder)}`)))
  return [...starts].map((start) => `${PYTHON} -m unittest discover${start && ` -s ${shellWord(`./${start}`)}`}`)
}

function commandsFor(project: Project): SuiteCommand[] {
  const { files, folder } = project
  const pytest = [{ folder, line: PYTEST }]
  const tests = ownFiles(project, [...MANIFESTS, 'requirements.txt']).filter(
    (path) => TEST_FILE.test(path) && !/(?:^|\/)(?:node_modules\/|\.)/.test(path),
  )
  const settings = [...filesNamed(project, [...MANIFESTS, ...REQUIREMENTS, ...PYTEST_FILES, 'tox.ini']).values()].join(
    '\n',
  )
  const pytestFindsSome =
    tests.some((path) => FOUND_BY_PYTEST.test(path)) || /python_files|--doctest-(?:modules|glob)/.test(settings)
  if (pytestFindsSome && (settings.includes('pytest') || hasAny(project, PYTEST_FILES))) return pytest
  const texts = files.read(tests.slice(0, MAX_READ))
  const needsPytest = ([path, text]: [string, string]): boolean =>
    FOUND_BY_PYTEST.test(path) &&
    (ONLY_FOR_PYTEST.test(text) || (!FOUND_BY_UNITTEST.test(path) && TEST_CASE.test(text)))
  if ([...texts].some(needsPytest)) return pytest
  const cases = tests.filter((path) => !texts.has(path) || TEST_CASE.test(texts.get(path) ?? ''))
  // Django's tests need the settings and the database that its own command sets up.
  const managed = (path: string): string | undefined =>
    foldersUp(path)
      .slice(1)
      .find((at) => at.length >= folder.length && files.has(posix.join(at, 'manage.py')))
  files.read(
    cases.flatMap((path) =>
      foldersUp(path)
        .slice(1)
        .map((at) => posix.join(at, 'manage.py')),
    ),
  )
  const django = [...new Set(cases.flatMap((path) => managed(path) ?? []))]
  const others = unittestLines(
    project,
    cases.filter((path) => managed(path) === undefined),
  )
  return [
    ...django.map((at) => ({ folder: at, line: `${PYTHON} manage.py test --no-input` })),
    ...others.map((line) => ({ folder, line })),
  ]
}

export function testCommands(project: Project): SuiteCommand[] | { skipped: string } {
  const commands = commandsFor(project)
  return commands.length > 0 ? commands : { skipped: 'no Python tests' }
}
