import { join } from 'node:path'
import { expect, it } from 'vitest'
import { personAllows } from '../support/shop.js'
import { check, shellSuite } from './support/suite.js'

const inPlace = (why: string) => [
  { level: 'note', message: expect.stringMatching(`in your working tree, because ${why}`) },
]

it('runs in place under testIn, but not in the push that sets it, nor from a dirty tree', () => {
  const { work, runs } = shellSuite('true')
  work.commit('Loosen', { 'push-guard.json': JSON.stringify({ test: 'sh suite.sh', testIn: 'place' }) })
  expect(work.guard(['check']).output).toContain('testIn')
  work.publish()
  work.commit('Add', { a: '' })
  expect(check(work).findings).toMatchObject(inPlace('the testIn setting'))
  work.commit('Add more', { b: '' })
  work.write({ untracked: '' })
  expect(check(work).findings).toEqual([])
  expect(
    runs()
      .slice(-2)
      .map((folder) => folder === work.path),
  ).toEqual([true, false])
  expect(runs().filter((folder) => folder === work.path)).toHaveLength(1)
})

it('runs a range in place only in a CI job, and names the base either way', () => {
  const { box, work, runs } = shellSuite('echo $GUARD_BASE >> "$HOME/bases"')
  const range = ['--range', 'origin/main..HEAD']
  for (const [args, CI] of [
    [range, 'true'],
    [range, undefined],
    [[], 'true'],
  ] as const) {
    work.commit('Add', { a: `${args.length} ${CI}` })
    work.guard(['check', '--only', 'tests', ...args], { env: { CI } })
  }
  expect(runs().map((folder) => folder === work.path)).toEqual([true, false, false])
  expect(box.read('home/bases')).toBe(`${work.tip('origin/main')}\n`.repeat(3))
})

it('can not check where no checkout can be made, and gives advice that works', () => {
  const { box, work, runs } = shellSuite('true')
  box.write({ file: '', [`tmp/push-guard-checkouts-${process.getuid?.()}`]: '' })
  const env = { XDG_CACHE_HOME: join(box.path, 'file') }
  work.commit('Add', { a: '' })
  expect(check(work, { env }).findings).toMatchObject([
    { level: 'error', fix: expect.stringMatching(/XDG_CACHE_HOME.*testIn/) },
  ])
  expect(runs()).toEqual([])
  expect(check(work, { env: { ...env, XDG_CACHE_HOME: join(box.path, 'cache') } }).findings).toEqual([])
  work.commit('Test in place', { 'push-guard.json': JSON.stringify({ test: 'sh suite.sh', testIn: 'place' }) })
  work.guard(['check'], { env })
  personAllows(work)
  expect(check(work, { env }).findings).toMatchObject(inPlace('the testIn setting'))
})

it("blocks where the checkout is red, although the base is too and the user's older build is green", () => {
  const { work, remote, runs } = shellSuite(
    'grep good dist/state',
    { '.gitignore': 'node_modules\ndist\n', 'dist/state': 'good' },
    { hooks: true },
  )
  const published = remote.tip('main')
  work.commit('Add', { a: '' })
  work.push()
  expect([remote.tip('main'), runs().includes(work.path)]).toEqual([published, false])
})
