import { log, withoutLeftOut } from './log.js'
import { Recorder } from './recorder.js'
import { watchAddons, watchProcess, watchScripts } from './watch.js'

/** Starts to record the process of one test file. False if that file need not run. */
export function recordNodeTest(test: string): boolean {
  if (withoutLeftOut([test], (file) => file).length === 0) return false
  const options = [...process.execArgv, process.env['NODE_OPTIONS']].join(' ')
  if (/--(?:experimental-)?loader/.test(options)) log({ test, kind: 'doubt', what: 'it has a loader of its own' })
  const recorder = new Recorder(() => test)
  watchProcess(recorder)
  watchAddons(recorder)
  watchScripts(recorder)
  return true
}
