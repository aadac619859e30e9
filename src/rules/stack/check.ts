import type { Finding, RuleAnswer } from '../../core/report.js'
import type { RuleContext } from '../../core/rule.js'
import { listRefs, resolveCommit } from '../../git/refs.js'
import { isTrue } from '../../git/repo.js'
import { branchOf } from '../../git/types.js'
import { pushArguments } from '../../host/processes.js'
import type { Push, RefMove } from '../../push/types.js'
import { branchMatcher } from '../../settings/globs.js'
import { inStack, onWholeStack } from '../../stacks/advice.js'
import { layerPushedAs, readStacks, stackOn } from '../../stacks/read.js'
import { trackingRef } from '../../stacks/tips.js'
import type { Stacks } from '../../stacks/types.js'
import type { JudgedPush } from '../judged-push.js'
import { type LayerPush, plannedMove, type Refusal } from './layer-push.js'
import { judgeLayers } from './layers.js'
import { othersCommitsDropped, ownAddresses } from './other-authors.js'
import { checkDirectPushes } from './pull-request-only.js'
import type { StackValues } from './settings.js'
import { othersCommitsUndone } from './undone.js'
import { addInstead, takeInUnseen } from './way-back.js'

interface Protection {
  isOn: boolean
  globs: string[]
}

/** A deletion has no commit to take settings from, and an old branch may lack today's, so published ones count too. */
function protection({ repo, trunks, moves, sent, rewound, settingsAt, defaults }: JudgedPush<StackValues>): Protection {
  const head = resolveCommit(repo, 'HEAD')
  const current = trunks.length > 0 ? trunks : head ? [head] : []
  const replaced = moves.flatMap(({ kind, remote }) =>
    remote && (kind === 'rewrite' || kind === 'delete') ? [remote] : [],
  )
  const published = settingsAt([...current, ...replaced, ...(head ? [head] : [])])
  const own = [...sent, ...rewound].map(({ settings }) => settings)
  const deciding = own.length > 0 ? own : current.length > 0 ? published.slice(0, current.length) : [defaults]
  return {
    isOn: deciding.some(({ stack }) => stack),
    globs: [...own, ...published].flatMap((side) => side.protectedBranches),
  }
}

/** For a move that takes commits off a branch. What it may do to a layer is judged apart. */
function refusal(push: Push, stacks: Stacks, rules: Protection, move: RefMove): Refusal | undefined {
  const branch = branchOf(move.ref) as string
  const done = move.kind === 'delete' ? 'deleted' : 'rewritten'
  const isProtected = branchMatcher(rules.globs)(branch)
  const stack = stackOn(stacks, branch)
  if (move.kind === 'overwrite' && (rules.isOn || isProtected)) {
    if (rules.isOn && layerPushedAs(stacks, branch)) return undefined
    return {
      message: `the remote's ${branch} has commits that this clone never had`,
      fix: `A forced push would erase them. ${takeInUnseen(push, move, !isProtected && !stack)}`,
    }
  }
  if (isProtected) {
    return {
      message: `${branch} is a protected branch, and may not be ${done}`,
      fix: addInstead(push, move),
    }
  }
  if (!rules.isOn) return undefined
  if (stack) {
    return {
      message: `${branch} is the trunk of a stack, and may not be ${done}`,
      fix: `${addInstead(push, move)} Bring the stack up to date with ${onWholeStack(push.repo, stack, stack.tool.commands.sync)}.`,
    }
  }
  if (!stacks.unreadable) return undefined
  const { why, tool } = stacks.unreadable
  return {
    message: `${branch} may belong to a stack, so it can't be ${done}: ${why}`,
    fix: `Mend that file; ${tool.commands.view} shows whether it reads.`,
  }
}

/** Git does not list what a mirror push deletes, so only its traces can be judged. */
function isMirror({ config, remote, moves }: Push): boolean {
  const isConfigured = isTrue(config.get(`remote.${remote}.mirror`)?.at(-1))
  const hasFlag = (): boolean => pushArguments().some((word) => word.length > 2 && '--mirror'.startsWith(word))
  return isConfigured || moves.some(({ ref }) => ref.startsWith('refs/remotes/')) || hasFlag()
}

function mirrorRefusal(
  { repo }: Push,
  { stacks: [stack], unreadable }: Stacks,
  rules: Protection,
): Refusal | undefined {
  const hasStacks = rules.isOn && (stack !== undefined || unreadable !== undefined)
  if (!hasStacks && rules.globs.length === 0) return undefined
  const andStack = hasStacks && stack ? `, and a stack with ${inStack(repo, stack, stack.tool.commands.push)}` : ''
  return {
    message: `a mirror push can delete or rewind ${hasStacks ? 'the layers of a stack' : 'protected branches'} without showing it`,
    fix: `Push branches by name${andStack}.`,
  }
}

/** In a rehearsal nobody is pushing yet. A layer is then taken to go out through its tool, which forces it over the remote's copy. */
function asLayerPush({ repo, remote, config, moves }: Push, { isRehearsal, env, once }: RuleContext): LayerPush {
  const refs = listRefs(repo, 'refs/heads', 'refs/remotes')
  const forced = ({ ref, tip }: RefMove): LayerPush['moves'] =>
    tip ? plannedMove(repo, ref, refs.get(trackingRef(remote, branchOf(ref) ?? '')), tip) : []
  return {
    repo,
    remote,
    config,
    refs,
    isRehearsal,
    moves: isRehearsal ? moves.flatMap(forced) : moves.filter(({ isUnforced }) => !isUnforced),
    comesFrom: (tool) => isRehearsal || once(`pushed by ${tool.name}`, () => tool.isRunning(env)),
  }
}

function checkMoves(push: JudgedPush<StackValues>, context: RuleContext): RuleAnswer {
  if (!push.remote) return { findings: [], skipped: 'a range moves no branch', cause: 'not-applicable' }
  const direct = checkDirectPushes(push)
  if (direct.length > 0) return { findings: direct }
  const stacks = readStacks(push.repo)
  const risky = push.moves.filter(({ ref, kind, remote }) => remote && kind !== 'forward' && branchOf(ref))
  const movesLayer = push.moves.some(({ ref }) => layerPushedAs(stacks, branchOf(ref)))
  const mirrors = !context.isRehearsal && isMirror(push)
  if (risky.length === 0 && !movesLayer && !mirrors) return { findings: [] }

  const rules = protection(push)
  if (!rules.isOn && rules.globs.length === 0) return { findings: [], skipped: 'turned off' }
  const blocked = (refused: Refusal | undefined, ref?: string): Finding[] =>
    refused ? [{ rule: 'stack', level: 'block', ref, ...refused }] : []
  const ofBranches = risky.flatMap((move) => blocked(refusal(push, stacks, rules, move), move.ref))
  const ofLayers = rules.isOn && movesLayer ? judgeLayers(asLayerPush(push, context), stacks) : []
  const findings = [
    ...ofBranches,
    ...ofLayers.filter(({ ref }) => !ofBranches.some((finding) => finding.ref === ref)),
    ...blocked(mirrors ? mirrorRefusal(push, stacks, rules) : undefined),
  ]
  if (findings.length > 0 || !rules.isOn) return { findings }
  const holds = risky.flatMap((move) =>
    othersCommitsDropped(push, move, layerPushedAs(stacks, branchOf(move.ref)), context.env),
  )
  return { findings: holds }
}

export function checkStack(push: JudgedPush<StackValues>, context: RuleContext): RuleAnswer {
  const answer = checkMoves(push, context)
  if (answer.findings.some(({ level }) => level === 'block')) return answer
  // Uncommitted work has no message yet that could say that it reverts.
  const undone = push.sent
    .filter(({ settings, isOnUpstream, tip }) => settings.stack && !isOnUpstream && tip.id !== push.uncommitted)
    .flatMap((sent) => othersCommitsUndone(push.repo, sent, ownAddresses(push, context.env, sent.tip.id)))
  return undone.length > 0 ? { findings: [...answer.findings, ...undone] } : answer
}
