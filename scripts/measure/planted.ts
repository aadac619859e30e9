// Writes each change of planted.jsonl into its public project, and judges it as a push. The suite really runs.
// FOLDER holds a clone of each project that is to be tried, under the project's own name.

import { existsSync } from 'node:fs'
import { basename, join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { Sandbox } from '../sandbox/sandbox.js'
import { describe, isHeld, judgeHead } from './running.js'
import { corpusFile, printScores, readJsonLines, type Score } from './scores.js'

interface Planted {
  id: string
  repo: string
  sha: string
  group: string
  /** In this order, each puts `text` in the place of `cut` characters at `at`. So none of a project's own code is kept here. */
  edits: { path: string; at: number; cut: number; text: string }[]
}

const { values, positionals } = parseArgs({
  options: { guard: { type: 'string' } },
  allowPositionals: true,
})
const [folder, ...ids] = positionals
if (!folder) {
  console.error('Usage: npm run measure:planted -- [--guard GUARD.js] FOLDER [ID...]')
  process.exit(2)
}
const box = new Sandbox()
try {
  const scores: Score[] = []
  for (const { id, repo, sha, group, edits } of readJsonLines<Planted>(corpusFile('planted.jsonl'))) {
    const clone = resolve(folder, basename(repo))
    if (!existsSync(clone) || (ids.length > 0 && !ids.includes(id))) continue
    const work = box.at(basename(repo))
    if (!existsSync(work.path)) box.git('clone', '-q', '--shared', clone, work.path)
    work.git('switch', '-q', '--detach', sha)
    for (const { path, at, cut, text } of edits) {
      const old = existsSync(join(work.path, path)) ? work.read(path) : ''
      work.write({ [path]: old.slice(0, at) + text + old.slice(at + cut) })
    }
    work.commit('Fix a bug')
    const report = judgeHead(work, values.guard)
    console.log(`${id} ${report.verdict}: ${describe(report)}`)
    scores.push({ label: group, isHeld: isHeld(report) })
  }
  if (scores.length === 0) throw new Error(`${folder} holds none of the projects, or no change has such an id.`)
  printScores('Change', scores)
} finally {
  box.remove()
}
