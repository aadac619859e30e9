import { quietly } from '../report.js'
import { log, withoutLeftOut } from './log.js'
import { Recorder } from './recorder.js'
import { watchAddons, watchProcess, watchScripts } from './watch.js'
import { recordInWorkers } from './workers.js'

interface Config {
  coverage: { enabled?: boolean; thresholds?: object }
  globalSetup?: string[]
  shard?: unknown
  pool: string
  isolate?: boolean
  poolOptions?: Record<string, { isolate?: boolean; singleFork?: boolean; singleThread?: boolean } | undefined>
}

interface Project {
  config: Config
  vite: { config: { configFileDependencies: string[] } }
}

interface Specification {
  moduleId: string
  pool: string
  project: Project
}

interface Vitest extends Project {
  projects: Project[]
  start: (this: Vitest, ...args: unknown[]) => unknown
  runFiles: (this: Vitest, specifications: Specification[], ...args: unknown[]) => unknown
}

const KNOWN_VERSIONS = /^[345]\./

function hasOwnModules({ pool, project: { config } }: Specification): boolean {
  const { isolate = config.isolate, singleFork, singleThread } = config.poolOptions?.[pool] ?? {}
  return ['forks', 'threads'].includes(pool) && isolate !== false && !singleFork && !singleThread
}

function mustRunWhole(vitest: Vitest): boolean {
  const { coverage, shard } = vitest.config
  const hasThreshold = coverage.enabled && Object.keys(coverage.thresholds ?? {}).length > 0
  return !!hasThreshold || !!shard || [vitest, ...vitest.projects].some(({ config }) => config.globalSetup?.length)
}

/** In the main process, before the settings are loaded. It gives what is to be done once Vitest's class is found. */
export function recordVitest(version: string): ((prototype: object) => void) | undefined {
  if (!KNOWN_VERSIONS.test(version)) return undefined
  const recorder = new Recorder(() => undefined)
  watchProcess(recorder)

  const begin = (vitest: Vitest): void => {
    if (mustRunWhole(vitest)) return
    for (const project of [vitest, ...vitest.projects]) {
      // They are bundled by native code.
      for (const path of project.vite.config.configFileDependencies) recorder.aside(() => recorder.use('load', path))
      project.config.coverage.enabled = false
    }
    recordInWorkers('vitest')
    const { runFiles } = vitest
    vitest.runFiles = function (specifications, ...args) {
      const chosen = quietly(() => {
        watchScripts(recorder)()
        const sharing = specifications.filter((specification) => !hasOwnModules(specification))
        for (const { moduleId } of sharing) log({ test: moduleId, kind: 'doubt', what: 'it shares its modules' })
        return withoutLeftOut(specifications, ({ moduleId }) => moduleId)
      })
      if (!chosen) recorder.aside(() => log({ kind: 'doubt', what: 'the recorder failed' }))
      return runFiles.call(this, chosen ?? specifications, ...args)
    }
  }
  return (prototype) => {
    const { start } = prototype as Vitest
    ;(prototype as Vitest).start = function (...args) {
      quietly(() => begin(this))
      return start.apply(this, args)
    }
  }
}

export function recordVitestWorker(): void {
  const globals = globalThis as { __vitest_worker__?: { filepath?: string } }
  let test: string | undefined
  const recorder = new Recorder(() => (test = globals.__vitest_worker__?.filepath ?? test))
  watchProcess(recorder)
  watchAddons(recorder)
  watchScripts(recorder)
}
