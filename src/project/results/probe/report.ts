import { readFileSync, realpathSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { ProbeReport, Report } from '../types.js'
import { preloadFlag } from './flag.js'

/** The probe is copied to `node_modules/probe.js` in the folder for reports. */
export const FOLDER = join(__dirname, '..')

// Tests may replace these.
const write = writeFileSync
const { stringify } = JSON
const ID = `${process.pid}-${Date.now()}`
let reports = 0

/** A fault of ours must not reach the tests. It leaves a report unfinished, which is then not used. */
export function quietly<Result>(work: () => Result): Result | undefined {
  try {
    return work()
  } catch {
    return undefined
  }
}

/** The real path of the script that Node was started with, with forward slashes. */
export function mainScript(): string {
  return quietly(() => realpathSync(process.argv[1] ?? '-').replace(/\\/g, '/')) ?? ''
}

export function versionIn(packageFolder: string): string {
  return (JSON.parse(readFileSync(join(packageFolder, 'package.json'), 'utf8')) as { version: string }).version
}

/** Tests see the variables that they would without us, and a runner that a test starts does not report. */
export function leaveEnvironment(): void {
  const others = (process.env['NODE_OPTIONS'] ?? '').replace(preloadFlag(__filename), '').trim()
  if (others) process.env['NODE_OPTIONS'] = others
  else delete process.env['NODE_OPTIONS']
}

/** Notes that a run has started, and gives the function that finishes its report. */
export function startReport(runner: string, run?: string): (read: () => Report) => void {
  const id = `${ID}-${reports++}`
  const finish = (read: () => Report): void =>
    quietly(() => {
      const report: ProbeReport = { runner, run: run ?? id, ...read() }
      write(join(FOLDER, `${id}.report`), stringify(report))
    })
  leaveEnvironment()
  finish(() => ({}))
  return finish
}

/** Anything can be thrown. */
export function errorText(thrown: unknown): string {
  const { name = 'Error', message, diff = '' } = Object(thrown) as Record<string, string | undefined>
  return message === undefined ? String(thrown) : `${name}: ${message}\n${diff}`
}
