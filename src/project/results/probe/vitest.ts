// A reporter on Vitest's command line would replace those of the project, so we listen where it calls them all.

import { readdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Report, ReportedTest } from '../types.js'
import { REQUEST } from './recorder/log.js'
import { recordVitest } from './recorder/vitest.js'
import { errorText, mainScript, startReport, versionIn } from './report.js'

interface Task {
  name: string
  /** Of a suite or file. */
  tasks?: Task[]
  result?: { state: string; errors?: unknown[] }
}

interface FileTask extends Task {
  filepath: string
  projectName?: string
}

export interface Vitest {
  config: { bail?: number; dangerouslyIgnoreUnhandledErrors?: boolean }
  state: { getFiles(): FileTask[]; getUnhandledErrors(): { type?: string }[] }
  report: (this: Vitest, event: string, ...args: unknown[]) => Promise<void>
}

function errorOf({ result }: Task): string | undefined {
  if (result?.state !== 'fail' || !result.errors?.length) return undefined
  return errorText(result.errors[0]).replace(/^.{0,5}(?:- Expected|\+ Received).*/gm, '')
}

function testsOf(task: Task, file: string, groups: readonly string[]): ReportedTest[] {
  const path = [...groups, task.name]
  const inner = task.tasks?.flatMap((child) => testsOf(child, file, path))
  const named = { file, name: path.join(' > ') }
  const error = errorOf(task)
  // A suite has an error of its own when one of its hooks fails.
  if (error !== undefined) return [{ ...named, outcome: 'failed', error }, ...(inner ?? [])]
  return inner ?? [{ ...named, outcome: task.result?.state === 'pass' ? 'passed' : 'skipped' }]
}

function testsOfFile(task: FileTask): ReportedTest[] {
  const { filepath: file, projectName, tasks = [] } = task
  const tests = tasks.flatMap((child) => testsOf(child, file, projectName ? [projectName] : []))
  const error = errorOf(task)
  return error === undefined ? tests : [{ file, name: file, outcome: 'failed', error, isWholeFile: true }, ...tests]
}

function reportOf({ state, config }: Vitest): Report {
  const tests = state.getFiles().flatMap(testsOfFile)
  const unhandled = state.getUnhandledErrors().map((thrown): ReportedTest => {
    const name = `${thrown.type ?? 'Unhandled Error'}: ${errorText(thrown).split('\n')[0]}`
    return { name, outcome: 'failed', error: '' }
  })
  const stoppedEarly = !!config.bail && tests.some(({ outcome }) => outcome === 'failed')
  return { tests: config.dangerouslyIgnoreUnhandledErrors ? tests : [...tests, ...unhandled], stoppedEarly }
}

/** Its class is exported only from a chunk of its bundle, and only since Vitest 3. */
async function findClass(home: string): Promise<{ prototype: Vitest } | undefined> {
  const folder = join(home, 'dist/chunks')
  const chunk = readdirSync(folder).find((name) => /^cli-api\..*\.js$/.test(name)) ?? ''
  const exported: unknown[] = Object.values(await import(pathToFileURL(join(folder, chunk)).href))
  return exported.find(
    (value): value is { prototype: Vitest } => typeof value === 'function' && value.name === 'Vitest',
  )
}

export function watchVitest(): void {
  const script = mainScript()
  if (!script.endsWith('/vitest/vitest.mjs')) return
  const finish = startReport('vitest')
  const record = REQUEST && recordVitest(versionIn(dirname(script)))
  const listen = ({ prototype }: { prototype: Vitest }): void => {
    record?.(prototype)
    const { report } = prototype
    prototype.report = function (event, ...args) {
      if (event === 'onTestRunEnd') finish(() => reportOf(this))
      return report.call(this, event, ...args)
    }
  }
  findClass(dirname(script))
    .then((found) => found && listen(found))
    .catch(() => undefined)
}
