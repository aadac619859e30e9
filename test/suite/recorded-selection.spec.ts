import { once } from 'node:events'
import { createServer } from 'node:net'
import { expect, it } from 'vitest'
import {
  type Dialect,
  expectEveryFaultCaught,
  flips,
  selectingProject,
  summaryOfEdit,
  testFile,
  twoFiles,
} from './support/hazards.js'
import { check, replays } from './support/suite.js'

const NODE: Dialect = {
  command: 'node --test',
  header: "import { it } from 'node:test'",
  isModule: true,
  hazards: {
    'imported JSON': flips(
      'data/tax.json',
      '"good"',
      "(await import('../data/tax.json', { with: { type: 'json' } })).default",
    ),
    'file of variables': flips('data/shop', 'SHOP=good', "(process.loadEnvFile('data/shop'), process.env.SHOP)"),
  },
}
const edit = (round: number) => ({ 'a.cjs': `module.exports = 'good' // ${round}` })

it('blocks every fault that the whole suite has, after a history of narrowed runs', () => {
  expectEveryFaultCaught(NODE)
})

it('runs a new test file, and one that uses a changed file, and everything for what it cannot trace', () => {
  const { work, after } = selectingProject(NODE, { ...twoFiles(NODE), 'unused.js': '', 'tool.toml': '' })
  expect(after(edit(1)).summary).toMatch(/^2 passed/)
  expect(after(edit(2)).summary).toMatch(/^1 of 2 test files: 1 passed/)
  expect(after({ 'c.test.js': testFile(NODE, 'c', "'good'"), ...edit(3) }).summary).toMatch(/^2 of 3 test files/)
  expect(after({ 'unused.js': '// typo' }).summary).toMatch(/^1 of 3 test files/)
  expect(after({ 'tool.toml': 'a = 1' }).summary).toMatch(/^3 passed/)
  expect(after({ 'new.js': '' }).summary).toMatch(/^3 passed/)
  expect(after({ 'package.json': work.read('package.json').replace('shop', 'store') }).summary).toMatch(/^3 passed/)
  work.commit('Change', edit(4))
  expect(check(work, { env: { TAX: '1' } }).tests?.summary).toMatch(/^3 passed/)
})

it('replays an old helper only for the test files that use it, and remembers nothing of that run', () => {
  const helper = (due: string) => ({
    'test/support/due.cjs': `exports.check = (value) => require('assert').equal(value, '${due}')`,
  })
  const { work, after } = selectingProject(
    { ...NODE, command: 'node --test *.test.js' },
    {
      ...twoFiles(NODE),
      ...helper('one'),
      'c.cjs': "module.exports = 'one'",
      'b.test.js': testFile(NODE, 'b', "(fs.writeFileSync(temp + '/b', ''), 'good')"),
      'c.test.js': testFile(NODE, 'c', "(require('./test/support/due.cjs').check(require('./c.cjs')), 'good')"),
    },
  )
  expect(after({ ...helper('two'), 'c.cjs': "module.exports = 'two'" }).outcome).toBe('passed')
  expect(replays(work)).toMatchObject([{ outcome: 'fails', test: 'c' }])
  expect(work.must('sh', ['-c', 'ls "$TMPDIR"/shop-*/b']).split('\n')).toHaveLength(1)
  expect(after(helper('one')).outcome).toBe('blocked')
})

it('runs a test that takes the version from npm when the version changes', () => {
  const version = testFile(NODE, 'c', "process.env.npm_package_version === '1.0.0' && 'good'")
  const { work, after } = selectingProject(NODE, { ...twoFiles(NODE), 'c.test.js': version })
  expect(after(edit(1)).outcome).toBe('passed')
  expect(after({ 'package.json': work.read('package.json').replace('1.0.0', '1.1.0') }).outcome).toBe('blocked')
})

it("does not show in a test's count of calls", () => {
  const counts =
    "((spy) => (fs.existsSync('b.cjs'), spy.mock.callCount() === 0 && 'good'))(require('node:test').mock.method(require('path'), 'resolve'))"
  expect(summaryOfEdit(NODE, { 'c.test.js': testFile(NODE, 'c', counts) })).toMatch(/^1 of 3 test files/)
})

it('runs again without an uncommitted file that a test saw in the root folder', () => {
  const lists = testFile(NODE, 'c', "fs.readdirSync('.').some((name) => /^licen[cs]e/i.test(name)) && 'good'")
  const { work, after } = selectingProject(NODE, { ...twoFiles(NODE), 'c.test.js': lists })
  work.write({ 'LICENSE.md': 'MIT', ...edit(1) })
  expect(work.guard(['test']).status).toBe(0)
  expect(after({ 'LICENSE.md': null }).outcome).toBe('blocked')
})

it('records in a run of guard test on a clean tree', () => {
  const { work, after } = selectingProject(NODE, twoFiles(NODE))
  expect(work.guard(['test']).stdout).toContain('2 passed')
  expect(after(edit(1)).summary).toMatch(/^1 of 2 test files/)
})

it('does not trust a commit that was published without a run, nor one that failed', () => {
  const { work, after } = selectingProject(NODE, twoFiles(NODE))
  after(edit(1))
  work.commit('Break', { 'b.cjs': '' })
  work.publish()
  expect(after(edit(2)).outcome).toBe('blocked')
  expect(after(edit(3)).outcome).toBe('blocked')
})

it('runs everything when a step has changed an installed file that a test loads', () => {
  const script = 'mkdir -p node_modules && cp client.js node_modules/ && node --test'
  const files = {
    ...twoFiles(NODE),
    'client.js': "module.exports = 'good'",
    'c.test.js': testFile(NODE, 'c', "require('client')"),
  }
  const { after } = selectingProject(NODE, files, script)
  expect(after(edit(1)).outcome).toBe('passed')
  expect(after({ 'client.js': "module.exports = 'evil'" }).outcome).toBe('blocked')
})

it('always runs a test that connects to a server, unless it started that server', async () => {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const connects = (port: string) =>
    `await new Promise((resolve) => require('net').connect(${port}, '127.0.0.1', function () { this.destroy(); resolve('good') }))`
  const own =
    "await new Promise((resolve) => require('net').createServer().listen(0, '127.0.0.1', function () { resolve(this.unref().address().port) }))"
  const files = {
    'other.test.js': testFile(NODE, 'other', connects(String((server.address() as { port: number }).port))),
    'own.test.js': testFile(NODE, 'own', `await (async (port) => ${connects('port')})(${own})`),
  }
  expect(summaryOfEdit(NODE, files)).toMatch(/^2 of 4 test files/)
  server.close()
})

it.each([
  ['coverage is measured', 'node --test --experimental-test-coverage', {}],
  ['a later command may read its report', 'node --test && node -e 1', {}],
  ['a program gives it a variable', 'TAX=$(node -p 1) node --test', {}],
  ['the probe is not loaded', 'NODE_OPTIONS= node --test', {}],
  ['testScope says so', 'node --test', { 'push-guard.json': '{"testScope":"affected"}' }],
])('runs every file when %s', (_why, script, files) => {
  expect(summaryOfEdit(NODE, files, script)).toMatch(/^2 passed/)
})
