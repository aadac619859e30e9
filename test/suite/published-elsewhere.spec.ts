import { expect, it } from 'vitest'
import { project } from '../support/project.js'
import { settings } from '../support/shop.js'
import { manifest, shellSuite } from './support/suite.js'

it('tests a red branch that was published, when main is fast-forwarded to it, or it gets another name', () => {
  const { work, remote } = shellSuite('grep good state', { state: 'good' }, { hooks: true })
  const main = remote.tip('main')
  work.commit('Break it', { state: 'bad' })
  work.push(['origin', 'HEAD:refs/heads/side'], { env: { GUARD_SKIP: 'tests' } })
  work.git('tag', 'v1')
  for (const refspec of ['main', 'HEAD:refs/heads/other', 'v1'])
    expect(work.push(['origin', refspec]).stderr).toContain('exit code 1')
  expect([remote.tip('side'), remote.tip('main'), remote.tip('other'), remote.tip('v1')]).toEqual([
    work.tip('HEAD'),
    main,
    undefined,
    undefined,
  ])
})

it('runs nothing for a tip that the trunk has', () => {
  const { work, remote, runs } = shellSuite('false', {}, { hooks: true })
  work.git('tag', 'v1')
  work.push(['origin', 'v1', 'main:side'])
  expect([remote.tip('side'), remote.tip('v1'), runs()]).toEqual([work.tip('main'), work.tip('main'), []])
})

const failing = "require('node:test')('adds up', () => { require('assert').equal(require('./due.js'), 90) })"
const cart = (folder: string) => ({
  [`${folder}package.json`]: manifest('node --test', { name: 'cart' }),
  [`${folder}a.test.js`]: failing,
  [`${folder}due.js`]: 'module.exports = 90',
})

it.each([
  [
    'in a workspace',
    'cart/',
    { 'package.json': '{"workspaces":["cart","till"]}', 'till/package.json': manifest('true') },
  ],
  ['under knownFailures', '', settings({ knownFailures: 'allow' })],
])('blocks the merge of such a branch %s', (_, folder, files) => {
  const { work, remote } = project({ ...cart(folder), ...files })
  const main = remote.tip('main')
  work.git('switch', '-qc', 'side')
  work.commit('Break it', { [`${folder}due.js`]: 'module.exports = 100' })
  work.publish()
  work.git('switch', '-q', 'main')
  work.git('merge', '-q', '--no-ff', '--no-edit', 'side')
  work.commit('Work', { 'till/a': '' })
  expect([work.push().stderr, remote.tip('main')]).toEqual([expect.stringContaining('adds up'), main])
})
