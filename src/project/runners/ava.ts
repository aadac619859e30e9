import { errorLines, has, type Lines, sections, total } from './lines.js'
import type { Runner } from './runner.js'
import { configFile, configNames, SCRIPT } from './scripts.js'
import type { Failure, Tally } from './types.js'

const MAX_DETAIL_LINES = 60
const FILE_AND_LINE = /^ {2}(\S+):\d+$/

/** Below the rule, each failed test has a part of its own, headed by its title. Results add words to that title. */
function detailed(results: readonly string[], report: Lines): Failure[] {
  const starts = new Map<string, number>()
  for (const [at, line] of report.entries()) if (!starts.has(line) && !report[at - 1]) starts.set(line, at)
  return results.map((result) => {
    const words = result.split(' ')
    const titles = words.map((_, dropped) => words.slice(0, words.length - dropped).join(' '))
    const title = titles.find((text) => starts.has(`  ${text}`))
    const start = title === undefined ? report.length : (starts.get(`  ${title}`) as number) + 1
    const part = report.slice(start, start + MAX_DETAIL_LINES)
    const end = part.findIndex((line, at) => line === '  ─' || (!line && !part[at + 1]))
    const body = part.slice(0, end < 0 ? undefined : end)
    const file = body.map((line) => FILE_AND_LINE.exec(line)?.[1]).find(Boolean)
    const error = errorLines(body.filter((line) => !FILE_AND_LINE.test(line)))
    return { name: (title ?? result).replaceAll(' › ', ' > '), file, error }
  })
}

function readAva(lines: Lines): Tally {
  const results = lines.flatMap((line) => /^ {2}[✘×] \[fail\]: (.+)$/.exec(line)?.[1] ?? [])
  const crashes = sections(lines, /^ {2}(?:Uncaught exception|Unhandled rejection) in (.+)$/, /^ {2}[✘✔─]/).map(
    ({ match: [, file = ''], body }) => ({
      name: file,
      file,
      error: [...new Set(errorLines(body))],
      isWholeFile: true,
    }),
  )
  return {
    passed: total(lines, /^ {2}(\d+) tests? passed$/),
    failed: total(lines, /^ {2}(\d+) tests? failed$/),
    skipped: total(lines, /^ {2}(\d+) tests? (?:skipped|todo)$/),
    failures: [...crashes, ...(results.length > 0 ? detailed(results, lines.slice(lines.indexOf('  ─') + 1)) : [])],
    stoppedEarly: has(lines, /^ {2}(?:`--fail-fast` is on|[✘×] Timed out while running tests)/),
  }
}

export const ava: Runner = {
  name: 'ava',
  language: 'JavaScript',
  calls: ['ava'],
  plainRuns: ['ava'],
  modules: ['ava'],
  packages: ['ava'],
  settingsFiles: [configFile('ava'), { path: 'package.json', about: /^ava\./ }],
  usualFiles: configNames('ava'),
  section: /^ava\./,
  keys: { cosmetic: ['failfast'], includes: ['files'] },
  collects:
    /^(?!.*(?:\/_[^_]|\/(?:helpers?|fixtures?)\/)).*(?:(?:^|\/)(?:tests?|__tests__)\/|(?:^|[/.])(?:test|spec)\.\w+$|(?:^|\/)test-[^/]+$)/,
  // It takes these for helpers.
  neverCollects: /(?:^|\/)_(?!_)/,
  runsNamedPaths: true,
  isolatesFiles: true,
  filters: ['-m', '--match'],
  readOutput: [readAva],
  summary: / {2}(?:\d+ tests? passed|(\d+ (?:tests? failed|uncaught exceptions?|unhandled rejections?)))$/,
  stopsEarly: ['--fail-fast'],
  watch: { flags: ['-w'] },
  narrow: { reads: SCRIPT, select: (files) => files, switches: ['--serial'], dropped: ['-u', '--update-snapshots'] },
}
