// Times push-guard and its peers through real git commands, and prints a Markdown table. docs/contributing/performance.md has the method.

import { execFileSync } from 'node:child_process'
import { availableParallelism, loadavg } from 'node:os'
import { resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { messageOf } from '../../src/core/error.js'
import { packageFile } from '../../src/host/package-files.js'
import { longOutputLine, manyTags, unspacedList } from './awkward.js'
import { guardTest, turn } from './before-the-push.js'
import { commit, gate, push, secondPush } from './everyday.js'
import { firstPush, laterPush } from './fresh-clone.js'
import { history } from './history.js'
import { removeBoxes } from './projects.js'
import { largeRepository, manyCommits, manyFiles, manyRefs } from './scale.js'
import { oneOfManyFiles } from './selection.js'
import { size } from './size.js'
import { sourceOnly } from './source-only.js'
import { findingSuites, oneOfTwoSuites } from './suites.js'
import type { Row } from './timing.js'
import { dirtyPush, runAhead, unreadProse } from './waiting.js'
import { workspaceLeaf } from './workspace.js'

const ROWS = new Map<string, Row>([
  ['commit', commit],
  ['push', push],
  ['source-only', sourceOnly],
  ['second-push', secondPush],
  ['dirty-push', dirtyPush],
  ['first-push', firstPush],
  ['later-push', laterPush],
  ['two-suites', oneOfTwoSuites],
  ['finding-suites', findingSuites],
  ['prose', unreadProse],
  ['selection', oneOfManyFiles],
  ['ahead', runAhead],
  ['workspace', workspaceLeaf],
  ['guard-test', guardTest],
  ['turn', turn],
  ['gate', gate],
  ['files', manyFiles],
  ['commits', manyCommits],
  ['refs', manyRefs],
  ['tags', manyTags],
  ['unspaced', unspacedList],
  ['long-line', longOutputLine],
  ['large-repo', largeRepository],
  ['size', size],
])

const USAGE = `Usage: npm run bench -- [--runs N] [ROW...]
       npm run bench -- --repo PATH [--loop] [--commits N] [--sample N] [--install COMMAND] [--test COMMAND] [ROW...]
Rows: ${[...ROWS.keys()].join(', ')}`

const OPTIONS = {
  runs: { type: 'string', default: '15' },
  repo: { type: 'string' },
  loop: { type: 'boolean' },
  commits: { type: 'string', default: '50' },
  sample: { type: 'string', default: '1' },
  install: { type: 'string' },
  test: { type: 'string' },
} as const

function readArguments(): { runs: number; rows: Map<string, Row> } {
  try {
    const { values, positionals } = parseArgs({ options: OPTIONS, allowPositionals: true })
    const { runs, repo, commits, sample, install, test } = values
    const unknown = positionals.find((name) => !ROWS.has(name))
    if (unknown) throw new Error(`There is no row "${unknown}".`)
    if (![runs, commits, sample].every((number) => /^[1-9]\d*$/.test(number)))
      throw new Error('--runs, --commits and --sample take a whole number above 0.')
    const isChosen = (name: string): boolean => positionals.includes(name) || (positionals.length === 0 && !repo)
    const rows = new Map([...ROWS].filter(([name]) => isChosen(name)))
    if (repo) {
      // npm starts a script in the package's folder.
      const path = resolve(process.env['INIT_CWD'] ?? '', repo)
      const options = { commits: Number(commits), sample: Number(sample), isLoop: !!values.loop, install, test }
      rows.set(repo, () => history(path, options))
    }
    return { runs: Number(runs), rows }
  } catch (error) {
    console.error(`${messageOf(error)}\n${USAGE}`)
    return process.exit(2)
  }
}

const { runs, rows } = readArguments()
execFileSync(process.execPath, [packageFile('scripts/build.js')], { stdio: 'inherit' })
const git = execFileSync('git', ['--version'], { encoding: 'utf8' }).trim()
const machine = `${process.platform}, ${availableParallelism()} cores, load ${loadavg()[0]?.toFixed(1)}`
console.log(`Node ${process.version}, ${git}, ${machine}; medians of up to ${runs}\n`)
console.log('| Work | Measured | Target | Result |\n| --- | --- | --- | --- |')
for (const [name, row] of rows) {
  try {
    for (const { work, measured, target, met } of row(runs)) {
      console.log(`| ${work} | ${measured} | ${target} | ${met === undefined ? '' : met ? 'met' : 'missed'} |`)
      if (met === false) process.exitCode = 1
    }
  } catch (error) {
    console.log(`| ${name} | | | could not measure |`)
    console.error(messageOf(error))
    process.exitCode = 1
  } finally {
    removeBoxes()
  }
}
