import { errorLines, type Lines, sections, total } from './lines.js'
import type { Runner } from './runner.js'
import { NODE_PROBE, SCRIPT } from './scripts.js'
import type { Failure, Tally } from './types.js'

const FAILING = /^ {2}(\d+) failing$/
const PASSING = /^ {2}(\d+) passing \(/
const FRAME = /^ +at (?:[^(]*\()?([^():]+):\d+:\d+\)?$/

function readMocha(lines: Lines): Tally {
  // The numbered entries count only below the totals; above them they mark the failures' places.
  let isListing = false
  const listing = lines.filter((line) => (isListing = FAILING.test(line) || (isListing && !PASSING.test(line))))
  const failures = sections(listing, /^ {2}\d+\) (.+)$/).flatMap(({ match, body }): Failure[] => {
    const text = [match[1] ?? '', ...body]
    const end = text.findIndex((line) => line.endsWith(':'))
    if (end < 0) return []
    const name = text.slice(0, end + 1).map((line) => line.trim())
    const stack = text.findIndex((line) => /^\s+at /.test(line))
    const error = errorLines(text.slice(end + 1, stack < 0 ? undefined : stack))
    const frames = text.flatMap((line) => FRAME.exec(line)?.[1] ?? []).filter((path) => !path.includes('node_modules'))
    return [{ name: name.join(' > ').slice(0, -1), testFile: frames.at(-1), error }]
  })
  // A failed hook takes the rest of its group with it.
  const stoppedEarly = failures.some(({ name }) => /"(?:before|after) (?:all|each)" hook/.test(name))
  return {
    passed: total(lines, PASSING),
    failed: total(lines, FAILING),
    skipped: total(lines, /^ {2}(\d+) pending$/),
    failures,
    stoppedEarly,
  }
}

export const mocha: Runner = {
  name: 'mocha',
  language: 'JavaScript',
  calls: ['mocha', '_mocha', 'ts-mocha'],
  plainRuns: ['mocha'],
  modules: ['mocha'],
  packages: ['mocha', 'chai'],
  flags: {
    cosmetic: ['-R='],
    stricter: ['--forbid-pending', '--check-leaks', '--recursive'],
    looser: ['-f=', '--fgrep=', '--invert'],
    switches: ['--exit'],
    loads: ['--file='],
    recursive: ['--recursive'],
  },
  settingsFiles: [
    { path: /\.mocharc(?:\.\w+)?/ },
    { path: 'mocha.opts', format: 'arguments' },
    { path: 'package.json', about: /^mocha\./ },
  ],
  usualFiles: ['json', 'js', 'cjs', 'yml', 'yaml'].map((extension) => `.mocharc.${extension}`),
  section: /^mocha\./,
  keys: {
    cosmetic: ['reporter-option', 'reporter-options', 'reporteroption', 'reporteroptions', 'diff', 'jobs'],
    strict: ['forbid-only', 'forbid-pending', 'forbidpending', 'check-leaks', 'checkleaks', 'recursive'],
    lax: ['fgrep*'],
    includes: ['spec'],
    excludes: ['ignore'],
  },
  collects: /(?:^|\/)test\/[^/]+\.[cm]?js$/,
  collectsRecursively: /(?:^|\/)test\/.*\.[cm]?js$/,
  runsNamedPaths: true,
  filters: ['-g', '-f', '--grep', '--fgrep', 'grep'],
  setUpKey: /(?:require|file)['"]?\s*:/,
  reports: NODE_PROBE,
  readOutput: [readMocha],
  summary: / {2}\d+ passing \(.*(?:\n {2}\d+ pending)?(\n {2}\d+ failing)?/,
  stopsEarly: ['--bail', '-b'],
  optionVariables: { MOCHA_OPTIONS: ['-g=', '--grep=', '-f=', '--fgrep=', '-i', '--invert', '--ignore=', '--dry-run'] },
  watch: { flags: ['-w'] },
  narrow: {
    reads: SCRIPT,
    select: (files) => files,
    switches: ['--recursive', '--exit', '--check-leaks', '--parallel'],
  },
}
