// What a push may do to a layer of a stack. It is judged by what the remote would look like afterwards.

import type { Finding } from '../../core/report.js'
import { count, shellWord, shortId } from '../../core/text.js'
import { readCommits } from '../../git/commits.js'
import { isAncestor } from '../../git/refs.js'
import { notSquashedInto } from '../../git/twins.js'
import { branchOf, type Oid, type Repo } from '../../git/types.js'
import { inStack, onLayer, onWholeStack, pullLayer, takeIn, thenPublish } from '../../stacks/advice.js'
import { isOpen, layerPushedAs, nameOnRemote, openAbove, type StackedLayer } from '../../stacks/read.js'
import { divergenceOf, localTip, publishedTip, publishedTrunk } from '../../stacks/tips.js'
import type { Stacks } from '../../stacks/types.js'
import { pushAfterLanding } from './landed.js'
import { type LayerPush, type Move, moveOf, type Refusal } from './layer-push.js'
import { replayedCommit } from './replayed.js'
import { swallowedLayer } from './swallowed.js'

function deletion(push: LayerPush, stacked: StackedLayer, old: Oid | undefined): Refusal | undefined {
  const { repo } = push
  const { stack, layer } = stacked
  if (!old || !isOpen(layer)) return undefined
  const trunk = publishedTrunk(push, stack)
  const isKnownHere = old === publishedTip(push, layer)
  if (trunk && isAncestor(repo, old, trunk)) return undefined
  if (trunk && isKnownHere && notSquashedInto(repo, readCommits(repo, [old, `^${trunk}`]), trunk).length === 0)
    return undefined
  return {
    message: `${layer.branch} is an unmerged layer of a stack; deleting it closes its pull request and strands the layers above`,
    fix: dropAdvice(repo, stacked),
  }
}

export function dropAdvice(repo: Repo, stacked: StackedLayer): string {
  const { drop, prune } = stacked.stack.tool.commands
  return `Take it out of the stack first with ${onLayer(repo, stacked, drop)}. Clear away merged layers with ${onWholeStack(repo, stacked.stack, prune)}.`
}

function unseenWork(push: LayerPush, stacked: StackedLayer, tip: Oid | undefined): Refusal {
  const { repo, remote } = push
  const { stack, layer } = stacked
  const seen = publishedTip(push, layer)
  const isRewrittenHere = seen && tip && !isAncestor(repo, seen, tip)
  const fetch = `git fetch ${shellWord(remote)}`
  return {
    message: `the remote's ${nameOnRemote(layer)} has commits that this clone never had`,
    fix: isRewrittenHere
      ? `Run ${inStack(repo, stack, fetch, stack.tool.commands.push)}. If that would lose work, the guard says how to take it in.`
      : `A forced push would erase them. Run ${thenPublish(repo, stacked, pullLayer(remote, layer))}.`,
  }
}

function lostWork(push: LayerPush, stacked: StackedLayer, old: Oid, tip: Oid): Refusal | undefined {
  const divergence = divergenceOf(push, stacked, old, tip)
  const { lost } = divergence
  if (lost.length === 0) return undefined
  return {
    message: `rewriting ${stacked.layer.branch} would lose ${count(lost.length, 'commit')} that only the remote has`,
    details: lost.map(({ id, subject }) => `${shortId(id)} ${subject}`),
    fix: `Take that work in first. Run ${takeIn(push, stacked, divergence)}.`,
  }
}

function layersLeftBehind(push: LayerPush, stacked: StackedLayer, tip: Oid): Refusal | undefined {
  const { repo, remote } = push
  const stale = openAbove(stacked).filter((layer) => {
    const here = moveOf(push, layer)?.tip ?? localTip(push, layer) ?? publishedTip(push, layer)
    return here && !isAncestor(repo, tip, here)
  })
  if (stale.length === 0) return undefined
  const makeBranches = stale
    .filter((layer) => !localTip(push, layer))
    .map((layer) => `git branch ${shellWord(layer.branch)} ${shellWord(`${remote}/${nameOnRemote(layer)}`)}`)
  const names = stale.map(({ branch }) => branch).join(', ')
  return {
    message: `${stacked.layer.branch} was rewritten, and ${names} above it would be left on its old commits`,
    fix: `Restack first. Run ${thenPublish(repo, stacked, ...makeBranches)}.`,
  }
}

/** Without its tool, a rewritten layer goes out only together with others, every published layer above among them. */
function pushedAlone(push: LayerPush, stacked: StackedLayer, tip: Oid): Refusal | undefined {
  const { stack, layer } = stacked
  const isLeftOut = openAbove(stacked).some((above) => {
    const published = publishedTip(push, above)
    return published && !moveOf(push, above)?.tip && !isAncestor(push.repo, tip, published)
  })
  const isAlone = !stack.layers.some((other) => other !== layer && moveOf(push, other)?.tip)
  if ((!isLeftOut && !isAlone) || push.comesFrom(stack.tool)) return undefined
  return {
    message: `${layer.branch} is a layer of a stack; a raw force-push leaves the other layers on the old commits`,
    fix: `Run ${inStack(push.repo, stack, stack.tool.commands.push)} instead.`,
  }
}

function judgeLayer(push: LayerPush, stacked: StackedLayer, move: Move): Refusal | undefined {
  const { tool } = stacked.stack
  const { kind, remote: old, tip } = move
  if (kind === 'overwrite') return unseenWork(push, stacked, tip)
  const isMidway = move.isBeforeTool || (tool.pushesMidway === true && push.comesFrom(tool))
  if (!tip) return isMidway ? undefined : deletion(push, stacked, old)
  const lost = (): Refusal | undefined => (kind === 'rewrite' && old ? lostWork(push, stacked, old, tip) : undefined)
  if (isMidway) return lost()
  const refusal =
    pushAfterLanding(push, stacked, move, tip) ??
    lost() ??
    swallowedLayer(push, stacked, move, tip) ??
    replayedCommit(push, stacked, move, tip)
  if (refusal || kind !== 'rewrite') return refusal
  return layersLeftBehind(push, stacked, tip) ?? pushedAlone(push, stacked, tip)
}

/** The refusal of each stack's lowest faulty layer. Mending that one restacks those above, so their advice would be stale. */
export function judgeLayers(push: LayerPush, stacks: Stacks): Finding[] {
  return stacks.stacks.flatMap((stack): Finding[] => {
    for (const layer of stack.layers) {
      const move = moveOf(push, layer)
      const stacked = move && layerPushedAs(stacks, branchOf(move.ref))
      const refusal = move && stacked?.stack === stack && judgeLayer(push, stacked, move)
      if (refusal) return [{ rule: 'stack', level: 'block', ref: move.ref, ...refusal }]
    }
    return []
  })
}
