import { isAbsolute, join } from 'node:path'
import { type Configs, onJestConfigs, type ProjectConfig } from '../jest-configs.js'
import { onRequire, withExport } from '../loading.js'
import { mainScript, quietly, versionIn } from '../report.js'
import { log, withoutLeftOut } from './log.js'
import { Recorder } from './recorder.js'
import { watchProcess, watchScripts } from './watch.js'
import { recordInWorkers, takeWorkerRole } from './workers.js'

interface Sequencer {
  sort: (this: Sequencer, tests: { path: string }[]) => unknown
}

const KNOWN_VERSIONS = /^(?:29|30)\./

/** These are loaded once for all of a worker's test files, and Node reads an ES module among them unseen. */
function hasOwnParts({ resolver, runner, testRunner, testEnvironment, transform }: ProjectConfig): boolean {
  const parts = [resolver, runner, testRunner, testEnvironment, ...transform.map(([, path]) => path)]
  return parts.some((path) => path && isAbsolute(path) && !path.includes('node_modules'))
}

function mustRunWhole({ globalConfig, configs }: Configs): boolean {
  const { collectCoverage, coverageThreshold, shard, testSequencer } = globalConfig
  const setsUp = [globalConfig, ...configs].some(({ globalSetup, globalTeardown }) => globalSetup ?? globalTeardown)
  const isUsual = /@jest[\\/]test-sequencer/.test(testSequencer) && !configs.some(hasOwnParts)
  return (collectCoverage && !!coverageThreshold) || !!shard || setsUp || !isUsual
}

/** In a worker, and in the main process, which runs the tests itself when they are few. */
export function recordJestTests(): Recorder {
  let test: string | undefined
  const recorder = new Recorder(() => test)
  watchProcess(recorder)
  onRequire((exports, request) => {
    if (isAbsolute(request) && request.endsWith('.node')) recorder.aside(() => recorder.doubt('it loads native code'))
    if (request !== '@jest/transform') return undefined
    // Each test file starts with a new transformer, and a cache that holds only that file.
    const { createScriptTransformer } = exports as { createScriptTransformer: (...args: unknown[]) => unknown }
    return withExport(exports, 'createScriptTransformer', (config: unknown, cache?: Map<string, string>) => {
      if (cache?.size === 1) {
        ;[test] = cache.keys()
        takeWorkerRole()
        recorder.aside(() => recorder.use('load', test as string))
      }
      return createScriptTransformer(config, cache)
    })
  })
  return recorder
}

/** In the main process, before the settings are loaded. */
export function recordJest(): void {
  const script = mainScript()
  if (!/\/jest(?:-cli)?\/bin\/jest\.js$/.test(script) || !KNOWN_VERSIONS.test(versionIn(join(script, '../..')))) return
  const recorder = recordJestTests()

  const begin = (read: Configs): Configs => {
    if (mustRunWhole(read)) throw new Error('every test file has to run')
    watchScripts(recorder)()
    const sequencer = (require(read.globalConfig.testSequencer) as { default: { prototype: Sequencer } }).default
      .prototype
    const { sort } = sequencer
    sequencer.sort = function (tests) {
      return sort.call(this, quietly(() => withoutLeftOut(tests, ({ path }) => path)) ?? tests)
    }
    recordInWorkers('jest')
    return { ...read, globalConfig: Object.freeze({ ...read.globalConfig, collectCoverage: false }) }
  }
  onJestConfigs((read) => {
    const changed = quietly(() => begin(read))
    if (!changed) recorder.aside(() => log({ kind: 'doubt', what: 'its settings need every test file' }))
    return changed ?? read
  })
}
