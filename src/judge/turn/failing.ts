// Whether the tests are worse off than before a turn.

import type { Report } from '../../core/report.js'
import type { Failing } from './record.js'

/** Undefined unless the tests are red. Under a failed run, the lines that are not indented name its first failures. */
export function failingIn({ rules, findings }: Report, tree: string): Failing | undefined {
  const tests = rules.find(({ rule }) => rule === 'tests')
  if (tests?.outcome !== 'blocked') return undefined
  const blocks = findings.filter(({ rule, level }) => rule === 'tests' && level === 'block')
  const names = blocks.flatMap(({ details = [] }) => details).filter((line) => !/^\s|^and \d+ more$/.test(line))
  return { tree, count: tests.failing ?? 0, names: tests.failing ? names : [] }
}

export function isWorse(now: Failing, before: Failing | undefined): boolean {
  // A suite that names no failure did not get as far as its tests, which is the worst that it can do.
  if (!before || before.count === 0) return !before
  if (now.count === 0) return true
  if ([now, before].some(({ count, names }) => names.length < count)) return now.count > before.count
  // A file that failed to load stands for all its tests.
  const failedBefore = (name: string): boolean => before.names.some((old) => `${name} > `.startsWith(`${old} > `))
  return !now.names.every(failedBefore)
}
