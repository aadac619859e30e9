// The ways in which a test can depend on a file, for the differential test of recorded selection.

import { expect } from 'vitest'
import type { Files, Folder } from '../../../scripts/sandbox/sandbox.js'
import { project } from '../../support/project.js'
import { check, manifest } from './suite.js'

export interface Dialect {
  command: string
  header: string
  isModule: boolean
  files?: Files
  /** Those of its own, beside the ones that every runner has. */
  hazards?: Record<string, Hazard>
  link?: (work: Folder) => void
  env?: Record<string, string>
}

export interface Hazard {
  files: Files
  /** An expression that is 'good' until the fault is committed. */
  value: string
  fault: Files
  /** The fault makes every test file run, and so would hide a miss of any other beside it. */
  runsAll?: boolean
}

const read = (path: string) => `fs.readFileSync('${path}', 'utf8')`
/** The file has 'good' in it, and then 'evil'. */
export const flips = (path: string, text: string, value: string, more: Files = {}): Hazard => ({
  files: { [path]: text, ...more },
  value,
  fault: { [path]: text.replace('good', 'evil') },
})

export const runningAll = (hazard: Hazard): Hazard => ({ ...hazard, runsAll: true })

function hazardsOf(isModule: boolean): Record<string, Hazard> {
  const giving = (value: string) => (isModule ? `export const value = ${value}` : `exports.value = ${value}`)
  const load = (path: string) => (isModule ? `(await import(${path})).value` : `require(${path}).value`)
  const good = giving("'good'")
  const plain = "module.exports = 'good'"
  return {
    'nested import': flips('src/inner.js', good, load("'../src/outer.js'"), {
      'src/outer.js': giving(load("'./inner.js'")),
    }),
    'computed import': flips('src/computed.js', good, load("['..', 'src', 'computed.js'].join('/')")),
    'syntax error in a function that no test runs': {
      files: { 'src/unused.js': `${good}\nfunction never() {}` },
      value: load("'../src/unused.js'"),
      fault: { 'src/unused.js': `${good}\nfunction never() { ) }` },
    },
    'JSON that another test has loaded': flips('data/prices.json', '"good"', "require('../data/prices.json')"),
    'data file': flips('data/stock.csv', 'good', "await fs.promises.readFile('data/stock.csv', 'utf8')"),
    stream: flips('data/big.log', 'good', "String((await fs.createReadStream('data/big.log').toArray())[0])"),
    prose: flips('guide.md', 'good', read('guide.md')),
    size: {
      files: { 'data/logo.png': 'four' },
      value: "fs.statSync('data/logo.png').size === 4 && 'good'",
      fault: { 'data/logo.png': 'larger' },
    },
    'page that comes': { files: {}, value: "!fs.existsSync('SECRET.md') && 'good'", fault: { 'SECRET.md': '' } },
    'listed folder': {
      files: { 'pages/a.md': '' },
      value: "fs.readdirSync('pages').length === 1 && 'good'",
      fault: { 'pages/b.md': '' },
    },
    'copied tree': flips(
      'tree/a/b.txt',
      'good',
      `(fs.cpSync('tree', temp, { recursive: true }), fs.readFileSync(temp + '/a/b.txt', 'utf8'))`,
    ),
    'shadowed module': {
      files: { 'src/shadowed/index.js': '', 'src/shadowed/package.json': '{"type":"commonjs"}' },
      value: "require('../src/shadowed').value ?? 'good'",
      fault: { 'src/shadowed.json': '{"value":"evil"}' },
      runsAll: true,
    },
    'child process': flips(
      'src/child.cjs',
      plain,
      `String(require('child_process').execSync('node -p "require(\\\\"./src/child.cjs\\\\")"')).trim()`,
    ),
    worker: flips(
      'src/worker.cjs',
      "require('worker_threads').parentPort?.postMessage('good')",
      "await new Promise((resolve) => new (require('worker_threads').Worker)('./src/worker.cjs').on('message', resolve))",
    ),
    'generated output': flips('src/schema.cjs', plain, read('out/schema')),
    'output in the temporary folder': flips(
      'src/far.cjs',
      plain,
      "fs.readFileSync(require('os').tmpdir() + '/far', 'utf8')",
    ),
    'generator that rewrites a tracked file': runningAll(
      flips('src/model.cjs', plain, read('model.txt'), { 'model.txt': 'good' }),
    ),
    'module that goes': {
      files: { 'src/optional.cjs': plain },
      value: "require('../src/' + 'optional' + '.cjs')",
      fault: { 'src/optional.cjs': null },
      runsAll: true,
    },
    'module that is only resolved, and goes': {
      files: { 'src/resolved.js': '' },
      value: "require.resolve('../src/resolved') && 'good'",
      fault: { 'src/resolved.js': null },
      runsAll: true,
    },
    'version of the package': {
      files: {},
      value: "require('../package.json').version === '1.0.0' && 'good'",
      fault: {},
      runsAll: true,
    },
  }
}

/** Stands before the runner. Like many generators, it leaves a file alone that is up to date. */
const GENERATOR = `const fs = require('fs')
const write = (path, text) => {
  fs.mkdirSync(require('path').dirname(path), { recursive: true })
  if (!fs.existsSync(path) || fs.readFileSync(path, 'utf8') !== text) fs.writeFileSync(path, text)
}
write('out/schema', require('./src/schema.cjs'))
write(require('os').tmpdir() + '/far', require('./src/far.cjs'))
write('model.txt', require('./src/model.cjs'))
`

export function testFile({ header, isModule }: Dialect, name: string, value: string) {
  const requires = "import { createRequire } from 'node:module'\nconst require = createRequire(import.meta.url)"
  return `${header}\n${isModule ? requires : ''}
const fs = require('fs')
it('${name}', async () => {
  const temp = fs.mkdtempSync(require('os').tmpdir() + '/shop-')
  require('assert').equal(${value}, 'good')
})
`
}

export function selectingProject(dialect: Dialect, files: Files, script = dialect.command) {
  const { work } = project(
    {
      'package.json': manifest(script, { type: dialect.isModule ? 'module' : 'commonjs' }),
      'push-guard.json': '{ "flakyTests": "block" }',
      '.gitignore': 'node_modules\nout\ncoverage\n',
      ...files,
    },
    { hooks: false },
  )
  dialect.link?.(work)
  Object.assign(work.env, dialect.env)
  const after = (changed: Files) => {
    work.commit('Change', changed)
    const { tests, text } = check(work)
    return { outcome: tests?.outcome, summary: tests?.summary ?? '', failing: tests?.failing, text }
  }
  return { work, after }
}

/** A project with a test file for each hazard, after a whole run and a narrowed one. */
function projectWith(dialect: Dialect, hazards: [name: string, Hazard][], alwaysRun: number) {
  const generators = ['src/schema.cjs', 'src/far.cjs', 'src/model.cjs']
  const files: Files = {
    ...Object.fromEntries(generators.map((path) => [path, "module.exports = 'good'"])),
    'model.txt': 'good',
    'data/prices.json': '"good"',
    'generate.cjs': GENERATOR,
    'src/other.cjs': '',
    ...dialect.files,
    // The settings need some of these.
    ...Object.assign({}, ...Object.values(dialect.hazards ?? {}).map((hazard) => hazard.files)),
  }
  for (const [at, [name, hazard]] of hazards.entries())
    Object.assign(files, hazard.files, { [`checks/${at}.test.js`]: testFile(dialect, name, hazard.value) })
  // A file in no record runs everything. This test sees to it that each is in one, and is itself never red.
  const edited = hazards.flatMap(([, { fault }]) => Object.keys(fault).filter((path) => files[path] && fault[path]))
  files['checks/reader.test.js'] = testFile(
    dialect,
    'reads',
    `(${JSON.stringify(edited)}.map((path) => fs.readFileSync(path)), require('../data/prices.json'), 'good')`,
  )
  files['checks/other.test.js'] = testFile(dialect, 'other', "(require('../src/other.cjs'), 'good')")
  files['checks/unreached.test.js'] = testFile(
    dialect,
    'unreached',
    `(fs.writeFileSync(temp + '/unreached', ''), 'good')`,
  )
  const made = selectingProject(dialect, files, `node generate.cjs && ${dialect.command}`)
  const total = hazards.length + 3
  expect(made.after({ 'src/other.cjs': '// first' }).summary).toMatch(new RegExp(`^${total} passed`))
  expect(made.after({ 'src/other.cjs': '// second' }).summary).toMatch(`${alwaysRun + 1} of ${total} test files`)
  return made
}

/** After a narrowed push, each fault is blocked, as the whole suite has it. */
export function expectEveryFaultCaught(dialect: Dialect) {
  const hazards = Object.entries({ ...hazardsOf(dialect.isModule), ...dialect.hazards })
  const narrow = hazards.filter(([, { runsAll }]) => !runsAll)
  const together = projectWith(dialect, narrow, 5)
  const unreached = () => together.work.must('sh', ['-c', 'ls "$TMPDIR"/shop-*/unreached'])
  const before = unreached()
  const red = together.after(Object.assign({}, ...narrow.map(([, { fault }]) => fault)))
  expect(red.failing, red.text).toBe(narrow.length)
  expect(unreached()).toBe(before)

  const wide = hazards.filter(([, { runsAll }]) => runsAll)
  const { work, after } = projectWith(dialect, wide, 0)
  const version = () => ({ 'package.json': work.read('package.json').replace('1.0.0', '1.0.1') })
  for (const [at, [name, { fault }]] of wide.entries()) {
    const { outcome, text } = after(Object.keys(fault).length > 0 ? fault : version())
    expect([name, outcome, text]).toEqual([name, 'blocked', expect.stringContaining(`checks/${at}.test.js`)])
    work.git('reset', '-q', '--hard', 'HEAD^')
  }
}

/** Two test files, each with a module of its own. */
export function twoFiles(dialect: Dialect): Files {
  const files = ['a', 'b'].flatMap((name) => [
    [`${name}.cjs`, "module.exports = 'good'"],
    [`${name}.test.js`, testFile(dialect, name, `require('./${name}.cjs')`)],
  ])
  return Object.fromEntries(files)
}

/** What the report says of a harmless change to one module, after a first run. */
export function summaryOfEdit(dialect: Dialect, files: Files, script?: string) {
  const { after } = selectingProject(dialect, { ...twoFiles(dialect), ...files }, script)
  expect(after({ 'a.cjs': "module.exports = 'good' // 1" })).toMatchObject({ outcome: 'passed' })
  return after({ 'a.cjs': "module.exports = 'good' // 2" }).summary
}
