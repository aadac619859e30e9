// The guard's checkout with real Git LFS, with a git that has hooks in its settings, and on a disk that is really full.

import { spawnSync } from 'node:child_process'
import { delimiter } from 'node:path'
import { expect, it } from 'vitest'
import { check, shellSuite } from '../suite/support/suite.js'
import { fromCondaForge } from './support/install.js'

it("gives the suite the commit's version of a file in Git LFS", () => {
  const { work } = shellSuite('grep -x good picture.bin')
  work.env.PATH = [fromCondaForge('git', ['git', 'git-lfs', 'pre-commit']), work.env.PATH].join(delimiter)
  work.git('lfs', 'install')
  work.git('lfs', 'track', '*.bin')
  for (const [committed, working, verdict] of [
    ['good', 'evil', 'pass'],
    ['evil', 'good', 'block'],
  ]) {
    work.commit('Paint', { 'picture.bin': `${committed}\n` })
    expect(work.git('show', 'HEAD:picture.bin')).toContain('oid sha256')
    work.write({ 'picture.bin': `${working}\n` })
    expect(check(work).verdict).toBe(verdict)
    work.git('reset', '-q', '--hard')
    work.git('update-ref', 'refs/remotes/origin/main', 'HEAD')
  }
})

it("runs none of the hooks that stand in the user's git settings", () => {
  const { box, work } = shellSuite('true')
  work.env.PATH = [fromCondaForge('git', ['git', 'git-lfs', 'pre-commit']), work.env.PATH].join(delimiter)
  work.commit('Add', { a: '' })
  work.git('config', 'hook.mine.command', 'pwd >> "$HOME/hooked"; :')
  for (const event of ['post-checkout', 'post-index-change']) work.git('config', '--add', 'hook.mine.event', event)
  expect(check(work).verdict).toBe('pass')
  work.commit('Change', { a: '1' })
  expect(check(work).verdict).toBe('pass')
  expect(new Set(box.read('home/hooked').trim().split('\n'))).toEqual(new Set([work.path]))
})

const canMount = spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'tmpfs', '/tmp']).status === 0

it.skipIf(!canMount)('moves to the temporary folder when the cache is full, and can not check when both are', () => {
  const { box, work, runs } = shellSuite('grep -q good state', { state: 'good' }, { hooks: true })
  box.write({ 'small/.keep': '' })
  const script = `mount -t tmpfs -o size=2m tmpfs "$XDG_CACHE_HOME"
push() { git add state; git commit -qm Change --no-verify; git push >&2; git status -sb | head -1; }
echo good 1 > state; push
cat /dev/zero > "$XDG_CACHE_HOME/filler"; truncate -s -200K "$XDG_CACHE_HOME/filler"
{ echo good; seq 100000; } > state; push
{ echo evil; seq 100000; } > state; push
{ echo good; seq 100001; } > state; TMPDIR=$XDG_CACHE_HOME push
rm "$XDG_CACHE_HOME/filler"
echo good 2 > state; push`
  const { stdout, stderr } = work.run('unshare', ['-rm', 'sh', '-c', script], {
    env: { XDG_CACHE_HOME: box.at('small').path },
  })
  const landed = stdout
    .trim()
    .split('\n')
    .map((line) => !line.includes('ahead'))
  expect(stderr).toMatch(/checkout could not be made: .*no space is left/i)
  expect([landed, runs().includes(work.path)], stderr).toEqual([[true, true, false, false, true], false])
})
