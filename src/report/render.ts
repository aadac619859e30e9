// A report as text. The Claude Code mod loads this file, so it imports only its pure neighbours.

import type { Finding, Level, Outcome, Report, RuleResult } from '../core/report.js'
import { printable } from '../core/text.js'
import {
  type Colour,
  type Line,
  listedBlocks,
  listedLines,
  paint,
  plain,
  prefixed,
  type RenderOptions,
  textsOf,
} from './lines.js'

export interface ReportOptions extends RenderOptions {
  title: string
  /** What a person runs to approve a hold. */
  allowCommand: string
  /** The reader is a person, who needs to tell nobody. */
  isPerson?: boolean
}

const MARKS: Record<Outcome, [mark: string, colour: Colour]> = {
  passed: ['✓', 'green'],
  skipped: ['–', 'dim'],
  held: ['‖', 'yellow'],
  blocked: ['✗', 'red'],
  error: ['!', 'red'],
}
const OUTCOME_OF: Record<Level, Outcome> = { note: 'passed', hold: 'held', block: 'blocked', error: 'error' }

function label({ rule, outcome, why, summary, suites }: RuleResult, options: RenderOptions): string {
  const [mark, colour] = MARKS[outcome]
  if (outcome === 'skipped') return paint(colour, printable(`${mark} ${rule} (skipped: ${why})`), options)
  const words = outcome === 'error' ? 'could not check' : suites ? undefined : summary
  const tail = !words ? '' : outcome === 'passed' ? ` (${words})` : `: ${words}`
  return `${paint(colour, mark, options)} ${rule}${printable(tail)}`
}

/** Where a rule has several suites, each gets a line. */
function suiteLines({ suites = [] }: RuleResult, options: RenderOptions): Line[] {
  return suites.map(({ name, ...result }) => plain(`    ${label({ rule: printable(name), ...result }, options)}`))
}

function adviceToPerson({ verdict, findings }: Report, allowCommand: string): string[] {
  if (verdict === 'block') return ['Blocked. Fix this and try again.']
  if (verdict === 'error') return ['Stopped, because the guard could not check. Mend this and try again.']
  return findings.some(({ rule, level }) => rule === 'secrets' && level === 'hold')
    ? [`Held. Mend it as shown above. If it is a false alarm, approve it with: ${allowCommand}`]
    : [`Held. If you meant this, approve it with: ${allowCommand}`]
}

export function renderAdvice(report: Report, allowCommand: string, isPerson = false): string[] {
  const { verdict, findings } = report
  if (verdict === 'pass') return []
  if (isPerson) return adviceToPerson(report, allowCommand)
  if (verdict === 'block') return ['Blocked. Fix this and try again, or stop and tell the person you work with.']
  if (verdict === 'error')
    return ['Stopped, because the guard could not check. Mend this, or stop and tell the person you work with.']
  const person = `stop and tell the person in charge. A person runs: ${allowCommand}`
  const holds = findings.filter(({ level }) => level === 'hold')
  if (holds.some(({ rule }) => rule === 'secrets'))
    return ['Held. Mend it as shown above.', `If it is a false alarm, ${person}`]
  if (holds.every(({ rule, fix }) => rule === 'test-changes' && fix))
    return ['Held. Mend it as shown above.', `If it is right as it is, ${person}`]
  const advice = holds.some(({ test }) => test)
    ? 'If the test was edited to make it pass, put it back and fix the code.'
    : 'If this was changed to get the push through, put it back.'
  return [`Held. ${advice}`, `If the change is meant, ${person}`]
}

/** Whether each finding has to name its ref. */
export function showsRefs(report: Pick<Report, 'findings' | 'refCount'>): boolean {
  return new Set(report.findings.flatMap(({ ref }) => ref ?? [])).size > 1 || (report.refCount ?? 1) > 1
}

/** The findings of a stored hold, without a heading. */
export function heldLines(
  hold: Pick<Report, 'findings' | 'refCount'> & { title: string },
  options: RenderOptions = {},
): Line[] {
  return listedLines(hold.findings, { showRef: showsRefs(hold), ...options })
}

function resultLines(report: Report, options: RenderOptions & { title: string }): Line[] {
  const style = { showRef: showsRefs(report), ...options }
  const isFine = ({ outcome }: RuleResult): boolean => outcome === 'passed' || outcome === 'skipped'
  // Most pushes have nothing for some rules, and saying so each time is noise.
  const isQuiet = (result: RuleResult): boolean => {
    if (result.outcome === 'passed') return result.rule === 'stack'
    const cause = report.skipCauses?.[result.rule]
    return cause === 'not-applicable' || (cause === 'stopped' && result.rule === 'review')
  }
  const fine = report.rules.filter((result) => isFine(result) && !isQuiet(result))
  const isIdle = fine.length > 1 && fine.every((result) => report.skipCauses?.[result.rule] === 'nothing-new')
  const labels = isIdle
    ? [paint('dim', '– tests and the other checks of commits (skipped: nothing new)', style)]
    : fine.map((result) => label(result, style))

  // Findings of no listed rule, such as invalid settings, get a heading of their own.
  const stopping = report.findings.filter(({ level }) => level !== 'note')
  const sections = [...new Set(stopping.map(({ rule }) => rule))].map((rule): RuleResult => {
    const { level } = stopping.find((finding) => finding.rule === rule) as Finding
    return report.rules.find((result) => result.rule === rule) ?? { rule, outcome: OUTCOME_OF[level] }
  })
  const notes = report.findings.filter(({ rule }) => !sections.some((section) => section.rule === rule))
  return [
    plain(`${paint('bold', 'push-guard', style)}  ${printable(options.title)}`),
    ...(labels.length > 0 ? [plain(`  ${labels.join('   ')}`)] : []),
    ...fine.flatMap((result) => suiteLines(result, style)),
    ...listedBlocks(notes, style).flatMap((lines) => [
      ...prefixed(`  ${paint('dim', 'note:', style)} `, lines.slice(0, 1)),
      ...prefixed('    ', lines.slice(1)),
    ]),
    ...sections.flatMap((section) => {
      const own = report.findings.filter(({ rule }) => rule === section.rule)
      return [
        plain(`  ${label(section, style)}`),
        ...suiteLines(section, style),
        ...prefixed('      ', listedLines(own, style)),
      ]
    }),
  ]
}

/** The report without its closing advice. */
export function renderResults(report: Report, options: RenderOptions & { title: string }): string[] {
  return textsOf(resultLines(report, options))
}

export function reportLines(report: Report, options: ReportOptions): Line[] {
  return [...resultLines(report, options), ...renderAdvice(report, options.allowCommand, options.isPerson).map(plain)]
}

export function renderReport(report: Report, options: ReportOptions): string {
  return `${textsOf(reportLines(report, options)).join('\n')}\n`
}
