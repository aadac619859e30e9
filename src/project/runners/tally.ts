import { posix } from 'node:path'
import { pathToFileURL } from 'node:url'
import { stripVTControlCharacters } from 'node:util'
import type { Report } from '../results/types.js'
import { RUNNERS } from './index.js'
import { errorLines } from './lines.js'
import type { Runner } from './runner.js'
import type { Failure, Tally } from './types.js'

const MAX_LINE = 1000
const MAX_PACKAGES = 500
/** What pnpm ("packages/a test: ") and turbo ("a:test: ") put before each line of a package's output. */
const PACKAGE_PREFIX = /^(?:([\w@./-]+) test[\w:-]*|([\w@./-]+):test[\w:-]*):(?: |$)/
/** What npm ("> a@1.0.0 test", and since 12 "npm notice run a@1.0.0 test") and Yarn 1 print above a package's output. */
const SCRIPT_BANNER = /^(?:(?:>|npm notice run) (?:\S+ )?test[\w:-]*|yarn run v1\.[\d.]+)$/m
/** Stands for the checkout's own folder while the output is read. */
const ROOT = '<root>/'
const GAVE_UP = /ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL|^ *ERROR +run failed: command/m

export function testsCounted({ passed = 0, failed = 0, skipped = 0, failures }: Tally): number {
  return passed + skipped + Math.max(failed, failures.length)
}

export function sumTallies(tallies: readonly Tally[]): Tally {
  const sum = (key: 'passed' | 'failed' | 'skipped'): number | undefined =>
    tallies.some((tally) => tally[key] !== undefined)
      ? tallies.reduce((total, tally) => total + (tally[key] ?? 0), 0)
      : undefined
  const stoppedEarly = tallies.some((tally) => tally.stoppedEarly)
  const telling = tallies.filter((tally) => tally.tests || testsCounted(tally) > 0)
  const isWhole = !stoppedEarly && telling.length > 0 && telling.every(({ tests }) => tests)
  return {
    passed: sum('passed'),
    failed: sum('failed'),
    skipped: sum('skipped'),
    failures: tallies.flatMap(({ failures }) => failures),
    tests: isWhole ? telling.flatMap(({ tests = [] }) => tests) : undefined,
    stoppedEarly,
  }
}

function byPackage(output: string): Map<string, string[]> {
  const streams = new Map<string, string[]>([['', []]])
  for (const line of output.split('\n')) {
    const [prefix = '', folder, name] = (streams.size < MAX_PACKAGES && PACKAGE_PREFIX.exec(line)) || []
    const key = folder ?? name ?? ''
    if (!streams.has(key)) streams.set(key, [])
    streams.get(key)?.push(line.slice(prefix.length, MAX_LINE).trimEnd())
  }
  return streams
}

/**
 * What the summaries of these runners say, in their order, for each package whose output is told apart.
 * `inTurn`: the package manager ran several packages' scripts one after the other.
 */
export function summariesIn(output: string, runners: readonly Runner[], inTurn = false): ('passed' | 'failed')[][] {
  const patterns = runners.flatMap(({ summary }) => (summary ? new RegExp(`^(?:${summary.source})`, 'gm') : []))
  const parts = inTurn ? output.split(SCRIPT_BANNER) : [output]
  return parts
    .flatMap((part) => [...byPackage(part).values()])
    .map((lines) => {
      const text = lines.join('\n')
      const found = patterns.flatMap((pattern) => [...text.matchAll(pattern)]).toSorted((a, b) => a.index - b.index)
      return found.map(([, failed]) => (failed ? 'failed' : 'passed'))
    })
}

/** Names files from the repository's root. `inner` is the package, below `folder`, whose output was read. */
function placed(tally: Tally, folder: string, inner: string): Tally {
  const fromRoot = (path?: string): string | undefined => {
    const named = path?.replaceAll('\\', '/')
    return named?.startsWith(ROOT) ? named.slice(ROOT.length) : named && posix.join(folder, inner, named)
  }
  const tidy = (text: string): string => text.replaceAll(ROOT, '')
  const place = <Test extends Omit<Failure, 'error'>>(test: Test): Test => {
    const file = fromRoot(test.file)
    const name = test.isWholeFile && file ? file : tidy(test.name)
    return { ...test, name, file: file ?? (inner ? posix.join(folder, inner, '/') : undefined) }
  }
  const failures = tally.failures.map((failure) => ({
    ...place(failure),
    testFile: fromRoot(failure.testFile),
    error: failure.error.map(tidy),
  }))
  return {
    ...tally,
    failures,
    tests: tally.tests?.map(place).map(({ file, name, outcome }) => ({ file, name, outcome })),
  }
}

/** A failure must have the same name in every checkout. */
function rooted(text: string, root: string): string {
  return [`${pathToFileURL(root).href}/`, `${root}/`, `${root}\\`].reduce((so, path) => so.replaceAll(path, ROOT), text)
}

/** What each runner printed, for a command that ran in `folder` of the checkout at `root`. One script can start several. */
export function printedTallies(output: string, root: string, folder: string): Map<Runner, Tally> {
  const streams = [...byPackage(rooted(output, root))]
  const tallyOf = ({ readOutput = [] }: Runner): Tally =>
    sumTallies(streams.flatMap(([inner, lines]) => readOutput.map((read) => placed(read(lines), folder, inner))))
  return new Map(RUNNERS.map((runner) => [runner, tallyOf(runner)]))
}

/** Whether a tool that runs several packages left some out after a failure. */
export function gaveUp(output: string): boolean {
  return GAVE_UP.test(output)
}

/** The same for a report. */
export function reportedTally({ tests = [], stoppedEarly }: Report, root: string, folder: string): Tally {
  const named = tests.map((test) => ({
    ...test,
    name: rooted(test.name, root),
    file: test.file && rooted(test.file, root),
  }))
  const failures = named.flatMap(({ name, file, error, isWholeFile }): Failure[] => {
    if (error === undefined) return []
    const lines = rooted(stripVTControlCharacters(error), root).split(/\r?\n/)
    return [{ name, file, isWholeFile, error: errorLines(lines.map((line) => line.slice(0, MAX_LINE))) }]
  })
  const count = (wanted: string): number => tests.filter(({ outcome }) => outcome === wanted).length
  const counts = { passed: count('passed'), failed: failures.length, skipped: count('skipped') }
  return placed({ ...counts, failures, tests: named, stoppedEarly }, folder, '')
}
