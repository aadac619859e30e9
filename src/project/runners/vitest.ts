import { errorLines, type Lines, sections, summaryCounts } from './lines.js'
import type { Runner } from './runner.js'
import { configFile, configNames, NAMED_TEST, NODE_PROBE, SCRIPT } from './scripts.js'
import type { Failure, Tally } from './types.js'

// A project's name comes first: between bars, or in colour as a padded word.
const FAIL = /^ FAIL {2}(?:\|([^|]+)\| | (\S+) {2})?(.+?)(?: > (.+)|( \[ .+ \]))$/
const RULE = /^⎯/

function readVitest(lines: Lines): Tally {
  let error: string[] = []
  // Tests with the same error are listed together above it.
  const named = sections(lines, FAIL, RULE)
    .toReversed()
    .map(({ match: [, barred, padded, file = '', test, whole], body }): Failure => {
      if (body.length > 0) error = errorLines(body.filter((line) => !/^(?:- Expected|\+ Received)/.test(line)))
      const name = test === undefined ? file : [barred ?? padded, test].filter(Boolean).join(' > ')
      return { name, file, error, isWholeFile: whole !== undefined }
    })
  const unhandled = sections(lines, /^⎯+ (Unhandled Rejection|Uncaught Exception|Unhandled Error) ⎯/, RULE).map(
    ({ match, body }) => ({ name: `${match[1]}: ${body[0] ?? ''}`, error: [] }),
  )
  return { ...summaryCounts(lines, /^ +Tests {2}(?:\d|no tests)/), failures: [...named.toReversed(), ...unhandled] }
}

export const vitest: Runner = {
  name: 'vitest',
  language: 'JavaScript',
  calls: ['vitest'],
  plainRuns: ['vitest'],
  chores: ['vite build'],
  modules: ['vitest'],
  packages: ['vitest', '@vitest/expect', 'chai'],
  flags: {
    cosmetic: ['run', '--run', '--min-workers=', '--coverage.reporter=', '--coverage.provider='],
    looser: ['--retry=', '--changed='],
    optional: ['watch'],
    threshold: ['--coverage.thresholds.*='],
    excludesGlob: ['--exclude='],
  },
  settingsFiles: [
    configFile('vitest'),
    { path: /vite\.config\.[cm]?[jt]s/, about: /(?:^|\.)(?:test|alias)(?:\.|$)/ },
    { path: 'package.json', about: /^vitest\./ },
  ],
  usualFiles: [...configNames('vitest'), ...configNames('vite')],
  // The paths of Cargo's test targets start alike.
  section: /^test\.(?!.*path$)/,
  keys: {
    cosmetic: [
      'pool',
      'pooloptions',
      'minworkers',
      'maxthreads',
      'minthreads',
      'maxforks',
      'minforks',
      'provider',
      'reportsdirectory',
      'outputfile',
      'hideskippedtests',
      'printconsoletrace',
      'logheapusage',
      /globals$/,
      /^(?:server|build)(?:\.|$)/,
    ],
    strict: ['enabled', 'requireassertions'],
    lax: ['allowonly', 'dangerously*', 'update', 'retry'],
    includes: ['dir'],
  },
  collects: NAMED_TEST,
  usualTests: ['*.test.*', '*.spec.*'],
  searchesEverywhere: true,
  isolatesFiles: true,
  setUpKey: /(?:setupFiles|globalSetup)['"]?\s*:/,
  reports: NODE_PROBE,
  records: true,
  readOutput: [readVitest],
  summary: / +Test Files {2}(\d+ failed)?/,
  stopsEarly: ['--bail'],
  watch: { flags: ['-w'], commands: { watch: 'run', dev: 'run' }, waiting: /press h to show help/i },
  narrow: {
    reads: SCRIPT,
    // The default reporter is asked for because under an agent it picks one that names no file.
    select: (files) => [...files, '--reporter=default'],
    listsFiles: true,
    noneFound: /^No test files found/m,
    switches: ['run', '--run', '--passWithNoTests'],
    dropped: ['-u', '--update', '--coverage'],
  },
}
