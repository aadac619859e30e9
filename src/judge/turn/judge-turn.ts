// The person hears how the whole working tree stands. The agent is sent back only for what its turn did.

import { join } from 'node:path'
import type { Context } from '../../core/context.js'
import { type Finding, type Report, verdictOf } from '../../core/report.js'
import type { Repo } from '../../git/types.js'
import { treeOf, type WorkingTree } from '../../git/uncommitted.js'
import { ownCommand } from '../../host/own-command.js'
import { turnLine } from '../../report/band.js'
import { renderResults } from '../../report/render.js'
import type { JudgedPush } from '../../rules/judged-push.js'
import type { Settings } from '../../rules/settings.js'
import { hasLauncher } from '../../settings/project-folder.js'
import { contextOf } from '../context.js'
import { judge, RULES_ON_FILES } from '../judge.js'
import { withSettings } from '../judged-push.js'
import { maskFindings } from '../mask-report.js'
import { runRules } from '../run-rules.js'
import { pushOfWorkingTree, titleOfWorkingTree } from '../working-tree.js'
import { failingIn, isWorse } from './failing.js'
import type { TurnEvent } from './follow.js'
import { pushSince, startOf } from './own-work.js'
import type { Failing, Turn } from './record.js'

type Push = JudgedPush<Settings>

export interface JudgedTurn {
  line: string
  sendBack?: string
  failing: { now?: Failing; atStart?: Failing }
}

const isHold = ({ level }: Finding): boolean => level === 'hold'

function askRules(push: Push, context: Context, only: string[]): Promise<Report> {
  return runRules(push, context, { only, isRehearsal: true, pusher: 'agent' })
}

/** How the tests did on what the turn's work stands on: its start, merged with whatever it fetched. */
async function failingAtStart(
  own: Push,
  turn: Turn,
  start: WorkingTree,
  context: Context,
): Promise<Failing | 'unknown' | undefined> {
  const base = own.sent[0]?.published
  const tree = base?.conflicts.length === 0 ? base.files.tree : treeOf(own.repo, start)
  if (turn.failing?.tree === tree) return turn.failing
  const report = await askRules(pushOfWorkingTree(own.repo, { ...start, tree }, true), context, ['tests'])
  const isUnknown = report.verdict === 'error' || report.skipCauses?.['tests'] === 'not-waited'
  return isUnknown ? 'unknown' : failingIn(report, tree)
}

function sendBackText(report: Report, findings: Finding[], command: string): string {
  const rules = report.rules.filter(
    ({ rule, outcome }) => outcome === 'blocked' && findings.some((own) => own.rule === rule),
  )
  return [
    ...renderResults({ ...report, rules, findings }, { title: 'what this turn changed' }),
    `You are not done. Mend the code, put back any test that was weakened, and check with: ${command} test`,
    'If this is what the person asked for, change nothing: say so, and stop.',
  ].join('\n')
}

/** Undefined where the turn only moved to other work. `repo` has to write snapshots. */
export async function judgeTurn(
  repo: Repo,
  turn: Turn,
  now: WorkingTree,
  event: TurnEvent,
): Promise<JudgedTurn | undefined> {
  const [start, tree] = [startOf(repo, turn, now), treeOf(repo, now)]
  const startTree = treeOf(repo, start)
  if (startTree === tree && turn.sentBack.length === 0 && !turn.isUnjudged) return undefined

  const context = contextOf(repo, {
    agent: event.agent.name,
    progress: () => undefined,
    unattended: { seconds: turn.seconds },
  })
  const found = pushOfWorkingTree(repo, now)
  const project = join(repo.cwd, found.folder)
  const fallbacks = hasLauncher(project) ? {} : { testChanges: event.testChanges }
  const whole = event.testChanges && !hasLauncher(project) ? withSettings(found, fallbacks) : found

  const ownPush = (): Push => withSettings(pushSince(whole, start, now), fallbacks)

  async function holdsOfTurn(report: Report): Promise<Finding[]> {
    const published = whole.sent[0]?.published
    // Red tests spare the runs that would clear a harmless edit.
    if (published?.files.tree === startTree && !failing.now) return report.findings.filter(isHold)
    const { findings } = await askRules(ownPush(), context, ['secrets', 'test-changes'])
    // What git left in a conflict was no version of a test.
    return findings.filter((finding) => isHold(finding) && !start.conflicts.includes(finding.file ?? ''))
  }

  const failing: JudgedTurn['failing'] = {}
  const raised: Finding[] = []
  async function amend(report: Report): Promise<Report> {
    failing.now = failingIn(report, tree)
    const atStart = failing.now && (await failingAtStart(ownPush(), turn, start, context))
    if (failing.now && atStart !== 'unknown') {
      failing.atStart = atStart
      if (isWorse(failing.now, failing.atStart))
        raised.push(...report.findings.filter(({ level }) => level === 'block'))
    }
    const holds = await holdsOfTurn(report)
    raised.push(...holds)
    const more = holds.filter(({ id }) => !report.findings.some((known) => known.id === id && isHold(known)))
    const findings = [...report.findings, ...more]
    const rules = report.rules.map((result) =>
      result.outcome === 'passed' && more.some(({ rule }) => rule === result.rule)
        ? { ...result, outcome: 'held' as const }
        : result,
    )
    return { ...report, rules, findings, verdict: verdictOf(findings) }
  }

  const title = titleOfWorkingTree(repo)
  const { report } = await judge(whole, {
    source: 'turn',
    context,
    only: RULES_ON_FILES,
    title,
    pusher: 'agent',
    amend,
  })
  const command = ownCommand(project)
  const wasRedBefore = failing.now && !isWorse(failing.now, failing.atStart)
  const line = turnLine(report, raised.filter(isHold), event.isPlugin ? '/push-guard allow' : `${command} allow`)
  return {
    line: `push-guard: ${line}${wasRedBefore ? ' (red before this turn too)' : ''}`,
    sendBack:
      raised.length > 0 ? sendBackText(report, await maskFindings(raised, context.secrets), command) : undefined,
    failing,
  }
}
