// What worked before `init` has to work after it, or `init` and `doctor` give the line that mends it.

import { expect, test } from 'vitest'
import type { Files } from '../../scripts/sandbox/sandbox.js'
import { unguarded } from './support.js'

const manifest = (more = {}) =>
  JSON.stringify({
    name: 'shop',
    version: '1.0.0',
    devDependencies: { 'push-guard': 'file:tools/push-guard.tgz' },
    ...more,
  })
const SHOP = { 'package.json': manifest(), 'tools/push-guard.tgz': '' }
const adviceFor = (files: Files) => unguarded({ ...SHOP, ...files }).work.guard(['init']).stdout
const image = (...lines: string[]) => ({ Dockerfile: ['FROM node:22', 'WORKDIR /app', ...lines].join('\n') })
const COPY = 'COPY tools/push-guard.tgz'

test.each([
  [image('COPY package*.json ./', 'RUN npm ci', 'COPY . .'), `line 3: ${COPY} tools/push-guard.tgz`],
  [
    image('COPY ["package.json", "yarn.lock", "/app/"]', 'RUN yarn --network-timeout 9000'),
    `line 3: ${COPY} /app/tools/push-guard.tgz`,
  ],
  [image('COPY package.json package.json', 'RUN npm install --omit=dev'), `line 3: ${COPY} tools/push-guard.tgz`],
  [image('COPY package.json yarn.lock ./', 'RUN yarn install --production'), 'line 3'],
  [image('RUN --mount=type=bind,source=package.json,target=package.json \\', '  # Why', '  npm ci'), 'line 3'],
  [
    {
      'ci/app.Dockerfile': '\ufefffrom node as base\r\ncopy --chown=node package.json .\r\nfrom base\r\nrun pnpm i\r\n',
    },
    'line 2',
  ],
  [{ ...image('COPY . .', 'RUN bun install'), '.dockerignore': '*\n!package.json\n' }, 'line: !tools/push-guard.tgz'],
])('an image that lacks the tarball is named: %j', (files, fix) => {
  expect(adviceFor(files)).toContain(fix)
})

test.each([
  image('COPY . .', 'RUN npm ci'),
  image('COPY tools tools', 'COPY package*.json ./', 'RUN npm ci'),
  image('COPY package*.json ./', 'RUN npm ci --omit=dev && npm install -g pm2'),
  { 'docs/Dockerfile': 'FROM node\nCOPY package.json .\nRUN npm install\n', 'docs/package.json': '{}' },
  { ...image('COPY . .', 'RUN npm ci'), '.dockerignore': '*.tgz\n' },
])('an image that builds is not: %j', (files) => {
  expect(adviceFor(files)).not.toContain('does not build')
})

test.each([
  { '.npmrc': 'ignore-scripts = true\r\n' },
  { '.yarnrc': '--install.ignore-scripts true\n', 'yarn.lock': '' },
  { 'pnpm-workspace.yaml': 'ignoreScripts: true\n', 'pnpm-lock.yaml': '' },
  { 'bunfig.toml': '[install]\nignoreScripts = true\n', 'bun.lock': '' },
])('where install scripts are off, init and doctor say what a teammate runs: %j', (files) => {
  const { work } = unguarded({ ...SHOP, ...files })
  for (const command of ['init', 'doctor']) {
    const { stdout } = work.guard([command])
    expect(stdout).toMatch(/turns install scripts off.*\s*Have each teammate run .*: npx guard init/)
    expect(stdout).not.toContain('live for teammates')
  }
})

test.each([
  { '.npmrc': '; ignore-scripts=true\nignore-scripts=false\n' },
  { '.npmrc': 'ignore-scripts=true\n', 'yarn.lock': '' },
])('and only there: %j', (files) => expect(adviceFor(files)).not.toContain('scripts off'))

test("the project's own package is packed as before, and uninstall leaves nothing behind", () => {
  const { work } = unguarded({ ...SHOP, 'tools/build.js': '' })
  work.guard(['init'])
  const [{ files }] = JSON.parse(work.must('npm', ['pack', '--dry-run', '--json']))
  expect(files.map(({ path }: { path: string }) => path)).toEqual(['package.json', 'tools/build.js'])
  work.guard(['uninstall'])
  expect(work.git('status', '-s')).toBe('')
})

test('a .gitignore beside the tarball stays in force, and a private package needs nothing', () => {
  expect(adviceFor({ 'tools/.gitignore': 'deploy.key\n' })).toContain('would be published with tools/push-guard.tgz')
  expect(adviceFor({ 'package.json': manifest({ private: true }) })).not.toContain('publish')
})
