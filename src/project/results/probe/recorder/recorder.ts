// Decides whose a use is: one test file's, the whole run's, or only the runner's own business.

import { existsSync, realpathSync } from 'node:fs'
import { basename, dirname, resolve, sep } from 'node:path'
import { errorText, FOLDER, quietly } from '../report.js'
import { callers } from './callers.js'
import { log, REQUEST } from './log.js'

/** `load` runs a file as a module, and `ask` is for all that tells whether it is there. */
export type Access = 'load' | 'read' | 'list' | 'ask'

const INSTALLED = /[\\/]node_modules(?:$|[\\/])/
const CACHE = /[\\/]node_modules[\\/]\.(?:cache|vite)/
/** Vite reads these into one another, so no module of a test stands for an inner one. */
const STYLESHEET = /\.(?:p?css|s[ac]ss|less|styl)$/
/** Vite writes this file for a moment. What it was made from is recorded in its place. */
const BUNDLED_SETTINGS = /\.timestamp-\d+-\w+\.mjs$/
// Tests may replace these, or count their calls.
const [exists, realpath, cwd] = [existsSync, realpathSync.native, process.cwd.bind(process)]
const [nameOf, folderOf, absolute] = [basename, dirname, resolve]

/** Also for a path that does not exist. */
function realPathOf(path: string): string {
  if (exists(path)) return realpath(path)
  return folderOf(path) === path ? path : absolute(realPathOf(folderOf(path)), nameOf(path))
}

const isWithin = (folder: string, path: string): boolean => path === folder || path.startsWith(folder + sep)

export class Recorder {
  private readonly seen = new Set<string>()
  /** The temporary folders that test files have made. */
  private readonly made: { test?: string; folder: string }[] = []
  private isBusy = false

  constructor(readonly currentTest: () => string | undefined) {}

  /** Does the recorder's own work, which is not recorded. A fault in it is a doubt. */
  aside(work: () => void): void {
    if (this.isBusy) return
    this.isBusy = true
    try {
      work()
    } catch (error) {
      quietly(() => log({ test: this.currentTest(), kind: 'doubt', what: `the recorder failed: ${errorText(error)}` }))
    } finally {
      this.isBusy = false
    }
  }

  doubt(what: string): void {
    const { isRunner, isForAll } = callers(!!this.currentTest())
    const test = isForAll ? undefined : this.currentTest()
    if (test || !isRunner) log({ test, kind: 'doubt', what })
  }

  madeFolder(path: string): void {
    this.made.push({ test: this.currentTest(), folder: realPathOf(absolute(cwd(), path)) })
  }

  use(access: Access, given: string): void {
    const current = this.currentTest()
    const path = absolute(cwd(), given)
    const key = `${current} ${access} ${path}`
    if (this.seen.has(key) || isWithin(FOLDER, path) || BUNDLED_SETTINGS.test(path)) return
    const real = realPathOf(path)
    if (INSTALLED.test(real) && !CACHE.test(real)) {
      if (access !== 'ask') log({ kind: 'installed', what: real })
      this.seen.add(key)
      return
    }
    const { isRunner, isForAll } = access === 'load' ? { isRunner: false, isForAll: false } : callers(!!current)
    const test = isForAll ? undefined : current
    const isInProject = isWithin(REQUEST?.root ?? '', real)
    // Elsewhere the runner reads its caches. Without a test it reads modules, which workers then load.
    const readsSource = access === 'read' && isInProject && !CACHE.test(real)
    if (isRunner && !(readsSource && (test || STYLESHEET.test(real)))) return
    if (!isForAll) this.seen.add(key)
    if (this.made.some((made) => made.test === test && isWithin(made.folder, real))) return
    const isThere = exists(real)
    // A module that a plugin makes up has no file.
    if (access === 'load' && !isThere) return
    if (isInProject) log({ test, kind: isThere ? 'found' : 'missing', what: access === 'list' ? real + sep : real })
    else if (test && !isWithin(real, REQUEST?.root ?? '')) log({ test, kind: 'doubt', what: `it uses ${real}` })
  }
}
