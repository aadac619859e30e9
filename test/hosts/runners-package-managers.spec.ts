import { delimiter } from 'node:path'
import { expect, it } from 'vitest'
import { packDependency } from '../suite/support/packages.js'
import { check } from '../suite/support/suite.js'
import { project } from '../support/project.js'
import { fromNpm } from './support/install.js'
import { scriptRunners } from './support/runners.js'

const classic = () => fromNpm('package-managers', ['pnpm@10', 'yarn@1'])
const berry = () => fromNpm('yarn-berry', ['@yarnpkg/cli-dist@4'])
const MANAGERS = [
  { name: 'npm', program: 'npm', install: () => '', sibling: '*', files: {} },
  {
    name: 'pnpm',
    program: 'pnpm',
    install: classic,
    sibling: 'workspace:*',
    files: { 'pnpm-workspace.yaml': 'packages:\n  - packages/*\n' },
  },
  { name: 'Yarn 1', program: 'yarn', install: classic, sibling: '*', files: {} },
  {
    name: 'Yarn 4',
    program: 'yarn',
    install: berry,
    sibling: 'workspace:*',
    files: { '.yarnrc.yml': 'nodeLinker: node-modules\n' },
  },
  { name: "Yarn 4 with Plug'n'Play", program: 'yarn', install: berry, sibling: 'workspace:*', files: {} },
  { name: 'bun', program: 'bun', install: scriptRunners, sibling: 'workspace:*', files: {} },
]
const TEST = `require('node:test')('adds up', () => {
  require('node:assert').match(process.env.npm_config_user_agent, new RegExp('^' + process.env.MANAGER))
  require('node:assert').equal(require('cart') + require('dep'), 3)
  require('node:assert').equal(require('node:fs').statSync(require.resolve('dep')).nlink, 1)
})`

it.each(MANAGERS)(
  'tests the commit of a $name workspace, not the working tree',
  ({ program, install, sibling, files }) => {
    const { box, work } = project({ '.gitignore': 'node_modules\ndist\n.yarn\n.pnp.*\n', ...files }, { hooks: false })
    const env = {
      PATH: [install(), work.env.PATH].filter(Boolean).join(delimiter),
      MANAGER: program,
      YARN_ENABLE_TELEMETRY: '0',
    }
    const use = (major: number) => {
      const dependencies = { cart: sibling, dep: packDependency(box, major).replace('../', '../../../') }
      const app = { name: 'app', version: '1.0.0', scripts: { test: 'till && node --test' }, dependencies }
      work.write({ 'packages/app/package.json': JSON.stringify(app) })
      work.must(program, ['install'], { env })
    }
    work.write({
      'package.json': JSON.stringify({ name: 'shop', private: true, workspaces: ['packages/*'] }),
      'packages/cart/package.json': JSON.stringify({
        name: 'cart',
        version: '1.0.0',
        bin: { till: 'dist/till.js' },
        scripts: { postinstall: 'node build.js' },
      }),
      'packages/cart/build.js':
        "const fs = require('fs'); fs.mkdirSync('dist', { recursive: true }); fs.writeFileSync('dist/till.js', '#!/usr/bin/env node\\n')",
      'packages/app/app.test.js': TEST,
    })
    const cart = (value: number) => ({ 'packages/cart/index.js': `module.exports = ${value}` })
    const verdict = () => {
      const before = work.git('status', '--porcelain', '--ignored')
      const { findings, tests } = check(work, { env })
      expect(work.git('status', '--porcelain', '--ignored')).toBe(before)
      return findings.map(({ message }) => message).join() || tests?.summary?.split(',')[0]
    }

    use(1)
    work.commit('Add', cart(2))
    expect(verdict()).toBe('1 passed')
    work.commit('Break the package', cart(9))
    work.write(cart(2))
    expect(verdict()).toBe('1 test failed')
    work.commit('Mend it', { a: '' })
    work.write(cart(9))
    expect(verdict()).toBe('1 passed')

    use(2)
    work.commit('Update the dependency', cart(1))
    use(1)
    expect(verdict()).toBe('1 passed')
  },
)
