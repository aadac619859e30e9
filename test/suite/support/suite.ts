import { existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import type { Files, Folder, Project, ProjectOptions, RunOptions } from '../../../scripts/sandbox/sandbox.js'
import type { Report } from '../../../src/core/report.js'
import { packageFile } from '../../../src/host/package-files.js'
import { project } from '../../support/project.js'

export function manifest(script: string, more: object = {}) {
  return JSON.stringify({ name: 'shop', version: '1.0.0', scripts: { test: script }, ...more })
}

/** A project whose suite is a shell script. Each run adds its folder to the sandbox's file `runs`. */
export function shellSuite(script: string, files: Files = {}, options: ProjectOptions & { settings?: object } = {}) {
  const settings = JSON.stringify({ test: 'sh suite.sh', ...options.settings })
  const suite = `pwd >> "$HOME/../runs"\n${script}\n`
  const made = project({ 'push-guard.json': settings, 'suite.sh': suite, ...files }, { hooks: false, ...options })
  const runs = () => (existsSync(join(made.box.path, 'runs')) ? made.box.read('runs').trim().split('\n') : [])
  return { ...made, runs }
}

/** What `guard check` says, by default of the tests alone. */
export function check(work: Folder, { only = 'tests', ...options }: RunOptions & { only?: string } = {}) {
  const { stdout, output } = work.guard(['check', '--json', '--only', only], options)
  if (!stdout.startsWith('{')) throw new Error(output)
  const report = JSON.parse(stdout) as Report
  return { ...report, tests: report.rules.find(({ rule }) => rule === 'tests'), text: JSON.stringify(report.findings) }
}

/** The replay's outcome on each finding about a test. */
export function replays(work: Folder, options: RunOptions = {}) {
  return check(work, { only: 'test-changes', ...options }).findings.flatMap(({ replay }) => replay ?? [])
}

/** The roots of the guard's own checkouts. */
export function checkouts({ box }: Pick<Project, 'box'>, name = 'work') {
  const folder = join(box.path, 'home/.cache/push-guard/checkouts')
  const below = (path: string) => (existsSync(path) ? readdirSync(path).map((inner) => join(path, inner)) : [])
  const slots = below(folder).flatMap(below)
  return slots.map((slot) => join(slot, 'files', name)).filter((root) => existsSync(root))
}

/** Puts a runner that is installed elsewhere into the sandbox's node_modules. That lies above the project and its checkouts, so both find it. */
export function linkRunner(work: Folder, name: string, from = packageFile('node_modules')) {
  const modules = join(work.env['HOME'] ?? '', '../node_modules')
  mkdirSync(join(modules, '.bin'), { recursive: true })
  symlinkSync(join(from, name), join(modules, name))
  symlinkSync(join(from, '.bin', name), join(modules, '.bin', name))
}
