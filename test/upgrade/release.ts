// The last release, built from this repository's history, and clones that move from it to today's build.

import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { registryEnvironment } from '../../scripts/sandbox/environment.js'
import { Folder, type Project, type RunOptions } from '../../scripts/sandbox/sandbox.js'
import type { Finding } from '../../src/core/report.js'
import { packageFile } from '../../src/host/package-files.js'

const COMMIT = '03030fe353480b4de9663acf4bb8ffb5061f84b8'
export const RELEASE = packageFile('.hosts', `release-${COMMIT.slice(0, 7)}`)

/** Builds it once for each clone, with its own lockfile and build script. */
export function buildRelease() {
  if (existsSync(RELEASE)) return
  try {
    execFileSync('git', ['cat-file', '-e', COMMIT], { cwd: packageFile(), stdio: 'ignore' })
  } catch {
    throw new Error(`This test needs commit ${COMMIT}. In a shallow clone, run: git fetch --unshallow`)
  }
  mkdirSync(packageFile('.hosts'), { recursive: true })
  const draft = new Folder(mkdtempSync(`${RELEASE}-`), { ...(process.env as Folder['env']), ...registryEnvironment() })
  try {
    const env = { ...draft.env, GIT_INDEX_FILE: join(draft.path, 'index') }
    const git = (...args: string[]) => execFileSync('git', args, { cwd: packageFile(), env })
    git('read-tree', COMMIT)
    git('checkout-index', '--all', `--prefix=${draft.path}/`)
    draft.must('npm', ['ci', '--prefix', '.', '--ignore-scripts', '--include=dev', '--prefer-offline', '--no-audit'])
    draft.must(process.execPath, ['scripts/build.js'])
    const tools = readdirSync(draft.at('node_modules').path).filter((name) => name !== 'husky')
    draft.write(Object.fromEntries(tools.map((name) => [`node_modules/${name}`, null])))
    if (!existsSync(RELEASE)) renameSync(draft.path, RELEASE)
  } finally {
    rmSync(draft.path, { recursive: true, force: true })
  }
}

const BIN = 'node_modules/push-guard/dist/guard.js'

/** Runs whichever version the project has installed. It does not block, since a model's server may be in this process. */
export const guard = (work: Folder, args: string[], options?: RunOptions) =>
  work.start(process.execPath, [BIN, ...args], options)

export const json = async (work: Folder, ...args: string[]) =>
  JSON.parse((await guard(work, [...args, '--json'])).stdout)

export function installRelease(work: Folder, ...flags: string[]) {
  mkdirSync(work.at('node_modules').path)
  symlinkSync(RELEASE, work.at('node_modules/push-guard').path)
  work.must(process.execPath, [BIN, 'init', ...flags])
}

/** Installs the release in a project that has no guard, and publishes what its `init` wrote. */
export function adoptRelease(work: Folder, ...flags: string[]) {
  installRelease(work, ...flags)
  work.commit('Add push-guard')
  work.publish()
}

/** What a package manager's install does: it swaps the package, and runs the prepare script. */
export function upgrade(work: Folder) {
  rmSync(work.at('node_modules/push-guard').path)
  work.linkGuard()
  work.must(process.execPath, [BIN, 'init', '--prepare'])
}

/** A person's yes to the installed version's `guard allow`. */
export function allow(work: Folder) {
  const terminal = packageFile('test/upgrade/stand-in-terminal.cjs')
  work.must(process.execPath, ['--require', terminal, BIN, 'allow'], { input: 'y\n' })
}

const BRANCHES = 'refs/heads/held/*'
const branchesIn = (folder: Folder) => folder.git('for-each-ref', 'refs/heads/held/')
const pushAll = (work: Folder) => work.start('git', ['push', 'origin', `${BRANCHES}:${BRANCHES}`])

/** Pushes every `held/` branch, sees that nothing arrives, and returns what the push was held for. */
export async function pushHeld({ work, remote }: Project): Promise<Finding[]> {
  const before = branchesIn(remote)
  const { stderr } = await pushAll(work)
  const { report } = (await json(work, 'status')).last
  expect(report.verdict, stderr).toBe('hold')
  expect(branchesIn(remote)).toBe(before)
  return report.findings.filter(({ level }: Finding) => level === 'hold')
}

export async function expectToLand({ work, remote }: Project) {
  const { status, stderr } = await pushAll(work)
  expect(status, stderr).toBe(0)
  expect(branchesIn(remote)).toBe(branchesIn(work))
}
