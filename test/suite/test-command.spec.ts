import { describe, expect, it } from 'vitest'
import { planSuite } from '../../src/project/test-command/plan.js'
import { narrowSteps } from '../../src/suite/replay/narrow.js'
import { project } from '../support/project.js'
import { filesOf } from './support/snapshot.js'
import { check, linkRunner, manifest } from './support/suite.js'

const PLACEHOLDER = 'echo "Error: no test specified" && exit 1'
const plan = (files: Record<string, string>) => planSuite(filesOf(files), '', undefined)
const withScripts = (scripts: object) => plan({ 'package.json': JSON.stringify({ scripts }) })

describe('what is run', () => {
  it.each([
    [{}, 'no package.json'],
    [{ 'package.json': '{}' }, 'no test script'],
    [{ 'package.json': manifest(PLACEHOLDER) }, 'placeholder'],
  ])('is nothing for %j', async (files, why) => {
    expect(await plan(files)).toEqual({ skipped: expect.stringContaining(why) })
  })

  it('names a package.json that is not JSON', async () => {
    await expect(plan({ 'package.json': '{' })).rejects.toThrow('package.json is not valid JSON')
  })

  it('names a pnpm-workspace.yaml that is not YAML', async () => {
    const planned = plan({ 'pnpm-workspace.yaml': 'packages: [a' })
    await expect(planned).rejects.toThrow(/^pnpm-workspace.yaml is not valid YAML: .*line 1.*$/)
  })

  it.each([
    { 'package.json': '{"workspaces":["./packages/*/","!packages/old"]}' },
    { 'package.json': manifest(PLACEHOLDER, { workspaces: { packages: ['packages/{a,b}'] } }) },
    {
      'pnpm-workspace.yaml':
        '# all\r\npackages:\r\n  # ours\r\n  - \'packages/**\' # deep\r\n\r\n  - "!**/old"\r\ncatalog:\r\n  - tools\r\n',
    },
    { 'pnpm-workspace.yaml': '\ufeffours: &ours\n- packages/a\npackages: *ours\n' },
    { 'pnpm-workspace.yaml': 'packages: [packages/*, "!packages/old"]' },
  ])("is each package's script in the workspace %j", async (root) => {
    const packages = { 'packages/a': 'jest', 'packages/b': PLACEHOLDER, 'packages/old': 'jest', tools: 'jest' }
    const files = Object.fromEntries(
      Object.entries(packages).map(([at, test]) => [`${at}/package.json`, manifest(test)]),
    )
    expect(await plan({ ...root, ...files })).toMatchObject({ steps: [{ folder: 'packages/a', script: 'test' }] })
  })

  it.each([
    [{ test: 'jest --watchAll -w 2' }, 'jest -w 2'],
    [{ test: 'NODE_ENV=test vitest watch' }, 'NODE_ENV=test vitest run'],
    [{ test: 'node --test --watch "a b"' }, 'node --test "a b"'],
    [{ test: 'cross-env A=1 mocha -w 2>&1' }, 'cross-env A=1 mocha 2>&1'],
    [{ pretest: 'tsc', test: 'npm run unit -- --watch', unit: 'jest' }, 'tsc && jest'],
  ])('leaves watch mode out of %j', async (scripts, line) => {
    expect(await withScripts(scripts)).toMatchObject({ steps: [{ line }] })
  })

  it.each(['jest --watchAll=false', 'vitest --watch false', 'vitest run watch', 'npm test', 'grep -w jest a'])(
    'leaves %s alone',
    async (test) => {
      expect(await withScripts({ test })).toMatchObject({ steps: [{ script: 'test' }] })
    },
  )

  it('counts and names the failures of every package, with real runners asked to watch', () => {
    const { work } = project({ 'package.json': '{"workspaces":["a","b"]}' }, { hooks: false })
    linkRunner(work, 'vitest')
    const test = (from: string, name: string) =>
      `import { it } from '${from}'\nit('${name}', () => { throw new Error('no stock') })`
    work.commit('Add', {
      'a/package.json': manifest('vitest watch'),
      'a/x.test.mjs': test('vitest', 'sells'),
      'b/package.json': manifest('node --test --watch', { name: 'b' }),
      'b/y.test.mjs': test('node:test', 'buys'),
    })
    const { tests, findings } = check(work)
    expect(tests).toMatchObject({ outcome: 'blocked', failing: 2 })
    const error = expect.stringContaining('no stock')
    expect(findings).toMatchObject([
      { message: '2 tests failed', details: ['a/x.test.mjs > sells', error, 'b/y.test.mjs > buys', error] },
    ])
  })
})

describe('a replay of one file', () => {
  it.each([
    [
      'eslint . && tsc && mocha -r ./setup.js --recursive test && tsd',
      'test/a.js',
      'tsc && mocha -r ./setup.js --recursive ./test/a.js',
    ],
    ['node --import tsx --test "test/**/*.ts"', 'test/a.ts', 'node --import tsx --test ./test/a.ts'],
    ['vitest run -u --project core', '-$(x).js', "vitest run --project core './-$(x).js' --reporter=default"],
    ['vitest && python -m pytest -q tests', 'tests/test_a.py', 'python -m pytest -q ./tests/test_a.py'],
    ['go test -race ./...', 'cart/a_test.go', 'go test -race ./cart'],
    ['tsc && mocha dist/test', 'test/a.ts', undefined],
    ['jest a && jest b', 'a/a.js', undefined],
    ['cd app && jest', 'app/a.js', undefined],
    ['node --test', 'test_a.py', undefined],
    ['make test', 'test/a.js', undefined],
  ])('narrows %s', (does, file, line) => {
    expect(narrowSteps([{ folder: '', script: 'test', does }], [file])?.[0]?.step.does).toBe(line)
  })
})

it.each([
  ['{\n  "compilerOptions": {\n    "noEmit": true\n  }\n}', 'jest --'],
  ['{\n  "compilerOptions": {\n    // "noEmit": true\n  }\n}', 'tsc -p spec.json && jest --'],
])('leaves tsc out of a run of one file only where it writes nothing: %j', async (settings, start) => {
  const planned = await plan({ 'package.json': manifest('tsc -p spec.json && jest'), 'spec.json': settings })
  const [narrowed] = narrowSteps('steps' in planned ? planned.steps : [], ['cart.test.js']) ?? []
  expect(narrowed?.step.does.slice(0, start.length)).toBe(start)
})
