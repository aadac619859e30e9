// What may last of a JavaScript project's output: that of an incremental tsc, and the caches of turbo and nx.

import { existsSync } from 'node:fs'
import { join, posix, relative, sep } from 'node:path'
import { filesAt, readJson } from '../../../host/files.js'
import type { CheckedOut, LastingOutput } from '../ecosystem.js'
import { commandsStarting, contentOf } from '../signs.js'

const TASK_CACHE = /(?:^|\/)\.(?:turbo|nx)\/(?:cache|workspace-data)$/
const EMITTED = /\.(?:[cm]?jsx?|d\.[cm]?ts|json)(?:\.map)?$/
const SOURCES = ['.ts', '.tsx', '.mts', '.cts']
const BUILD_FILE = /(?:^|\/)(?:package\.json|[jt]sconfig[\w.-]*\.json|[^/]*[.-]lock[\w.]*|[^/]*build[^/]*)$/

interface BuildInfo {
  /** Only an incremental build lists them. TypeScript before 5.6 has this inside `program`. */
  fileNames?: string[]
  options?: { outDir?: string; declarationDir?: string }
  program?: BuildInfo
}

/** As in `test -d dist || tsc`, which would take any old output for good. */
function surelyCompiles(checkout: CheckedOut): boolean {
  const asksForFiles = commandsStarting(checkout, /^(?:test|\[\[?)$/).length > 0
  return !asksForFiles && commandsStarting(checkout, /^(?:tsc|tsgo|vue-tsc)$/).length > 0
}

/** tsc does not write again what its record says it wrote, so the two last together or not at all. */
function outputRecordedIn({ root }: CheckedOut, record: string, untracked: readonly string[]): string[] {
  const stored = readJson<BuildInfo>(join(root, record))
  const { fileNames, options = {} } = stored?.program ?? stored ?? {}
  if (!fileNames) return []
  const folders = [options.outDir, options.declarationDir].flatMap((path) =>
    path ? join(root, record, '..', path) : [],
  )
  const isUntracked = (path: string): boolean => untracked.some((top) => `${path}/`.startsWith(`${top}/`))
  const inFolders = [...filesAt(folders)].map(({ path }) => relative(root, path).replaceAll(sep, '/'))
  const hasSource = (path: string): boolean =>
    SOURCES.some((extension) => existsSync(join(root, path.replace(EMITTED, extension))))
  const emitted = options.outDir ? inFolders.filter(isUntracked) : [...inFolders, ...untracked.filter(hasSource)]
  return [record, ...emitted.filter((path) => EMITTED.test(path))]
}

export const compilerOutput: LastingOutput = {
  find(checkout, untracked) {
    const near = surelyCompiles(checkout) ? untracked.flatMap((path) => [path, ...contentOf(checkout.root, path)]) : []
    const records = near.filter((path) => posix.basename(path).endsWith('.tsbuildinfo'))
    return [
      // Beside its cache, turbo writes each task's output.
      ...untracked
        .flatMap((path) => (/\.(?:turbo|nx)$/.test(path) ? contentOf(checkout.root, path) : path))
        .filter((path) => TASK_CACHE.test(path)),
      ...records.flatMap((record) => outputRecordedIn(checkout, record, untracked)),
    ]
  },
  outdatedBy(changes) {
    // tsc leaves the output of a source that is gone.
    const startsAnew = !changes || changes.some(({ path, after }) => !after || BUILD_FILE.test(path))
    return (path) => startsAnew && !TASK_CACHE.test(path)
  },
}
