// Applications as teams have them: a real PostgreSQL, a real code generator, Vitest 5, and Playwright without its browser.

import { chmodSync, existsSync } from 'node:fs'
import { createServer } from 'node:net'
import { delimiter } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { registryEnvironment } from '../../scripts/sandbox/environment.js'
import { check, linkRunner, manifest } from '../suite/support/suite.js'
import { project } from '../support/project.js'
import { settings } from '../support/shop.js'
import { fromCondaForge } from './support/install.js'
import { scriptRunners } from './support/runners.js'
import { expectBlocked, expectLands, toolProject } from './support/toolchains.js'

/** Listens on loopback, and counts who calls. */
async function listening() {
  const calls: unknown[] = []
  const server = createServer((socket) => calls.push(socket.destroy()))
  await new Promise((resolve) => server.listen(0, '127.0.0.1', () => resolve(undefined)))
  onTestFinished(() => void server.close())
  return { server, calls, port: (server.address() as { port: number }).port }
}

const BACKEND_TEST = `import os, psycopg
from cart import DISCOUNT

def test_discount():
    open(os.environ['HOME'] + '/ran', 'w')
    url = os.environ.get('DATABASE_URL') or open('.env').read().split('=')[1]
    assert psycopg.connect(url).execute('select 100 - %s', [DISCOUNT]).fetchone() == (90,)
`

it('a Python backend on PostgreSQL, and a JavaScript frontend', async () => {
  const [users, free] = [await listening(), await listening()]
  free.server.close()
  // PostgreSQL refuses to run as root, and takes a user namespace's word for who it is.
  const as = process.getuid?.() === 0 ? 'unshare --user --map-user=1000 --map-group=1000 ' : ''
  const backend = {
    dir: 'backend',
    env: { DATABASE_URL: `postgresql://shop@127.0.0.1:${free.port}/postgres` },
    setup: `test -e "$HOME/stopped" || { ${as}initdb -N -A trust -U shop .pg && ${as}pg_ctl -D .pg -l .pg/log -W -o "-p ${free.port} -h 127.0.0.1 -k ''" start; }`,
    ready: `pg_isready -h 127.0.0.1 -p ${free.port}`,
    teardown: `test ! -e .pg || ${as}pg_ctl -D .pg -m immediate stop`,
  }
  const made = toolProject(['python3', 'uv'], {
    ...settings({ suites: { backend, frontend: { dir: 'frontend' } } }),
    '.gitignore': 'node_modules\n.env\n.venv\n',
    'backend/.env': `DATABASE_URL=postgresql://me@127.0.0.1:${users.port}/mine`,
    'backend/pyproject.toml':
      '[project]\nname = "cart"\nversion = "1"\nrequires-python = ">=3.10"\ndependencies = ["pytest", "psycopg[binary]"]\n',
    'backend/cart.py': 'DISCOUNT = 10\n',
    'backend/test_cart.py': BACKEND_TEST,
    'frontend/package.json': manifest('node --test'),
    'frontend/till.test.js': "require('node:test')('opens', () => {})",
  })
  const { box, work } = made
  const withoutTools = work.env.PATH.split(delimiter).slice(0, 1).concat('/usr/bin', '/bin').join(delimiter)
  work.env.PATH += delimiter + fromCondaForge('postgresql', ['postgresql'])
  work.at('backend').must('uv', ['lock'])
  work.commit('Lock')
  expect(work.push().stderr).toMatch(/✓ backend \(1 passed.*\n.*– frontend/)
  work.commit('Break the discount', { 'backend/cart.py': 'DISCOUNT = 20\n' })
  expectBlocked(made, 'test_discount')
  expect(work.run('sh', ['-c', backend.ready]).status).not.toBe(0)

  box.write({ 'home/stopped': '', 'home/ran': null })
  work.commit('Mend it', { 'backend/cart.py': 'DISCOUNT = 10 # again\n' })
  expectBlocked(made, 'so no test was run')
  work.git('reset', '-q', '--hard', 'origin/main')
  work.commit('Change the frontend', { 'frontend/till.js': '' })
  expect(work.push(undefined, { env: { PATH: withoutTools } }).stderr).toMatch(/– backend .*\n.*✓ frontend \(1 passed/)
  await new Promise((resolve) => setTimeout(resolve, 100))
  expect([existsSync(box.at('home/ran').path), users.calls]).toEqual([false, []])
})

it('a client that postinstall generates follows the schema, and Vitest 5 causes no new install', () => {
  const schema = (field: string) => ({ 'cart.proto': `syntax = "proto3";\nmessage Cart { int32 ${field} = 1; }\n` })
  const test = (field: string) => ({
    'cart.test.mjs': `import { expect, it } from 'vitest'\nimport client from 'client'\nit('has the field', () => expect(client.Cart.prototype).toHaveProperty('${field}'))\n`,
  })
  const scripts = {
    test: 'vitest run',
    postinstall:
      'mkdir node_modules/client && pbjs -t static-module -w commonjs -o node_modules/client/index.js cart.proto',
  }
  const devDependencies = { vitest: '5', protobufjs: '7', 'protobufjs-cli': '1' }
  const made = project({
    ...schema('due'),
    ...test('due'),
    'package.json': JSON.stringify({ scripts, devDependencies }),
  })
  const { box, work } = made
  const node = fromCondaForge('node-24', ['nodejs=24'])
  box.write({ 'bin/npm': `#!/bin/sh\necho $1 >> "$HOME/npm"\nexec ${node}/npm "$@"\n` })
  chmodSync(box.at('bin/npm').path, 0o755)
  Object.assign(work.env, registryEnvironment(), { PATH: [box.at('bin').path, node, work.env.PATH].join(delimiter) })
  work.must('npm', ['install', '--package-lock-only', '--ignore-scripts'])
  work.commit('Lock')
  expectLands(made)
  work.commit('Rename the field', schema('total'))
  expectBlocked(made, 'has the field')
  work.commit('Take it back', { ...schema('due'), 'note.cfg': '' })
  expectLands(made)
  expect(box.read('home/npm').match(/^(?:ci|install)$/gm)).toEqual(['install', 'ci'])
})

it('a browser suite without its browser can not be checked, and starts no server', () => {
  const { box, work } = project(
    {
      'package.json': manifest('playwright test'),
      'playwright.config.js': `module.exports = { webServer: { command: 'touch "$HOME/served"', port: 1 } }`,
      'shop.spec.js': "require('@playwright/test').test('opens', async ({ page }) => {})",
    },
    { hooks: false },
  )
  const modules = `${scriptRunners()}/..`
  for (const name of ['playwright', '@playwright']) linkRunner(work, name, modules)
  work.commit('Add', { a: '' })
  expect(check(work).findings).toMatchObject([
    { level: 'error', fix: expect.stringMatching(/playwright install.*suites setting/) },
  ])
  expect(existsSync(box.at('home/served').path)).toBe(false)
})
