import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { delimiter, join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { check, linkRunner } from '../suite/support/suite.js'
import { GUARD } from '../support/project.js'
import { packageFiles, rootManifest, runsIn, workspace } from '../workspaces/support.js'
import { fromNpm } from './support/install.js'
import { expectBlocked, expectLands, toolProject } from './support/toolchains.js'

const shop = (version: string) => ({
  ...packageFiles('app', "assert.equal(require('@shop/cart'), 1)", { dependencies: { '@shop/cart': version } }),
  ...packageFiles('cart'),
  ...packageFiles('till'),
  '.gitignore': 'node_modules\n.yarn\n.pnp.*\n.turbo\n',
})
const code = (name: string, value: string) => ({ [`packages/${name}/index.js`]: `module.exports = ${value}\n` })

it.each([
  [
    'pnpm -r test',
    () => fromNpm('package-managers', ['pnpm@10', 'yarn@1']),
    { 'pnpm-workspace.yaml': 'packages: [packages/*]' },
  ],
  ['yarn workspaces foreach -At run test', () => fromNpm('yarn-berry', ['@yarnpkg/cli-dist@4']), {}],
])('%s tests what a change reaches, dependencies first', (test, install, files) => {
  const { work, ran } = workspace({ ...rootManifest({ test }), ...shop('workspace:*'), ...files })
  const env = { PATH: [install(), work.env.PATH].join(delimiter), YARN_ENABLE_TELEMETRY: '0' }
  work.must(test.slice(0, 4), ['install'], { env })
  work.commit('Lock')
  work.publish()
  work.commit('Change the cart', code('cart', '2 - 1'))
  expect([check(work, { env }).tests?.summary, ran()]).toEqual([expect.stringContaining('2 of 3'), ['cart', 'app']])
  work.commit('Break the app', code('cart', '2'))
  expect(check(work, { env }).text).toContain('(in packages/app) failed')
})

it('a cargo workspace tests the crates that a change reaches, and remembers those that passed', () => {
  const lib = (name: string, holds: string) => ({
    [`${name}/src/lib.rs`]: `pub const DUE: u32 = 90;
#[test]
fn ${name}_adds_up() {
    use std::io::Write;
    let log = std::fs::OpenOptions::new().create(true).append(true).open(concat!(env!("HOME"), "/ran"));
    log.unwrap().write_all(b"${name}\\n").unwrap();
    assert!(${holds});
}
`,
  })
  const crate = (name: string, more = '') => ({
    [`${name}/Cargo.toml`]: `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n[lib]\ndoctest = false\n${more}`,
    ...lib(name, 'true'),
  })
  const made = toolProject(['cargo'], {
    '.gitignore': 'node_modules\ntarget\nCargo.lock\n',
    'Cargo.toml': '[workspace]\nresolver = "2"\nmembers = ["app", "cart", "till"]\n',
    ...crate('app', '[dependencies]\ncart = { path = "../cart" }\n'),
    ...crate('cart'),
    ...crate('till'),
  })
  const ran = runsIn(made)
  const edit = (name: string, from: string, to: string) => ({
    [`${name}/src/lib.rs`]: made.work.read(`${name}/src/lib.rs`).replace(from, to),
  })
  made.work.commit('Check the cart', lib('app', 'cart::DUE == 90'))
  made.work.publish()
  made.work.commit('Change the cart', edit('cart', '= 90', '= 9 * 10'))
  expect([expectLands(made), ran()]).toEqual([expect.stringContaining('2 of 3 packages'), ['app', 'cart']])
  made.work.commit('Break the app', edit('cart', '9 * 10', '80'))
  expectBlocked(made, 'app_adds_up')
  ran()
  made.work.commit('Mend the app', lib('app', 'cart::DUE == 80'))
  expect([check(made.work).tests?.summary, ran()]).toEqual([expect.stringContaining('1 of 3 packages'), ['app']])
})

it('turbo chooses for itself, from a warm cache, the shared one that the user has linked, and GUARD_BASE', async () => {
  const asked: string[] = []
  const server = createServer((request, response) => {
    asked.push(request.url ?? '')
    response.statusCode = request.method === 'PUT' ? 200 : 404
    request.resume().on('end', () => response.end())
  })
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve))
  onTestFinished(() => void server.close())
  const root = (test: string) => ({
    'package.json': JSON.stringify({
      name: 'shop',
      packageManager: 'npm@11.0.0',
      workspaces: ['packages/*'],
      scripts: { test },
    }),
  })
  const { work, ran } = workspace({
    ...root('turbo run test'),
    ...shop('*'),
    'push-guard.json': '{"testCopy":[".turbo/config.json"]}',
    'turbo.json': '{"tasks":{"test":{"dependsOn":["^test"]}}}',
  })
  work.must('npm', ['install', '--offline'])
  linkRunner(work, 'turbo', join(fromNpm('turbo', ['turbo@2']), '..'))
  const apiUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  work.write({ '.turbo/config.json': JSON.stringify({ apiUrl, teamId: 'team_shop' }) })
  const env = {
    TURBO_TOKEN: 'made-up',
    TURBO_TELEMETRY_DISABLED: '1',
    TURBO_NO_UPDATE_NOTIFIER: '1',
    TURBO_API: apiUrl,
  }
  const tested = async (files: Record<string, string>) => {
    work.commit('Change', files)
    const { status, output } = await work.start(process.execPath, [GUARD, 'check', '--only', 'tests'], { env })
    expect({ status, output }).toMatchObject({ status: 0 })
    work.publish()
    return ran().toSorted()
  }
  expect(await tested({})).toEqual(['app', 'cart', 'till'])
  expect(asked.join()).toContain('teamId=team_shop')
  expect(await tested(code('till', '2'))).toEqual(['till'])
  await tested(root('TURBO_SCM_BASE=$GUARD_BASE turbo run test --affected --force'))
  expect(await tested(code('till', '3'))).toEqual(['till'])
})
