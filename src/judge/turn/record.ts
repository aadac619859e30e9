import type { Store, Stored } from '../../core/context.js'
import type { WorkingTree } from '../../git/uncommitted.js'
import { fingerprint } from '../../state/store.js'

/** Which tests fail on a tree. `names` is empty where the runner names none. */
export interface Failing {
  tree: string
  count: number
  names: string[]
}

/** The newest turn of one session of an agent. Stored as `turns/<session>.json`. */
export interface Turn extends Stored {
  /** Of the entries that fire for this session, the one that answers. */
  entry: string
  worktree: string
  branch?: string
  start: WorkingTree
  startedAt: number
  /** The `turnEnd` setting at the start, so that a turn can't loosen its own check. */
  seconds: number
  /** False once a stop has passed. `start` is then where that left off. */
  isOpen: boolean
  /** The turn before it changed something and never stopped, so the person has had no line on that. */
  isUnjudged?: boolean
  /** Each stop that was sent back, with the person's line. */
  sentBack: { tree: string; line: string }[]
  /** What is known to fail, which spares the next turn a run of its start. */
  failing?: Failing
}

const nameOf = (session: string): string => `turns/${fingerprint(session)}.json`

export function readTurn(store: Store, session: string): Turn | undefined {
  return store.read<Turn>(nameOf(session))
}

export function writeTurn(store: Store, session: string, turn: Omit<Turn, keyof Stored>): boolean {
  return store.write<Turn>(nameOf(session), { ...turn, at: store.now().toISOString() } as Turn)
}

export function forgetTurn(store: Store, session: string): void {
  store.remove(nameOf(session))
}
