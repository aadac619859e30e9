import { expect, it } from 'vitest'
import type { Files } from '../../scripts/sandbox/sandbox.js'
import { check, shellSuite } from './support/suite.js'

const PROSE = {
  'README.md': 'a',
  'docs/read.md': 'good',
  'logo.png': 'a',
  '.github/workflows/ci.yml': 'name: a',
  'notes.txt': 'a',
}
const SKIP = { outcome: 'skipped', why: 'no test reads the changed files' }

/** A project that has passed once. `ran` commits some files, and tells whether a check then runs the suite. */
function passedProject(suite = 'grep -q good docs/read.md', options = {}) {
  const made = shellSuite(suite, { ...PROSE, '.gitignore': 'node_modules\n.env\n.cache\n' }, options)
  const ran = (files: Files) => {
    made.work.commit('Edit', files)
    const before = made.runs().length
    check(made.work)
    return made.runs().length > before
  }
  ran({ code: '1' })
  return { ...made, ran }
}

it('skips edits to prose and workflows that no run has read, and says that it skipped', () => {
  const { work, remote, runs } = passedProject(undefined, { hooks: true })
  work.commit('Edit', { 'README.md': 'b' })
  expect(work.push().stderr).toContain('– tests (skipped: no test reads the changed files)')
  const tip = work.commit('Edit', { '.github/workflows/ci.yml': 'name: b' })
  work.push()
  expect([remote.tip('main'), runs().length]).toEqual([tip, 1])
  work.commit('Break', { 'docs/read.md': 'bad' })
  expect([check(work).verdict, runs().length]).toEqual(['block', 2])
})

it('runs for a file that comes, goes, changes its mode or is of another kind, and under other conditions', () => {
  const { work, ran } = passedProject()
  expect([
    ran({ 'new.md': 'a' }),
    ran({ 'new.md': 'b' }),
    ran({ 'new.md': null, 'notes.txt': 'b' }),
    ran({ 'notes.txt': 'c' }),
    ran({ 'logo.png': 'b' }),
  ]).toEqual([true, false, true, true, true])
  work.must('chmod', ['+x', 'README.md'])
  expect([ran({}), ran({ 'README.md': 'b' }), ran({ 'README.md': 'c', '.env': 'A=1' })]).toEqual([true, false, true])
})

it('keeps a file read that only a red run read, before it warmed a cache', () => {
  const suite = 'if [ -e broken ]; then cat README.md; exit 1; fi'
  const { ran } = passedProject(suite)
  expect([ran({ broken: '' }), ran({ broken: null, code: '2' }), ran({ 'README.md': 'b' })]).toEqual([true, true, true])
})

it('makes a cache read again that an unwatched run has warmed', () => {
  const suite =
    'mkdir -p .cache; [ -e late ] || exit 0\n[ .cache/ok -nt README.md ] || { grep -q a README.md && touch .cache/ok; }'
  const { work, ran } = passedProject(suite, { settings: { testKeep: ['.cache'] } })
  work.commit('Read it', { late: '' })
  work.guard(['check', '--only', 'tests', '--range', 'origin/main..HEAD'])
  expect([ran({ code: '2' }), ran({ 'README.md': 'b' })]).toEqual([true, true])
})

it('does not count a red run', () => {
  const { work, ran } = passedProject('test ! -e broken')
  ran({ broken: '' })
  work.commit('Edit', { 'README.md': 'b' })
  expect(check(work).verdict).toBe('block')
})

it.each([
  ['under testScope all', 'true', { testScope: 'all' }],
  ['in the working tree', 'true', { testIn: 'place' }],
  ['in front of turbo', 'turbo run test || true', {}],
  ['in front of nx', 'nx affected -t test || true', {}],
  ['in front of bazel', 'bazel test //... || true', {}],
  ["where the suite reads git's objects", 'git show HEAD:README.md', {}],
  ['where a test starts git', `node -e "child_process.execSync('gi' + 't show HEAD:README.md')"`, {}],
])('skips nothing %s', (_, suite, settings) => {
  expect(passedProject(suite, { settings }).ran({ 'README.md': 'b' })).toBe(true)
})

it('runs everything for a range, where a skip is no pass', () => {
  const { work, runs } = passedProject()
  work.commit('Edit', { 'README.md': 'b' })
  expect(check(work).tests).toMatchObject(SKIP)
  work.guard(['check', '--only', 'tests', '--range', 'origin/main..HEAD'])
  expect(runs()).toHaveLength(2)
})

it('still skips when git has pruned another passed tree', () => {
  const { work, ran } = passedProject()
  ran({ code: '2' })
  work.git('reset', '-q', '--hard', 'HEAD~')
  work.git('reflog', 'expire', '--expire=now', '--all')
  work.git('prune')
  expect(ran({ 'README.md': 'b' })).toBe(false)
})

it('runs the suite when git has pruned the tree that was tested last', () => {
  const { work, ran } = passedProject()
  ran({ code: '2' })
  work.git('reset', '-q', '--hard', 'HEAD~')
  work.git('reflog', 'expire', '--expire=now', '--all')
  work.git('prune')
  expect(ran({ code: '3' })).toBe(true)
})

it('holds a move to a narrower scope', () => {
  const { work } = shellSuite('true', {}, { settings: { testScope: 'affected' } })
  work.commit('Narrow', { 'push-guard.json': JSON.stringify({ test: 'sh suite.sh', testScope: 'related' }) })
  expect(check(work, { only: 'test-changes' }).findings).toMatchObject([{ level: 'hold', kind: 'settings loosened' }])
})
