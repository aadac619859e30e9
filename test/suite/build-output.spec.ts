import { join } from 'node:path'
import { expect, it } from 'vitest'
import { packageFile } from '../../src/host/package-files.js'
import { project } from '../support/project.js'
import { personAllows, settings } from '../support/shop.js'
import { cartFiles, scriptCart } from './support/cart.js'
import { check, manifest, replays, shellSuite } from './support/suite.js'

const IGNORE = { '.gitignore': 'node_modules\ndist\n.cache\n*.tsbuildinfo\n' }
const BUILD = 'mkdir -p dist && cp src/* dist/'

/** A found suite with a build script. `log` lists the scripts that have run since it was last asked. */
function buildable(test: string) {
  const logged = (name: string, line: string) => `echo ${name} >> "$HOME/log"; ${line}`
  const scripts = { test: logged('test', test), build: logged('build', BUILD) }
  const made = project(
    { ...IGNORE, 'src/state': 'good', 'package.json': JSON.stringify({ scripts }) },
    { hooks: false },
  )
  const judged = (files: Record<string, string>) => {
    made.box.write({ 'home/log': '' })
    made.work.commit('Change', files)
    return [check(made.work).verdict, ...made.box.read('home/log').split('\n').filter(Boolean)].join(' ')
  }
  return { ...made, judged }
}

it('tries the build once, and builds before every run once the suite has needed it', () => {
  const { work, judged } = buildable('grep good dist/state')
  expect(judged({ a: '1' })).toBe('pass test build test')
  expect(judged({ a: '2' })).toBe('pass build test')
  work.write({ 'dist/state': 'good' })
  expect(judged({ 'src/state': 'bad' })).toBe('block build test')
})

it('builds only the packages that the tests run in, and those that they depend on', () => {
  const pkg = (name: string, test?: string, dependencies = {}) => ({
    [`${name}/package.json`]: JSON.stringify({
      name,
      version: '1.0.0',
      dependencies,
      scripts: { test, build: `echo ${name} >> "$HOME/built"` },
    }),
  })
  const root = manifest('npm test -w app', { workspaces: ['app', 'cart', 'mails'] })
  const { box, work } = project(
    { 'package.json': root, ...pkg('app', 'test -e "$HOME/built"', { cart: '*' }), ...pkg('cart'), ...pkg('mails') },
    { hooks: false },
  )
  work.commit('Add', { a: '' })
  expect([check(work).verdict, box.read('home/built')]).toEqual(['pass', 'cart\napp\n'])
})

it('does not build for a suite that was green without it', () => {
  const { judged } = buildable('grep good src/state')
  expect([judged({ a: '1' }), judged({ 'src/state': 'bad' })]).toEqual(['pass test', 'block test'])
})

it("never lends the user's build, and names the setting that makes one, which then lands", () => {
  const { work, remote } = shellSuite(
    'cat dist/state',
    { ...IGNORE, 'src/state': 'good', 'dist/state': 'good' },
    { hooks: true },
  )
  work.commit('Add', { a: '' })
  expect(work.push().stderr.replace(/\s+/g, ' ')).toMatch(/misses dist\/state.* the testSetup setting/)
  const tip = work.commit('Build first', settings({ test: 'sh suite.sh', testSetup: BUILD }))
  const { stderr } = work.push()
  expect(stderr).toContain('the command that runs before the suite was changed')
  expect(stderr).not.toContain('loosened')
  personAllows(work)
  work.push()
  expect(remote.tip('main')).toBe(tip)
})

it('blocks when testSetup fails', () => {
  const { work, runs } = shellSuite('true', {}, { settings: { testSetup: 'exit 3' } })
  work.commit('Add', { a: '' })
  expect([check(work).findings[0]?.message, runs()]).toEqual(['exit 3 failed with exit code 3, before the tests', []])
})

it('keeps what testKeep lists and nothing else, and holds a longer list', () => {
  const folders = '.cache node_modules/.cache dist'
  const suite = `ls -d ${folders} > "$HOME/warm" 2>/dev/null; mkdir -p ${folders}; for at in ${folders}; do touch $at/a; done`
  const testKeep = ['.cache/', 'node_modules/.cache']
  const { box, work } = shellSuite(suite, IGNORE, { settings: { testKeep } })
  for (const a of ['1', '2']) check((work.commit('Change', { a }), work))
  expect(box.read('home/warm')).toBe('.cache\nnode_modules/.cache\n')
  work.commit('Keep more', settings({ test: 'sh suite.sh', testKeep: [...testKeep, 'dist'] }))
  expect(check(work, { only: 'tests,test-changes' }).verdict).toBe('hold')
  expect(box.read('home/warm')).not.toContain('dist')
})

it("keeps an incremental tsc's output until a source is renamed or its settings change", () => {
  const compilerOptions = {
    incremental: true,
    outDir: 'dist',
    rootDir: 'src',
    module: 'nodenext',
    types: [],
    lib: ['es5'],
  }
  const test = 'ls dist/* > "$HOME/warm"; tsc && touch dist/by-a-test && node -e "require(\'./dist/cart.js\')"'
  const files = {
    'package.json': manifest(test),
    'tsconfig.json': JSON.stringify({ compilerOptions }),
    'src/cart.ts': 'export {}',
  }
  const { box, work } = project({ ...IGNORE, ...files }, { hooks: false })
  box.write({ 'bin/tsc': `#!/bin/sh\nexec ${packageFile('node_modules/.bin/tsc')} "$@"` })
  box.must('chmod', ['+x', 'bin/tsc'])
  const judged = (changed: Record<string, string | null>) => {
    work.commit('Change', changed)
    return [
      check(work, { env: { PATH: `${join(box.path, 'bin')}:${work.env.PATH}` } }).verdict,
      box.read('home/warm').trim(),
    ]
  }
  expect(judged({ a: '' })).toEqual(['pass', ''])
  expect(judged({ 'src/cart.ts': 'throw 1' })).toEqual(['block', 'dist/cart.js'])
  expect(judged({ 'src/cart.ts': 'export {}' })).toEqual(['pass', 'dist/cart.js'])
  // A run for evidence can't use that output, and leaves it to the next push.
  work.commit('Test', { 'cart.test.js': "it('is due', () => expect(due).toBe(1))" })
  work.publish()
  work.commit('Change', { 'cart.test.js': "it('is due', () => expect(due).toBe(2))" })
  box.write({ 'home/warm': 'no replay' })
  replays(work, { env: { PATH: `${join(box.path, 'bin')}:${work.env.PATH}` } })
  expect(box.read('home/warm')).not.toBe('no replay')
  expect(judged({ a: 'more' })).toEqual(['pass', 'dist/cart.js'])
  expect(judged({ 'tsconfig.json': `${files['tsconfig.json']}\n` })).toEqual(['pass', ''])
  expect(judged({ 'src/cart.ts': null, 'src/basket.ts': 'export {}' })).toEqual(['block', ''])
})

it("leaves nothing of a replay's old tests for the next run", () => {
  const cart = scriptCart("import { it } from 'node:test'")
  const suite = 'mkdir -p dist; cp test/* dist/; ls dist > "$HOME/built"; cat test/* > "$HOME/tests"'
  const { box, work } = shellSuite(suite, { ...IGNORE, ...cartFiles(cart) })
  work.commit('Drop a test', { 'test/other.test.mjs': null, ...cart.test('due is positive') })
  replays(work)
  expect(check(work).verdict).toBe('pass')
  expect(box.read('home/built')).not.toContain('other')
  expect(box.read('home/tests')).toBe(Object.values(cart.test('due is positive'))[0])
})
