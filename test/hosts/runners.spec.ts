import { symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { beforeAll, describe, expect, it } from 'vitest'
import type { Files } from '../../scripts/sandbox/sandbox.js'
import { packageFile } from '../../src/host/package-files.js'
import { type Cart, cartFiles, expectReplays, scriptCart } from '../suite/support/cart.js'
import { readTally } from '../suite/support/results.js'
import { expectFailuresOf, SAMPLES } from '../suite/support/samples.js'
import { check, checkouts, manifest } from '../suite/support/suite.js'
import { project } from '../support/project.js'
import { otherRunners, scriptRunners } from './support/runners.js'

const NAME = 'takes the discount off'
const PYTHON: Cart = {
  code: (due) => ({ 'src/cart.py': `due = ${due}\n`, 'pyproject.toml': '' }),
  test: (claim) => ({
    'tests/test_cart.py': `import cart\n\ndef test_discount():\n    assert cart.${claim.replace('is positive', '> 0').replace('is', '==')}\n`,
  }),
  other: { 'tests/test_other.py': 'def test_other():\n    assert False\n' },
}
const GO: Cart = {
  code: (due) => ({ 'go.mod': 'module shop\n\ngo 1.20\n', 'cart/cart.go': `package cart\n\nvar due = ${due}\n` }),
  test: (claim) => ({
    'cart/cart_test.go': `package cart\n\nimport "testing"\n\nfunc TestDiscount(t *testing.T) {\n\tif ${claim.replace('is positive', '<= 0').replace('is', '!=')} {\n\t\tt.Errorf("got %d", due)\n\t}\n}\n`,
  }),
  other: { 'other/other_test.go': 'package other\n\nimport "testing"\n\nfunc TestOther(t *testing.T) { t.Fail() }\n' },
}

beforeAll(() => {
  scriptRunners()
  otherRunners()
})

function runnerProject(script: string, files: Files) {
  const made = project({ 'package.json': manifest(script), ...files }, { hooks: false })
  const { box, work } = made
  const packages = script.startsWith('vitest') ? packageFile('node_modules') : dirname(scriptRunners())
  // Above the guard's checkout, which takes no packages from the working tree.
  symlinkSync(packages, join(box.path, 'node_modules'))
  return { ...made, env: otherRunners(work.env.PATH) }
}

it.each(Object.entries(SAMPLES))('names the failures of a real run of %s', (name, { command, files }) => {
  const { box, work, env } = runnerProject(command, {})
  work.commit('Add tests', files)
  const [finding] = check(work, { env }).findings
  const saved = work.must('cat', [finding?.fix?.split('Full output: ')[1] ?? ''])
  const tally = readTally(saved, checkouts({ box })[0], '')
  expectFailuresOf(name, tally)
  expect(finding).toMatchObject({
    level: 'block',
    message: expect.stringMatching(`^${tally.failures.length} tests? failed`),
  })
})

describe('the replay runs only the changed file', () => {
  it.each([
    ['jest --watchAll --coverage', scriptCart('', 'js'), NAME],
    ['mocha -w "test/*.js"', scriptCart('', 'js'), NAME],
    ['bun test --watch --coverage', scriptCart("import { it } from 'bun:test'"), NAME],
    ['playwright test --forbid-only', scriptCart("import { test as it } from '@playwright/test'"), NAME],
    ['pytest -q tests', PYTHON, 'test_discount'],
    ['go test ./...', GO, 'TestDiscount'],
  ])('with %s', (script, cart, name) => {
    const { work, env } = runnerProject(script, cartFiles(cart))
    expectReplays(work, cart, name, { ...env, CLAUDECODE: '1' })
  })
})

describe('new tests on the old code', () => {
  const TESTS = 'tests/test_cart.py'
  const OLD = `import os, cart\n\nclass TestCart:\n    kind = 'plain'\n    def test_old(self):\n        cart.seen = True\n        open(os.environ['HOME'] + '/runs', 'a').write('x')\n        assert cart.due('plain') == 100\n`
  const code = (rest: string) => ({
    'src/cart.py': `def due(kind):\n    return ${rest}\n`,
    'pytest.ini': '[pytest]\npythonpath = src\n',
  })

  function judged(added: string, others: Files = {}) {
    const { box, work, env } = runnerProject('pytest -q -k "not live" tests', {
      ...code('100'),
      [TESTS]: OLD,
      ...others,
    })
    work.commit('Fix', {
      ...code('90 if kind.isupper() else 100'),
      [TESTS]: `${OLD}    def test_new(self):\n        ${added}\n`,
    })
    box.write({ 'home/runs': '' })
    return { said: work.guard(['check'], { env }).output, runsOfOldTest: box.read('home/runs').length }
  }

  it('pytest runs only the new one, where that fails', () => {
    expect(judged("assert cart.due('SALE') == 90")).toEqual({
      said: expect.stringContaining('1 new test fails without this change'),
      runsOfOldTest: 1,
    })
  })

  it('a test that fails only because it runs alone shows nothing', () => {
    expect(judged('assert cart.seen').said).toContain('does not fail without that change')
  })

  it('a test that the command leaves out stays out', () => {
    const live = "assert cart.due('plain') == 100\n    def test_new_live(self):\n        assert cart.due('SALE') == 90"
    expect(judged(live).said).toContain('does not fail without that change')
  })

  it('a file that inherits the test may be the one that needs the change', () => {
    const heir = {
      'tests/test_sale.py': "import test_cart\n\nclass TestSale(test_cart.TestCart):\n    kind = 'SALE'\n",
    }
    expect(judged('assert cart.due(self.kind) == 100 - 10 * self.kind.isupper()', heir).said).toContain(
      '✓ test-changes (1 ',
    )
  })

  it('go runs only the new one, where that fails', () => {
    const old = {
      'cart/old_test.go': `package cart\n\nimport ("os"; "testing")\n\nfunc TestOld(t *testing.T) {\n\tif due == 100 { os.WriteFile(os.Getenv("HOME")+"/runs", []byte("old code"), 0o600) }\n}\n`,
    }
    const { box, work, env } = runnerProject('', { ...GO.code(100), ...old, 'package.json': null })
    box.write({ 'home/runs': '' })
    work.commit('Fix', { ...GO.code(90), ...GO.test('due is 90') })
    expect(work.guard(['check'], { env }).output).toContain('1 new test fails without this change')
    expect(box.read('home/runs')).toBe('')
  })
})

it.each(['jest --watchAll', 'mocha -w'])('runs %s once, and counts what passed', (script) => {
  const cart = scriptCart('', 'js')
  const { work } = runnerProject(script, {})
  work.commit('Add tests', { ...cart.code(90), ...cart.test('due is 90') })
  expect(check(work).tests).toMatchObject({ outcome: 'passed', summary: expect.stringMatching(/^1 passed, /) })
})

it.each([
  ['bun test --watch', "import { it } from 'bun:test'"],
  ['playwright test --ui', "import { test as it } from '@playwright/test'"],
])('runs %s once, and counts what passed', (script, header) => {
  const cart = scriptCart(header)
  const { work } = runnerProject(script, {})
  work.commit('Add tests', { ...cart.code(90), ...cart.test('due is 90') })
  expect(check(work).tests).toMatchObject({ outcome: 'passed', summary: expect.stringMatching(/^1 passed, /) })
})

it('stops mocha when its own settings make it watch', () => {
  const { work } = runnerProject('mocha', { '.mocharc.json': '{ "watch": true }' })
  work.commit('Add tests', { 'test/a.js': "it('works', () => {})" })
  expect(check(work).findings).toMatchObject([{ level: 'error', message: expect.stringContaining('watch mode') }])
})
