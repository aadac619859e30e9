// One run of `guard pr`. It goes by the pull request as it is now, so it does not matter which event started it.

import { STATUS_CONTEXT } from '../../core/approving-line.js'
import { GuardError } from '../../core/error.js'
import { shortId } from '../../core/text.js'
import { resolveCommit } from '../../git/refs.js'
import { openRepo } from '../../git/repo.js'
import type { Repo } from '../../git/types.js'
import { DEFAULT_SETTINGS, type Settings } from '../../rules/settings.js'
import { approvingLine, findApproval } from './approval.js'
import { keepComment, type Result } from './comment.js'
import { fetchBranches, fetchHead } from './commits.js'
import type { Job } from './event.js'
import { type GitHub, type Pull, type Status, targetOf } from './github.js'
import { judgePull, settingsOf, trustedSettings } from './judge-pull.js'
import { CHECKING, contextFor, NOT_CHECKED, statusOf } from './status.js'

const MAX_BASE_CHANGES = 3

export class PullCheck {
  readonly #github: GitHub
  readonly #job: Job
  readonly #logUrl: string | undefined
  /** The best that is known so far of where the status goes, for a failure at any point. */
  #pull: Pull | undefined
  #trunkSettings: Settings = DEFAULT_SETTINGS

  constructor(github: GitHub, job: Job, logUrl: string | undefined) {
    this.#github = github
    this.#job = job
    this.#logUrl = logUrl
    this.#pull = job.pull
  }

  /** Undefined for a closed pull request, which is left as it is. */
  async run(cwd: string): Promise<Result | undefined> {
    try {
      for (let changes = 0; changes < MAX_BASE_CHANGES; changes++) {
        const pull = (this.#pull = await this.#github.pull(this.#job.number))
        if (pull.state !== 'open') return undefined
        const result = await this.#judge(openRepo(cwd), pull)
        if (result) return result
      }
      throw new GuardError("the pull request's base keeps changing", 'Run the job again.')
    } catch (error) {
      // The first failure is the one to report.
      await this.#mark(NOT_CHECKED).catch(() => undefined)
      throw error
    }
  }

  /** Undefined if the base was changed meanwhile. */
  async #judge(repo: Repo, pull: Pull): Promise<Result | undefined> {
    const [github, { number, queued }] = [this.#github, this.#job]
    const checkedOut = resolveCommit(repo, 'HEAD')
    if (checkedOut) this.#trunkSettings = settingsOf(repo, checkedOut).settings
    // A job that is killed from here on leaves no earlier green behind.
    await this.#mark(CHECKING)
    const marked = contextFor(pull, this.#trunkSettings)
    const branches = fetchBranches(repo, pull)
    this.#trunkSettings = settingsOf(repo, branches.trunk).settings
    if (contextFor(pull, this.#trunkSettings) !== marked) await this.#mark(CHECKING)

    const settings = trustedSettings(repo, branches)
    const head = { id: fetchHead(repo, number, pull), branch: pull.head.ref }
    const report = await judgePull(repo, branches, head, settings)
    const comments = await github.comments(number)
    const { approvers } = settings
    const excluded = approvers === 'others' ? pull.user?.login : undefined
    const line = approvingLine(report.findings)
    const approval = report.verdict === 'hold' ? await findApproval(github, comments, line, excluded) : undefined
    const result = { report, title: `${shortId(head.id)} → ${targetOf(pull)}`, approvers, approval }

    const now = await github.pull(number)
    if (now.base.ref !== pull.base.ref || targetOf(now) !== targetOf(pull)) return undefined
    // A newer head has a run of its own, and the comment is that run's.
    if (!queued && now.head.sha === pull.head.sha) await keepComment(github, number, comments, result)
    await this.#mark(statusOf(result))
    return result
  }

  async #mark(status: Status): Promise<void> {
    const commit = this.#job.queued ?? this.#pull?.head.sha ?? this.#job.head
    if (!commit) return
    const context = this.#pull ? contextFor(this.#pull, this.#trunkSettings) : STATUS_CONTEXT
    const linked = { ...status, target_url: status.target_url ?? this.#logUrl }
    await this.#github.setStatus(commit, context, linked)
  }
}
