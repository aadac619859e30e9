import { GuardError } from '../../core/error.js'
import { EXIT_CODES, type Report } from '../../core/report.js'
import { count } from '../../core/text.js'
import { currentBranch, openRepo } from '../../git/repo.js'
import { askGit } from '../../git/run.js'
import type { Repo } from '../../git/types.js'
import { agentIn } from '../../host/agent.js'
import { wantsColour } from '../../host/colour.js'
import { showPaged } from '../../host/pager.js'
import { isPerson } from '../../host/person.js'
import { currentStatus, isHoldOf } from '../../judge/open-holds.js'
import { renderResults } from '../../report/render.js'
import type { Hold } from '../../state/records.js'
import { openStore } from '../../state/store.js'
import { askApproval, inBrowser, onTerminal } from '../approval.js'
import { printLines, readArgs, UsageError } from '../command.js'

export const help = `Usage: guard allow [BRANCH] [--web]

Shows the hold of BRANCH, by default the current branch's or else the newest, and asks whether to approve all of it or some groups.
Only a person at a terminal can answer. The approval is for exactly those changes: it survives a rebase, and any other is held again.

  --web   show the hold, and take the answer, on a page in your browser

Exits 0 when all is approved or nothing is held, 1 when something stays held, 3 without a person.
`

function chooseHold(repo: Repo, holds: readonly Hold[], named: string | undefined): Hold | undefined {
  const branch = named ?? currentBranch(repo)
  const own = holds.find((hold) => branch !== undefined && isHoldOf(branch, hold))
  return named === undefined ? (own ?? holds.find(({ worktree }) => worktree === repo.cwd) ?? holds[0]) : own
}

function show(repo: Repo, { title, findings, refCount }: Hold): void {
  const report: Report = { version: 1, verdict: 'hold', rules: [], findings, refCount }
  showPaged(renderResults(report, { title, color: wantsColour(2), full: true }), () =>
    askGit(repo, ['var', 'GIT_PAGER']),
  )
}

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = readArgs({ args, options: { web: { type: 'boolean' } }, allowPositionals: true })
  if (positionals.length > 1) throw new UsageError('name one branch at most')
  const [branch] = positionals
  const repo = openRepo()
  const store = openStore(repo)
  if (!isPerson()) {
    const why = agentIn(process.env) ? 'an agent is running this' : 'this is not a terminal'
    throw new GuardError(
      `only a person can approve a hold, and ${why}`,
      'Stop and tell the person: they run this in their own terminal.',
    )
  }
  const { holds } = currentStatus(repo, store)
  const hold = chooseHold(repo, holds, branch)
  if (!hold) {
    printLines([
      `Nothing is held${branch === undefined ? '' : ` for ${branch}`}.`,
      ...holds.map(({ title }) => `Held: ${title}`),
    ])
    return 0
  }
  if (!values.web) show(repo, hold)
  const [asker, via] = values.web ? [inBrowser, 'guard allow --web'] : [onTerminal, 'guard allow']
  const { approved, left } = await askApproval(store, hold, asker, via)
  if (left > 0) {
    printLines([
      approved > 0
        ? `Allowed ${approved}. The push stays held for ${count(left, 'finding')}.`
        : `Not allowed. The push stays held${left < hold.findings.length ? ` for ${count(left, 'finding')}` : ''}.`,
    ])
    return EXIT_CODES.hold
  }
  const others = currentStatus(repo, store).holds.length
  printLines([
    `Allowed. Push again.${others > 0 ? ` ${count(others, 'other hold waits', 'other holds wait')}; run this again to see the next.` : ''}`,
  ])
  return 0
}
