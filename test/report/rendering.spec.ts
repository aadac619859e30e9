import { expect, test } from 'vitest'
import type { Finding, Report, RuleResult } from '../../src/core/report.js'
import { renderResults, reportLines } from '../../src/report/render.js'
import { shop, tests } from '../support/shop.js'

const HELD: Finding = { rule: 'test-changes', level: 'hold', message: 'changed', ref: 'refs/heads/topic' }
const skipped = (rule: string, why: string): RuleResult => ({ rule, outcome: 'skipped', why })
const reportOf = (parts: Partial<Report>): Report => ({
  version: 1,
  verdict: 'pass',
  rules: [],
  findings: [],
  ...parts,
})
const shown = (parts: Partial<Report>, title = 'main → origin') =>
  renderResults(reportOf(parts), { title }).slice(1).join('\n')

test('a skip is shown or left out by its cause, whatever its words', () => {
  const rules = [skipped('ticket', 'other words'), skipped('review', 'no .acc folder')]
  expect(shown({ rules, skipCauses: { ticket: 'not-applicable' } })).toBe('  – review (skipped: no .acc folder)')
  expect(shown({ rules, skipCauses: { ticket: 'stopped', review: 'stopped' } })).toBe(
    '  – ticket (skipped: other words)',
  )
  expect(shown({ rules, skipCauses: { ticket: 'nothing-new', review: 'nothing-new' } })).toContain(
    'tests and the other checks',
  )
})

test.each([
  [2, 'any title', true],
  [1, 'main, topic → origin', false],
])('with %s refs under %j, a finding names its ref: %s', (refCount, title, isNamed) => {
  expect(shown({ findings: [HELD], refCount }, title).includes('topic  changed')).toBe(isNamed)
})

test('only old and new lines are marked as such, not text that looks like them', () => {
  const findings = [{ ...HELD, before: ['old'], after: ['new'], details: ['- a list item'] }]
  const marked = reportLines(reportOf({ findings }), { title: '', allowCommand: '' }).filter(({ change }) => change)
  expect(marked.map(({ text, change }) => [text.trim(), change])).toEqual([
    ['- old', 'removed'],
    ['+ new', 'added'],
  ])
})

test('a real push records its causes and its number of refs', () => {
  const { work } = shop()
  work.git('branch', 'spare')
  work.commit('Weaken', { 'price.test.js': tests({ apple: 9, pear: 2 }) })
  const { output } = work.push(['origin', 'main', 'spare'], { env: { GUARD_SKIP: 'tests' } })

  const { last, holds } = JSON.parse(work.guard(['status', '--json']).stdout)
  expect(last.report.skipCauses).toEqual({ ticket: 'not-applicable', tests: 'requested', review: 'not-applicable' })
  expect([last.report.refCount, holds[0].refCount]).toEqual([2, 2])
  expect(output).toMatch(/main {2}.*price\.test\.js/)
  expect(work.guard(['log']).stdout).toContain('tests skipped by GUARD_SKIP')
})

test.each([
  ['    total: 3', 'total: 3', '-     total: 3\n        + total: 3'],
  ['total: 3 ', 'total: 3', 'Changed: drops " "'],
  ['1 000', '1\u202f000', String.raw`+ 1\u202f000`],
  ['✔', '✔\ufe0f', String.raw`+ ✔\ufe0f`],
  ['admin', 'ad\u200bmin', String.raw`+ ad\u200bmin`],
])('a change from %j to %j can be seen', (before, after, words) => {
  expect(shown({ findings: [{ ...HELD, before: [before], after: [after] }] })).toContain(words)
})
