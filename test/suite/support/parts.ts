// The parts that the differential test builds its projects from. Each is green as it starts, and has ways to go red.

import type { Files, Folder } from '../../../scripts/sandbox/sandbox.js'

export interface Part {
  /** Fields of package.json. */
  manifest?: Record<string, object>
  ignored?: string[]
  /** What makes it green, again too. */
  good: (work: Folder) => Files
  /** Each makes a fresh clone red. */
  faults: ((work: Folder) => Files)[]
  /** The body of its test. */
  test: string
  /** Ignored files of the user's that would hide its faults, and those that would fail it. */
  hiding?: Files
  failing?: Files
}

const reads = (path: string) => `assert.equal(fs.readFileSync('${path}', 'utf8'), 'good')`

/** Sets one dependency. The lockfile follows unless the change is `forgetful`. */
function depending(work: Folder, name: string, range: string, forgetful = false): Files {
  const manifest = JSON.parse(work.read('package.json'))
  work.write({ 'package.json': JSON.stringify({ ...manifest, dependencies: { [name]: range } }) })
  if (!forgetful) work.must('npm', ['install', '--package-lock-only', '--ignore-scripts', '--offline', '--no-audit'])
  return {}
}

export const PARTS: Record<string, Part> = {
  'build step': {
    manifest: { scripts: { build: 'mkdir -p dist && cp src/* dist/' } },
    ignored: ['dist'],
    good: () => ({ 'src/price': 'good', 'src/other': '' }),
    faults: [() => ({ 'src/price': 'evil' }), () => ({ 'src/price': null })],
    test: reads('dist/price'),
    hiding: { 'dist/price': 'good' },
    failing: { 'dist/price': 'evil' },
  },
  generator: {
    manifest: {
      scripts: {
        postinstall: 'mkdir -p node_modules/.client && cp schema/* node_modules/.client/ && cat schema/* > all.gen',
      },
    },
    ignored: ['*.gen'],
    good: () => ({ 'schema/cart': 'good', 'schema/empty': '' }),
    faults: [() => ({ 'schema/cart': 'evil' }), () => ({ 'schema/cart': null, 'schema/empty': 'good' })],
    test: `${reads('node_modules/.client/cart')}; ${reads('all.gen')}`,
    hiding: { 'all.gen': 'good', 'node_modules/.client/cart': 'good' },
    failing: { 'all.gen': 'evil' },
  },
  'ignored files': {
    ignored: ['data', 'scratch', '.env'],
    good: () => ({ 'sum.js': "module.exports = 'good'", '.env': 'good' }),
    faults: [
      () => ({ 'sum.js': "module.exports = require('./data/sum.js')", 'data/sum.js': "module.exports = 'good'" }),
    ],
    test: `assert.equal(require('../sum.js'), 'good'); ${reads('.env')}; fs.writeFileSync('.env', 'overwritten')`,
    failing: { 'scratch/try.test.js': 'throw new Error()' },
  },
  workspace: {
    manifest: { workspaces: ['packages/*'] },
    good: () => ({
      'packages/cart/package.json': '{"name":"cart","version":"1.0.0"}',
      'packages/cart/index.js': "module.exports = 'good'",
    }),
    faults: [() => ({ 'packages/cart/index.js': "module.exports = 'evil'" })],
    test: "assert.equal(require('cart'), 'good')",
    hiding: { 'node_modules/cart/index.js': "module.exports = 'good'" },
  },
  lockfile: {
    good: (work) => depending(work, 'dep', 'file:../dep-1.tgz'),
    faults: [
      (work) => depending(work, 'dep', 'file:../dep-2.tgz'),
      (work) => depending(work, 'other', 'file:../dep-1.tgz', true),
    ],
    test: "assert.equal(require('dep'), 1); fs.appendFileSync(require.resolve('dep'), fs.existsSync('vandal') ? '; throw 1' : '')",
    hiding: { 'node_modules/dep/index.js': 'module.exports = 1' },
    failing: { 'node_modules/dep/index.js': 'module.exports = 3' },
  },
  leftovers: {
    ignored: ['.cache'],
    good: () => ({ 'wants-leftover': null, vandal: null }),
    faults: [() => ({ 'wants-leftover': '' }), () => ({ 'wants-leftover': '', vandal: '' })],
    test: `const left = ['.cache', 'node_modules/.vitest-cache'].filter((path) => fs.existsSync(path))
  for (const path of ['.cache', 'node_modules/.vitest-cache']) fs.mkdirSync(path + '/a', { recursive: true })
  assert.equal(left.length > 0, fs.existsSync('wants-leftover'))`,
    hiding: { '.cache/a': '' },
    failing: { '.cache/a': '' },
  },
}
