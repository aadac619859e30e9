// Counts the commits of existing repositories that would be held for undoing another author's, each judged as a push of its own.
// Usage: npm run measure:undone -- [--commits N] REPOSITORY...

import { parseArgs } from 'node:util'
import { count, printable, shortId } from '../../src/core/text.js'
import { changedFiles } from '../../src/git/changes.js'
import { readCommit, readCommits } from '../../src/git/commits.js'
import { openRepo } from '../../src/git/repo.js'
import type { Oid, RefName } from '../../src/git/types.js'
import { othersCommitsUndone } from '../../src/rules/stack/undone.js'

const { values, positionals } = parseArgs({
  options: { commits: { type: 'string', default: '250' } },
  allowPositionals: true,
})

for (const folder of positionals) {
  const repo = openRepo(folder)
  const commits = readCommits(repo, ['HEAD'], ['--no-merges', '--min-parents=1', `--max-count=${values.commits}`])
  let held = 0
  for (const tip of commits) {
    const { parents } = tip
    const changes = changedFiles(repo, readCommit(repo, parents[0] as Oid).tree, tip.tree)
    for (const { message } of othersCommitsUndone(
      repo,
      { ref: 'HEAD' as RefName, commits: [tip], parents, changes },
      [],
    )) {
      held++
      console.log(printable(`  ${shortId(tip.id)} "${tip.subject}": ${message}`))
    }
  }
  console.log(`${folder} at ${shortId(commits[0]?.id ?? '')}: ${held} of ${count(commits.length, 'commit')} held`)
}
