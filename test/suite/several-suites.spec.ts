import { existsSync } from 'node:fs'
import { expect, it } from 'vitest'
import type { Files } from '../../scripts/sandbox/sandbox.js'
import { planSuites } from '../../src/project/suites/plan.js'
import { otherProjects } from '../../src/project/suites/projects.js'
import { project } from '../support/project.js'
import { settings } from '../support/shop.js'
import { filesOf } from './support/snapshot.js'
import { check, manifest } from './support/suite.js'

const PYTHON = (folder: string) => ({
  [`${folder}pyproject.toml`]: '[project]',
  [`${folder}tests/test_a.py`]: 'def test_a(): pass',
})
const GO = (folder: string) => ({ [`${folder}go.mod`]: 'module a', [`${folder}a_test.go`]: '' })
const NODE = (folder: string, test = 'node --test', more = {}) => ({ [`${folder}package.json`]: manifest(test, more) })
const MEMBERS = { workspaces: ['packages/*'] }

it.each([
  [
    'a backend and a service beside the root',
    { ...NODE(''), ...PYTHON('backend/'), ...GO('services/x/') },
    ['JavaScript'],
    ['backend', 'services/x'],
  ],
  [
    'packages in no workspace',
    { 'package.json': '{}', ...NODE('client/'), ...NODE('server/'), 'docs/package.json': '{}' },
    [],
    ['client', 'server'],
  ],
  ["a uv workspace's member", { 'pyproject.toml': '[tool.uv.workspace]', ...PYTHON('backend/') }, [], ['backend']],
  ['a Go module inside another', { ...GO(''), ...GO('tools/') }, ['Go'], ['tools']],
  [
    'no examples, fixtures, templates or vendored code',
    {
      ...NODE('examples/a/'),
      ...NODE('test/fixtures/b/'),
      ...NODE('tests/c/'),
      ...PYTHON('{{name}}/'),
      ...GO('third_party/d/'),
      ...NODE('.github/e/'),
    },
    [],
    [],
  ],
  [
    'nothing that a script runs',
    { ...NODE('', 'npm --prefix web test && cd api && pytest'), ...NODE('web/'), ...PYTHON('api/') },
    ['JavaScript'],
    [],
  ],
  [
    'a project that a script only builds or lints',
    { ...NODE('', 'npm --prefix web run build && ruff check api && jest'), ...NODE('web/'), ...PYTHON('api/') },
    ['JavaScript'],
    ['api', 'web'],
  ],
  [
    'a module that the build does not list',
    { 'pom.xml': '', 'other/pom.xml': '', 'other/src/test/A.java': '', 'android/build.gradle': '' },
    ['Java'],
    ['other'],
  ],
  [
    'a package that a filter leaves out',
    { ...NODE('', 'npm test -w a', MEMBERS), ...NODE('packages/a/', 'jest', { name: 'a' }), ...NODE('packages/b/') },
    ['JavaScript in . and packages/b'],
    [],
  ],
  [
    'Python beside a package.json that only installs the guard',
    { 'package.json': '{}', 'tests/test_a.py': 'def test_a(): pass' },
    ['Python'],
    [],
  ],
  [
    "Django's command in its own folder",
    {
      'requirements.txt': '',
      'site/manage.py': '',
      'site/a/tests.py': 'class A(TestCase):',
      'test_b.py': 'class B(TestCase):',
    },
    ['Python in site and .'],
    [],
  ],
  [
    'no crate without tests',
    { 'fuzz/Cargo.toml': '', 'fuzz/a.rs': '', 'cli/Cargo.toml': '', 'cli/a.rs': '#[test]' },
    [],
    ['cli'],
  ],
  [
    'no module of a build',
    {
      'go.work': 'use ./a',
      ...GO('a/'),
      'pom.xml': '<module>m</module>',
      'm/pom.xml': '',
      'm/src/test/A.java': '',
      'Cargo.toml': '[workspace]',
      'c/Cargo.toml': '',
    },
    ['Go', 'Rust', 'Java'],
    [],
  ],
  [
    'no package that a task runner runs',
    { ...NODE('', 'turbo run test', MEMBERS), ...NODE('packages/a/') },
    ['JavaScript'],
    [],
  ],
  [
    'no package that the runner collects',
    { ...NODE('', 'vitest run', MEMBERS), ...NODE('packages/a/') },
    ['JavaScript'],
    [],
  ],
  [
    "a package that the root's script leaves out",
    { ...NODE('', 'rimraf tmp && mocha test/', MEMBERS), ...NODE('packages/a/') },
    ['JavaScript in . and packages/a'],
    [],
  ],
])('finds %s', async (_, tree, asked, others) => {
  const files = filesOf(tree)
  const { suites } = await planSuites(files, '', { test: undefined, testSetup: undefined, suites: undefined })
  expect([
    suites.map(({ name, steps }) =>
      steps.length > 1 ? `${name} in ${steps.map(({ folder }) => folder || '.').join(' and ')}` : name,
    ),
    (await otherProjects(files, suites)).tested,
  ]).toEqual([asked, others])
})

const logged = (name: string) => `echo ${name} >> "$HOME/ran"; ! grep -q bad state`
const part = (folder: string) => ({
  ...NODE(`${folder}/`, logged(folder), { name: `@shop/${folder}` }),
  [`${folder}/state`]: '',
})

/** `ran` commits some files, pushes, and gives the suites that ran. */
function application(files: Files = {}, options = {}) {
  const made = project({ ...part('backend'), ...part('frontend'), ...files }, options)
  const ran = (changed: Files) => {
    made.box.write({ 'home/ran': '' })
    made.work.commit('Change', changed)
    const { stderr } = made.work.push()
    return {
      stderr,
      suites: made.box.read('home/ran').split('\n').filter(Boolean),
      hasLanded: made.remote.tip('main') === made.work.tip('HEAD'),
    }
  }
  return { ...made, ran }
}

it('runs no project that nobody asked for, until init has written it into the settings', () => {
  const { work, ran } = application({
    'backend/package.json': null,
    'frontend/package.json': null,
    ...NODE('', 'true'),
  })
  expect(ran(part('backend'))).toMatchObject({
    suites: [],
    hasLanded: false,
    stderr: expect.stringMatching(/backend has tests[^]*guard init/),
  })
  work.guard(['init', '--prepare'])
  expect(existsSync(work.at('push-guard.json').path)).toBe(false)
  expect(work.guard(['init']).stdout).toMatch(/backend: the test script .* in backend[^]*this machine's services/)
  expect(JSON.parse(work.read('push-guard.json'))).toEqual({
    suites: { root: { dir: '.' }, backend: { dir: 'backend' } },
  })
  expect(ran({})).toMatchObject({ suites: ['backend'], hasLanded: true })
  const last = ran(part('frontend'))
  expect(last, last.stderr).toMatchObject({
    hasLanded: true,
    stderr: expect.stringContaining('adds a project in frontend'),
  })
})

it('runs only the suites that a change reaches, and gives each a line', () => {
  const { ran } = application()
  const { suites, stderr } = ran({ 'frontend/a.js': '1' })
  expect(suites).toEqual(['frontend'])
  expect(stderr).toMatch(/\n +– backend \(skipped: the change does not reach it\)\n +✓ frontend \([\d.]+ s\)/)
  expect(ran({ 'backend/state': 'bad' })).toMatchObject({ suites: ['backend'], hasLanded: false })
  expect(ran({ 'backend/state': '', 'compose.yml': '' }).suites.toSorted()).toEqual(['backend', 'frontend'])
  ran({ 'frontend/a.js': "require('../backend/schema.json')" })
  expect(ran({ 'backend/schema.json': '{}' }).suites.toSorted()).toEqual(['backend', 'frontend'])
})

it("does not wait for the backend when the root's own sources change, nor the other way round", () => {
  const suites = { root: {}, api: { dir: 'api', run: logged('api') } }
  const { ran } = application({
    ...NODE('', logged('root')),
    state: '',
    'src/a.js': '',
    'api/composer.json': '',
    'api/state': '',
    ...settings({ suites }),
  })
  expect([ran({ 'src/a.js': '1' }).suites, ran({ 'api/a.php': '' }).suites]).toEqual([['root'], ['api']])
})

it('takes no Dockerfile, and no folder beside a Python file, for a way to another suite', () => {
  const python = (parents: string) => ({ 'backend/app/main.py': `FILES = Path(__file__)${parents} / "frontend"` })
  const { ran } = application({ ...python('.parent'), 'backend/Dockerfile': 'COPY frontend/package.json /app/' })
  expect(ran({ 'frontend/a.js': '1' }).suites).toEqual(['frontend'])
  ran(python('.parent.parent.parent'))
  expect(ran({ 'frontend/a.js': '2' }).suites.toSorted()).toEqual(['backend', 'frontend'])
})

it("runs the root's suite for its own sources in another project's folder", () => {
  const files = { ...NODE('', logged('root')), state: '', 'web/pyproject.toml': '', 'web/view.js': '', 'web/state': '' }
  const { ran } = application({
    ...files,
    ...settings({ suites: { root: {}, web: { dir: 'web', run: logged('web') } } }),
  })
  expect(ran({ 'web/view.js': '1' }).suites).toEqual(['root', 'web'])
})

it('lets paths say what reaches a suite, runs the quickest first, and stops at a red one', () => {
  const suites = {
    slow: { dir: 'backend', run: `sleep 1; ${logged('slow')}`, paths: ['backend', 'shared/*.json'] },
    lint: { run: 'echo lint >> "$HOME/ran"; ! grep -q lint backend/state' },
  }
  const { ran } = application(settings({ suites }))
  expect([ran({ 'shared/a.json': '' }).suites, ran({ 'shared/a.txt': '' }).suites]).toEqual([
    ['slow', 'lint'],
    ['lint'],
  ])
  expect(ran({ 'backend/state': 'lint' })).toMatchObject({
    suites: ['lint'],
    hasLanded: false,
    stderr: expect.stringContaining('another suite has failed'),
  })
})

it('can not check a suite whose folder has no tests, or whose key is misspelt', () => {
  const { work } = project({}, { hooks: false })
  work.commit('Name it', settings({ suites: { api: { dir: 'apo' } } }))
  expect(check(work).findings).toMatchObject([{ level: 'error', message: 'no tests were found in apo' }])
  work.commit('Name it', settings({ suites: { api: { folder: 'api', setUp: 'x' } } }))
  expect(check(work).text).toContain('the nearest valid key is \\"suites.api.')
})

it('lets the push that adopts the guard choose its suites, and holds a later one that leaves a project out', () => {
  const verdicts = [false, true].map((hooks) => {
    const { work } = application({ 'push-guard.json': null }, { hooks })
    work.commit('Take the settings out', { 'push-guard.json': null })
    work.publish()
    work.guard(['init'])
    work.commit('Name one', settings({ suites: { backend: { dir: 'backend' } } }))
    return check(work, { only: 'test-changes' }).verdict
  })
  expect(verdicts).toEqual(['pass', 'hold'])
})

const API = { dir: 'backend', run: 'true', paths: ['backend'] }

it.each([
  ['dropped', {}, true],
  ['given another command', { api: { ...API, run: ':' } }, true],
  ['given a variable', { api: { ...API, env: { SKIP: '1' } } }, true],
  ['narrowed', { api: { ...API, paths: ['backend/src'] } }, true],
  ['widened, renamed and given more time', { server: { ...API, paths: ['backend', 'shared'], timeout: 900 } }, false],
  ['joined by another', { api: API, lint: { run: 'true' } }, false],
])('when a suite is %s', (_, suites, isHeld) => {
  const { work } = application(settings({ suites: { api: API } }), { hooks: false })
  work.commit('Change', settings({ suites }))
  expect(check(work, { only: 'test-changes' }).findings).toMatchObject(
    isHeld ? [{ level: 'hold', kind: 'test command changed' }] : [],
  )
})

it('shows only the suites that a held change touches', () => {
  const lint = { run: 'true' }
  const { work } = application(settings({ suites: { api: API, lint } }), { hooks: false })
  work.commit('Change', settings({ suites: { api: { ...API, run: ':' }, lint } }))
  const { text } = check(work, { only: 'test-changes' })
  expect(text).toContain('api')
  expect(text).not.toContain('lint')
})

it('names the checks that only CI runs, as settings that work when they are pasted', () => {
  const workflow = `on: [push]\njobs:\n  a:\n    steps:\n      - run: npm ci && npm test\n      - run: npm run lint\n      - run: npm run tidy\n      - run: uv run mypy app\n        working-directory: backend\n`
  const scripts = { test: 'tsc && true', lint: 'tsc && eslint .', tidy: 'oxlint --fix' }
  const { work } = project({
    'package.json': JSON.stringify({ scripts }),
    '.github/workflows/ci.yml': workflow,
    'backend/a': '',
  })
  const { stdout } = work.guard(['doctor'])
  expect(stdout).toContain('CI runs checks that a push does not: eslint, backend-mypy')
  work.write({ 'push-guard.json': `{ ${/"suites": \{[^]*?\n +\}/.exec(stdout)?.[0]} }` })
  const after = work.guard(['doctor']).stdout
  expect(after).toMatch(/3 suites:\n +eslint: .*\n +backend-mypy: uv run mypy app in backend\n +root: the test script/)
  expect(after).not.toContain('CI runs checks')
})
