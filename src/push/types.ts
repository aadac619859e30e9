import type { Snapshot } from '../git/objects.js'
import type { GitConfig } from '../git/repo.js'
import type { Commit, FileChange, Oid, RefName, Repo } from '../git/types.js'

/** One line of pre-push's input: what the remote's `ref` is to become. */
export interface RefUpdate {
  ref: RefName
  /** The source, as a full ref name or as the pusher typed it. */
  source: string
  /** Undefined for a deletion. It may be a tag object. */
  local?: Oid
  /** Undefined when the remote has no such ref. */
  remote?: Oid
  /** For a push that is only planned: the remote has this ref, but `remote` is left out as the push is not known to be forced. */
  isUnforced?: boolean
  /** For a push that is only planned: a stack's tool will make it, and may restack the layers first. */
  isBeforeTool?: boolean
}

export interface PushRequest {
  /** The remote's name, or its URL when it has none. */
  remote: string
  updates: RefUpdate[]
}

/** A ref update, with what git can tell about it here. */
export interface RefMove extends RefUpdate {
  /** `overwrite`: the remote's tip is a commit that this clone does not have. */
  kind: 'create' | 'forward' | 'rewrite' | 'overwrite' | 'delete'
  /** `local`, peeled to a commit. Undefined for a deletion, and for a tag of something else. */
  tip?: Oid
}

/** Published work that a tip is compared with: one commit, or several as git would merge them. */
export interface Baseline {
  files: Snapshot
  /** From `files` to the tip. */
  changes: FileChange[]
  /** The commits that were merged. */
  sides: Commit[]
  /** Where they conflict, `files` holds no real version, and only the sides can tell. */
  conflicts: string[]
  /** With conflicts: the tree that the sides both started from. */
  fork?: Oid
}

/** A ref that brings the remote commits it does not have. */
export interface SentRef {
  ref: RefName
  tip: Commit
  /** The unpublished commits that this ref adds to those of lower refs in the same push, children first. */
  commits: Commit[]
  /** The published (or lower) commits that they stand on, nearest first; empty on a first push. */
  parents: Oid[]
  /** The tree that the ref's own work started from, with what it merged in: the empty tree on a first push. */
  base: Snapshot
  files: Snapshot
  /** From `base` to `files`. */
  changes: FileChange[]
  /** Like `base`; on a force-push it takes in what the remote's old tip had added. */
  published: Baseline
  /** The commit that its tests are measured from: the destination branch's, or else the fork from the trunk. */
  destination: () => Oid | undefined
  /** The upstream's trunk contains the tip, which is new to this remote only. */
  isOnUpstream?: boolean
}

/** The facts that every push rule reads. */
export interface Push {
  repo: Repo
  remote: string
  /** The guarded package's folder from the root, empty for the root. */
  folder: string
  sent: SentRef[]
  /** Branches forced to a commit that the remote has: nothing new, but published tests may vanish. */
  rewound: SentRef[]
  /** Refs whose tip the remote has elsewhere, but neither in their destination nor in its trunk. Only their tests are judged. */
  republished?: SentRef[]
  /** When the push starts a new copy of the repository: the commits that it takes there from other remotes, children first. */
  copied?: Pick<SentRef, 'ref' | 'commits'>
  moves: RefMove[]
  config: GitConfig
  /** The remote's main lines, as this clone last saw them. */
  trunks: Oid[]
  /** It stands for a range of commits, as in `guard check --range`. */
  isRange?: boolean
  /** In `guard test`: the commit that stands for the working tree. */
  uncommitted?: Oid
}

/** The paths to read from every tree at once, given the guarded folder. */
export type ReadAhead = (folder: string) => string[]
