// Writes each change of planted.jsonl into its public project, and judges it as a push. The suite really runs.
// FOLDER holds a clone of each project, under the project's own name.

import { existsSync } from 'node:fs'
import { basename, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { Sandbox } from '../sandbox/sandbox.js'
import { describe, isHeld, judgeHead } from './running.js'
import { corpusFile, printScores, readJsonLines, type Score } from './scores.js'

interface Planted {
  id: string
  repo: string
  sha: string
  group: string
  /** Each replaces the first `from` in its file, or writes a new file. */
  edits: { path: string; from?: string; to: string }[]
}

const { values, positionals } = parseArgs({
  options: { guard: { type: 'string' }, list: { type: 'string' } },
  allowPositionals: true,
})
const [folder, ...ids] = positionals
if (!folder) {
  console.error('Usage: npm run measure:planted -- [--guard GUARD.js] [--list CHANGES.jsonl] FOLDER [ID...]')
  process.exit(2)
}
const box = new Sandbox()
try {
  const scores: Score[] = []
  for (const { id, repo, sha, group, edits } of readJsonLines<Planted>(values.list ?? corpusFile('planted.jsonl'))) {
    if (ids.length > 0 && !ids.includes(id)) continue
    const work = box.at(basename(repo))
    if (!existsSync(work.path)) box.git('clone', '-q', '--shared', resolve(folder, basename(repo)), work.path)
    work.git('switch', '-q', '--detach', sha)
    for (const { path, from, to } of edits) work.write({ [path]: from ? work.read(path).replace(from, () => to) : to })
    work.commit('Fix a bug')
    const report = judgeHead(work, values.guard)
    console.log(`${id} ${report.verdict}: ${describe(report)}`)
    scores.push({ label: group, isHeld: isHeld(report) })
  }
  printScores('Change', scores)
} finally {
  box.remove()
}
