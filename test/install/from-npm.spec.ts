import { cpSync, existsSync, readdirSync } from 'node:fs'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { registryEnvironment } from '../../scripts/sandbox/environment.js'
import { type Folder, Sandbox } from '../../scripts/sandbox/sandbox.js'
import { packageFile } from '../../src/host/package-files.js'
import { project } from '../support/project.js'

const env = { ...registryEnvironment(), npm_config_prefer_offline: 'true', npm_config_audit: 'false' }
const npm = (folder: Folder, ...args: string[]) => folder.must('npm', args, { env })
const SHOP = {
  'package.json': JSON.stringify({ name: 'shop', version: '1.0.0', scripts: { test: 'test ! -e broken' } }),
}

// Installing runs the build, so it gets a copy: other specs are using this checkout's dist/.
let shelf: Sandbox
let source: Folder
beforeAll(() => {
  shelf = new Sandbox()
  source = shelf.at('push-guard')
  const parts = [
    'package.json',
    'package-lock.json',
    '.gitignore',
    'schema.json',
    'src',
    'scripts',
    'agent',
    'githooks',
  ]
  for (const part of parts) cpSync(packageFile(part), `${source.path}/${part}`, { recursive: true })
  source.git('init', '-q')
  source.commit('Release')
})
afterAll(() => shelf.remove())

function expectGuarded(work: Folder, remote: Folder) {
  const good = work.commit('Good', { a: String(remote.tip('main')) })
  work.push()
  work.commit('Bad', { broken: '' })
  expect(work.push().stderr).toContain('✗ tests')
  expect(remote.tip('main')).toBe(good)
}

function adopt(spec: string) {
  const made = project(SHOP, { hooks: false })
  npm(made.work, 'install', '--save-dev', spec)
  made.work.must('npx', ['--no', 'guard', 'init'])
  expectGuarded(made.work, made.remote)
  return made
}

test('from a git URL', () => {
  expect(adopt(`git+file://${source.path}`).work.read('package.json')).toContain('git+file:')
}, 600_000)

test('from a path that was never built, without switching on the hooks of that folder', () => {
  adopt(source.path)
  expect(source.run('git', ['config', 'core.hooksPath']).stdout).toBe('')
}, 600_000)

test("an install in the guard's own repository makes its hooks live, and leaves it clean", () => {
  npm(source, 'install')
  expect([source.git('config', '--local', 'core.hooksPath'), source.git('status', '-s')]).toEqual(['githooks/_', ''])
  source.git('switch', '-qc', 'ABC-1')
  expect(source.run('git', ['commit', '--allow-empty', '-m', 'No ticket']).stderr).toContain('[ABC-1] No ticket')
}, 600_000)

test("from the packed tarball: a teammate's install makes the hooks live, and a production install succeeds", () => {
  if (!existsSync(`${source.path}/node_modules`)) npm(source, 'ci')
  const tarball = npm(source, 'pack', '--silent', '--pack-destination', shelf.path)
  const { box, remote } = adopt(`${shelf.path}/${tarball}`)
  box.git('clone', '-q', 'remote.git', 'mate')
  const mate = box.at('mate')
  npm(mate, 'install', '--omit=dev')
  npm(mate, 'install')
  expect(mate.git('status', '-s')).toBe('')
  expectGuarded(mate, remote)

  // V8's compiled form serves one build of Node, so it is made on the user's machine, and outside the project.
  const shipped = readdirSync(mate.at('node_modules/push-guard/dist').path)
  expect(shipped.filter((name) => !/\.(?:m?js|py|json|txt)$/.test(name))).toEqual(['wasm'])
  expect(readdirSync(box.at('home/.cache/push-guard/compiled').path).join()).toContain('pre-push')
}, 600_000)
