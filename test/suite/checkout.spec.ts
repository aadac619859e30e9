import { chmodSync, existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { check, shellSuite } from './support/suite.js'

const DIRTY = { 'untracked.txt': '' }

it('leads PATH and other variables into the checkout', () => {
  const { work } = shellSuite('tool && touch "$TOOLS/new"', { 'bin/tool': '#!/bin/sh\n' })
  chmodSync(join(work.path, 'bin/tool'), 0o755)
  work.commit('Add')
  work.write({ 'bin/tool': '#!/bin/sh\nexit 1' })
  const env = { PATH: `${work.path}/bin:${work.env.PATH}`, TOOLS: `${work.path}/bin` }
  expect([check(work, { env }).findings, existsSync(join(work.path, 'bin/new'))]).toEqual([[], false])
})

it('is on the pushed branch, and knows the remotes without their credentials', () => {
  const suite = '(git branch --show-current; git remote get-url mirror) >> "$HOME/seen"'
  const { box, work, remote } = shellSuite(suite, {}, { hooks: true })
  work.git('remote', 'add', 'mirror', 'https://me:secret@example.invalid/shop.git')
  work.git('branch', 'fix')
  const tip = work.commit('Add', { a: '' })
  for (const branch of ['fix/cart', 'main']) work.push(['origin', `HEAD:refs/heads/${branch}`])
  // A run that has asked git speaks only for its own branch.
  expect(box.read('home/seen')).toBe(
    'fix/cart\nhttps://example.invalid/shop.git\nmain\nhttps://example.invalid/shop.git\n',
  )
  expect(remote.tip('main')).toBe(tip)
})

it('writes files through the filters of the clone, and again when the attributes change', () => {
  const { work } = shellSuite('grep -x GOOD state', { state: 'good\n' })
  work.git('config', 'filter.shout.smudge', 'tr a-z A-Z')
  work.git('config', 'filter.shout.clean', 'tr A-Z a-z')
  work.commit('Add', { a: '' })
  expect(check(work).verdict).toBe('block')
  work.commit('Filter it', { '.gitattributes': 'state filter=shout\n' })
  expect(check(work).findings).toEqual([])
})

it.each(['sha1', 'sha256'])('is a working %s repository through which the real one can not be harmed', (format) => {
  const suite = `set -e; test -z "$(git status --porcelain)"; git describe --tags | grep v1-1
git tag -d v1; git switch -qd; git branch -D main; git config user.name Other; git commit -q --allow-empty -m x; git gc -q --prune=now`
  const { work } = shellSuite(suite, {}, { init: [`--object-format=${format}`] })
  work.git('tag', 'v1')
  work.commit('Add', { a: '' })
  work.write(DIRTY)
  const state = () => [
    work.git('for-each-ref'),
    work.read('.git/config'),
    work.git('worktree', 'list'),
    work.git('fsck'),
  ]
  const before = state()
  expect(check(work).findings).toEqual([])
  expect(state()).toEqual(before)
})

it('has each submodule at the commit that is pushed', () => {
  const { box, work } = shellSuite('grep good lib/state')
  box.git('init', '-q', 'lib')
  box.at('lib').commit('Start', { state: 'good' })
  work.git('submodule', '-q', 'add', box.at('lib').path, 'lib')
  work.commit('Add the library')
  work.write({ 'lib/state': 'bad' })
  expect(check(work).findings).toEqual([])
  work.at('lib').commit('Break it')
  work.commit('Update the library')
  work.write({ 'lib/state': 'good' })
  expect(check(work).verdict).toBe('block')
})

it('fetches what a shallow, partial clone lacks', () => {
  const { box, work, remote } = shellSuite('grep good far/state && git log --oneline', { 'far/state': 'good' })
  work.commit('More', { a: '' })
  work.publish()
  remote.git('config', 'uploadpack.allowFilter', 'true')
  box.git('clone', '-q', '--depth=1', '--filter=blob:none', '--sparse', `file://${remote.path}`, 'thin')
  box.at('thin').commit('Add', { b: '' })
  expect(check(box.at('thin')).tests).toMatchObject({ outcome: 'passed' })
})

// Permissions do not stop root, so this shows nothing there.
it.skipIf(process.getuid?.() === 0)('is used again although the suite left a folder read-only', () => {
  const { work } = shellSuite('mkdir kept && touch kept/a && chmod 555 kept')
  work.commit('Add', { a: '' })
  work.write(DIRTY)
  expect(check(work).verdict).toBe('pass')
  work.commit('Add more', { b: '' })
  expect(check(work).verdict).toBe('pass')
})
