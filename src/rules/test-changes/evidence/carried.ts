// Under `masking`, a change that went through unapproved is replayed on each later push of its branch, until a trunk has it.
// Such changes are found in the branch's published commits, not in a record, so every clone finds the same.

import type { Finding, Replay } from '../../../core/report.js'
import { changedFilesOf } from '../../../git/changes.js'
import { readHistory } from '../../../git/commits.js'
import { describeObjects, snapshot } from '../../../git/objects.js'
import type { Commit, Oid } from '../../../git/types.js'
import type { Push, SentRef } from '../../../push/types.js'
import { isApproved } from '../../../state/approvals.js'
import type { SuiteJob } from '../../../suite/job.js'
import { provesLess } from '../change.js'
import { isRunnerFile } from '../checks/runner/files.js'
import { compareTests } from '../compare.js'
import { approvalOf, findingOf, idOf } from '../explain/findings.js'
import { testPathMatcher } from '../read/paths.js'
import type { TestChangesValues } from '../settings.js'
import type { TestChange } from '../types.js'

type Job = SuiteJob<TestChangesValues>

interface Earlier {
  commit: Commit
  /** The tree of its parent. */
  from: Oid
  /** The published tip that contains it. */
  side: Commit
}

const WHY = 'An earlier push let this through because the old test passed. With this push it no longer does.'

/** The commits that a ref published earlier, and that no trunk has yet. Without a known trunk, none is known to be the branch's own. */
function earlierCommits({ repo, trunks }: Push, { published }: SentRef): Earlier[] {
  const found = new Map<Oid, Earlier>()
  for (const side of trunks.length > 0 ? published.sides.filter(({ id }) => !trunks.includes(id)) : []) {
    const { inside, boundary } = readHistory(repo, [side.id], trunks)
    for (const commit of inside.values()) {
      const [parent, merged] = commit.parents.map((id) => inside.get(id) ?? boundary.get(id))
      if (parent && !merged) found.set(commit.id, { commit, from: parent.tree, side })
    }
  }
  return [...found.values()]
}

/** A squash brings a change to the trunk without its commit. */
function notOnTrunk({ repo, trunks }: Push, { commit, from }: Earlier, changes: readonly TestChange[]): TestChange[] {
  const trees = [from, commit.tree, ...trunks]
  const files = [...new Set(changes.map(({ file }) => file))]
  const ids = describeObjects(
    repo,
    files.flatMap((file) => trees.map((tree) => `${tree}:${file}`)),
  ).map((found) => found?.id)
  const landed = files.filter((_, at) => {
    const [old, now, ...ofTrunks] = ids.slice(at * trees.length, (at + 1) * trees.length)
    return now !== old && ofTrunks.includes(now)
  })
  return changes.filter(({ file }) => !landed.includes(file))
}

/** An old test that already failed on the published branch was approved, here or in another clone, or was held then. */
function stoppedPassing(then: Replay | undefined, now: Replay | undefined): boolean {
  return now?.outcome === 'fails' ? then?.outcome !== 'fails' : now?.outcome === 'not-run' && then?.outcome === 'passes'
}

async function replayEarlier(
  job: Job,
  { commit, from, side }: Earlier,
  asked: TestChange[],
  all: TestChange[],
): Promise<Finding[]> {
  const { replayChanges } = await import('./replay.js')
  const before = snapshot(job.repo, from)
  const now = await replayChanges(job, before, asked, all)
  if (now.every(({ outcome }) => outcome === 'passes')) return []
  const published = { ...job, ref: { ...job.ref, tip: side, files: snapshot(job.repo, side.tree) } }
  const then = await replayChanges(published, before, asked, all)
  const findings: Finding[] = []
  for (const [at, change] of asked.entries()) {
    // What proves less never went through unapproved.
    if (!stoppedPassing(then[at], now[at]) || (await provesLess(change))) continue
    findings.push(findingOf(change, 'hold', { ref: job.ref.ref, commit: commit.id, replay: now[at], details: [WHY] }))
  }
  return findings
}

/** Holds each earlier change whose old test this push breaks. `own` are the push's own changes. */
export async function carriedFindings(push: Push, job: Job, own: readonly TestChange[]): Promise<Finding[]> {
  const { repo, folder, ref, context } = job
  const commits = earlierCommits(push, ref)
  const files = changedFilesOf(
    repo,
    commits.map(({ from, commit }) => [from, commit.tree]),
  )
  const settings = { testFiles: ref.settings.testFiles, testCommand: ref.settings.test }
  const isTest = testPathMatcher(folder, ref.settings.testFiles)
  const changes: TestChange[][] = []
  for (const [at, { from, commit }] of commits.entries()) {
    const touched = files[at]?.some(({ path }) => isTest(path) || isRunnerFile(path)) ? files[at] : []
    const sides = { before: snapshot(repo, from), after: snapshot(repo, commit.tree), changes: touched }
    changes.push((await compareTests({ repo, folder, ...sides, ...settings })).changes)
  }
  const judged = new Set(own.map(idOf))
  const isOpen = (change: TestChange): boolean =>
    !change.weakens && !judged.has(idOf(change)) && !isApproved(context.store, approvalOf(change))
  const findings: Finding[] = []
  for (const [at, earlier] of commits.entries()) {
    const asked = notOnTrunk(push, earlier, changes[at]?.filter(isOpen) ?? [])
    // Children come first, so these are the changes of this commit and of all later ones.
    if (asked.length > 0)
      findings.push(...(await replayEarlier(job, earlier, asked, [...own, ...changes.slice(0, at + 1).flat()])))
  }
  return findings
}
