import { errorLines, type Lines, sections, summaryCounts } from './lines.js'
import type { Runner } from './runner.js'
import { configFile, configNames, NODE_PROBE, SCRIPT } from './scripts.js'
import type { Failure, Tally } from './types.js'

const FILE = /^ ?(FAIL|PASS) {1,2}(\S.*?)(?: \([\d.]+ m?s[^)]*\))?$/
const NO_TEST = /^(?:Console|Cannot log after tests are done.*|process\.exit called.*)$/

function readJest(lines: Lines): Tally {
  const counts = summaryCounts(lines, /^Tests: +\d.* total$/)
  const failures: Failure[] = []
  const titles = new Map(sections(lines, /^ {2}● +(.+)$/, /^\S|^ (?:FAIL|PASS) /).map((found) => [found.at, found]))
  let file: string | undefined
  let isRepeat = false
  for (const [at, line] of lines.entries()) {
    // A big run lists its failures a second time.
    if (line === 'Summary of all failing tests') isRepeat = true
    else if (line.startsWith('Test Suites: ')) isRepeat = false
    const heading = FILE.exec(line)
    if (heading) file = heading[1] === 'FAIL' ? heading[2] : undefined
    const { match, body = [] } = titles.get(at) ?? {}
    const title = match?.[1]
    if (!title || !file || isRepeat || NO_TEST.test(title)) continue
    const isWholeFile = title === 'Test suite failed to run'
    const name = isWholeFile ? file : title.replaceAll(' › ', ' > ')
    failures.push({ name, file, error: errorLines(body), isWholeFile })
  }
  // A test gets a heading for each of its errors; only the count tells that from two tests of one name.
  const isDouble = (failure: Failure, at: number): boolean =>
    failure.name === failures[at - 1]?.name && failure.file === failures[at - 1]?.file
  const distinct = failures.filter((failure, at) => !isDouble(failure, at))
  const tests = distinct.filter(({ isWholeFile }) => !isWholeFile).length
  return { ...counts, failures: tests < (counts.failed ?? 0) ? failures : distinct }
}

export const jest: Runner = {
  name: 'jest',
  language: 'JavaScript',
  calls: ['jest', 'react-scripts test', 'craco test'],
  plainRuns: ['jest'],
  modules: ['@jest/globals'],
  packages: ['jest', 'expect', '@jest/expect'],
  flags: {
    cosmetic: ['--runInBand', '--watchAll=false', '--logHeapUsage', '--coverageReporters=', '--coverageDirectory='],
    stricter: ['--ci', '--detectOpenHandles'],
    looser: ['--testPath*='],
    switches: ['--forceExit'],
    excludesRegex: ['--testPathIgnorePatterns='],
  },
  settingsFiles: [configFile('jest'), { path: 'package.json', about: /^jest\./ }],
  usualFiles: [...configNames('jest'), 'jest.config.json'],
  section: /^jest\./,
  keys: {
    cosmetic: [
      'coveragereporters',
      'coveragedirectory',
      'coverageprovider',
      'notify',
      'displayname',
      'id',
      'clearmocks',
    ],
    strict: ['collectcoverage', 'errorondeprecated', 'detectopenhandles'],
    includes: ['testmatch', 'testregex', 'roots'],
    excludes: ['testpathignorepatterns', 'modulepathignorepatterns'],
    regex: [/regex|ignorepatterns/],
    measures: ['collectcoveragefrom'],
    omits: ['*ignorepatterns'],
  },
  collects: /(?:^|[./])(?:test|spec)\.[cm]?[jt]sx?$|(?:^|\/)__tests__\//,
  searchesEverywhere: true,
  isolatesFiles: true,
  filters: ['-t', 'testNamePattern', '--testnamepattern'],
  setUpKey: /(?:setupFiles\w*|globalSetup|globalTeardown|testEnvironment)['"]?\s*:/,
  reports: NODE_PROBE,
  records: true,
  readOutput: [readJest],
  summary: /Test Suites: (\d+ failed)?/,
  stopsEarly: ['--bail', '-b'],
  // Here -w is the number of workers.
  watch: { flags: ['--watchAll', '--watch-all'], waiting: /^Watch Usage/im },
  narrow: {
    reads: SCRIPT,
    // The default reporter is asked for because under an agent it picks one that names no file.
    select: (files) => ['--runTestsByPath', ...files, '--coverage=false', '--reporters=default'],
    listsFiles: true,
    noneFound: /^No tests found/m,
    switches: ['--ci', '--runInBand', '--passWithNoTests'],
    dropped: ['-u', '--updateSnapshot', '--coverage'],
  },
}
