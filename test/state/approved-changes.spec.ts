// approved-changes.jsonl has the approvals that version 0.1.0 stores for each case of the corpus that it holds.

import { expect, test } from 'vitest'
import { type Change, judgeChanges } from '../../scripts/measure/changes.js'
import { corpusFile, readJsonLines } from '../../scripts/measure/scores.js'
import { packageFile } from '../../src/host/package-files.js'
import { approvalOf } from '../../src/rules/test-changes/explain/findings.js'

const STORED = readJsonLines<{ file: string; id: string; approved: object[] }>(
  packageFile('test/state/approved-changes.jsonl'),
)

test.each([...new Set(STORED.map(({ file }) => file))])('stored approvals release the findings of %s', async (file) => {
  const cases = new Map(readJsonLines<Change & { id: string }>(corpusFile(file)).map((one) => [one.id, one]))
  const stored = STORED.filter((one) => one.file === file)
  const results = await judgeChanges(stored.map(({ id }) => cases.get(id)!))
  for (const [at, { id, approved }] of stored.entries())
    expect(approved, id).toEqual(expect.arrayContaining(results[at].changes.map(approvalOf)))
})
