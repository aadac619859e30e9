import { symlinkSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { describe, expect, it } from 'vitest'
import {
  type Dialect,
  expectEveryFaultCaught,
  flips,
  runningAll,
  selectingProject,
  summaryOfEdit,
  testFile,
} from '../suite/support/hazards.js'
import { linkRunner } from '../suite/support/suite.js'
import { fromCondaForge, fromNpm } from './support/install.js'

const PLUGIN = `import fs from 'node:fs'
import { mode } from './src/mode.js'
const inlines = { name: 'inlines', load: (id) => (id.endsWith('virtual.js') ? 'export default ' + JSON.stringify(fs.readFileSync('src/inlined.js', 'utf8')) : null) }
export default { plugins: [inlines], test: { env: { MODE_OF_SHOP: mode }, setupFiles: 'set-up.js' } }
`

function vitest(major: number, flags = ''): Dialect {
  const programs = fromNpm(`vitest-${major}`, [`vitest@${major}`, `@vitest/coverage-v8@${major}`])
  return {
    command: `vitest run ${flags}`,
    header: "import { it } from 'vitest'",
    isModule: true,
    link: (work) => {
      linkRunner(work, 'vitest', dirname(programs))
      if (major > 4) work.env['PATH'] = [fromCondaForge('node-24', ['nodejs=24']), work.env['PATH']].join(delimiter)
    },
    files: { 'vitest.config.js': PLUGIN },
    hazards: {
      'imported JSON': flips('data/tax.json', '"good"', "(await import('../data/tax.json')).default"),
      'raw import': flips('data/raw.txt', 'good', "(await import('../data/raw.txt?raw')).default"),
      glob: {
        files: { 'posts/a.md': '' },
        value: "Object.keys(import.meta.glob('../posts/*.md')).length === 1 && 'good'",
        fault: { 'posts/b.md': '' },
      },
      'listing through a spy': {
        files: { 'notes/a.md': '' },
        value: "((await import('vitest')).vi.spyOn(fs, 'readdirSync'), fs.readdirSync('notes').length === 1 && 'good')",
        fault: { 'notes/b.md': '' },
      },
      'file that a plugin reads': runningAll(
        flips('src/inlined.js', 'good', "(await import('../src/virtual.js')).default", {
          'src/virtual.js': '',
        }),
      ),
      'import of the settings': runningAll(
        flips('src/mode.js', "export const mode = 'good'", 'process.env.MODE_OF_SHOP'),
      ),
      'set-up file': runningAll(flips('set-up.js', "globalThis.shop = 'good'", 'globalThis.shop')),
    },
  }
}

function jest(major: number, flags = ''): Dialect {
  const programs = fromNpm(`jest-${major}`, [`jest@${major}`])
  const plugin =
    "() => ({ visitor: { StringLiteral({ node }) { if (node.value === 'MACRO') node.value = require('./src/macro.js') } } })"
  return {
    command: `jest --no-cache ${flags}`,
    header: '',
    isModule: false,
    link: (work) => linkRunner(work, 'jest', dirname(programs)),
    files: {
      'jest.config.js': "module.exports = { setupFiles: ['./set-up.js'], globals: { mode: require('./src/mode.js') } }",
      'babel.config.js': `module.exports = { plugins: [${plugin}] }`,
    },
    hazards: {
      'file that a transformer loads': runningAll(flips('src/macro.js', "module.exports = 'good'", "'MACRO'")),
      'import of the settings': runningAll(flips('src/mode.js', "module.exports = 'good'", 'mode')),
      'set-up file': runningAll(flips('set-up.js', "globalThis.shop = 'good'", 'globalThis.shop')),
    },
  }
}

const SEES_NOTHING =
  "!process.env.NODE_OPTIONS && !Object.keys(process.env).some((name) => /PUSH_GUARD/.test(name)) && 'good'"

it.each([
  ['vitest 4', () => vitest(4)],
  ['jest 30, in workers', () => jest(30, '--maxWorkers=2')],
])('blocks every fault that the whole suite has under %s', (_name, dialect) => {
  expectEveryFaultCaught(dialect())
})

it.each([
  ['vitest 3', () => vitest(3)],
  ['vitest 4 in threads', () => vitest(4, '--pool=threads')],
  ['vitest 4 with coverage', () => vitest(4, '--coverage')],
  ['vitest 5', () => vitest(5)],
  ['jest 29 in one process', () => jest(29, '--runInBand')],
  ['jest 30 with coverage', () => jest(30, '--coverage --maxWorkers=2')],
])('leaves files out under %s, and its tests see nothing of that', (_name, given) => {
  const dialect = given()
  expect(summaryOfEdit(dialect, { 'c.test.js': testFile(dialect, 'c', SEES_NOTHING) })).toMatch(/^1 of 3 test files/)
})

it("blocks a type that breaks a file which is in ts-jest's cache", () => {
  const programs = fromNpm('ts-jest', ['jest@29', 'ts-jest@29', 'typescript@5.6'])
  const link: Dialect['link'] = (work) => symlinkSync(dirname(programs), join(work.path, '../node_modules'))
  const { after } = selectingProject(
    { command: 'jest', header: '', isModule: false, link },
    {
      'jest.config.js': "module.exports = { preset: 'ts-jest' }",
      'tsconfig.json': '{ "compilerOptions": { "lib": ["es5"], "types": [], "esModuleInterop": true } }',
      'greet.test.ts': "it('greets', () => { const user: User = { name: 'Ann' } })",
    },
  )
  const types = (field: string) => ({ 'globals.d.ts': `declare var it: any\ninterface User { ${field}: string }` })
  expect(after(types('name')).outcome).toBe('passed')
  expect(after(types('fullName')).outcome).toBe('blocked')
})

describe('runs every file', () => {
  it.each([
    ['that share their modules', 'isolate: false'],
    ['under a threshold', 'coverage: { enabled: true, thresholds: { lines: 0.1 } }'],
    ['after a global set-up', "globalSetup: 'set-up.js'"],
  ])('of vitest %s', (_why, setting) => {
    const files = {
      'vitest.config.js': `export default { test: { ${setting} } }`,
      'set-up.js': 'export default () => {}',
    }
    expect(summaryOfEdit(vitest(4), files)).toMatch(/^2 passed/)
  })

  it.each([
    ['under a threshold', 'collectCoverage: true, coverageThreshold: { global: { lines: 0 } }'],
    ['after a global set-up', "globalSetup: './set-up.js'"],
  ])('of jest %s', (_why, setting) => {
    const files = { 'jest.config.js': `module.exports = { ${setting} }`, 'set-up.js': 'module.exports = () => {}' }
    expect(summaryOfEdit(jest(30), files)).toMatch(/^2 passed/)
  })
})
