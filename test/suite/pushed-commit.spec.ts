import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { REPOSITORY_VARIABLES } from '../../src/git/environment.js'
import { check, checkouts, shellSuite } from './support/suite.js'

const SUITE = 'grep -q good state'
const IN_PLACE = { settings: { testIn: 'place' } }

describe('through a real push', () => {
  it('judges the commit, whatever is uncommitted, and leaves files, index and stash alone', () => {
    const { box, work, remote, runs } = shellSuite(SUITE, { state: 'good' }, { hooks: true })
    const published = remote.tip('main')
    work.commit('Break it', { state: 'bad' })
    work.write({ state: 'stashed' })
    work.git('stash')
    work.write({ state: 'good' })
    work.git('add', 'state')
    const index = readFileSync(join(work.path, '.git/index'))
    expect(work.push().status).not.toBe(0)
    expect(remote.tip('main')).toBe(published)
    expect(readFileSync(join(work.path, '.git/index'))).toEqual(index)

    const mended = work.commit('Mend it', { state: 'good again' })
    work.write({ state: 'bad' })
    work.push()
    expect(remote.tip('main')).toBe(mended)
    expect([work.read('state'), work.git('show', 'stash:state')]).toEqual(['bad', 'stashed'])
    expect(runs()).not.toContain(work.path)
    expect([...new Set(runs())]).toEqual(checkouts({ box }))
  })

  it('tests each distinct tree once, names the ref at fault, and runs nothing for a deletion', () => {
    const { work, remote, runs } = shellSuite(SUITE, { state: 'good' }, { hooks: true })
    work.publish('main:old')
    work.git('branch', 'fine', work.commit('Add', { a: '' }))
    work.git('branch', 'same', work.commit('Nothing'))
    work.git('branch', 'broken', work.commit('Break it', { state: 'bad' }))
    work.git('reset', '-q', '--hard', 'origin/main')
    expect(work.push(['origin', ':old']).status).toBe(0)
    expect(runs()).toEqual([])
    expect(work.push(['origin', 'fine', 'same', 'broken']).stderr).toMatch(/broken .*exit code 1/)
    expect([remote.tip('fine'), runs().length]).toEqual([undefined, 2])
  })

  it('remembers a pass from guard check through a reworded commit', () => {
    const { work, remote, runs } = shellSuite(SUITE, { state: 'good' }, { hooks: true })
    work.commit('Add', { a: '' })
    check(work)
    work.git('commit', '-q', '--amend', '--no-verify', '-m', 'Add a file')
    expect(work.push().stderr).toContain('passed before')
    expect(remote.tip('main')).toBe(work.tip('HEAD'))
    expect(runs()).toHaveLength(1)
  })

  it("keeps git's and the push's variables from a suite, in a linked worktree that gets the main one's .env", () => {
    const suite = 'test -f .env && env > "$HOME/env" && cd "$(mktemp -d)" && git init -q --bare'
    const { box, work, remote } = shellSuite(
      suite,
      { '.gitignore': 'node_modules\n.env\n', '.env': '' },
      { hooks: true },
    )
    const linked = box.at('linked')
    work.git('worktree', 'add', '-q', '-b', 'side', linked.path)
    const tip = linked.commit('Add', { a: '' })
    const env = { GH_EXTENSION: '1', GUARD_SKIP: 'review', NODE_TEST_CONTEXT: 'child', npm_lifecycle_event: 'release' }
    linked.run('git', ['-c', 'a.b=c', 'push', 'origin', 'side'], { env })
    expect(remote.tip('side')).toBe(tip)
    expect(work.git('config', 'core.bare')).toBe('false')
    const gits = work.git('rev-parse', '--local-env-vars').split('\n')
    const seen = box.read('home/env').match(/^\w+(?==)/gm) ?? []
    expect(REPOSITORY_VARIABLES).toEqual(expect.arrayContaining(gits))
    expect(seen.filter((name) => gits.includes(name) || name in env)).toEqual([])
    expect(seen).toContain('CI')
    expect(existsSync(join(linked.path, 'node_modules'))).toBe(false)
  })
})

describe('a working tree that only looks like the commit', () => {
  it.each([
    ['assume-unchanged', ['update-index', '--assume-unchanged', 'state']],
    ['skip-worktree', ['update-index', '--skip-worktree', 'state']],
  ])('is not trusted with a file marked %s', (_, args) => {
    const { work } = shellSuite(SUITE, { state: 'good' }, IN_PLACE)
    work.commit('Break it', { state: 'bad' })
    work.git(...args)
    work.write({ state: 'good' })
    expect(check(work).verdict).toBe('block')
  })

  it('is not trusted with an untracked file that status is set to hide', () => {
    const { work } = shellSuite(SUITE, { state: 'good' }, IN_PLACE)
    work.commit('Forget a file', { state: null })
    work.git('config', 'status.showUntrackedFiles', 'no')
    work.write({ state: 'good' })
    expect(check(work).verdict).toBe('block')
  })

  it('is filled in when it is sparse', () => {
    const { work } = shellSuite('test -f far/away', {}, IN_PLACE)
    work.commit('Add', { 'far/away': '', 'near/by': '' })
    work.git('sparse-checkout', 'set', '--sparse-index', 'near')
    expect(check(work).verdict).toBe('pass')
    expect(existsSync(join(work.path, 'far'))).toBe(false)
  })

  it('is tested again apart when it was edited during the run', () => {
    const { work, runs } = shellSuite(
      `echo good > "$HOME/../work/state"\nsleep 1\n${SUITE}`,
      { state: 'good' },
      IN_PLACE,
    )
    work.commit('Break it', { state: 'bad' })
    expect(check(work).verdict).toBe('block')
    expect(
      runs()
        .slice(0, 2)
        .map((folder) => folder === work.path),
    ).toEqual([true, false])
  })
})
