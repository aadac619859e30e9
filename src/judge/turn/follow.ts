// Follows an agent's turns: notes the working tree at the start, and has it judged at the end if it changed.

import { existsSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import type { Agent, TurnAnswer, TurnMoment } from '../../agents/agent.js'
import type { Store, Stored } from '../../core/context.js'
import { GuardError } from '../../core/error.js'
import { plainRepo } from '../../git/plain-repo.js'
import { currentBranch, findRepo, type GitConfig } from '../../git/repo.js'
import type { Repo } from '../../git/types.js'
import { readWorkingTree, treeOf, type WorkingTree } from '../../git/uncommitted.js'
import { isInside, realPath } from '../../host/files.js'
import { ownCommand } from '../../host/own-command.js'
import { DEFAULT_SETTINGS, type Settings, workingSettings } from '../../rules/settings.js'
import { SettingsError } from '../../settings/parse.js'
import { hasLauncher, projectFolder } from '../../settings/project-folder.js'
import type { LastResult } from '../../state/records.js'
import { writingSnapshots } from '../../state/snapshot-objects.js'
import { openStore } from '../../state/store.js'
import { forgetTurn, readTurn, type Turn, writeTurn } from './record.js'

const MAX_SENT_BACK = 3
/** A start within this time belongs to the same prompt, or follows a stop that was sent back. */
const SAME_PROMPT_MS = 30_000
const NOTHING: TurnAnswer = { version: 1 }

export interface TurnEvent {
  agent: Agent
  /** Our own mod or extension asks, in which the person can approve a hold. */
  isPlugin: boolean
  session: string
  /** Where the agent stands, then the roots of its project. */
  folders: string[]
  /** The person or a fault ended the turn. */
  wasCutShort: boolean
  /** The mode for a project that has no hooks and sets none. */
  testChanges?: Settings['testChanges']
}

interface Clone {
  repo: Repo
  hookConfig?: GitConfig
  store: Store
}

const entryOf = ({ agent, isPlugin }: TurnEvent): string => (isPlugin ? `${agent.name} plugin` : agent.name)

function cloneAt(cwd: string): Clone | undefined {
  if (!existsSync(cwd)) return undefined
  const { repo, hookConfig } = plainRepo(realPath(cwd)) ?? { repo: findRepo({ cwd }) }
  if (!repo || repo.bare) return undefined
  // In a repository of dotfiles, all that the user owns is untracked.
  const isHome = isInside(repo.cwd, realPath(homedir())) && !hasLauncher(repo.cwd)
  return isHome ? undefined : { repo, hookConfig, store: openStore(repo) }
}

/** The clone in which a turn is open, since the agent may have wandered off; else the one where it stands. */
function cloneOf({ folders, session }: TurnEvent): Clone | undefined {
  let nearest: Clone | undefined
  for (const folder of new Set(folders)) {
    const clone = cloneAt(folder)
    if (clone && readTurn(clone.store, session)?.isOpen) return clone
    nearest ??= clone
  }
  return nearest
}

function secondsIn({ repo, hookConfig }: Clone): Settings['turnEnd'] {
  try {
    return workingSettings(repo, projectFolder(repo, hookConfig)).settings.turnEnd
  } catch (error) {
    if (error instanceof SettingsError) return DEFAULT_SETTINGS.turnEnd
    throw error
  }
}

function adviceIn({ repo, hookConfig }: Clone): string {
  const command = `${ownCommand(join(repo.cwd, projectFolder(repo, hookConfig)))} test`
  return `Run this project's tests with \`${command}\`. It judges your uncommitted work as a push would, and its pass spares the push a wait.`
}

function keep({ store }: Clone, { session }: TurnEvent, turn: Omit<Turn, keyof Stored>): void {
  // Without its count, an agent could be sent back for ever.
  if (!writeTurn(store, session, turn)) throw new GuardError(`${store.path()} is full or read-only`)
}

function startingAt(repo: Repo, start: WorkingTree): Omit<Turn, keyof Stored | 'entry' | 'seconds' | 'isOpen'> {
  return { worktree: repo.cwd, branch: currentBranch(repo), start, startedAt: Date.now(), sentBack: [] }
}

function startTurn(clone: Clone, event: TurnEvent): TurnAnswer {
  const { setup } = event.agent
  const last = readTurn(clone.store, event.session)
  const isJustOpened = last?.isOpen && Date.now() - Date.parse(last.at) < SAME_PROMPT_MS
  // Some agents start again after each stop that is sent back.
  if (isJustOpened && last.sentBack.length > 0) return NOTHING
  const givesWay = isJustOpened && !event.isPlugin && setup.kind === 'hooks' && setup.isShared
  const seconds = secondsIn(clone)
  if (seconds === false) {
    forgetTurn(clone.store, event.session)
    return NOTHING
  }
  const now = readWorkingTree(writingSnapshots(clone.repo))
  // After an interruption the person may have edited too, so what changed is judged, but is not the agent's.
  const isUnjudged = last?.isOpen && (last.isUnjudged || last.start.head !== now.head || last.start.tree !== now.tree)
  const entry = givesWay ? last.entry : entryOf(event)
  keep(clone, event, {
    ...startingAt(clone.repo, now),
    entry,
    seconds,
    isOpen: true,
    isUnjudged,
    failing: last?.failing,
  })
  return last ? NOTHING : { version: 1, advice: adviceIn(clone) }
}

/** The worktree in which the turn began, or one that was made during it. Any other is someone else's. */
function worktreeOf(turn: Turn, here: Repo): Repo | undefined {
  if (here.cwd === turn.worktree) return here
  const madeAt = statSync(join(here.gitDir, 'commondir'), { throwIfNoEntry: false })?.mtimeMs ?? 0
  return turn.isOpen && madeAt > turn.startedAt ? here : cloneAt(turn.worktree)?.repo
}

function isSame(repo: Repo, one: WorkingTree, other: WorkingTree): boolean {
  return (one.head === other.head && one.tree === other.tree) || treeOf(repo, one) === treeOf(repo, other)
}

async function endTurn(clone: Clone, event: TurnEvent): Promise<TurnAnswer> {
  const turn = readTurn(clone.store, event.session)
  if (!turn) {
    if (secondsIn(clone) === false) return NOTHING
    // This fails as the start did, if that is why, and names the cause.
    readWorkingTree(writingSnapshots(clone.repo))
    throw new GuardError('the start of this turn was not seen here')
  }
  const worktree = turn.entry === entryOf(event) && worktreeOf(turn, clone.repo)
  if (!worktree) return NOTHING
  // Whatever fails from here on, the next prompt starts a new turn.
  keep(clone, event, { ...turn, isOpen: false })
  const repo = writingSnapshots(worktree)
  const now = readWorkingTree(repo)
  const end = (line?: string, failing = turn.failing): TurnAnswer => {
    keep(clone, event, { ...turn, ...startingAt(repo, now), isOpen: false, isUnjudged: false, failing })
    return { version: 1, line }
  }
  const lastStop = turn.sentBack.at(-1)
  if (event.wasCutShort || (!lastStop && !turn.isUnjudged && isSame(repo, turn.start, now))) return end()
  const tree = treeOf(repo, now)
  const isUnchanged = lastStop?.tree === tree
  // A `guard test` since then may have run what the last stop could not.
  const isLineCurrent = (clone.store.read<LastResult>('last.json')?.at ?? '') <= turn.at
  if (isUnchanged && isLineCurrent) return end(lastStop.line)

  const judged = await (await import('./judge-turn.js')).judgeTurn(repo, turn, now, event)
  if (!judged) return end()
  const { line, sendBack, failing } = judged
  if (!sendBack || isUnchanged || turn.sentBack.length >= MAX_SENT_BACK) return end(line, failing.now)
  keep(clone, event, { ...turn, isOpen: true, sentBack: [...turn.sentBack, { tree, line }], failing: failing.atStart })
  return { version: 1, line, sendBack }
}

export async function answerAt(moment: TurnMoment, event: TurnEvent): Promise<TurnAnswer> {
  const clone = cloneOf(event)
  if (!clone) return NOTHING
  if (moment === 'session') return secondsIn(clone) === false ? NOTHING : { version: 1, advice: adviceIn(clone) }
  return moment === 'start' ? startTurn(clone, event) : endTurn(clone, event)
}
