// What the scripts share that judge real projects with their suites running.

import { resolve } from 'node:path'
import type { Report } from '../../src/core/report.js'
import { printable } from '../../src/core/text.js'
import { packageFile } from '../../src/host/package-files.js'
import { registryEnvironment } from '../sandbox/environment.js'
import type { Folder } from '../sandbox/sandbox.js'

/** Judges HEAD as a push of one commit. `guard` is the program of another version. */
export function judgeHead(work: Folder, guard = packageFile('dist/guard.js')): Report {
  const args = ['check', '--range', 'HEAD~..HEAD', '--only', 'tests,test-changes', '--json']
  // Some suites fail below a hidden folder.
  const env = { ...registryEnvironment(), XDG_CACHE_HOME: resolve(work.path, '../cache') }
  return JSON.parse(work.run(process.execPath, [resolve(guard), ...args], { env }).stdout) as Report
}

export function isHeld({ findings }: Report): boolean {
  return findings.some(({ level }) => level === 'hold')
}

export function describe({ rules, findings }: Report): string {
  const outcomes = rules.map(({ rule, outcome, summary = '', ms = 0 }) => `${rule} ${outcome} in ${ms} ms ${summary}`)
  const found = findings.map(({ kind, level, message, replay }) =>
    [level, kind ?? message.slice(0, 200), replay && `(old test: ${replay.outcome})`].filter(Boolean).join(' '),
  )
  return printable([...outcomes, ...new Set(found)].join('; '))
}
