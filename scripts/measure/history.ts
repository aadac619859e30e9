// Judges a project's last commits, merges aside, each as a push under the default settings. The suite really runs.
// With paths, those of them that change none are left out.

import { resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { Sandbox } from '../sandbox/sandbox.js'
import { describe, isHeld, judgeHead } from './running.js'
import { printScores, type Score } from './scores.js'

const { values, positionals } = parseArgs({
  options: { commits: { type: 'string', default: '60' }, guard: { type: 'string' } },
  allowPositionals: true,
})
const [clone, last, ...paths] = positionals
if (!clone || !last) {
  console.error('Usage: npm run measure:history -- [--commits N] [--guard GUARD.js] CLONE LAST_COMMIT [PATH...]')
  process.exit(2)
}
const box = new Sandbox()
try {
  box.git('clone', '-q', '--shared', resolve(clone), 'work')
  const work = box.at('work')
  const scores: Score[] = []
  const times = new Map<string, number>()
  const commits = work.git(
    'rev-list',
    '--no-merges',
    '--min-parents=1',
    '--reverse',
    `--max-count=${values.commits}`,
    last,
  )
  for (const id of commits.split('\n')) {
    if (!work.git('diff', '--name-only', `${id}~`, id, '--', ...paths)) continue
    work.git('switch', '-q', '--detach', id)
    const report = judgeHead(work, values.guard)
    console.log(`${id.slice(0, 8)} ${report.verdict}: ${describe(report)}`)
    scores.push({ label: `suite ${report.rules[0]?.outcome}`, isHeld: isHeld(report) })
    for (const { rule, ms = 0 } of report.rules) times.set(rule, (times.get(rule) ?? 0) + ms)
  }
  printScores('Commits', scores)
  for (const [rule, ms] of times) console.log(`${rule} took ${Math.round(ms / 1000)} s`)
} finally {
  box.remove()
}
