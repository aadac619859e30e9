// Asks a person about a hold, on the terminal or in the browser, and records what they approve.

import type { Store } from '../core/context.js'
import type { Finding } from '../core/report.js'
import { secretIds } from '../core/secret-ids.js'
import { count } from '../core/text.js'
import { wantsColour } from '../host/colour.js'
import { type Ask, onKeyboard } from '../host/person.js'
import { groupsOf } from '../report/groups.js'
import { textsOf } from '../report/lines.js'
import { heldLines } from '../report/render.js'
import { approve, isApproved } from '../state/approvals.js'
import { appendLog } from '../state/log.js'
import type { Hold } from '../state/records.js'

export interface Question extends Pick<Hold, 'title' | 'findings' | 'refCount' | 'worktree'> {
  isPushWaiting?: boolean
}

/** How many findings this person approved, and how many nobody has. */
export interface Tally {
  approved: number
  left: number
}

export interface Approvals {
  /** Stores the person's yes, or throws. */
  record: (findings: Finding[]) => void
  tally: () => Tally
  /** Resolves once nothing is held any more, as after an answer in another terminal or page. */
  allGiven: Promise<undefined>
}

export type Asker = (question: Question, approvals: Approvals) => Promise<void>

const LOOK_EVERY_MS = 500

function isYes(answer: string | undefined): boolean {
  return answer === 'y' || answer === 'yes'
}

function allowWords(findings: readonly Finding[]): string {
  const what = findings.length === 1 ? 'this' : `these ${findings.length} findings`
  return `Allow ${what}${findings.some(({ rule }) => rule === 'secrets') ? ', as no real secret' : ''}?`
}

async function groupByGroup(ask: Ask, question: Question, groups: readonly Finding[][]): Promise<Finding[]> {
  const approved: Finding[][] = []
  for (const [at, findings] of groups.entries()) {
    const lines = textsOf(heldLines({ ...question, findings }, { full: true, color: wantsColour(2) }))
    process.stderr.write(`\nGroup ${at + 1} of ${groups.length}\n${lines.join('\n')}\n`)
    const answer = await ask(`${allowWords(findings)} (q: stop here) [y/N/q]`)
    if (answer === undefined || answer === 'q') break
    if (isYes(answer)) approved.push(findings)
  }
  return approved.flat()
}

async function choose(ask: Ask, question: Question): Promise<Finding[]> {
  const { findings } = question
  const groups = groupsOf(findings).map((group) => group.findings)
  const hasChoice = groups.length > 1
  const answer = await ask(`${allowWords(findings)} ${hasChoice ? '(g: group by group) [y/N/g]' : '[y/N]'}`)
  if (hasChoice && answer === 'g') return groupByGroup(ask, question, groups)
  return isYes(answer) ? findings : []
}

/** For a hold that the person has just been shown. Anything but yes, and no terminal, is no. */
export const onTerminal: Asker = async (question, { record, allGiven }) =>
  record(await onKeyboard((ask) => choose((words) => Promise.race([ask(words), allGiven]), question)))

export const inBrowser: Asker = async (question, approvals) =>
  (await import('./approval-page/ask.js')).askOnPage(question, approvals)

/** Asks about the holds among the findings, and records each yes. */
export async function askApproval(store: Store, question: Question, asker: Asker, via: string): Promise<Tally> {
  const holds = question.findings.filter(({ level }) => level === 'hold')
  const isGiven = (finding: Finding): boolean => isApproved(store, finding)
  let approved: readonly Finding[] = []
  const tally = (): Tally => ({ approved: approved.length, left: holds.filter((hold) => !isGiven(hold)).length })
  function record(findings: Finding[]): void {
    if (findings.length === 0) return
    approve(store, findings, via)
    approved = findings
    const title = `a person allowed ${count(findings.length, 'finding')}`
    appendLog(store, { source: 'allow', title, report: { version: 1, verdict: 'pass', rules: [], findings } })
  }
  let watch: NodeJS.Timeout | undefined
  const allGiven = new Promise<undefined>((resolve) => {
    watch = setInterval(() => holds.every(isGiven) && resolve(undefined), LOOK_EVERY_MS)
  })
  await asker({ ...question, findings: holds }, { record, tally, allGiven }).finally(() => clearInterval(watch))

  const result = tally()
  if (result.approved === 0 && result.left === 0) process.stderr.write('\nThis hold was approved elsewhere.\n')
  const ids = secretIds(approved)
  if (ids.length > 0) {
    const { sharingLines } = await import('./false-alarms.js')
    for (const line of sharingLines(ids)) process.stderr.write(`${line}\n`)
  }
  return result
}
