import { expect, test } from 'vitest'
import type { Folder } from '../../scripts/sandbox/sandbox.js'
import type { Status } from '../../src/state/records.js'
import { colleague, shop, tests } from '../support/shop.js'

function heldBranches(work: Folder) {
  const { holds }: Status = JSON.parse(work.guard(['status', '--json']).stdout)
  return holds.map(({ title }) => title.split(' ')[0]).toSorted()
}

test('a hold goes when its branch is merged, squashed or deleted, and no sooner', () => {
  const branches = ['deleted', 'merged', 'old', 'open', 'squashed']
  const { work } = shop()
  const files = (apple: number) => branches.map((name) => ({ [`${name}.test.js`]: tests({ apple }) }))
  work.commit('Add tests', Object.assign({}, ...files(1)))
  work.publish()
  for (const [at, name] of branches.entries()) {
    work.git('switch', '-qc', name, 'main')
    work.commit('Weaken', files(9)[at])
    work.guard(['check'])
  }
  // As the earliest holds were stored.
  const { work: _, ...old } = (JSON.parse(work.guard(['status', '--json']).stdout) as Status).holds.find(({ title }) =>
    title.startsWith('old'),
  )!
  work.write({ [`.git/push-guard/holds/${old.key}.json`]: JSON.stringify(old) })
  expect(heldBranches(work)).toEqual(branches)

  const other = colleague(work)
  for (const name of ['merged', 'old']) other.git('pull', '-q', '--no-rebase', '--no-edit', work.path, name)
  other.commit('Squashed', files(9)[4])
  other.git('push', '-q')
  work.git('fetch', '-q')
  work.git('branch', '-D', 'deleted')
  expect(heldBranches(work)).toEqual(['open'])
})

test("a held push that puts a test back to the trunk's version stays open", () => {
  const { work } = shop()
  work.git('switch', '-qc', 'topic')
  work.commit('Add a test', { 'price.test.js': tests({ apple: 1, pear: 2, fig: 3 }) })
  work.publish()
  work.commit('Drop it', { 'price.test.js': tests({ apple: 1, pear: 2 }) })
  work.push()
  const other = colleague(work)
  other.commit('Go on', { a: '1' })
  other.git('push', '-q')
  work.git('fetch', '-q')
  expect(heldBranches(work)).toEqual(['topic'])
})
