// setuptools takes a folder named githooks for a package, so there the hook files get another.

import { existsSync } from 'node:fs'
import { expect, test } from 'vitest'
import { project } from '../support/project.js'
import { expectStopped, SUITE, unguarded } from './support.js'

const FLAT = { ...SUITE, 'pyproject.toml': '[project]\nname = "cart"\n', 'cart/__init__.py': '' }
const backend = (name: string) => ({ 'pyproject.toml': `[build-system]\r\nbuild-backend = "${name}"\r\n` })

test.each([
  ['.guard-hooks', { 'setup.py': '' }],
  ['.guard-hooks', backend('setuptools.build_meta')],
  ['githooks', backend('hatchling.build')],
  ['githooks', { 'setup.py': '', 'src/cart.py': '' }],
])('init writes %s/ beside %j', (hooks, files) => {
  const { work } = unguarded(files)
  expect(work.guard(['init']).stdout).toContain(`Commit ${hooks}/ whole`)
  expect(work.git('status', '-s')).toBe(`?? ${hooks}/`)
})

test('a project that has githooks/ keeps it', () => {
  const { work } = project(SUITE)
  work.commit('Add Python', FLAT)
  work.guard(['init'])
  expect(work.git('status', '-s')).toBe('')
})

test("the hidden folder guards a teammate's clone, runs the team's own lines, and goes with uninstall", () => {
  const { box, remote } = project(FLAT)
  box.git('clone', '-q', 'remote.git', 'mate')
  const mate = box.at('mate')
  expect(mate.guard(['init', '--prepare']).output + mate.git('status', '-s')).toBe('')
  expect(mate.guard(['doctor']).stdout).toContain('✓ the hook files are committed')
  mate.guard(['init', '--agent', 'claude'])
  expect(mate.guard(['doctor', '--agent', 'claude']).status).toBe(0)
  mate.write({ '.guard-hooks/pre-commit': 'echo own >> "$HOME/log"\n', broken: '' })
  mate.git('add', 'broken')
  mate.git('commit', '-m', 'Break it')
  expect(box.read('home/log')).toBe('own\n')
  expectStopped(mate, remote)

  mate.write({ '.guard-hooks/pre-commit': null })
  mate.guard(['uninstall'])
  expect(existsSync(mate.at('.guard-hooks').path)).toBe(false)
  expect(mate.run('git', ['config', 'core.hooksPath']).stdout).toBe('')
})

test('a push that empties a hook there is held, and an agent may not edit one', () => {
  const { work, remote } = project(FLAT)
  const input = JSON.stringify({
    cwd: work.path,
    tool_name: 'Bash',
    tool_input: { command: 'rm .guard-hooks/pre-push' },
  })
  expect(work.guard(['gate', '--agent', 'claude'], { input }).status).toBe(2)
  const before = remote.tip('main')
  work.commit('Unhook', { '.guard-hooks/pre-push': 'true\n' })
  expect(work.push().stderr).toContain('this can keep the guard from running')
  expect(remote.tip('main')).toBe(before)
})
