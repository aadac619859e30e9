// A status in one line. The Claude Code mod loads this file as it is, so it imports only files without dependencies.

import type { Finding, Report } from '../core/report.js'
import { count, printable, shortId } from '../core/text.js'
import type { Hold, LastResult, RunAhead, Status } from '../state/records.js'

export interface Band {
  tone: 'good' | 'bad' | 'waiting' | 'plain'
  /** Without the guard's name. What matters most comes first, so a narrow screen can cut the end. */
  text: string
}

/** The one hold that the band shows, which is the one that a typed approval is about. */
export function shownHold({ last, holds }: Status): Hold | undefined {
  return holds.find(({ key }) => key === last?.hold)
}

/** What is held, such as "2 test changes and 1 likely secret". */
export function heldWords(findings: readonly Finding[]): string {
  const nouns = findings.map(({ rule }) =>
    rule === 'test-changes' ? 'test change' : rule === 'secrets' ? 'likely secret' : `${rule} change`,
  )
  return [...new Set(nouns)].map((noun) => count(nouns.filter((each) => each === noun).length, noun)).join(' and ')
}

function stopped({ rules, findings, verdict }: Report): string {
  const tests = rules.find(({ rule }) => rule === 'tests')
  if (tests?.outcome === 'blocked') return tests.failing ? `${count(tests.failing, 'test')} failing` : 'tests failing'
  const cause = findings.find(({ level }) => level === verdict)
  return `${verdict === 'error' ? 'could not check' : 'blocked'}: ${cause?.message ?? 'no reason was recorded'}`
}

const NOT_TESTED = 'the tests have not run since the last edit'

function passed({ rules, skipCauses }: Report): Band {
  const tests = rules.find(({ rule }) => rule === 'tests')
  if (skipCauses?.['tests'] === 'not-waited')
    return { tone: 'waiting', text: `not tested: ${NOT_TESTED} (${tests?.why})` }
  if (tests?.outcome !== 'passed')
    return { tone: 'plain', text: `passed, tests not run${tests?.why ? ` (${tests.why})` : ''}` }
  if (tests.failing) return { tone: 'plain', text: `passed, with ${count(tests.failing, 'known failure')}` }
  return { tone: 'good', text: 'all tests passing' }
}

function lastBand(
  { report, source }: Pick<LastResult, 'report' | 'source'>,
  hold: Pick<Hold, 'findings'> | undefined,
  allowCommand: string,
): Band {
  if (report.verdict === 'pass') return passed(report)
  if (report.verdict !== 'hold') return { tone: 'bad', text: stopped(report) }
  if (!hold)
    return { tone: 'plain', text: `no longer held${source === 'push' || source === 'gate' ? ': push again' : ''}` }
  const untested = report.skipCauses?.['tests'] === 'not-waited' ? ` · ${NOT_TESTED}` : ''
  return { tone: 'waiting', text: `held for ${heldWords(hold.findings)} · to approve, type ${allowCommand}${untested}` }
}

/** What the person is told at the end of an agent's turn. Red tests must not hide its own `holds`. */
export function turnLine(report: Report, holds: readonly Finding[], allowCommand: string): string {
  const findings = report.findings.filter(({ level }) => level === 'hold')
  const { text } = lastBand({ report, source: 'turn' }, { findings }, allowCommand)
  return printable(report.verdict !== 'hold' && holds.length > 0 ? `${text}, and held for ${heldWords(holds)}` : text)
}

const AHEAD = {
  running: { tone: 'plain', words: 'tests running' },
  passed: { tone: 'good', words: 'tests passed' },
  failed: { tone: 'bad', words: 'tests failed' },
  error: { tone: 'bad', words: 'tests could not run' },
} as const

export function aheadBand({ outcome, commit, branch }: RunAhead): Band {
  const { tone, words } = AHEAD[outcome ?? 'running']
  return { tone, text: `${words} for ${shortId(commit)}${branch ? ` on ${branch}` : ''}` }
}

/** The run ahead that the band shows. It never hides a hold, which a person may be about to approve. */
export function shownAhead(status: Status): RunAhead | undefined {
  return shownHold(status) ? undefined : status.ahead?.[0]
}

/** Undefined while nothing was judged yet. `allowCommand` is what the person types here to approve a hold. */
export function bandOf(status: Status, allowCommand: string): Band | undefined {
  const [running] = status.running
  if (running) return { tone: 'plain', text: printable(`running: ${running.title}`) }
  const ahead = shownAhead(status)
  if (ahead) return { ...aheadBand(ahead), text: printable(`ahead of the push: ${aheadBand(ahead).text}`) }
  if (!status.last) return undefined
  const { tone, text } = lastBand(status.last, shownHold(status), allowCommand)
  return { tone, text: printable(text) }
}
