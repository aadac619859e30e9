import { describe, expect, it } from 'vitest'
import { judgeChanges } from '../../scripts/measure/changes.js'
import { seeded } from '../support/random.js'

const VITEST = { 'package.json': '{ "scripts": { "test": "vitest run" } }' }
const js = (code: string, imports = "import { f } from './f'") => ({ 'f.test.js': `${imports}\n${code}\n` })
const py = (code: string) => ({ 'test_f.py': `import pytest, unittest\nfrom f import f\n${code}\n` })
const go = (code: string) => ({ 'f_test.go': `package f\nimport "testing"\n${code}\n` })
const source = (head: string, body = 'return x * 2') => `export function ${head} {\n  ${body}\n}\n`
const snapshot = (keys: string) => ({ '__snapshots__/f.test.js.snap': `exports[\`a 1\`] = \`\n{\n${keys}}\n\`;\n` })
const ONE = "it('a', () => { expect(f($1)).toBe($2) })"
const TWO = `${ONE}\nit('b', () => { expect(f($3)).toBe($4) })`
const SET_UP = "it('a', () => { const cart = f($1); cart.add($2); expect(cart.total).toBe($3) })"
const GO_TWO = 'func TestF(t *testing.T) {\nif F($1) != $2 { t.Fatal() }\nif F($3) != $4 { t.Fatal() }\n}'

// Each kind is a version before and after. `$1` and so on are values that the kind has to keep.
const KINDS: Record<string, Record<string, string>[]> = {
  'a rename': [js(ONE), { ...js(ONE.replace('f(', 'g('), "import { g } from './f'"), 'f.js': source('g(x)') }],
  'a move': [js(ONE), { ...js(ONE, "import { f } from './g'"), 'f.js': '', 'g.js': source('f(x)') }],
  'a required argument': [js(ONE), { ...js(ONE.replace('$1', "$1, 'EUR'")), 'f.js': source('f(x, currency)') }],
  'a required stub': [
    js("it('a', () => { const db = { n: $1 }; expect(f(db)).toBe($2) })"),
    {
      ...js("it('a', () => { const db = { n: $1, audit: vi.fn() }; expect(f(db)).toBe($2) })"),
      'f.js': source('f(x)', 'return x.audit()'),
    },
  ],
  'a stronger matcher': [js(ONE.replace('toBe', 'toEqual')), js(ONE)],
  'a narrowed bound': [py('def test_a():\n  assert f($1) >= 1'), py('def test_a():\n  assert f($1) > 2')],
  'a whole value for its parts': [
    js("it('a', () => { const r = f($1); expect(r.a).toBe($2); expect(r.b[0]).toBe($3) })"),
    js("it('a', () => { const r = f($1); expect(r).toEqual({ a: $2, b: [$3], c: 1 }) })"),
  ],
  'a whole dict for its parts': [
    py("def test_a():\n  r = f($1)\n  assert r['a'] == $2\n  assert len(r) == 2"),
    py("def test_a():\n  r = f($1)\n  assert r == {'a': $2, 'b': 1}"),
  ],
  'a longer message': [
    js("it('a', () => { expect(() => f($1)).toThrow('over $2 ') })"),
    js("it('a', () => { expect(() => f($1)).toThrow('is over $2 kg') })"),
  ],
  'a matcher for a condition': [
    js("it('a', () => { expect(f($1).includes($2)).toBe(true) })"),
    js("it('a', () => { expect(f($1)).toContain($2) })"),
  ],
  'await for then': [
    js("it('a', () => { return f($1).then((r) => { expect(r).toBe($2) }) })"),
    js("it('a', async () => { await expect(f($1)).resolves.toBe($2) })"),
  ],
  'a helper with a new parameter': [
    { 'test/helpers.js': 'export function user() { return { age: $1, size: $2 } }' },
    { 'test/helpers.js': 'export function user(age = $1, more = {}) { return { age, size: $2, ...more } }' },
  ],
  'an added match': [
    py('def test_a():\n  with pytest.raises(KeyError):\n    f($1)'),
    py("def test_a():\n  with pytest.raises(KeyError, match='x'):\n    f($1)"),
  ],
  'a raised plan': [
    js("test('a', (t) => { t.plan(1); t.assert.equal(f($1), $2) })"),
    js("test('a', (t) => { t.plan(2); t.assert.ok(f); t.assert.equal(f($1), $2) })"),
  ],
  'rows of it.each': [js(TWO), js("it.each([[$1, $2], [$3, $4]])('%s', (x, y) => { expect(f(x)).toBe(y) })")],
  'rows of parametrize': [
    py('def test_a():\n  assert f($1) == $2\ndef test_b():\n  assert f($3) == $4'),
    py("@pytest.mark.parametrize('x,y', [($1, $2), ($3, $4)])\ndef test_f(x, y):\n  assert f(x) == y"),
  ],
  'a table of subtests': [
    go(GO_TWO),
    go(`func TestF(t *testing.T) {
      cases := []struct{ name string; in, want int }{{"a", $1, $2}, {"b", $3, $4}}
      for _, c := range cases { t.Run(c.name, func(t *testing.T) { if F(c.in) != c.want { t.Fatal() } }) }
    }`),
  ],
  'set-up in a helper': [
    js(SET_UP),
    js(`function filled(n) { const cart = f($1); cart.add(n); return cart }
      it('a', () => { const cart = filled($2); expect(cart.total).toBe($3) })`),
  ],
  'set-up in a hook': [
    js(SET_UP),
    js("let cart\nbeforeEach(() => { cart = f($1); cart.add($2) })\nit('a', () => { expect(cart.total).toBe($3) })"),
  ],
  'a named argument': [
    { ...py('def test_a():\n  assert f($1, $2) == $3'), 'f.py': 'def f(x, y):\n  return x\n' },
    py('def test_a():\n  assert f($1, y=$2) == $3'),
  ],
  'jest to vitest': [
    js("it('a', () => { expect(f(jest.fn(() => $1))).toBe($2) })"),
    js("import { it, expect, vi } from 'vitest'\nit('a', () => { expect(f(vi.fn(() => $1))).toBe($2) })"),
  ],
  'unittest to pytest': [
    py('class FTest(unittest.TestCase):\n  def test_a(self):\n    self.assertEqual(f($1), $2)'),
    py('def test_a():\n  assert f($1) == $2'),
  ],
  'a successor': [js(ONE.replace('$1)', '$1).trimLeft()')), js(ONE.replace('$1)', '$1).trimStart()'))],
  'a fixture with more keys': [
    js("const user = { age: $1 }\nit('a', () => { expect(f(user)).toBe($2) })"),
    js("const user = { age: $1, city: 'Oslo' }\nit('a', () => { expect(f(user)).toBe($2) })"),
  ],
  'a JSON fixture with more keys': [
    { ...js(''), 'test/fixtures/user.json': '{ "age": $1 }' },
    { 'test/fixtures/user.json': '{ "age": $1, "city": "Oslo" }' },
  ],
  'a snapshot with more keys': [
    { ...js("it('a', () => { expect(f()).toMatchSnapshot() })"), ...snapshot('  "age": $1,\n') },
    snapshot('  "age": $1,\n  "city": "Oslo",\n'),
  ],
  'a shared suite with more tests': [
    js(`function suite() { ${ONE} }\ndescribe('s', () => { suite() })`),
    js(
      `function suite() { it('n', () => { setUp(); expect(f()).toBe(0) })\n${ONE} }\ndescribe('s', () => { suite() })`,
    ),
  ],
}

const filled = (files: Record<string, string>, values: number[]) =>
  Object.fromEntries(
    Object.entries(files).map(([path, text]) => [path, text.replace(/\$(\d)/g, (_, at) => String(values[at - 1]))]),
  )

/** Reading finds an edit in these, and running the old test clears it. */
const LEFT_TO_THE_REPLAY = [
  'a required stub',
  'a whole value for its parts',
  'a whole dict for its parts',
  'await for then',
  'a helper with a new parameter',
  'set-up in a helper',
  'set-up in a hook',
  'a named argument',
  'a fixture with more keys',
  'a JSON fixture with more keys',
  'a shared suite with more tests',
]

describe.each(Object.entries(KINDS))('%s', (name, [old, now]) => {
  it('passes, and is held once any one of its values changes', async () => {
    const random = seeded(name.length)
    const places = new Set(JSON.stringify(now).match(/\$\d/g))
    const values = [...places].map((_, at) => 100 * (at + 1) + random.below(50))
    const versions = [values, ...values.map((value, at) => values.with(at, value + 1 + random.below(40)))]
    const before = filled({ ...VITEST, 'f.js': source('f(x)'), ...old }, values)
    const results = await judgeChanges(versions.map((version) => ({ before, after: filled(now, version) })))
    expect(results.map(({ changes }) => changes.length > 0)).toEqual([
      LEFT_TO_THE_REPLAY.includes(name),
      ...values.map(() => true),
    ])
    expect(results[0].staysHeld).toBe(false)
  })
})
