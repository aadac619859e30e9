import { join } from 'node:path'
import { expect, it } from 'vitest'
import { GUARD } from '../../scripts/sandbox/sandbox.js'
import { onTerminal } from '../../scripts/sandbox/terminal.js'
import { manifest } from '../suite/support/suite.js'
import { expectBlocked, expectLands, expectVerdicts, toolProject } from './support/toolchains.js'

const ALLOW = { 'push-guard.json': '{"knownFailures":"allow"}' }
const IGNORED = { '.gitignore': 'node_modules\ntarget\nCargo.lock\n' }
const crate = (name: string, more = '') => `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n${more}`

it('Go, beside a test script at the same root', () => {
  const code = (due: number) => ({ 'cart/cart.go': `package cart\n\nvar due = ${due}\n` })
  const made = toolProject(['go'], {
    ...code(90),
    'go.mod': 'module shop\n\ngo 1.20\n',
    'cart/cart_test.go':
      'package cart\n\nimport "testing"\n\nfunc TestDiscount(t *testing.T) {\n\tif due != 90 {\n\t\tt.Fail()\n\t}\n}\n',
    'package.json': manifest('node till.js'),
    'till.js': '',
  })
  expectVerdicts(made, code, 'TestDiscount')
  made.work.commit('Break the till', { 'till.js': 'throw new Error("no change")' })
  expectBlocked(made, 'no change')
})

it("Go shows a package's result under guard test while the next one still runs", async () => {
  const test = (name: string, imports: string, body: string) => ({
    [`${name}/${name}_test.go`]: `package ${name}\nimport ("testing"; ${imports})\nfunc TestIt(t *testing.T) { ${body} }\n`,
  })
  const waits =
    'for { if seen, _ := os.ReadFile(os.Getenv("SCREEN")); bytes.Contains(seen, []byte("shop/cart")) { return } }'
  const { box, work } = toolProject(['go'], {
    'go.mod': 'module shop\n\ngo 1.20\n',
    'push-guard.json': '{"testTimeout":120}',
    ...test('cart', '', ''),
    ...test('till', '"bytes"; "os"', waits),
  })
  const screen = join(box.path, 'screen')
  const command = ['script', '-qefc', `node ${GUARD} test`, screen]
  const { status, text } = await onTerminal(work, command, { env: { SCREEN: screen } })
  expect([status, text]).toEqual([0, expect.stringMatching(/ok\s+shop\/cart[^]*ok\s+shop\/till/)])
})

it('Go, where a test of the base panics before the others have run', () => {
  const code = (due: number) => ({ 'cart.go': `package shop\n\nvar due = ${due}\n` })
  const tests = [
    'TestNeverWorked(t *testing.T) { panic(1) }',
    'TestDiscount(t *testing.T) { if due != 90 { panic(due) } }',
  ]
  const made = toolProject(['go'], {
    ...code(90),
    'go.mod': 'module shop\n\ngo 1.20\n',
    ...ALLOW,
    'cart_test.go': ['package shop\nimport "testing"', ...tests].join('\nfunc '),
  })
  expectVerdicts(made, code, 'TestDiscount')
})

it("a cargo workspace keeps a target of its own, and never builds into the user's", () => {
  const code = (due: number) => ({ 'cart/src/lib.rs': `pub const DUE: u32 = ${due};\n` })
  const made = toolProject(['cargo'], {
    ...IGNORED,
    ...code(90),
    'Cargo.toml': crate('shop', '[workspace]\nmembers = ["cart"]\n'),
    'src/lib.rs': '',
    'cart/Cargo.toml': crate('cart'),
    'cart/tests/cart.rs': `#[test]
fn takes_the_discount_off() {
    assert_eq!(cart::DUE, 90);
    assert!(!std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../target/from-the-user").exists());
    std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/../target/written"), "").unwrap();
}
`,
  })
  made.work.must('cargo', ['test', '--workspace'])
  made.work.write({ 'target/from-the-user': '' })
  expectVerdicts(made, code, 'takes_the_discount_off', { env: { CARGO_TARGET_DIR: join(made.work.path, 'target') } })
})

it('Maven, where the base already has a failing test', () => {
  const code = (due: number) => ({
    'src/main/java/shop/Cart.java': `package shop;\nclass Cart { static int due() { return ${due}; } }\n`,
  })
  const made = toolProject(['mvn'], {
    ...IGNORED,
    ...code(90),
    ...ALLOW,
    'pom.xml': `<project>
  <modelVersion>4.0.0</modelVersion><groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>
  <properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
  <dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency></dependencies>
</project>
`,
    'src/test/java/shop/CartTest.java': `package shop;
public class CartTest {
  @org.junit.Test public void takesTheDiscountOff() { org.junit.Assert.assertEquals(90, Cart.due()); }
  @org.junit.Test public void neverWorked() { org.junit.Assert.fail(); }
}
`,
  })
  made.work.commit('Add a note', { 'note.cfg': '' })
  expect(expectLands(made)).toContain('shop.CartTest.neverWorked')
  made.work.commit('Break the discount', code(80))
  made.work.write(code(90))
  expectBlocked(made, 'shop.CartTest.takesTheDiscountOff')
})

it("a Makefile's test target", () => {
  const code = (due: number) => ({ due: `${due}\n` })
  const made = toolProject(['make'], {
    ...code(90),
    Makefile: 'test:\n\tgrep 90 due || (echo wrong discount; exit 1)\n',
  })
  expectVerdicts(made, code, 'wrong discount')
})
