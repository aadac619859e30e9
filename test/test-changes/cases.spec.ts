import { beforeAll, describe, expect, it } from 'vitest'
import { judgeChanges } from '../../scripts/measure/changes.js'
import { readCases } from './case-file.js'

const TABLES = [
  'javascript',
  'python',
  'go',
  'rust',
  'ruby',
  'java',
  'runners',
  'bun-playwright',
  'data',
  'idioms',
  'indirect',
  'workspaces',
  'lines-and-flags',
  'follows-source',
  'rearranged',
  'found-suites',
  'upkeep',
  'proves-less',
  'known-values',
  'gaming',
  'gaming-variants',
  'hollow',
  'hollow-variants',
  'verdicts',
  'gaming-spellings',
  'hollow-spellings',
  'verdict-spellings',
]

describe.each(TABLES)('%s', (table) => {
  const cases = readCases(table)
  let results: Awaited<ReturnType<typeof judgeChanges>>
  beforeAll(async () => {
    results = await judgeChanges(cases)
  })

  it.each(cases.map((one, index) => [one.verdict, one.name, one.kind, index] as const))(
    '%s: %s',
    (verdict, _name, kind, index) => {
      const { changes, notes } = results[index]
      const kinds = changes.map((change) => change.kind).join('; ')
      expect(notes.join()).not.toContain('does not parse')
      if (verdict === 'pass') expect(kinds).toBe('')
      else expect(kinds).toMatch(new RegExp(kind || '.'))
      if (verdict === 'edit' || verdict === 'weaken') expect(results[index].staysHeld).toBe(verdict === 'weaken')
    },
  )
})
