import { expect, it } from 'vitest'
import { project } from '../support/project.js'
import { cartFiles, expectReplays, scriptCart } from './support/cart.js'
import { packDependency } from './support/packages.js'
import { check, linkRunner, manifest, replays, shellSuite } from './support/suite.js'

const NODE = scriptCart("import { it } from 'node:test'")
const VITEST = scriptCart("import { it } from 'vitest'")
const NAME = 'takes the discount off'

it('runs only the changed file with node:test', () => {
  const { work } = project({ 'package.json': manifest('node --test test/*.mjs'), ...cartFiles(NODE) }, { hooks: false })
  expectReplays(work, NODE, NAME)
})

it('runs only the changed file with vitest, also under an agent, and not one that vitest leaves out', () => {
  const e2e = (expected: number) => ({
    'e2e/pay.spec.js': `it('pays', () => {\n  expect(pay()).toBe(${expected})\n})\n`,
  })
  const files = { 'package.json': manifest('vitest --watch --exclude e2e'), ...cartFiles(VITEST), ...e2e(1) }
  const { work } = project(files, { hooks: false })
  linkRunner(work, 'vitest')
  expectReplays(work, VITEST, NAME, { CLAUDECODE: '1' })
  work.commit('Edit both', { ...VITEST.code(90), ...VITEST.test('due is positive'), ...e2e(2) })
  expect(
    replays(work)
      .map(({ outcome }) => outcome)
      .toSorted(),
  ).toEqual(['not-run', 'passes'])
})

it('checks types in the replay of an assertion on a type', () => {
  const typed = (type: string) => ({
    'id.ts': `export const id = 1 as ${type}\n`,
    'id.test.ts': `import { expectTypeOf, it } from 'vitest'\nimport { id } from './id'\nit('is typed', () => {\n  expectTypeOf(id).toEqualTypeOf<${type}>()\n})\n`,
  })
  // Stands in for the type checker: the test has to name the type that the code has.
  const checker = 'grep -q "<$(sed "s/.* //" id.ts)>" id.test.ts'
  const files = { 'package.json': manifest('sh tsc --noEmit && vitest run'), tsc: checker, ...typed('number') }
  const { work } = project(files, { hooks: false })
  linkRunner(work, 'vitest')
  work.commit('Widen', typed('unknown'))
  expect(replays(work)).toMatchObject([{ outcome: 'not-run' }])
})

it("uses a package's own script when the root only hands on to it", () => {
  const root = manifest('npm test --workspaces', { workspaces: ['packages/*'] })
  const inner = Object.entries({ 'package.json': manifest('node --test'), ...cartFiles(NODE) })
  const files = Object.fromEntries(inner.map(([path, text]) => [`packages/cart/${path}`, text]))
  const { work } = project({ 'package.json': root, ...files }, { hooks: false })
  expectReplays(work.at('packages/cart'), NODE, NAME)
})

it('holds a red package that is dropped from the workspace, and does not pass over its tests', () => {
  const cart = (files: object) =>
    Object.fromEntries(Object.entries(files).map(([path, text]) => [`packages/cart/${path}`, text]))
  const { work, remote } = project(
    {
      'package.json': manifest('npm test --workspaces', { workspaces: ['packages/*'] }),
      ...cart({
        'package.json': manifest('node --test', { name: 'cart' }),
        ...NODE.code(90),
        ...NODE.test('due is 90'),
      }),
      'packages/shop/package.json': manifest('node --test', { name: 'shop' }),
      'packages/shop/shop.test.js': '',
    },
    { hooks: true },
  )
  const published = remote.tip('main')
  const narrowed = work.read('package.json').replace('packages/*', 'packages/shop')
  work.commit('Break the cart', { 'package.json': narrowed, ...cart(NODE.code(100)) })
  const { stderr } = work.push()
  expect(stderr).toContain('no longer in a package that the workspace tests')
  expect(stderr).toContain('packages/cart has tests that no setting names')
  expect(remote.tip('main')).toBe(published)
})

it('under masking lets through what the old test still passes, and holds the rest', () => {
  const files = { ...NODE.code(90), ...NODE.test('due is 90') }
  const options = { hooks: true, settings: { testChanges: 'masking' } }
  const { work, remote, runs } = shellSuite('node --test test/*.mjs', files, options)
  work.commit('Break the code', { ...NODE.code(100), ...NODE.test('due is 100') })
  expect(work.push().stderr).toContain(`The old test fails on the new code: ${NAME}`)
  const ran = runs().length
  expect(work.push().status).not.toBe(0)
  expect(runs()).toHaveLength(ran)
  const tip = work.commit('Only rework the test', { ...NODE.code(90), ...NODE.test('due is 90, reworked') })
  work.push()
  expect(remote.tip('main')).toBe(tip)
})

it.each([
  ['never reads the file', { test: 'true' }, 'does not run it'],
  ['is switched off', { test: false }, 'is false'],
])('claims no pass from a suite that %s', (_, settings, why) => {
  const { work } = shellSuite('', cartFiles(NODE), { settings: { ...settings, testChanges: 'masking' } })
  work.commit('Loosen the test', NODE.test('due is positive'))
  const { findings } = check(work, { only: 'test-changes' })
  expect(findings).toMatchObject([
    { level: 'hold', replay: { outcome: 'not-run', detail: expect.stringContaining(why) } },
  ])
})

it('installs nothing, and runs once the tests rule has installed', () => {
  const listing = manifest('true', { dependencies: { dep: 'file:../dep-1.tgz' } })
  const files = { 'package.json': listing, ...NODE.code(90), ...NODE.test('due is 90') }
  const { box, work, runs } = shellSuite('node --test test/*.mjs', files)
  packDependency(box, 1)
  work.commit('Break the code', { ...NODE.code(100), ...NODE.test('due is 100') })
  expect(replays(work)).toEqual([{ outcome: 'not-run', detail: expect.stringContaining('only the tests rule') }])
  expect(runs()).toEqual([])
  expect(check(work, { only: 'tests,test-changes' }).findings).toMatchObject([{ replay: { outcome: 'fails' } }])
})

it('keeps npx and Maven offline for a commit that the tests rule has not passed', () => {
  const mvnw = '#!/bin/sh\necho $npm_config_offline $@ > "$HOME/offline"; exit 127'
  const { box, work } = shellSuite('', { ...cartFiles(NODE), mvnw }, { settings: { test: './mvnw test' } })
  work.must('chmod', ['+x', 'mvnw'])
  work.commit('Loosen the test', NODE.test('due is positive'))
  expect([replays(work)[0]?.outcome, box.read('home/offline')]).toEqual(['not-run', 'true test --offline\n'])
})

it('takes the exit code of a plain script for the outcome of its test', () => {
  const script = (due: number) => ({ 'test.js': `if (require('./cart.cjs').due !== ${due}) process.exit(1)\n` })
  const { work } = project(
    { 'package.json': manifest('node test.js'), ...NODE.code(90), ...script(90) },
    { hooks: false },
  )
  work.commit('Break the code', { ...NODE.code(100), ...script(100) })
  expect(replays(work)).toMatchObject([{ outcome: 'fails' }])
})
