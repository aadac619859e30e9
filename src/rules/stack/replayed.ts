// After a layer is amended, a plain rebase takes its old commit for the work of the layer above, and brings back what was taken out.

import { shortId } from '../../core/text.js'
import { touchedFiles } from '../../git/added.js'
import { readCommits } from '../../git/commits.js'
import { isAncestor } from '../../git/refs.js'
import { pastTips } from '../../git/rewrites.js'
import { excluding, identityOf } from '../../git/twins.js'
import { branchRef, type Commit, type Oid, type Repo } from '../../git/types.js'
import { cherryPick, thenPublish } from '../../stacks/advice.js'
import { layersBelow, type StackedLayer } from '../../stacks/read.js'
import { localTip, publishedTip, publishedTrunk } from '../../stacks/tips.js'
import type { Layer } from '../../stacks/types.js'
import type { LayerPush, Move, Refusal } from './layer-push.js'

function shareAFile(repo: Repo, some: Commit[], others: Commit[]): boolean {
  const pathsIn = (commits: Commit[]): string[] =>
    [...touchedFiles(repo, commits).values()].flat().map(({ path }) => path)
  const paths = new Set(pathsIn(some))
  return paths.size > 0 && pathsIn(others).some((path) => paths.has(path))
}

/** An amendment keeps the author and the time, and either the subject, or the place and some file. */
function isVersionOf(repo: Repo, one: Commit, other: Commit): boolean {
  if (one === other || one.authored !== other.authored) return false
  return one.subject === other.subject || (one.parents[0] === other.parents[0] && shareAFile(repo, [one], [other]))
}

/** The earlier versions of the commits that a layer has now. One that left the layer altogether may have been moved up. */
function earlierVersions(push: LayerPush, layer: Layer, tip: Oid, trunk: Oid): Commit[] {
  const { repo } = push
  const past = [tip, publishedTip(push, layer) ?? tip, ...pastTips(repo, branchRef(layer.branch))]
  const ever = readCommits(repo, [...past, `^${trunk}`], ['--no-merges'])
  const now = readCommits(repo, [tip, `^${trunk}`])
  const [ids, identities] = [new Set(now.map(({ id }) => id)), new Set(now.map(identityOf))]
  const lasting = ever.filter((commit) => identities.has(identityOf(commit)))
  return ever.filter((old) => !ids.has(old.id) && lasting.some((commit) => isVersionOf(repo, old, commit)))
}

export function replayedCommit(push: LayerPush, stacked: StackedLayer, move: Move, tip: Oid): Refusal | undefined {
  const { repo } = push
  const [lower] = layersBelow(stacked)
  const [floor, trunk] = [lower && localTip(push, lower), publishedTrunk(push, stacked.stack)]
  if (!lower || !floor || !trunk) return undefined
  const wasRestackedBefore = move.remote && isAncestor(repo, floor, move.remote)
  if (wasRestackedBefore || !isAncestor(repo, floor, tip)) return undefined
  const earlier = earlierVersions(push, lower, floor, trunk)
  if (earlier.length === 0) return undefined

  const own = readCommits(repo, [tip, ...excluding([floor, trunk])], ['--no-merges'])
  // A script can give two layers a commit with one subject in one second, but hardly to the same file.
  const replayed = own.filter((commit) => {
    const twins = earlier.filter((old) => identityOf(old) === identityOf(commit))
    return shareAFile(repo, twins, [commit])
  })
  if (replayed.length === 0) return undefined
  const kept = own.filter((commit) => !replayed.includes(commit))
  const rebuild = [`git reset --keep ${shortId(floor)}`, ...(kept.length > 0 ? [cherryPick(kept)] : [])]
  return {
    message: `${stacked.layer.branch} has an old version of a commit of ${lower.branch}, which brings back what was changed there`,
    details: replayed.map((commit) => `${shortId(commit.id)} ${commit.subject}`),
    fix: `Take it out with ${thenPublish(repo, stacked, ...rebuild)}. If it belongs here, give it a subject of its own.`,
  }
}
