import { errorLines, type Lines, sections, total } from './lines.js'
import type { Runner } from './runner.js'
import { NODE_PROBE, SCRIPT } from './scripts.js'
import { crashAbove, readTap } from './tap-output.js'
import type { Failure, Tally } from './types.js'

/** node:test's spec reporter. Its other default is TAP. */
function readNodeSpec(lines: Lines): Tally {
  const start = lines.indexOf('✖ failing tests:')
  const listing = start < 0 ? [] : lines.slice(start + 1)
  const firstMentions = new Map(
    [...lines.entries()]
      .filter(([, line]) => line[0] === '✖')
      .map(([at, line]) => [line, at] as const)
      .toReversed(),
  )
  const failures = sections(listing, /^✖ (.+?)(?: \([\d.]+ms\))?( # .*)?$/, /^\S/)
    .filter(({ match }) => match[2] === undefined)
    .map(({ match: [line, name = ''], at, body }): Failure => {
      const file = /^test at (.+):\d+:\d+$/.exec(listing[at - 1] ?? '')?.[1]
      const stack = body.findIndex((text) => /^\s+at /.test(text))
      const error = errorLines(stack < 0 ? body : body.slice(0, stack))
      if (error[0] !== "'test failed'") return { name, file, error }
      return { name, file: name, error: crashAbove(lines, firstMentions.get(line) ?? 0), isWholeFile: true }
    })
  // Its own count takes in each parent of a failed subtest.
  const failed = failures.length > 0 ? undefined : total(lines, /^ℹ fail (\d+)$/)
  return {
    passed: total(lines, /^ℹ pass (\d+)$/),
    failed,
    skipped: total(lines, /^ℹ (?:skipped|todo) (\d+)$/),
    failures,
  }
}

export const nodeTest: Runner = {
  name: 'node:test',
  language: 'JavaScript',
  calls: ['node --test', 'tsx --test'],
  plainRuns: ['node --test'],
  modules: ['node:test'],
  flags: {
    cosmetic: ['--test-reporter*=', '--test-concurrency=', '--enable-source-maps', '--no-warnings', '--experimental-*'],
    looser: ['--test-skip-pattern=', '--test-only'],
    switches: ['--test'],
    loads: ['--import='],
    takesPath: ['--loader='],
  },
  collects: /(?:^|\/)test\/|(?:^|[/._-])test\.[cm]?[jt]s$|(?:^|\/)test-[^/]+$/,
  searchesEverywhere: true,
  runsNamedPaths: true,
  isolatesFiles: true,
  filters: ['--test-name-pattern', '--test-skip-pattern'],
  reports: NODE_PROBE,
  records: true,
  readOutput: [readNodeSpec, readTap],
  // Some writers of TAP have no summary, so a failed test counts as one until a real one follows.
  summary: /[ℹ#] fail +0$|# ok$|([ℹ#] fail +\d+$|not ok \d+ (?!.*# *(?:TODO|todo|SKIP|skip)))/,
  watch: { flags: ['--watch-preserve-output', '--watch-path='], waiting: /^(?:Completed|Failed) running '/im },
  narrow: {
    reads: SCRIPT,
    select: (files) => files,
    switches: ['--test', '--test-only', '--test-force-exit'],
    dropped: ['--test-update-snapshots'],
  },
  optionVariables: { NODE_OPTIONS: ['--test-only', '--test-name-pattern=', '--test-skip-pattern=', '--test-shard='] },
  // With it `node --test` runs nothing and exits 0.
  unsetVariables: ['NODE_TEST_CONTEXT'],
}
