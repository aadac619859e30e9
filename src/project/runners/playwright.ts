import { posix } from 'node:path'
import { errorLines, has, type Lines, sections, total } from './lines.js'
import type { Runner } from './runner.js'
import { configFile, configNames, NAMED_TEST, NODE_PROBE, SCRIPT } from './scripts.js'
import type { Failure, Tally } from './types.js'

const STARTED = /^Running \d+ tests? using \d+ workers?/
/** Such as "[chromium] › cart.spec.ts:6:5 › cart › adds up ───". The file is named from the folder of the tests. */
const TEST = String.raw`((?:\[(.+?)\] › )?(.+?):\d+:\d+ › (.+?))(?: ─+)?$`
const DETAILS = new RegExp(String.raw`^ {2}\d+\) ${TEST}`)
const LISTED = new RegExp(`^ {4}${TEST}`)
const END_OF_ERROR = /^ +(?:>? ?\d+ \||at |Retry #\d|attachment #\d|Error Context: )/

function readPlaywright(output: Lines): Tally {
  const start = output.findIndex((line) => STARTED.test(line))
  if (start < 0) return { failures: [] }
  const lines = output.slice(start)
  const details = sections(lines, DETAILS, END_OF_ERROR)
  // Flaky tests have details too, so only the closing list says which tests failed.
  let isListing = false
  const listing = lines.filter(
    (line) => (isListing = /^ {2}\d+ failed$/.test(line) || (isListing && LISTED.test(line))),
  )
  const errors = new Map(details.map(({ match, body }) => [match[1], body]))
  const failures = sections(listing, LISTED).map(({ match: [, heading = '', project, file, title = ''] }): Failure => {
    // The heading of the details goes on to name the step that failed.
    const body = errors.get(heading) ?? details.find(({ match }) => match[1]?.startsWith(`${heading} › `))?.body
    return { name: [project, ...title.split(' › ')].filter(Boolean).join(' > '), file, error: errorLines(body ?? []) }
  })
  return {
    passed: total(lines, /^ {2}(\d+) (?:passed \(.*\)|flaky)$/) ?? 0,
    failed: total(lines, /^ {2}(\d+) failed$/) ?? 0,
    skipped: total(lines, /^ {2}(\d+) skipped$/),
    failures,
    // An error outside the tests has no name by which it could be known from the base.
    stoppedEarly: has(lines, /^ {2}\d+ (?:did not run|interrupted|errors? w(?:as|ere) not a part of any test)/),
  }
}

function testFolders(settings: string): string[] {
  const named = [...settings.matchAll(/\btestDir\s*:\s*['"]([^'"]+)/g)].map(([, folder]) => `${folder}/`)
  // Specs may also lie beside the product's code.
  return ['e2e/', ...named].filter((folder) => /e2e|test|spec|playwright/i.test(posix.basename(folder)))
}

export const playwright: Runner = {
  name: 'playwright',
  language: 'JavaScript',
  calls: ['playwright test'],
  plainRuns: ['playwright'],
  modules: ['@playwright/test'],
  packages: ['@playwright/test'],
  flags: {
    cosmetic: ['--workers='],
    stricter: ['--forbid-only'],
    looser: ['--grep-invert=', '--last-failed'],
  },
  ownFlags: {
    cosmetic: ['--fully-parallel', '--headed', '--trace='],
    stricter: ['--fail-on-flaky-tests', '--repeat-each=', '--max-failures='],
    optional: ['--max-failures=', '--ui'],
    looser: ['--project=', '--list', '--no-deps', '--ignore-snapshots', '--test-list=', '--test-list-invert='],
  },
  settingsFiles: [configFile('playwright')],
  usualFiles: configNames('playwright'),
  keys: {
    cosmetic: ['workers', 'fullyparallel', 'outputdir', 'trace', 'screenshot', 'video', 'headless'],
    strict: ['forbidonly'],
    includes: ['testdir'],
    excludes: ['testignore'],
  },
  ownKeys: {
    cosmetic: ['quiet', 'reportslowtests', 'preserveoutput', 'maxfailures'],
    strict: ['failonflakytests'],
    lax: ['ignoresnapshots'],
  },
  collects: NAMED_TEST,
  isolatesFiles: true,
  filters: ['--grep-invert', 'grepInvert'],
  browser: { settings: configNames('playwright'), folders: testFolders },
  reports: NODE_PROBE,
  readOutput: [readPlaywright],
  summary: /( {2}\d+ failed(?:\n {2}.+)+)| {2}\d+ (?:passed \(|flaky$)/,
  stopsEarly: ['-x', '--max-failures'],
  watch: { flags: ['--ui'] },
  narrow: {
    reads: SCRIPT,
    // It takes each as a regular expression for the whole path, so it may run more, or miss a name with brackets.
    // The reporter comes first, since `--project` takes every word up to the next flag.
    select: (files) => ['--reporter=list', ...files],
    listsFiles: true,
    noneFound: /^Error: No tests found/m,
    switches: [
      '--forbid-only',
      '--fully-parallel',
      '--headed',
      '--quiet',
      '--fail-on-flaky-tests',
      '--pass-with-no-tests',
    ],
    dropped: ['-u', '--update-snapshots', '--update-snapshots=*'],
  },
}
