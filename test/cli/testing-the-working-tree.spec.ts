import { symlinkSync } from 'node:fs'
import { expect, test, vi } from 'vitest'
import { isAlive } from '../../src/host/processes.js'
import { KEY } from '../forge/support.js'
import { GUARD, project, sandbox } from '../support/project.js'
import { personAllows, settings, shop, tests } from '../support/shop.js'

/** The suite is a shell line. Each run adds a line to the sandbox's file `runs`. */
function withSuite(line: string, files = {}) {
  const made = project({
    ...settings({ test: 'sh suite.sh' }),
    'suite.sh': `echo >> "$HOME/../runs"\n${line}\n`,
    ...files,
  })
  made.box.write({ runs: '' })
  return { ...made, runs: () => made.box.read('runs').length }
}

test('uncommitted and untracked files are judged, nothing of the clone changes, and the push does not wait', () => {
  const { work, remote, runs } = withSuite('grep -q good a && test -f "new file" && test ! -e gone', {
    a: '',
    gone: '',
  })
  work.write({ a: 'staged' })
  work.git('add', 'a')
  expect(work.guard(['test'])).toMatchObject({ status: 2, stdout: expect.stringContaining('working tree on main') })

  work.write({ a: 'good', 'new file': '', gone: null })
  const state = () => work.must('sh', ['-c', 'find .git -type f ! -path ".git/push-guard/*" | sort | xargs cksum'])
  const before = [state(), work.git('--no-optional-locks', 'status', '--porcelain')]
  expect(work.guard(['test']).status).toBe(0)
  expect([state(), work.git('--no-optional-locks', 'status', '--porcelain')]).toEqual(before)
  expect(work.guard(['status']).stdout).toMatch(/^The last test, .* passed/)

  const [tip, ran] = [work.commit('Mend'), runs()]
  work.push()
  expect([remote.tip('main'), runs()]).toEqual([tip, ran])
})

test('there is a verdict when nothing differs from the remote', () => {
  expect(withSuite('false').work.guard(['test']).status).toBe(2)
  expect(withSuite('true').work.guard(['test']).stdout).toContain('✓ tests')
})

test('a hold can be approved before the commit, and the approval serves the push', () => {
  const { work, remote } = shop({ test: false })
  work.write({ 'price.test.js': tests({ apple: 1 }) })
  expect(work.guard(['test']).status).toBe(1)
  personAllows(work)
  expect(work.guard(['test']).status).toBe(0)
  const tip = work.commit('Drop pears')
  work.push()
  expect(remote.tip('main')).toBe(tip)
})

test('a hold that was mended does not outlast the push', () => {
  const { work } = shop({ test: false })
  work.write({ 'price.test.js': tests({ apple: 1 }) })
  work.guard(['test'])
  work.commit('Keep pears', { 'price.test.js': tests({ apple: 1, pear: 2 }), notes: '' })
  work.push()
  expect(JSON.parse(work.guard(['status', '--json']).stdout).holds).toEqual([])
})

test('a secret in an untracked file is held with no commit to rewrite, and the tests still run', () => {
  const { work } = withSuite('true')
  work.write({ 'key.js': `export const token = '${KEY}'\n` })
  const { status, stdout } = work.guard(['test'])
  expect([status, stdout]).toEqual([1, expect.stringMatching(/✓ tests[^]*key\.js[^]*before you commit/)])
})

test('before the first commit, beside another repository, in a folder with a colon', () => {
  const work = sandbox().at('a:b "c"')
  work.write({ ...settings({ test: 'test -f a && test ! -e inner' }), a: '', 'inner/b': '' })
  work.git('init', '-q')
  work.at('inner').git('init', '-q')
  expect(work.guard(['test'])).toMatchObject({ status: 0, stdout: expect.stringContaining('✓ tests') })
  work.commit('Start', { inner: null })
  expect(work.guard(['test']).status).toBe(0)
})

test('a file that became a folder, and a folder that became a link', () => {
  const { work } = withSuite('test -f a/b && test -L c', { a: '', 'c/b': '' })
  work.write({ a: null, c: null })
  work.write({ 'a/b': '' })
  symlinkSync('a', work.at('c').path)
  expect(work.guard(['test']).status).toBe(0)
})

test.each(['merge', 'rebase'])("in the middle of a %s, the other side's work is not held", (verb) => {
  const { work } = withSuite('grep -qx both a', { a: 'old\n', 'price.test.js': tests({ apple: 1, pear: 2 }) })
  work.git('branch', 'topic')
  work.commit('Theirs', { a: 'theirs\n', 'price.test.js': tests({ apple: 1 }) })
  work.publish()
  work.git('switch', '-q', 'topic')
  work.commit('Ours', { a: 'ours\n' })
  expect(work.run('git', [verb, 'main']).status).toBe(1)
  expect(work.guard(['test']).status).toBe(2)
  work.write({ a: 'both\n' })
  expect(work.guard(['test']).status).toBe(0)
  expect(work.git('status', '--porcelain')).toContain('UU a')
})

test('where the git folder takes no record, a pass still serves the push', () => {
  const { work, remote, runs } = withSuite('true')
  work.write({ '.git/push-guard': null })
  work.write({ '.git/push-guard': '', a: '' })
  expect(work.guard(['test']).status).toBe(0)
  const tip = work.commit('Add')
  work.push()
  expect([remote.tip('main'), runs()]).toEqual([tip, 1])
})

test.each([
  ['a package', { 'package.json': '{"workspaces":["a"],"scripts":{"test":"npm test --workspaces"}}' }],
  ['a suite', settings({ suites: { a: { dir: 'a', run: 'false' } } })],
])('%s that is red on the remote is red on a clean tree', (_, files) => {
  const { work } = project({ ...files, 'a/package.json': '{"name":"a","scripts":{"test":"false"}}' })
  expect(work.guard(['test']).status).toBe(2)
  work.git('switch', '-qc', 'new')
  expect(work.guard(['test']).status).toBe(2)
})

test('a huge untracked file gets a quick refusal that names it', () => {
  const { work } = withSuite('true')
  work.must('dd', ['if=/dev/null', 'of=dump.bin', 'bs=1048576', 'seek=600'])
  expect(work.guard(['test'])).toMatchObject({ status: 3, stdout: expect.stringMatching(/dump\.bin[^]*\.gitignore/) })
})

test('--all runs what passed before', () => {
  const { work, runs } = withSuite('true')
  expect([[], [], ['--all']].map((flags) => (work.guard(['test', ...flags]), runs()))).toEqual([1, 1, 2])
})

test('no earlier pass lets through what --all has seen fail', () => {
  const { box, work, remote } = withSuite('test ! -e "$HOME/broken"')
  work.write({ 'app.js': '' })
  expect(work.guard(['test']).status).toBe(0)
  box.write({ 'home/broken': '' })
  expect(work.guard(['test', '--all']).status).toBe(2)
  const tip = work.commit('Add')
  work.push()
  expect(remote.tip('main')).not.toBe(tip)
  box.write({ 'home/broken': null })
  work.push()
  expect(remote.tip('main')).toBe(tip)
})

test.each([
  ['after an edit to prose', 'true', { 'CHANGES.md': 'Two\n' }, 'lands', 1],
  ['without a stray file', 'true', { 'scratch.js': null }, 'lands', 1],
  ['without a file that a test read', 'cat scr*', { 'scratch.js': null }, 'is blocked', 2],
  ['without a file that a test looked for', 'test -f scratch.js', { 'scratch.js': null }, 'is blocked', 2],
])('the push %s', (_, line, later, outcome, expectedRuns) => {
  const { work, remote, runs } = withSuite(line, { 'CHANGES.md': 'One\n' })
  work.write({ 'app.js': '', 'scratch.js': 'console.log(1)\n' })
  expect(work.guard(['test']).status).toBe(0)
  const tip = work.commit('Add', later)
  work.push()
  expect([remote.tip('main') === tip ? 'lands' : 'is blocked', runs()]).toEqual([outcome, expectedRuns])
})

test('under testIn "place" the uncommitted files are tested where they lie', () => {
  const files = { ...settings({ test: 'sh suite.sh', testIn: 'place' }), '.gitignore': 'node_modules\nlocal\n' }
  const { work } = withSuite('test -f local && test -f new && touch left', files)
  work.write({ local: '', new: '' })
  expect(work.guard(['test'])).toMatchObject({ status: 0, stdout: expect.stringContaining('in your working tree') })
})

test("where nothing can be installed, the project's own command is named", () => {
  const manifest = { scripts: { test: 'node --test' }, dependencies: { 'left-pad': '1.3.0' } }
  const { work } = project({ 'package.json': JSON.stringify(manifest) })
  const { status, stdout } = work.guard(['test'], { env: { npm_config_offline: 'true' } })
  expect([status, stdout]).toEqual([3, expect.stringMatching(/own command: npm (?:run )?test/)])
})

const WAITS = 'echo $$ > "$HOME/suite"; until test -e "$HOME/go"; do sleep 0.1; done; test ! -e broken'

test.each([
  ['push', 'while it runs', 'git', ['push'], 0],
  ['guard test', 'after it has failed', process.execPath, [GUARD, 'test'], 2],
])("an agent's %s that is killed leaves its run going, for a retry %s", async (_, __, program, args, status) => {
  const { box, work, remote, runs } = withSuite(WAITS)
  const tip = work.commit('Change', { [status ? 'broken' : 'fine']: '' })
  const start = () => work.start(program, args, { env: { CLAUDECODE: '1' } })
  const first = start()
  await vi.waitFor(() => box.read('home/suite'), 60_000)
  process.kill(-first.pid, 'SIGKILL')
  await first
  const early = status ? undefined : start()
  box.write({ 'home/go': '' })
  if (!early) await vi.waitFor(() => expect(work.guard(['status']).stdout).toContain('was blocked'), 60_000)
  const ran = runs()
  expect(await (early ?? start())).toMatchObject({ status, output: expect.stringMatching(/[✓✗] tests/) })
  expect([runs(), remote.tip('main') === tip]).toEqual([ran, status === 0])
})

test("a person's Ctrl-C stops the suite", async () => {
  const { box, work } = withSuite(WAITS)
  const run = work.start(process.execPath, [GUARD, 'test'])
  const suite = await vi.waitUntil(() => Number(box.run('cat', ['home/suite']).stdout), 60_000)
  process.kill(-run.pid, 'SIGINT')
  await run
  await vi.waitUntil(() => !isAlive(suite), 10_000)
})

test('the MCP server runs it', () => {
  const { work } = withSuite('test ! -e broken')
  work.write({ broken: '' })
  expect(work.guard(['mcp', '--call', 'run_tests']).stdout).toContain('✗ tests')
})
