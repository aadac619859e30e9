import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import type { Files } from '../../scripts/sandbox/sandbox.js'
import { findOnPath } from '../../src/host/find-program.js'
import { layoutsOf } from '../../src/project/ecosystems/javascript/layout.js'
import { project } from '../support/project.js'
import { packDependency } from './support/packages.js'
import { filesOf } from './support/snapshot.js'
import { check, manifest, shellSuite } from './support/suite.js'

/** A project with the locked dependency `dep`. `judged` commits, and gives the verdict with the installs that npm was asked for. */
function withDependency(suite: string, scripts: object = {}) {
  const made = shellSuite(suite)
  const { box, work } = made
  box.write({ 'bin/npm': `#!/bin/sh\necho "$*" >> "$HOME/npm"\nexec ${findOnPath('npm', work.env)} "$@"\n` })
  box.must('chmod', ['+x', 'bin/npm'])
  const env = { PATH: `${box.path}/bin:${work.env.PATH}`, npm_config_offline: 'true' }
  const use = (major: number, more: object = {}) => {
    const dependencies = { dep: packDependency(box, major) }
    work.write({ 'package.json': JSON.stringify({ name: 'shop', scripts, dependencies, ...more }) })
    work.must('npm', ['install', '--offline', '--no-audit', '--ignore-scripts'])
  }
  const judged = (files: Files = {}) => {
    box.write({ 'home/npm': '' })
    work.commit('Change', files)
    const { verdict } = check(work, { env })
    return [verdict, ...(box.read('home/npm').match(/^(?:ci$|i$|install|update)/gm) ?? [])].join(' ')
  }
  use(1)
  return { ...made, use, judged, env }
}

it('installs once, whatever a run adds among the packages, and again when it has changed one of them', () => {
  const suite = `set -e; test ! -e node_modules/.vitest-cache; test ! -e node_modules/dep/more; grep -x 'module.exports = 1' node_modules/dep/index.js
mkdir node_modules/.vitest-cache; touch node_modules/.vitest-cache/a node_modules/dep/more; if [ -e vandal ]; then echo x >> node_modules/dep/index.js; fi`
  const { work, judged } = withDependency(suite)
  const released = work.read('package.json').replace('{', '{"version":"2.0.0",')
  expect([
    judged(),
    judged({ 'package.json': released }),
    judged({ vandal: '' }),
    judged({ vandal: null, a: '' }),
  ]).toEqual(['pass ci', 'pass', 'pass', 'pass ci'])
})

it.each([
  ['the lockfile', {}, 'ci', 'install'],
  ['a package.json with no lockfile', { '.npmrc': 'package-lock=false', 'package-lock.json': null }, 'i', 'update'],
])('lets npm bring the packages up to date when %s changes', (_what, files, first, later) => {
  const { box, work, judged } = withDependency('test -e node_modules/own/package.json || test ! -e wanted')
  expect(judged(files)).toBe(`pass ${first}`)
  work.write({ 'own/package.json': '{"name":"own","version":"1.0.0"}' })
  work.must('npm', ['install', './own', '--offline', '--no-audit'])
  expect(judged({ wanted: '' })).toBe(`pass ${later}`)
  work.must('npm', ['uninstall', 'own', '--offline', '--no-audit'])
  expect(judged()).toBe(`block ${later}`)
  expect(readdirSync(box.path)).toContain('dep-1.tgz')
})

it("uses no package that the user has edited or linked, and can't reach it", () => {
  const { box, work, judged } = withDependency('rm -f node_modules/linked/*; grep 2 node_modules/dep/index.js')
  box.write({ 'linked/index.js': 'mine' })
  symlinkSync(join(box.path, 'linked'), join(work.path, 'node_modules/linked'))
  expect(judged({ 'node_modules/dep/index.js': 'module.exports = 2' })).toBe('block ci')
  expect(box.read('linked/index.js')).toBe('mine')
})

it('blocks a dependency that the committed lockfile lacks, and its advice works', () => {
  const { work, judged, env } = withDependency('true')
  judged()
  const { dependencies, ...rest } = JSON.parse(work.read('package.json'))
  work.commit('Add one', {
    'package.json': JSON.stringify({ ...rest, dependencies: { ...dependencies, more: dependencies.dep } }),
  })
  expect(check(work, { env }).findings).toMatchObject([
    {
      level: 'block',
      message: expect.stringMatching(/^package-lock.json does not match/),
      fix: expect.stringContaining('Run npm install'),
    },
  ])
  work.must('npm', ['install', '--offline', '--no-audit'])
  expect(judged()).toMatch(/^pass/)
})

it("runs the project's install scripts on each tree, and only once", () => {
  const scripts = { postinstall: 'echo >> "$HOME/scripts"; cp schema node_modules/client' }
  const { box, judged } = withDependency('grep good node_modules/client', scripts)
  expect([judged({ schema: 'good' }), judged({ schema: 'bad' }), judged({ schema: 'good again' })]).toEqual([
    'pass ci',
    'block',
    'pass',
  ])
  expect(box.read('home/scripts')).toHaveLength(3)
})

it('keeps what an install script patches, until that script changes', () => {
  const { judged } = withDependency('grep patched node_modules/dep/index.js', { postinstall: 'sh patch.sh' })
  const patch = { 'patch.sh': 'echo patched > node_modules/dep/index.js' }
  expect([judged(patch), judged({ a: '' }), judged({ 'patch.sh': 'true' })]).toEqual(['pass ci', 'pass', 'block ci'])
})

it('installs anew for a patch that can not be applied twice', () => {
  const { judged } = withDependency('true', {
    postinstall: '! grep patched node_modules/dep/index.js && echo patched > node_modules/dep/index.js',
  })
  expect([judged(), judged({ a: '' })]).toEqual(['pass ci', 'pass ci'])
})

it("blocks a workspace whose packages no longer fit each other's versions, or whose untested package can't be installed", () => {
  const pkg = (name: string, more: object) => ({
    [`${name}/package.json`]: JSON.stringify({ name, version: '1.0.0', ...more }),
  })
  const app = pkg('app', { scripts: { test: 'true' }, dependencies: { cart: '^1.0.0' } })
  const { work } = project(
    { 'package.json': '{"workspaces":["app","cart","docs"]}', ...app, ...pkg('cart', {}), ...pkg('docs', {}) },
    { hooks: false },
  )
  work.must('npm', ['install', '--offline', '--no-audit'])
  const verdicts = [
    {},
    pkg('cart', { version: '2.0.0' }),
    { ...pkg('cart', {}), ...pkg('docs', { scripts: { postinstall: 'false' } }) },
  ].map((files) => {
    work.commit('Change', files)
    return check(work, { env: { npm_config_offline: 'true' } }).verdict === 'pass'
  })
  expect(verdicts).toEqual([true, false, false])
})

it("builds and links the program of a workspace's package", () => {
  const prepare = `mkdir -p dist && printf '#!/bin/sh\\ngrep good state' > dist/cli`
  const { work } = project(
    {
      '.gitignore': 'node_modules\ndist\n',
      'package.json': manifest('tool', { workspaces: ['tool'] }),
      'tool/package.json': JSON.stringify({ name: 'tool', version: '1.0.0', bin: 'dist/cli', scripts: { prepare } }),
    },
    { hooks: false },
  )
  const verdicts = ['good', 'good again', 'bad'].map((state) => check((work.commit('Change', { state }), work)).verdict)
  expect(verdicts).toEqual(['pass', 'pass', 'block'])
})

it('installs in the folder that the test command enters', () => {
  const { box, work } = project({ 'push-guard.json': '{"test":"cd client && npm test"}' }, { hooks: false })
  const dependencies = { dep: packDependency(box, 1).replace('../', '../../') }
  work.commit('Add', { 'client/package.json': manifest(`node -e "require('dep')"`, { dependencies }) })
  expect(check(work, { env: { npm_config_offline: 'true' } })).toMatchObject({ verdict: 'pass', findings: [] })
  expect(existsSync(join(work.path, 'client/node_modules'))).toBe(false)
})

it.each([
  [['client'], ['']],
  [[], ['', 'client']],
])('installs a project in a subfolder from above only in its workspace %j', async (workspaces, tops) => {
  const files = filesOf({
    'package.json': JSON.stringify({ workspaces }),
    'yarn.lock': '',
    'client/package.json': '{}',
  })
  expect((await layoutsOf({ files, folder: 'client' })).map(({ top }) => top)).toEqual(tops)
})

it('copies a dependency that lies beside the repository, and sees it change', () => {
  const suite = 'grep good node_modules/lib/state && echo x > node_modules/lib/written'
  const { box, work } = shellSuite(suite, { 'package.json': JSON.stringify({ dependencies: { lib: 'file:../lib' } }) })
  box.write({ 'lib/package.json': '{"name":"lib"}', 'lib/state': 'good' })
  work.commit('Add', { a: '' })
  expect([check(work).findings, readdirSync(box.at('lib').path)]).toEqual([[], ['package.json', 'state']])
  box.write({ 'lib/state': 'bad' })
  expect(check(work).verdict).toBe('block')
})

it('stops at an install that fails, names the cause, and saves its output', () => {
  const { work, runs } = shellSuite('true', {
    'package.json': JSON.stringify({ dependencies: { dep: 'file:absent.tgz' } }),
  })
  work.commit('Add', { a: '' })
  const [finding] = check(work, { env: { npm_config_offline: 'true' } }).findings
  expect(finding).toMatchObject({
    level: 'error',
    message: expect.stringMatching(/could not be installed: npm .* failed .*absent/),
  })
  expect([readFileSync(finding?.fix?.split('Full output: ')[1] ?? '', 'utf8'), runs()]).toEqual([
    expect.stringContaining('ENOENT'),
    [],
  ])
})
