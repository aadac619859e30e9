import { existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import { GuardError } from '../core/error.js'
import { plainRepo } from '../git/plain-repo.js'
import { findRepo } from '../git/repo.js'
import { isInside, nearestFolder, realPath } from '../host/files.js'
import { readText } from '../host/text-file.js'
import { isKnown, UNKNOWN } from '../shell/invocation.js'
import { foldersAfter } from '../shell/state.js'
import { Clone } from './clone.js'

export interface Placement {
  /** Every repository that the command may run in. */
  clones: Clone[]
  /** True when the line does not settle which. */
  lost: boolean
}

function isRepositoryTop(folder: string): boolean {
  const has = (name: string): boolean => existsSync(join(folder, name))
  return has('.git') || (basename(folder) !== '.git' && has('HEAD') && has('objects'))
}

/** The git folder of a linked worktree names its checkout; any other lies in its own. */
function checkoutOf(gitDir: string): string {
  return readText(join(gitDir, 'gitdir'))?.trim() ?? gitDir
}

/** The repositories that a line touches. Git is asked once for each. */
export class Clones {
  private readonly start: string
  private readonly byTop = new Map<string, Clone | undefined>()
  private readonly waiting: (() => void)[] = []
  /** Folders that the line itself turns into a worktree, or (undefined) into a repository of their own. */
  readonly created = new Map<string, Clone | undefined>()
  /** Why git could not open one of them. */
  failure: GuardError | undefined

  constructor(start: string) {
    this.start = start
  }

  private open(cwd: string): Clone | undefined {
    try {
      const plain = plainRepo(cwd)
      const repo = plain?.repo ?? findRepo({ cwd })
      return repo && new Clone(repo, plain?.hookConfig)
    } catch (error) {
      if (!(error instanceof GuardError)) throw error
      this.failure = error
      return undefined
    }
  }

  all(): Clone[] {
    return [...this.byTop.values()].filter((clone) => clone !== undefined)
  }

  /** Puts off work that only matters if a later command of the line needs a repository. */
  later(work: () => void): void {
    this.waiting.push(work)
  }

  /** The newest of the `created` folders that holds this one. */
  createdAt(folder: string): string | undefined {
    return [...this.created.keys()].findLast((path) => isInside(path, folder))
  }

  /** A folder that does not exist yet belongs to the repository above it. */
  at(folder: string): Clone | undefined {
    for (const work of this.waiting.splice(0)) work()
    const known = folder.split(UNKNOWN)[0] || this.start
    const created = this.createdAt(known)
    if (created) return this.created.get(created)
    const cwd = nearestFolder(realPath(known), isRepositoryTop)
    if (cwd === undefined) return undefined
    if (!this.byTop.has(cwd)) this.byTop.set(cwd, this.open(cwd))
    return this.byTop.get(cwd)
  }

  /** Where a folder can't be told, the last one that could stands in for it. */
  place(folders: readonly string[], gitDir?: string): Placement {
    const paths = gitDir ? foldersAfter(folders, gitDir).map(checkoutOf) : folders
    const found = new Set(paths.map((path) => this.at(path)))
    const lost = found.size > 1 || !paths.every(isKnown)
    return { clones: [...found].filter((clone) => clone !== undefined), lost }
  }
}
