import { errorLines, has, type Lines, sections, summaryCounts } from './lines.js'
import type { Runner } from './runner.js'
import type { Tally, TestResult } from './types.js'

const RESULT = /^test (.+?)(?: - should panic)? \.\.\. (ok|FAILED|ignored)\b/

/** A doc test is named by its line, which moves. */
const nameOf = (title: string): string => title.replace(/ \(line \d+\)$/, '')

function readCargo(lines: Lines): Tally {
  const parts = sections(lines, /^---- (.+) stdout ----$/, /^(?:failures:|note: run with|stack backtrace:)/)
  const failures = sections(lines, /^(?:test (.+) \.\.\. |(\S+) --- )FAILED$/).map(({ match }) => {
    const title = (match[1] ?? match[2] ?? '').replace(/ - should panic$/, '')
    // Each test file may have a test of this name, and their errors come in the same order.
    const at = parts.findIndex((part) => part.match[1] === title)
    const body = at < 0 ? [] : (parts.splice(at, 1)[0]?.body ?? [])
    const panic = body.findIndex((line) => line.includes(' panicked at '))
    return { name: nameOf(title), error: errorLines(body.slice(Math.max(panic, 0))) }
  })
  const counts = summaryCounts(lines, /^test result: /)
  const tests = sections(lines, RESULT).map(({ match: [, title = '', word] }): TestResult => {
    return { name: nameOf(title), outcome: word === 'ok' ? 'passed' : word === 'FAILED' ? 'failed' : 'skipped' }
  })
  const counted = (counts.passed ?? 0) + (counts.failed ?? 0) + (counts.skipped ?? 0)
  return {
    ...counts,
    failures,
    // Only its nightly build has a structured report.
    tests: counted > 0 && tests.length === counted ? tests : undefined,
    // Only --no-fail-fast goes on to the next target, and it ends by counting them.
    stoppedEarly: failures.length > 0 && !has(lines, /^error: \d+ targets? failed/),
  }
}

export const cargo: Runner = {
  name: 'cargo test',
  language: 'Rust',
  calls: ['cargo test'],
  plainRuns: ['cargo test'],
  chores: ['cargo fmt', 'cargo clippy', 'cargo build', 'cargo check'],
  flags: {
    cosmetic: ['--nocapture', '--locked', '--no-fail-fast'],
    stricter: ['--all', '--workspace', '--all-features', '--all-targets'],
    looser: ['--skip=', '--lib'],
  },
  settingsFiles: [
    {
      path: 'Cargo.toml',
      format: 'toml',
      about: /^(?:package\.autotests|test\..*path|workspace\.(?:members|default-members|exclude))$/,
    },
    {
      path: 'Cargo.toml',
      format: 'toml',
      about: /^(?:lib|bin|test)\.(?:[^.]+\.)?(?:test|doctest|harness|required-features)$/,
    },
    { path: 'Cargo.toml', format: 'toml', about: /^profile\.(?:test|dev)\.(?:overflow-checks|debug-assertions)$/ },
    { path: /\.cargo\/config(?:\.toml)?/, format: 'toml', about: /runner$/, keptIn: '.cargo' },
    { path: 'nextest.toml', format: 'toml', keptIn: '.config' },
  ],
  keys: {
    strict: ['autotests', 'test', 'doctest', 'harness'],
    includes: ['members', 'default-members'],
    mayBeAdded: [/^test\..*path$/],
  },
  otherCalls:
    /\bcargo (?:\+\S+ )?(?:nextest run|test|llvm-cov(?! report| clean)(?: nextest)?|tarpaulin)\b|\bcross test\b/,
  runsFewer: [/^(?:-p|--package|--test|--bins?|--doc)(?:=|$)/, /^[a-z][\w:]*$/],
  filters: ['--skip'],
  readOutput: [readCargo],
  summary: /test result: ok\.|(test result: FAILED\.|error: \d+ targets? failed)/,
  offlineVariables: { CARGO_NET_OFFLINE: 'true' },
}
