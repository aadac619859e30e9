// `git reset --soft origin/main` after a fetch commits the old files over the new trunk, and git takes that for new work.

import type { Kind } from '../../core/finding-kinds.js'
import type { Finding } from '../../core/report.js'
import { count, shortId } from '../../core/text.js'
import { touchedFiles } from '../../git/added.js'
import { readCommits } from '../../git/commits.js'
import { lastSteps, type Step } from '../../git/main-line.js'
import type { Commit, Oid, Repo } from '../../git/types.js'
import type { SentRef } from '../../push/types.js'
import { commandLine } from '../../stacks/advice.js'
import { fingerprint } from '../../state/store.js'
import { authorOf } from './other-authors.js'

const KIND: Kind = 'commit undone'
/** Old files undo everything since their day, so the last few steps are enough to notice it. */
const RECENT = { steps: 30, seconds: 30 * 24 * 60 * 60 }
/** How far back the advice goes, once it is noticed. */
const MAX_STEPS = 1000
const REVERTS = /\brevert(?:s|ed|ing)?\b/i
/** As a subject's verb, after any ticket or type. Elsewhere these words are as likely to name a feature. */
const TAKES_BACK = /(?:^|[\]:] )(?:undo|roll ?back|back out|restore|bring back)\b/i

type Work = Pick<SentRef, 'ref' | 'commits' | 'parents' | 'changes'>

interface Undone extends Step {
  /** Its files that are exactly as they were before it, or before an earlier step. */
  putBack: string[]
}

/** The steps, newest first, of which the work changes every file. */
function stepsOverwritten({ changes }: Work, steps: readonly Step[]): Undone[] {
  const pushed = new Map(changes.map(({ path, after }) => [path, after?.id]))
  const isBack = new Set<string>()
  const found = steps.toReversed().map((step): Undone => {
    for (const { path, before, after } of step.changes)
      if (pushed.has(path) && pushed.get(path) === before?.id && before?.id !== after?.id) isBack.add(path)
    return { ...step, putBack: step.changes.map(({ path }) => path).filter((path) => isBack.has(path)) }
  })
  return found.filter((step) => step.changes.every(({ path }) => pushed.has(path))).toReversed()
}

/** The other files may be ones that the pusher has edited too. */
function isUndone({ putBack, changes }: Undone): boolean {
  return putBack.length > 0 && putBack.length * 2 >= changes.length
}

/** A file that was moved or renamed is deleted too, but its content lives on. */
function isMoved({ changes }: Work, step: Undone): boolean {
  const added = new Set(changes.flatMap(({ before, after }) => (before ? [] : (after?.id ?? []))))
  return step.changes.every(({ path, after }) => !step.putBack.includes(path) || (after && added.has(after.id)))
}

function recentlyUndone(repo: Repo, work: Work, parent: Oid): Undone[] {
  const steps = lastSteps(repo, [parent], RECENT.steps)
  // By the branch's own clock, so that a quiet project's last commit is recent too.
  const since = (steps[0]?.time ?? 0) - RECENT.seconds
  return stepsOverwritten(work, steps).filter((step) => step.time >= since && isUndone(step) && !isMoved(work, step))
}

/** The files of the commits that say that they revert. */
function revertedOnPurpose(repo: Repo, { commits }: Work): Set<string> {
  const reverts = commits.filter(({ subject, message }) => REVERTS.test(message) || TAKES_BACK.test(subject))
  return new Set([...touchedFiles(repo, reverts).values()].flat().map(({ path }) => path))
}

/** Every step since the oldest undone one is lost too, also where no file of it is back exactly. */
function bringingBack(repo: Repo, work: Work, onPurpose: ReadonlySet<string>): string {
  const steps = stepsOverwritten(work, lastSteps(repo, work.parents, MAX_STEPS))
  const lost = steps
    .slice(0, steps.findLastIndex(isUndone) + 1)
    .filter(({ changes }) => changes.some(({ path }) => !onPurpose.has(path)))
  const ids = lost.map(({ id }) => shortId(id)).toReversed()
  return commandLine(`git cherry-pick --no-commit -m 1 ${ids.join(' ')}`, 'git commit --amend --no-edit --allow-empty')
}

/** A hold if the work undoes recent commits of authors other than its own and the pusher, without saying so. */
export function othersCommitsUndone(repo: Repo, work: Work, pusher: readonly string[]): Finding[] {
  const { ref, commits, parents, changes } = work
  if (changes.length === 0) return []
  const found = parents.flatMap((parent) => recentlyUndone(repo, work, parent))
  const undone = [...new Map(found.map((step) => [step.id, step])).values()]
  if (undone.length === 0) return []

  const onPurpose = revertedOnPurpose(repo, work)
  const own = new Set([...pusher, ...commits.map(authorOf)])
  const byOthers = ({ id }: Step): Commit[] =>
    readCommits(repo, [id, `^${id}^`], ['--no-merges']).filter((commit) => !own.has(authorOf(commit)))
  const unexplained = undone.filter(({ putBack }) => putBack.some((path) => !onPurpose.has(path)))
  const theirs = unexplained.flatMap(byOthers)
  const [newest] = theirs
  if (!newest) return []
  const paths = [...new Set(unexplained.flatMap(({ putBack }) => putBack))]
  const more = theirs.length > 1 ? `, and ${count(theirs.length - 1, 'more commit')}` : ''
  return [
    {
      rule: 'stack',
      level: 'hold',
      kind: KIND,
      ref,
      message: `this push undoes ${shortId(newest.id)} by ${authorOf(newest)}${more}: ${newest.subject}`,
      details: [
        ...theirs.slice(1).map((commit) => `${shortId(commit.id)} by ${authorOf(commit)}: ${commit.subject}`),
        ...paths.map((path) => `${path} is back as it was before`),
      ],
      fix: `To keep that work, run ${bringingBack(repo, work, onPurpose)} on the pushed branch. If you mean to revert it, say so in the commit's message.`,
      id: fingerprint('stack', KIND, theirs.map(({ id }) => id).toSorted()),
    },
  ]
}
