import { lstatSync, readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it, vi } from 'vitest'
import type { Folder } from '../../scripts/sandbox/sandbox.js'
import { project } from '../support/project.js'
import { settings } from '../support/shop.js'
import { check, checkouts, manifest, shellSuite } from './support/suite.js'
import { hashOf } from './support/tree-hash.js'

const TOKEN = ['ghp', 'Zx81kQm3Vb7TnR0aLw5YcE9uHs2JdF6gPo4i'].join('_')
const flat = (text: string) => text.replace(/\s+/g, ' ')

/** The files in the cache and the temporary folder that hold a text. */
function holding(box: Folder, text: string) {
  const paths = ['home/.cache', 'tmp'].flatMap((top) =>
    readdirSync(join(box.path, top), { recursive: true, encoding: 'utf8' }).map((path) => join(box.path, top, path)),
  )
  return paths.filter((path) => lstatSync(path).isFile() && readFileSync(path, 'utf8').includes(text))
}

it("leaves the user's files alone when the base fails too", () => {
  const scripts = { pretest: 'cp .env.test .env && git clean -fdxq', test: 'exit 1' }
  const ignored = { '.gitignore': 'node_modules\n.env*\nnotes\n', '.env': 'mine', '.env.test': 'test', 'notes/a': '' }
  const { work, remote } = project({ ...ignored, 'package.json': JSON.stringify({ scripts }) })
  const [published, before] = [remote.tip('main'), hashOf((work.commit('Add', { a: '' }), work.path))]
  work.push()
  expect([remote.tip('main'), hashOf(work.path)]).toEqual([published, before])
})

it('copies only the listed kinds, as files, from the folder of the suite and those above it', () => {
  const wanted = ['.env', '.env.test.local', '.npmrc', 'api/.env.local', 'certs/dev.pem', 'api/data/a.csv']
  const others = ['.env.production', 'deploy.pem', 'web/.env', 'api/data/b.bin', 'node_modules/dep/a.csv']
  const { box, work } = project(
    {
      ...Object.fromEntries([...wanted, ...others].map((path) => [path, ''])),
      ...settings({
        suites: { api: { dir: 'api', run: 'cd .. && find . -name .git -prune -o -type f -print > "$HOME/seen"' } },
        testCopy: ['**/*.csv'],
      }),
      '.gitignore': '.env*\n.npmrc\n*.pem\ndata\nnode_modules\n',
      '.worktreeinclude': 'certs/\r\nuntracked\r\nnode_modules\r\n',
      'api/a': '',
    },
    { hooks: false },
  )
  work.commit('Add', { 'api/a': '1', '.env': null })
  box.write({ elsewhere: 'mine' })
  symlinkSync(join(box.path, 'elsewhere'), join(work.path, '.env'))
  work.write({ untracked: '' })
  expect(check(work).findings).toEqual([])
  const tracked = work.git('ls-files').split('\n')
  expect(box.read('home/seen').trim().replaceAll('./', '').split('\n').toSorted()).toEqual(
    [...tracked, ...wanted].toSorted(),
  )
})

it.each([
  ['commits it', (work: Folder) => work.git('add', '-f', 'src/data/sum.js')],
  ['lists it', (work: Folder) => work.write(settings({ testCopy: ['src/data/sum.js'] }))],
])('names a file that was never committed, and lands once the user %s', (_, mend) => {
  const { work, remote } = project({
    '.gitignore': 'node_modules\ndata\n',
    'package.json': manifest('node src/cart.js'),
  })
  work.commit('Add', { 'src/cart.js': "require('./data/sum')", 'src/data/sum.js': '' })
  expect(flat(work.push().stderr)).toContain(
    'misses src/data/sum.js, which you have, but git ignores. Commit it (git add -f), or list it in the testCopy',
  )
  mend(work)
  const tip = work.commit('Mend it')
  work.push()
  expect(remote.tip('main')).toBe(tip)
})

it('serves a folder beside the repository once testCopy lists it, and keeps big data up to date', () => {
  const { box, work } = shellSuite(
    'grep -q good ../fixtures/big && ls -i ../fixtures/big >> "$HOME/inodes" && rm ../fixtures/small',
  )
  const big = (state: string) => ({ 'fixtures/big': state.padEnd(2 ** 20), 'fixtures/small': '' })
  box.write(big('good'))
  work.commit('Add', { a: '' })
  expect(check(work).findings[0]?.fix).toContain(
    'misses ../fixtures/big, which lies beside the repository. List it in the testCopy',
  )
  work.commit('List it', settings({ test: 'sh suite.sh', testCopy: ['../fixtures'] }))
  expect([check(work).verdict, check((work.commit('Add', { b: '' }), work)).verdict]).toEqual(['pass', 'pass'])
  expect(new Set(box.read('home/inodes').trim().split('\n')).size).toBe(1)
  box.write(big('evil'))
  expect([check(work).verdict, box.read('fixtures/small')]).toEqual(['block', ''])
})

it('leaves no copy and no unmasked output in the cache or the temporary folder', () => {
  const suite = 'cat .env; cp .env saved.log; echo "no metadata"; exit 1'
  const { box, work } = shellSuite(suite, {
    '.gitignore': '.env\ndata\n',
    '.env': `KEY=${TOKEN}`,
    'data/a': 'big data',
  })
  work.commit('Add', { a: '' })
  expect([check(work).verdict, holding(box, TOKEN), holding(box, 'big data')]).toEqual(['block', [], []])
})

it.each(['SIGINT', 'SIGKILL'])("removes a run's copies after %s, by the next push at the latest", async (signal) => {
  const suite = 'if [ -e hang ]; then touch "$HOME/started"; sleep 300; fi'
  const { box, work } = shellSuite(suite, { '.gitignore': 'node_modules\n.env\n', '.env': TOKEN }, { hooks: true })
  work.git('branch', 'passed', work.commit('Add', { a: '' }))
  check(work)
  work.commit('Hang', { hang: '' })
  const push = work.start('git', ['push'])
  await vi.waitFor(() => box.read('home/started'), { timeout: 60_000 })
  expect(holding(box, TOKEN)).toHaveLength(1)
  process.kill(-push.pid, signal)
  await push
  if (signal === 'SIGKILL') expect(work.push(['origin', 'passed']).stderr).toContain('passed before')
  expect(holding(box, TOKEN)).toEqual([])
})

it('removes the checkouts and the output that the last release left', () => {
  const { box, work } = shellSuite('true')
  work.commit('Add', { a: '' })
  check(work)
  const clone = box.at(join(checkouts({ box })[0] ?? '', '../../..').slice(box.path.length))
  clone.write({ '1/record.json': '{"version":1}', '1/files/work/deploy.pem': TOKEN, 'runs/a.json': TOKEN })
  expect([check(work).tests?.summary, holding(box, TOKEN)]).toEqual(['passed before', []])
})
