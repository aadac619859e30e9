// What a red push costs, and what it is told.

import { expect, it } from 'vitest'
import { project } from '../support/project.js'
import { personAllows, settings } from '../support/shop.js'
import { check, manifest } from './support/suite.js'

const testFile = (name: string, body: string) =>
  `const fs = require('fs')\nfs.appendFileSync(process.env.HOME + '/runs', '${name} ')\nrequire('node:test')('${name}', (t) => { ${body} })`
const FILES = {
  'package.json': manifest('node --test --test-concurrency=1'),
  'cart.test.js': testFile(
    'cart',
    "if (fs.existsSync('broken') || fs.existsSync(process.env.HOME + '/down')) throw new Error('no')",
  ),
  'till.test.js': testFile('till', 'if (process.env.CI) t.skip()'),
}

it('counts skipped tests on a green line', () => {
  const { work } = project(FILES, { hooks: false })
  work.commit('Add', { a: '' })
  expect(check(work).tests?.summary).toMatch(/^1 passed, 1 skipped, [\d.]+ s$/)
})

it('runs the suite once, and the failing file once more and at the base', () => {
  const { box, work } = project(FILES, { hooks: false })
  work.commit('Break it', { broken: '' })
  expect(check(work).findings[0]?.fix).toMatch(/^Fix the code/)
  expect(box.read('home/runs')).toBe('cart till cart cart ')
})

it('says that the base fails too, tells only a person of GUARD_SKIP, and names a setting that lands', () => {
  const { work, remote } = project({ ...FILES, broken: '' })
  work.commit('Add', { a: '' })
  const [toPerson, toAgent] = [{}, { CLAUDECODE: '1' }].map((env) => check(work, { env }).findings[0]?.fix)
  expect(toPerson).toMatch(/red already, or a service .* may be down.*knownFailures.*GUARD_SKIP=tests/)
  expect(toAgent).toMatch(/red already.*knownFailures/)
  expect(toAgent).not.toMatch(/GUARD_SKIP|Fix the code/)
  const tip = work.commit('Allow old failures', settings({ knownFailures: 'allow' }))
  expect(work.push().stderr).toContain(
    'this push changes knownFailures, which counts only once a person has approved it',
  )
  personAllows(work)
  expect([work.push().stderr, remote.tip('main')]).toEqual([expect.stringContaining('0 new, 1 already failing'), tip])
})

it('does not remember that the base failed while a service was down', () => {
  const { box, work } = project({ ...FILES, ...settings({ knownFailures: 'allow' }) }, { hooks: false })
  box.write({ 'home/down': '' })
  work.commit('Break it', { broken: '' })
  expect(check(work).tests?.summary).toBe('0 new, 1 already failing')
  box.write({ 'home/down': null })
  expect(check(work).verdict).toBe('block')
})

it('says that the runtime is not the one that the project pins', () => {
  const { work } = project({ ...FILES, '.nvmrc': 'v99\r\n' }, { hooks: false })
  work.commit('Break it', { broken: '' })
  expect(check(work).findings[0]?.fix).toContain(
    `.nvmrc asks for 99, but the node on this push's PATH is ${process.versions.node}`,
  )
  work.commit('Ask for more', { '.nvmrc': null, 'package.json': manifest('exit 1', { engines: { node: '>=100' } }) })
  expect(check(work).findings[0]?.fix).toContain('package.json asks for >=100')
  work.commit('Pin this one', { '.nvmrc': process.versions.node.replace(/\..*/, '') })
  expect(check(work).findings[0]?.fix).toMatch(/^Fix the code/)
})
