// Brings a pull request's commits into the checkout as objects. No file of theirs is written.

import { GuardError } from '../../core/error.js'
import { resolveCommit } from '../../git/refs.js'
import { git, runGit } from '../../git/run.js'
import { shallowRoots } from '../../git/shallow.js'
import { branchRef, type Oid, type Repo } from '../../git/types.js'
import { type Pull, targetOf } from './github.js'

const FETCH = ['fetch', '--quiet', '--no-tags', '--no-recurse-submodules', '--no-auto-gc']

export interface Branches {
  /** The default branch. */
  trunk: Oid
  /** The branch that the pull request lands in. A layer is judged with all below it, since its status also counts without them. */
  base: Oid
  /** In a stack, the layer below; otherwise the base. */
  below: Oid
}

/** The tips as they are now. The API's `base.sha` is the base as it was at some earlier time. */
export function fetchBranches(repo: Repo, pull: Pull): Branches {
  const branches = { trunk: pull.base.repo.default_branch, base: targetOf(pull), below: pull.base.ref }
  const refspecs = Object.entries(branches).map(([role, branch]) => `+${branchRef(branch)}:refs/push-guard/${role}`)
  git(repo, [...FETCH, ...(shallowRoots(repo).length > 0 ? ['--unshallow'] : []), 'origin', ...refspecs])
  const tip = (role: keyof Branches): Oid => resolveCommit(repo, `refs/push-guard/${role}`) as Oid
  return { trunk: tip('trunk'), base: tip('base'), below: tip('below') }
}

/** The base repository keeps the head, also of a deleted fork. Its ref can be ahead of the API or behind it. */
export function fetchHead(repo: Repo, number: number, { head }: Pull): Oid {
  for (const source of [`refs/pull/${number}/head`, head.sha]) {
    runGit(repo, [...FETCH, 'origin', source])
    const id = resolveCommit(repo, head.sha)
    if (id) return id
  }
  throw new GuardError(`the pull request's head, ${head.sha}, could not be fetched`, 'Run the job again.')
}
