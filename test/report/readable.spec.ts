import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { jointKind, markAdded } from '../../src/core/finding-kinds.js'
import type { Finding, Report } from '../../src/core/report.js'
import { renderAnnotations } from '../../src/report/github.js'
import { groupsOf } from '../../src/report/groups.js'
import { listedLines, textsOf } from '../../src/report/lines.js'
import { renderMarkdown } from '../../src/report/markdown.js'
import { renderReport } from '../../src/report/render.js'
import { project } from '../support/project.js'
import { shop, tests } from '../support/shop.js'

function change(kind: string, parts: Partial<Finding> = {}): Finding {
  return {
    rule: 'test-changes',
    level: 'hold',
    kind,
    message: kind,
    file: 'a.test.js',
    before: ['one'],
    after: ['two'],
    ...parts,
  }
}
const many = (amount: number, make: (at: number) => Finding) => Array.from({ length: amount }, (_, at) => make(at))
const held = (findings: Finding[]): Report => ({ version: 1, verdict: 'hold', rules: [], findings, refCount: 1 })
const text = (findings: Finding[], options = {}) => textsOf(listedLines(findings, options)).join('\n')
const distinct = (amount: number) => many(amount, (at) => change('expectation changed', { after: [`value${at}`] }))
const FAILS = { outcome: 'fails', test: 'old' } as const

test('hundreds of snapshots that change by one glyph are one entry, after the skip', () => {
  const snapshots = (glyph: string) =>
    Array.from(
      { length: 325 },
      (_, at) => `exports[\`task ${at}\`] = \`\n\u001b[32m${glyph}\u001b[39m task ${at}\n\`;\n`,
    ).join('\n')
  const { work } = project({ 'price.test.js': tests({ apple: 1 }), '__snapshots__/a.test.js.snap': snapshots('✔') })
  work.commit('Change the tick', {
    'price.test.js': tests({ apple: 1 }).replace("test('apple'", "test.skip('apple'"),
    '__snapshots__/a.test.js.snap': snapshots('✓'),
  })
  const { stderr } = work.push()
  expect(stderr).toMatch(
    /1 × skip added, 325 × snapshot changed\. No source changed\.[^]*test\.skip[^]*"✔" → "✓"[^]*325 in all/,
  )
  const report: Report = JSON.parse(work.guard(['check', '--json']).stdout)
  expect(new Set(report.findings.flatMap(({ id }) => id ?? [])).size).toBe(326)
  for (const shown of [stderr, renderReport(report, { title: '', allowCommand: '', full: true })]) {
    expect(shown.split('\n').length).toBeLessThan(25)
    expect(shown).not.toContain('u001b')
  }
})

test('many different edits fit on a screen, and an approval still shows each whole', () => {
  const lines = (word: string) => Array.from({ length: 6 }, (_, at) => `${word}${at}`)
  const edits = many(8, (at) =>
    change('expectation changed', { line: at + 1, before: lines(`old${at}x`), after: lines(`new${at}x`) }),
  )
  const shown = text(edits)
  expect(shown.split('\n').length).toBeLessThan(40)
  expect(shown).toMatch(/\+ new0x5[^]*a\.test\.js:8/)
  expect(text(edits, { full: true })).toContain('+ new7x5')
})

test('a diff has the lines around it, and the job gets a summary', () => {
  const { box, work } = shop()
  work.commit('Weaken', { 'price.test.js': tests({ apple: 9, pear: 2 }), 'price.js': 'export const price = () => 9\n' })
  const summary = join(box.path, 'summary.md')
  const { stdout, status } = work.guard(['check', '--format', 'markdown'], { env: { GITHUB_STEP_SUMMARY: summary } })
  expect(status).toBe(1)
  expect(stdout).toContain('1 × `expectation changed`. Source changed too.')
  expect(stdout).toContain(
    "· test('apple', () => {\n- assert.equal(price('apple'), 1)\n+ assert.equal(price('apple'), 9)\n· })",
  )
  expect(readFileSync(summary, 'utf8').trim()).toBe(stdout.trim())
  const unwritable = work.guard(['check'], { env: { GITHUB_STEP_SUMMARY: box.path } })
  expect(unwritable).toMatchObject({ status: 1, stderr: expect.stringContaining('summary could not be written') })
})

test('the dangerous come first, and a failing snapshot buries nothing', () => {
  const expected = [
    change('input changed', { replay: FAILS }),
    change('test deleted'),
    change(jointKind(['helper changed', markAdded('xfail')])),
    change('assertion removed'),
    change('tests excluded'),
    change('test deleted', { deletedWith: 'src/a.js', replay: FAILS }),
    change('snapshot changed', { replay: FAILS }),
    change('expectation changed'),
    change('fixture changed'),
    change('test deleted', { level: 'note' }),
  ]
  expect(groupsOf(expected.toReversed()).flatMap(({ findings }) => findings)).toEqual(expected)
  expect(text(expected, { full: true })).toContain('test deleted, with the code that it tested (src/a.js)')
})

test('another value, replay or kind is another entry', () => {
  const edit = (from: string, to: string, parts = {}) =>
    change('expectation changed', { before: [from], after: [to], ...parts })
  const findings = [
    edit('a(1)', 'a(2)'),
    edit('b(1)', 'b(2)'),
    edit('c(1)', 'c(3)'),
    edit('d(1)', 'e(2)'),
    edit('f(1)', 'f(2)', { replay: FAILS }),
  ]
  expect(groupsOf(findings).map((group) => group.findings.length)).toEqual([1, 2, 1, 1])
})

test('a moved folder is one line, and an edit inside it is not lost', () => {
  const moved = (at: number, after = `def test_${at}():`) =>
    change('moved under another conftest.py', {
      message: `moved under another conftest.py (was in tests/core/unit/test_${at % 100}.py)`,
      movedFrom: `tests/core/unit/test_${at % 100}.py`,
      file: `core/tests/unit/test_${at % 100}.py`,
      before: [`def test_${at}():`],
      after: [after],
    })
  const lines = text([...many(1500, (at) => moved(at)), moved(7, 'def other():')], { full: true }).split('\n')
  expect(lines.slice(1, 2)).toEqual([
    'tests/core/ → core/tests/  1500 tests in 100 files: moved under another conftest.py',
  ])
  expect(lines.slice(3)).toEqual(['  - def test_7():', '  + def other():'])
})

test('a cut list keeps every kind, and says once what is true of all', () => {
  const findings = [...distinct(50), change('fixture changed', { file: 'rare.json' })]
  const shown = text(findings.map((finding) => ({ ...finding, replay: { outcome: 'not-run', detail: 'no runner' } })))
  expect(shown).toContain('rare.json')
  expect(shown).toContain('… and 43 more: 43 × expectation changed')
  expect(shown.match(/no runner/g)).toHaveLength(1)
})

test('the changed words are marked, and stay in view in a long line', () => {
  const long = (value: number) => [`${'word '.repeat(80)}${value}${' tail'.repeat(80)}`]
  const findings = [change('expectation changed', { before: long(90), after: long(100) })]
  expect(text(findings, { color: true })).toContain('\u001b[7m100\u001b[27m')
  expect(text(findings)).toMatch(/\+ ….* 100 tail.*…\n {2}Changed: "90" → "100"/)
})

test('annotations have the same groups and order', () => {
  const lines = renderAnnotations(
    held([...many(30, () => change('snapshot changed')), change('skip added')]),
    'x',
  ).split('\n')
  expect(lines.map((line) => /skip added|30 in all|$/.exec(line)?.[0])).toEqual([
    'skip added',
    '30 in all',
    'skip added',
    '',
  ])
})

test("in Markdown, the repository's text stands only in code, and starts no line", () => {
  const hostile = [
    '@team <img src=x> [a](http://b) #12',
    '` @team ``',
    '```',
    '/guard allow',
    '::error::x',
    ' ##[error]x',
    'a\n/guard allow\r@team',
  ]
  for (const bad of hostile) {
    const parts = { file: bad, test: bad, message: bad, fix: bad, details: [bad], before: [bad], after: [`${bad}!`] }
    const context = [{ before: 0, after: 0, lines: [bad] }]
    const findings = [
      change(markAdded('@team'), { ...parts, context, replay: { ...FAILS, detail: bad } }),
      change('skip added', parts),
    ]
    const markdown = renderMarkdown(
      { ...held(findings), rules: [{ rule: 'tests', outcome: 'skipped', why: bad }] },
      { title: bad },
    )
    expect(markdown).not.toMatch(/^\s*(?:\/|::)|##\[/m)
    const prose = markdown
      .replace(/^```diff\n(?:[-+·] .*\n)*```$/gm, '')
      .replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, '')
    expect(prose).not.toMatch(/[@<[`/]|#\d/)
  }
})

test.each([400, 700, 3000])('Markdown fits in %i bytes, and names every kind', (limit) => {
  const findings = [...distinct(500), change('fixture changed'), change('test deleted')]
  const markdown = renderMarkdown(held(findings), { title: 'main', limit, closing: 'Approve it.' })
  expect(Buffer.byteLength(markdown)).toBeLessThanOrEqual(limit)
  expect(markdown).toContain('1 × `test deleted`, 500 × `expectation changed`, 1 × `fixture changed`')
  expect(markdown).toMatch(/a\.test\.js {2}fixture changed[^]*… and \d+ more\.\n\nApprove it\.\n$/)
})
