// Clones that were set up with the release, and follow the steps in CHANGELOG.md.

import { beforeAll, expect, test } from 'vitest'
import { addHook, expectStopped } from '../install/support.js'
import { project } from '../support/project.js'
import { settings, tests } from '../support/shop.js'
import { adoptRelease, allow, buildRelease, expectToLand, installRelease, pushHeld, upgrade } from './release.js'

beforeAll(buildRelease)

const SHOP = { ...settings({ test: 'test ! -e broken' }), 'price.test.js': tests({ apple: 1, pear: 2 }) }

test('the maintainer installs, runs init and pushes the result; approvals and other hooks last', async () => {
  const made = project(SHOP, { hooks: false })
  const { box, work, remote } = made
  addHook(work, '.git/hooks/pre-commit', 'echo own >> "$HOME/log"')
  adoptRelease(work, '--agent', 'claude')
  work.git('switch', '-qc', 'held/fewer')
  work.commit('Drop a test', { 'price.test.js': tests({ apple: 1 }) })
  work.git('switch', '-q', 'main')
  await pushHeld(made)
  allow(work)

  upgrade(work)
  expect(work.guard(['init', '--agent', 'claude']).status).toBe(0)
  work.git('add', '-A')
  work.git('commit', '-m', 'Upgrade push-guard')
  const { output } = work.push()
  expect(remote.tip('main'), output).toBe(work.tip('HEAD'))
  expect(box.read('home/log')).toBe('own\n')
  expect(work.guard(['doctor', '--agent', 'claude'])).toMatchObject({
    status: 0,
    stdout: expect.not.stringContaining('Run:'),
  })
  await expectToLand(made)
  work.commit('Red', { broken: '' })
  expectStopped(work, remote)
})

test("a teammate's clone is guarded after the pull and after the install, in a subfolder too", () => {
  const { box, work, remote } = project(
    { 'client/package.json': '{ "pushGuard": { "test": "test ! -e broken" } }' },
    { hooks: false },
  )
  adoptRelease(work.at('client'))
  box.git('clone', '-q', 'remote.git', 'mate')
  const mate = box.at('mate')
  installRelease(mate.at('client'), '--prepare')
  upgrade(work.at('client'))
  work.at('client').guard(['init'])
  work.commit('Upgrade push-guard')
  work.publish()

  mate.git('pull', '-q')
  mate.commit('Red', { 'client/broken': '' })
  expectStopped(mate, remote)
  upgrade(mate.at('client'))
  expect(mate.git('status', '-s')).toBe('')
  expectStopped(mate, remote)
})
