import type { EventEmitter } from 'node:events'
import type { ReportedTest } from '../types.js'
import { onRequire } from './loading.js'
import { errorText, leaveEnvironment, quietly, startReport } from './report.js'

interface Runnable {
  file?: string
  type?: string
  parent?: Runnable
  titlePath(): string[]
}

interface Mocha {
  options: { bail?: boolean }
  run: (this: Mocha, ...args: unknown[]) => EventEmitter
  loadFilesAsync?: (this: Mocha, ...args: unknown[]) => unknown
}

function listen(runner: EventEmitter, bails: boolean): void {
  const finish = startReport('mocha')
  const tests: ReportedTest[] = []
  let stoppedEarly = false
  const note = (test: Runnable, outcome: ReportedTest['outcome'], error?: string): unknown =>
    quietly(() =>
      tests.push({ file: test.file ?? test.parent?.file, name: test.titlePath().join(' > '), outcome, error }),
    )
  runner.on('pass', (test: Runnable) => note(test, 'passed'))
  runner.on('pending', (test: Runnable) => note(test, 'skipped'))
  runner.on('fail', (test: Runnable, thrown: unknown) => {
    // A failed hook takes the rest of its group with it.
    stoppedEarly ||= bails || test.type === 'hook'
    note(test, 'failed', quietly(() => errorText(thrown)) ?? '')
  })
  runner.once('end', () => finish(() => ({ tests, stoppedEarly })))
}

export function watchMocha(): void {
  let isWatched = false
  onRequire((exports) => {
    if (isWatched || typeof exports !== 'function' || exports.name !== 'Mocha') return
    isWatched = true
    const mocha = exports.prototype as Mocha
    const { run, loadFilesAsync } = mocha
    // A test may run a Mocha of its own.
    let isRunning = false
    mocha.run = function (...args) {
      leaveEnvironment()
      const runner = run.apply(this, args)
      if (isRunning) return runner
      isRunning = true
      quietly(() =>
        listen(
          runner.once('end', () => (isRunning = false)),
          !!this.options.bail,
        ),
      )
      return runner
    }
    if (!loadFilesAsync) return
    mocha.loadFilesAsync = function (...args) {
      leaveEnvironment()
      return loadFilesAsync.apply(this, args)
    }
  })
}
