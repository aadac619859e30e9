import { expect, it } from 'vitest'
import { check } from '../suite/support/suite.js'
import { packageFiles, rootManifest, workspace } from './support.js'

const OWN_IS_ONE = "assert.equal(require('./index.js'), 1)"
const SHOP = {
  ...packageFiles('app', OWN_IS_ONE, { dependencies: { '@shop/cart': '*' } }),
  ...packageFiles('cart', OWN_IS_ONE),
  ...packageFiles('till', OWN_IS_ONE),
  'packages/site/package.json': '{"name":"site"}',
  '.gitignore': 'node_modules\ndist\n.env\n',
}
const ALL = ['app', 'cart', 'till']
const code = (name: string, value: string) => ({ [`packages/${name}/index.js`]: `module.exports = ${value}\n` })

it('tests the changed packages and their dependents, and never takes that for a whole pass', () => {
  const { work, remote, ran } = workspace({ ...rootManifest(), ...SHOP }, { hooks: true })
  const tip = work.commit('Change the cart', code('cart', '2 - 1'))
  expect(work.push().output).toContain('2 of 3 packages')
  expect([remote.tip('main'), ran()]).toEqual([tip, ['app', 'cart']])
  work.guard(['check', '--only', 'tests', '--range', 'HEAD~..HEAD'])
  expect(ran()).toEqual(ALL)
  work.commit('Change what has no tests', code('site', '2'))
  expect(check(work).tests).toMatchObject({ outcome: 'skipped', why: expect.stringContaining('has passed before') })
  expect(ran()).toEqual([])
})

it('runs all after a change outside the packages, and then only the one that is mended', () => {
  const { work, ran } = workspace({ ...rootManifest(), ...SHOP }, { published: false })
  work.commit('Break the till', { ...code('till', '2'), 'shared.cfg': '' })
  expect([check(work).tests?.outcome, ran()]).toEqual(['blocked', ALL])
  work.commit('Mend the till', code('till', '1'))
  expect([check(work).tests?.summary, ran()]).toEqual([expect.stringContaining('1 of 3 packages'), ['till']])
  work.commit('Change what all share', { 'shared.cfg': 'new' })
  expect([check(work).tests?.summary, ran()]).toEqual([expect.not.stringContaining('packages'), ALL])
  work.write({ '.env': 'TAX=1' })
  check(work)
  expect(ran()).toEqual(ALL)
})

it("runs the root's pretest and posttest around the packages that are reached", () => {
  const [pretest, posttest] = ['echo pre >> "$HOME/ran" && node packages/site/index.js', 'echo post >> "$HOME/ran"']
  const scripts = { pretest, test: 'npm test --workspaces --if-present', posttest }
  const { work, ran } = workspace({ ...rootManifest(scripts), ...SHOP, ...code('site', '1') })
  work.commit('Change the till', code('till', '2 - 1'))
  expect([check(work).tests?.outcome, ran()]).toEqual(['passed', ['pre', 'till', 'post']])
  work.commit('Break what has no tests', code('site', 'missing'))
  expect(check(work).text).toContain('npm run pretest failed')
})

it('runs the package whose tests build what another one imports', () => {
  const builds = {
    main: 'dist/index.js',
    scripts: { pretest: 'mkdir -p dist && cp index.js dist', test: 'node test.js' },
  }
  const { work, ran } = workspace({
    'package.json': JSON.stringify({
      workspaces: ['packages/till', 'packages/*'],
      scripts: { test: 'npm t -ws --if-present' },
    }),
    ...SHOP,
    ...packageFiles('till', '', builds),
    ...packageFiles('app', "require('../till')"),
  })
  work.commit('Change the app', code('app', '2'))
  expect([check(work).tests?.outcome, ran()]).toEqual(['passed', ['till', 'app']])
})

it('runs only the package that fails, and that once', () => {
  const { work, ran } = workspace({ ...rootManifest(), ...SHOP, ...code('app', '2') })
  work.commit('Break the till', code('till', '2'))
  expect([check(work).tests?.outcome, ran()]).toEqual(['blocked', ['till']])
})

it('runs all when a package is renamed, and under testScope all', () => {
  const { work, ran } = workspace({ ...rootManifest(), ...SHOP })
  work.commit('Rename', packageFiles('till', OWN_IS_ONE, { name: 'register' }))
  check(work)
  expect(ran()).toEqual(ALL)
  work.commit('Ask for all', { 'push-guard.json': '{"testScope":"all"}' })
  work.publish()
  work.commit('Change the till', code('till', '2 - 1'))
  check(work)
  expect(ran()).toEqual(ALL)
})

it('tells a known failure of one package from a new one', () => {
  const tests = (...names: string[]) =>
    names.map((name) => `require('node:test')('${name}', () => assert.fail())`).join('\n')
  const settings = { 'push-guard.json': '{"knownFailures":"allow","flakyTests":"block"}' }
  const { work } = workspace({ ...rootManifest(), ...SHOP, ...settings, ...packageFiles('till', tests('opens')) })
  work.commit('Change the till', code('till', '2'))
  expect(check(work).tests).toMatchObject({ outcome: 'passed', summary: '1 of 3 packages: 0 new, 1 already failing' })
})
