import { spawnSync } from 'node:child_process'
import type { Environment } from '../../core/context.js'
import { errorLines, has, type Lines, sections } from './lines.js'
import type { Runner } from './runner.js'
import type { Failure, Tally } from './types.js'

const PACKAGE = /^FAIL\t(\S+)(?:\t| (\[(?:build|setup) failed\]))/
const NOT_A_LOG = /^(?!panic: )\S|^ *--- /

function bodies(lines: Lines, heading: RegExp, end: RegExp): Map<string | undefined, string[]> {
  return new Map(sections(lines, heading, end).map(({ match, body }) => [match[1], body]))
}

function failedTests(lines: Lines, file: string): Failure[] {
  // With -v a test's log comes before its result.
  const logs = bodies(lines, /^=== (?:RUN|CONT|NAME) +(\S+)$/, NOT_A_LOG)
  const results = sections(lines, /^ *--- FAIL: (\S+) \(/, NOT_A_LOG)
  return results.flatMap(({ match: [, name = ''], body }) => {
    const error = errorLines([...(logs.get(name) ?? []), ...body])
    const isParent = results.some(({ match }) => match[1]?.startsWith(`${name}/`))
    return isParent && error.length === 0 ? [] : [{ name, file, error }]
  })
}

function readGo(lines: Lines): Tally {
  const compilerErrors = bodies(lines, /^# (\S+)/, /^(?:FAIL|ok )/)
  let from = 0
  // A package's output comes in one piece, above the line that names it.
  const failures = sections(lines, PACKAGE).flatMap(({ match: [, file = '', broken], at }): Failure[] => {
    const own = lines.slice(from, at)
    from = at + 1
    const tests = broken ? [] : failedTests(own, file)
    const said = compilerErrors.get(file) ?? own.filter((line) => line.startsWith('panic: '))
    return tests.length > 0 ? tests : [{ name: file, file, error: errorLines(said), isWholeFile: true }]
  })
  const passed = lines.filter((line) => line.startsWith('--- PASS: ')).length
  const isEmpty = has(lines, /\[no (?:test files|tests to run)\]$/) && !has(lines, /^ok {2}\t.*[^\]]$/)
  return {
    passed: passed || (isEmpty ? 0 : undefined),
    skipped: lines.filter((line) => line.startsWith('--- SKIP: ')).length,
    failures,
    stoppedEarly: failures.length > 0 && has(lines, /^panic: /),
  }
}

/** Go's cache of results does not see what a test's child process reads. Its cache of builds stays in use. */
function uncached(env: Environment, cwd: string): Environment {
  // The variable outranks what `go env -w` has stored.
  const flags = env['GOFLAGS'] || spawnSync('go', ['env', 'GOFLAGS'], { env, cwd, encoding: 'utf8' }).stdout
  return { GOFLAGS: `-count=1 ${flags ?? ''}`.trim() }
}

export const go: Runner = {
  name: 'go test',
  language: 'Go',
  calls: ['go test'],
  plainRuns: ['go test'],
  chores: ['go vet', 'go build', 'go mod'],
  flags: {
    cosmetic: ['-count=1', '-coverprofile=', '-covermode=', '-parallel=', '-shuffle='],
    stricter: ['-race', '-cover', '-failfast'],
    looser: ['-run=', '-skip=', '-short'],
  },
  otherCalls: /\bgotestsum\b(?:.* --(?= )|.*)|\brichgo test\b/,
  runsFewer: [/^-count=0$/, /^-list=/],
  filters: ['-run', '-skip'],
  reports: { signs: ['go.mod', 'go.work'], eventsFlag: '-json' },
  uncached,
  readOutput: [readGo],
  summary: /ok {2}\t|(FAIL)(?:\t|$)/,
  stopsEarly: ['-failfast', '--failfast'],
  narrow: {
    reads: /\.go$/,
    select: (folders) => folders,
    selectTests: (tests) => [
      `-run=^(${[...new Set(tests.map(({ name }) => name.replace(/\/.*/s, '')))].join('|')})$`,
      ...new Set(tests.map(({ file }) => file)),
    ],
    byFolder: true,
    switches: [/^--?(?:race|short|cover)$/],
    handsOn: '-args',
  },
  optionVariables: { GOFLAGS: [/^--?(?:run=|skip=|list=|short|count=0$)/] },
  offlineVariables: { GOPROXY: 'off' },
}
