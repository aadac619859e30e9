// The events of `go test -json`.

import type { TestResult } from '../runners/types.js'

interface Event {
  Action?: string
  Package?: string
  Test?: string
  Output?: string
}

const OUTCOMES: Record<string, TestResult['outcome']> = { pass: 'passed', fail: 'failed', skip: 'skipped' }

function eventIn(line: string): Event {
  try {
    return { ...(JSON.parse(line) as Event) }
  } catch {
    // Before Go 1.24, a package that does not build is reported as text.
    return { Output: line && `${line}\n` }
  }
}

/** The tests, and what `go test` would have printed: package by package, and unless `isVerbose` only for tests that did not pass. */
export function readGoEvents(text: string, isVerbose: boolean): { tests: TestResult[]; printed: string } {
  const events = text.split('\n').map(eventIn)
  const tests = events.flatMap(({ Action = '', Package: file, Test: name }) => {
    const outcome = OUTCOMES[Action]
    return name && outcome ? [{ file, name, outcome }] : []
  })
  // A package that does not build has no tests to speak for it.
  for (const { Package: file, Test } of events.filter(({ Action }) => Action === 'fail')) {
    const isExplained = Test || tests.some((test) => test.file === file && test.outcome === 'failed')
    if (file && !isExplained) tests.push({ file, name: file, outcome: 'failed' })
  }
  const quiet = new Set(tests.filter(({ outcome }) => outcome !== 'failed').map(({ file, name }) => `${file} ${name}`))
  const byPackage = new Map<string | undefined, string>()
  for (const { Package, Test, Output = '' } of events) {
    const isShown = isVerbose || !(quiet.has(`${Package} ${Test}`) || Output === 'PASS\n')
    if (isShown) byPackage.set(Package, (byPackage.get(Package) ?? '') + Output)
  }
  return { tests, printed: [...byPackage.values()].join('') }
}

/** Gives the function that takes each line of events as it comes, and tells what `go test` would print at that point. */
export function followGoEvents(isVerbose: boolean): (line: string) => string {
  const waiting = new Map<string | undefined, string>()
  return (line) => {
    const { Action = '', Package, Test } = eventIn(line)
    const ofPackage = `${waiting.get(Package) ?? ''}${line}\n`
    const isShown = isVerbose || !Package || (!Test && Action in OUTCOMES)
    waiting.set(Package, isShown ? '' : ofPackage)
    return isShown ? readGoEvents(ofPackage, isVerbose).printed : ''
  }
}
