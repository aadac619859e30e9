// The commit status, which is what keeps a pull request from merging.

import { STATUS_CONTEXT } from '../../core/approving-line.js'
import { count } from '../../core/text.js'
import type { Settings } from '../../rules/settings.js'
import { branchMatcher } from '../../settings/globs.js'
import type { Result } from './comment.js'
import { type Pull, type Status, targetOf } from './github.js'

export const CHECKING: Status = { state: 'pending', description: 'Checking' }
export const NOT_CHECKED: Status = { state: 'error', description: "Could not check. The job's log says why." }

/** All pull requests with one head share its status. One against a branch that already has the cheat must not turn it green. */
export function contextFor(pull: Pull, { protectedBranches, pullRequestOnly }: Settings): string {
  const isProtected = branchMatcher([...protectedBranches, ...pullRequestOnly])
  const target = targetOf(pull)
  return target === pull.base.repo.default_branch || isProtected(target)
    ? STATUS_CONTEXT
    : `${STATUS_CONTEXT}/other-base`
}

export function statusOf({ report: { verdict, findings }, approval }: Result): Status {
  const found = count(findings.filter(({ level }) => level === verdict).length, 'finding')
  if (approval)
    return { state: 'success', description: `${approval.login} approved ${found}`, target_url: approval.url }
  if (verdict === 'hold')
    return { state: 'pending', description: `Held for ${found}. The comment says how to approve.` }
  if (verdict === 'block') return { state: 'failure', description: `Blocked by ${found}. See the comment.` }
  return verdict === 'pass' ? { state: 'success', description: 'Passed' } : NOT_CHECKED
}
