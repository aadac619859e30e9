/** The full id of a commit, tree or blob: 40 or 64 hex digits. */
export type Oid = string & { readonly brand: 'Oid' }
/** A full ref name, such as `refs/heads/main`. */
export type RefName = string & { readonly brand: 'RefName' }

/** Where git is started. `env` adds to this process's variables, for instance GIT_DIR. */
export interface Place {
  cwd: string
  env?: Readonly<Record<string, string | undefined>>
}

/** `cwd` is the root of the working tree, or the git folder of a bare repository. All paths are absolute. */
export interface Repo extends Place {
  gitDir: string
  commonDir: string
  bare: boolean
  /** Folders of objects besides its own, which `env` shows to git. */
  moreObjects?: readonly string[]
}

export interface Commit {
  id: Oid
  tree: Oid
  parents: Oid[]
  subject: string
  message: string
  /** The author's e-mail address and time, which a rebase or a cherry-pick keeps. */
  authored: string
}

export interface FileSide {
  id: Oid
  /** `100644`, `100755`, `120000` for a symbolic link or `160000` for a submodule. */
  mode: string
}

/** One path that differs between two trees. A rename is a deletion and an addition. */
export interface FileChange {
  path: string
  before?: FileSide
  after?: FileSide
}

export function branchRef(branch: string): RefName {
  return `refs/heads/${branch}` as RefName
}

export function branchOf(ref: string): string | undefined {
  return ref.startsWith('refs/heads/') ? ref.slice('refs/heads/'.length) : undefined
}

export const TRUNK_NAMES = ['main', 'master', 'trunk', 'develop']
