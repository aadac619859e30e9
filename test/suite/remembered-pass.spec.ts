import { expect, it } from 'vitest'
import { withoutSelection } from '../../src/project/runners/variables.js'
import { project } from '../support/project.js'
import { check, manifest, shellSuite } from './support/suite.js'

const RED = "require('node:test')('adds up', () => { throw new Error('no') })\n"

it('runs the tests that a flag in a variable would leave out', () => {
  const { work, remote } = shellSuite('node --test cart.test.js', { 'cart.test.js': '' }, { hooks: true })
  const published = remote.tip('main')
  work.commit('Break', { 'cart.test.js': RED })
  expect(check(work, { env: { NODE_OPTIONS: '--test-only' } }).verdict).toBe('block')
  work.push()
  expect(remote.tip('main')).toBe(published)
})

it.each([
  ['NODE_OPTIONS', '--no-warnings --test-name-pattern "a b" --test-only', '--no-warnings'],
  ['PYTEST_ADDOPTS', "-k 'not cart' -q -mfast --deselect=a.py -x", '-q -x'],
  ['GOFLAGS', '-run=None -mod=mod -short', '-mod=mod'],
  ['MAVEN_ARGS', '-DskipTests -B -Dmaven.test.skip=true', '-B'],
  ['MOCHA_OPTIONS', '--grep none', undefined],
])('takes only the choice of tests out of %s', (name, value, kept) => {
  expect(withoutSelection({ [name]: value })[name]).toBe(kept)
})

it('counts a pass only under the same variables, ignored files and runtime', () => {
  const suite = 'ruby -v'
  const { box, work, runs } = shellSuite(suite, { '.gitignore': '.env\n' })
  const ruby = (version: string) => {
    box.write({ 'bin/ruby': `#!/bin/sh\necho ${version}\n` })
    box.must('chmod', ['+x', 'bin/ruby'])
  }
  const ran = (env = {}) => {
    const before = runs().length
    check(work, { env: { PATH: `${box.path}/bin:${box.env['PATH']}`, ...env } })
    return runs().length > before
  }
  ruby('3.1')
  work.commit('Add', { a: '' })
  expect([ran(), ran(), ran({ EDITOR: 'vi' })]).toEqual([true, false, false])
  expect([ran({ DATABASE_URL: 'postgres://' }), ran({ NODE_OPTIONS: '--no-warnings' }), ran()]).toEqual([
    true,
    true,
    false,
  ])
  work.write({ '.env': 'RATE=2' })
  expect([ran(), ran()]).toEqual([true, false])
  ruby('3.2')
  expect([ran(), ran()]).toEqual([true, false])
})

it('keeps a pass for another terminal, an agent, npx and the push', () => {
  const { box, work, runs } = shellSuite('env > "$HOME/env"', { 'package.json': '{}' }, { hooks: true })
  const terminal = (id: string) => ({ TERM: id, TMUX_PANE: id, TERM_SESSION_ID: id, SHLVL: id, SSH_AUTH_SOCK: id })
  work.commit('Add', { a: '' })
  check(work, { env: terminal('1') })
  expect(box.read('home/env').match(/^(?:TERM|TMUX|SSH)\w*/gm)).toEqual(['SSH_AUTH_SOCK'])
  work.must('npx', ['--offline', 'guard', 'check'], { env: terminal('2') })
  expect(work.push(undefined, { env: { CLAUDECODE: '1', CLAUDE_CODE_SSE_PORT: '1' } }).stderr).toContain(
    'passed before',
  )
  expect(runs()).toHaveLength(1)
})

it.each(['work', 'home'])('keeps a pass of npx for the push, where an .npmrc in %s turns scripts off', (folder) => {
  const { box, work, remote, runs } = shellSuite('true', { 'package.json': '{}' }, { hooks: true })
  box.write({ [`${folder}/.npmrc`]: 'ignore-scripts = true\r\n', 'work/a': '' })
  work.must('npx', ['--offline', 'guard', 'test'])
  const tip = work.commit('Add')
  work.push()
  expect([remote.tip('main'), runs().length]).toEqual([tip, 1])
})

it('keeps scripts off for a person whose variable overrules the project', () => {
  const files = { 'package.json': '{}', '.npmrc': 'ignore-scripts=false\n' }
  const { box, work } = shellSuite('env > "$HOME/env"', files, { hooks: true })
  box.write({ 'home/.npmrc': 'ignore-scripts=true\n' })
  work.must('npx', ['--offline', 'guard', 'test'], { env: { npm_config_ignore_scripts: 'true' } })
  expect(box.read('home/env')).toContain('npm_config_ignore_scripts=true')
})

it('blocks a breaking bump of a dependency that is not installed yet', () => {
  const library = (version: number) => ({
    [`v${version}/package.json`]: JSON.stringify({ name: 'rate', version: `${version}.0.0` }),
    [`v${version}/index.js`]: `module.exports = ${version}`,
  })
  const using = (version: number) => ({
    'package.json': manifest('node test.js', { dependencies: { rate: `file:v${version}` } }),
  })
  const test = "require('node:assert').equal(require('rate'), 1)"
  const { work } = project({ ...library(1), ...library(2), ...using(1), 'test.js': test }, { hooks: false })
  const install = () => work.must('npm', ['install', '--offline', '--no-package-lock', '--no-audit'])
  install()
  work.commit('Bump', using(2))
  expect(check(work).verdict).toBe('block')
  install()
  expect(check(work).verdict).toBe('block')
})

it('forgets a pass in the working tree when the packages there change', () => {
  const { work } = shellSuite('grep 1 node_modules/rate/version', {}, { settings: { testIn: 'place' } })
  work.commit('Add', { a: '', 'node_modules/rate/version': '1' })
  expect(check(work).verdict).toBe('pass')
  work.write({ 'node_modules/rate/version': '20' })
  expect(check(work).verdict).toBe('block')
})

const COUNTING = 'echo "1..$(cat count)"; echo "# pass $(cat count)"'

it('blocks a run of no tests where the base has some, and its advice works', () => {
  const { work, remote } = shellSuite(COUNTING, { count: '2' }, { hooks: true })
  const tip = work.commit('Run none', { count: '0' })
  const { stderr, status } = work.push()
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/ran no tests, although it does at the base[^]*GUARD_SKIP=tests/),
  ])
  work.push(undefined, { env: { GUARD_SKIP: 'tests' } })
  expect(remote.tip('main')).toBe(tip)
})

it('calls it a skip where there never were tests', () => {
  const { work } = shellSuite(COUNTING, { count: '0' })
  work.commit('Add', { a: '' })
  expect(check(work).tests).toMatchObject({ outcome: 'skipped', why: 'sh suite.sh ran no tests' })
})
