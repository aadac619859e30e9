import { errorLines, has, type Lines, total } from './lines.js'
import type { Runner } from './runner.js'
import { SCRIPT } from './scripts.js'
import type { Failure, Tally, TestResult } from './types.js'

const STARTED = /^bun test v\d/
const FILE = /^(?:::group::)?(\S.*\.[cm]?[jt]sx?):$/
/** In colour, a mark stands for the word. */
const RESULT = /^(?:\((pass|fail|skip|todo)\)|([✓✗»✎])) (.*?)(?: \[[\d.]+m?s\])?$/
const OUTCOMES: Record<string, TestResult['outcome']> = { pass: 'passed', '✓': 'passed', fail: 'failed', '✗': 'failed' }
/** A big run ends by listing its failures a second time. */
const CLOSING = /^\d+ tests? (?:failed|skipped|todo):$|^ *\d+ pass$|^Ran \d+ tests? across/
const UNHANDLED = '# Unhandled error between tests'
const RULE = /^-{20,}$/

/** The error among what a test printed: it follows the excerpt of its source. */
function errorIn(printed: Lines): string[] {
  const marker = printed.findIndex((line) => /^ *\^$/.test(line))
  return errorLines(printed.slice(marker + 1).filter((line) => !line.startsWith('::error ')))
}

function resultsIn(lines: Lines): { failures: Failure[]; tests: TestResult[] } {
  const tests: TestResult[] = []
  const failures: Failure[] = []
  let file: string | undefined
  let isRunning = false
  // An error stands above the result of its test.
  let from = 0
  for (const [at, line] of lines.entries()) {
    if (STARTED.test(line)) isRunning = true
    else if (CLOSING.test(line)) isRunning = false
    if (!isRunning) continue
    const heading = lines[at - 1] ? undefined : FILE.exec(line)?.[1]
    const [isResult, word, mark, name = ''] = RESULT.exec(line) ?? []
    const endsUnhandled = RULE.test(line) && lines[from - 2] === UNHANDLED
    file = heading ?? file
    const outcome = OUTCOMES[word ?? mark ?? ''] ?? 'skipped'
    if (isResult) tests.push({ file, name, outcome })
    if (outcome === 'failed') {
      const timeout = /^ {2}\^ (.+)/.exec(lines[at + 1] ?? '')?.[1]
      failures.push({ name, file, error: timeout ? [timeout] : errorIn(lines.slice(from, at)) })
    } else if (endsUnhandled) {
      tests.push({ name: file ?? UNHANDLED, file, outcome: 'failed' })
      failures.push({ name: file ?? UNHANDLED, file, error: errorIn(lines.slice(from, at)), isWholeFile: true })
    }
    if (heading || isResult || endsUnhandled || lines[at - 1] === UNHANDLED) from = at + 1
  }
  return { failures, tests }
}

function readBun(lines: Lines): Tally {
  if (!has(lines, STARTED)) return { failures: [] }
  const { failures, tests } = resultsIn(lines)
  return {
    // Only a flag asks for its report, and a package script hands on none.
    tests: tests.length === total(lines, /^Ran (\d+) tests? across/) ? tests : undefined,
    passed: total(lines, /^ *(\d+) pass$/),
    failed: total(lines, /^ *(\d+) fail$/),
    skipped: total(lines, /^ *(\d+) (?:skip|todo)$/),
    failures,
    // A failed hook has no name, and takes the rest of its group with it.
    stoppedEarly: has(lines, /^Bailed out after/) || failures.some(({ name }) => name.endsWith('(unnamed)')),
  }
}

export const bunTest: Runner = {
  name: 'bun test',
  language: 'JavaScript',
  calls: ['bun test'],
  plainRuns: ['bun test'],
  modules: ['bun:test'],
  ownFlags: {
    cosmetic: [
      '--dots',
      '--only-failures',
      '--randomize',
      '--seed=',
      '--smol',
      '--max-concurrency=',
      '--coverage-dir=',
    ],
    stricter: ['--todo', '--rerun-each=', '--isolate'],
    looser: ['--only'],
    excludesGlob: ['--path-ignore-patterns='],
    loads: ['--preload='],
  },
  settingsFiles: [{ path: 'bunfig.toml', format: 'toml', about: /^test\./ }],
  usualFiles: ['bunfig.toml'],
  ownKeys: {
    cosmetic: ['onlyfailures', 'randomize', 'seed', 'smol', 'coveragereporter', 'coveragedir'],
    strict: ['coverage', 'coverageskiptestfiles'],
    includes: ['root'],
    excludes: ['pathignorepatterns'],
    mayBeAdded: ['reruneach'],
    coverage: ['coveragepathignorepatterns'],
    omits: ['coveragepathignorepatterns'],
  },
  collects: /[._](?:test|spec)\.[cm]?[jt]sx?$/,
  searchesEverywhere: true,
  setUpKey: /\bpreload\s*=/,
  readOutput: [readBun],
  summary: / *(?:0|(\d+)) fail$/,
  stopsEarly: ['--bail'],
  watch: { flags: ['--hot'] },
  narrow: {
    reads: SCRIPT,
    // With `./` in front, a word is a path and not a filter.
    select: (files) => files,
    noneFound: /^(?:Test filter .* had no matches|The following filters did not match)/m,
    switches: [
      '--dots',
      '--only-failures',
      '--randomize',
      '--smol',
      '--todo',
      '--concurrent',
      '--isolate',
      '--bail',
      '--pass-with-no-tests',
    ],
    dropped: ['-u', '--update-snapshots', '--coverage', '--coverage-reporter=*'],
  },
}
