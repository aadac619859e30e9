// The JUnit XML files that a command writes into the project. One that was there before, untouched, never counts.

import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join, posix, resolve } from 'node:path'
import picomatch from 'picomatch'
import type { TestNamer } from '../../project/results/junit.js'
import type { Report } from '../../project/results/types.js'

const NOT_SEARCHED = ['.git', 'node_modules']

function filesBelow(top: string, depth: number, inner = ''): string[] {
  if (depth === 0 || !statSync(join(top, inner), { throwIfNoEntry: false })?.isDirectory()) return []
  return readdirSync(join(top, inner), { withFileTypes: true }).flatMap((entry) => {
    const path = posix.join(inner, entry.name)
    if (!entry.isDirectory()) return entry.isFile() ? [path] : []
    return NOT_SEARCHED.includes(entry.name) ? [] : filesBelow(top, depth - 1, path)
  })
}

/** Each file that matches, with what shows that it was written again. */
function versions(cwd: string, pattern: string): Map<string, string> {
  const { base, glob } = picomatch.scan(pattern)
  const top = resolve(cwd, base)
  const depth = glob.includes('**') ? Infinity : glob.split('/').length
  const matches = glob && picomatch(glob, { dot: true })
  const paths = matches ? filesBelow(top, depth).filter((path) => matches(path)) : ['']
  const found = new Map<string, string>()
  for (const path of paths.map((inner) => join(top, inner))) {
    const stats = statSync(path, { bigint: true, throwIfNoEntry: false })
    if (stats?.isFile()) found.set(path, `${stats.ino} ${stats.size} ${stats.mtimeNs}`)
  }
  return found
}

export interface Written {
  reports: Report[]
  /** An old file is left, as when a build tool finds a task up to date, so the reports may not have every test. */
  leftSomeOut: boolean
}

/** To be called before the command. It gives the function that reads what the command wrote. */
export function watchReportFiles(cwd: string, pattern: string, nameOf?: TestNamer): () => Promise<Written> {
  const before = versions(cwd, pattern)
  return async () => {
    const after = [...versions(cwd, pattern)]
    const fresh = after.filter(([path, version]) => before.get(path) !== version)
    if (fresh.length === 0) return { reports: [], leftSomeOut: false }
    const { readJUnit } = await import('../../project/results/junit.js')
    const reports = fresh.map(([path]) => readJUnit(readFileSync(path, 'utf8'), nameOf))
    return { reports, leftSomeOut: fresh.length < after.length }
  }
}
