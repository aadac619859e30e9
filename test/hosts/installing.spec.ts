// The packed tarball under each real package manager. No Docker engine is used: a Dockerfile's steps are replayed in a folder.

import { cpSync, mkdirSync, readdirSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { afterAll, beforeAll, expect, it } from 'vitest'
import { registryEnvironment } from '../../scripts/sandbox/environment.js'
import { Folder, Sandbox } from '../../scripts/sandbox/sandbox.js'
import { packageFile } from '../../src/host/package-files.js'
import { project } from '../support/project.js'
import { fromNpm } from './support/install.js'
import { scriptRunners } from './support/runners.js'

const classic = () => fromNpm('package-managers', ['pnpm@10', 'yarn@1'])
const berry = () => fromNpm('yarn-berry', ['@yarnpkg/cli-dist@4'])
const MANAGERS = [
  {
    name: 'npm',
    tools: () => '',
    lock: 'package-lock.json',
    frozen: 'npm ci',
    production: 'npm ci --omit=dev',
    guard: 'npx --no guard',
    pack: 'npm pack',
  },
  {
    name: 'pnpm',
    tools: classic,
    lock: 'pnpm-lock.yaml',
    frozen: 'pnpm install --frozen-lockfile',
    production: 'pnpm install --prod',
    guard: 'pnpm guard',
    pack: 'pnpm pack',
  },
  {
    name: 'Yarn 1',
    tools: classic,
    lock: 'yarn.lock',
    frozen: 'yarn --frozen-lockfile',
    production: 'yarn --production',
    guard: 'yarn guard',
    pack: 'yarn pack',
  },
  {
    name: 'Yarn 4',
    tools: berry,
    lock: 'yarn.lock',
    frozen: 'yarn --immutable',
    production: 'yarn workspaces focus --production',
    guard: 'yarn guard',
    pack: 'yarn pack',
  },
  {
    name: 'bun',
    tools: scriptRunners,
    lock: 'bun.lock',
    frozen: 'bun install --frozen-lockfile',
    production: 'bun install --production',
    guard: 'bun run guard',
    pack: 'bun pm pack',
  },
]

let shelf: Sandbox
let tarball: string
beforeAll(() => {
  shelf = new Sandbox()
  const args = ['pack', '--silent', '--ignore-scripts', '--pack-destination', shelf.path]
  tarball = join(shelf.path, new Folder(packageFile(), shelf.env).must('npm', args))
})
afterAll(() => shelf.remove())

it.each(MANAGERS)(
  '$name: installs, images and packing work after init',
  ({ tools, lock, frozen, production, guard, pack }) => {
    const { box, work, remote } = project(
      {
        '.gitignore': 'node_modules\n.yarn\n.pnp.*\n',
        'package.json': JSON.stringify({ name: 'shop', version: '1.0.0' }),
        'push-guard.json': '{ "protectedBranches": ["main"] }',
        Dockerfile: `FROM node\nCOPY package.json ${lock} ./\nRUN ${frozen}\n`,
      },
      { hooks: false },
    )
    const env = {
      ...registryEnvironment(),
      PATH: [tools(), work.env.PATH].filter(Boolean).join(delimiter),
      YARN_ENABLE_TELEMETRY: '0',
    }
    // A cache would hold the tarball, and a new image has none.
    const cacheOf = ({ path }: Folder) =>
      Object.fromEntries(
        ['npm_config_cache', 'YARN_CACHE_FOLDER', 'BUN_INSTALL_CACHE_DIR'].map((name) => [name, `${path}-cache`]),
      )
    const sh = (at: Folder, line: string) => at.must('sh', ['-c', line], { env: { ...env, ...cacheOf(at) } })
    const clone = (name: string) => {
      box.git('clone', '-q', 'remote.git', name)
      return box.at(name)
    }
    cpSync(tarball, work.at('tools/push-guard.tgz').path)
    sh(work, `${frozen.split(' ')[0]} add -D push-guard@file:tools/push-guard.tgz`)
    const [, from, to] = /above its line 2: COPY (\S+) (\S+)/.exec(sh(work, `${guard} init`)) ?? []
    work.commit('Add push-guard')
    work.publish()

    const mate = clone('mate')
    sh(mate, frozen)
    expect(mate.git('status', '-s')).toBe('')
    expect(mate.push(['--force', 'origin', 'HEAD~:main']).stderr).toContain('protected')
    expect(remote.tip('main')).toBe(work.tip('HEAD'))
    sh(clone('server'), production)

    const image = box.at('image')
    mkdirSync(image.path)
    for (const name of ['package.json', lock]) cpSync(work.at(name).path, image.at(name).path)
    expect(() => sh(image, frozen)).toThrow('exited')
    cpSync(work.at(from).path, image.at(to).path)
    sh(image, frozen)

    sh(work, pack)
    const packed = readdirSync(work.path).find((name) => name.endsWith('.tgz'))
    expect(work.must('tar', ['-tf', `${packed}`])).not.toMatch(/githooks\/\w|push-guard\.tgz/)
  },
)
