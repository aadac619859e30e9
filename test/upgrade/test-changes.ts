// The changes to tests that the release holds, each as a branch on a published base of its own.

import { readdirSync } from 'node:fs'
import { basename, join } from 'node:path'
import { type Change, commitChanges } from '../../scripts/measure/changes.js'
import type { Folder } from '../../scripts/sandbox/sandbox.js'
import { settings } from '../support/shop.js'
import { RELEASE } from './release.js'

const TEST = "test('adds', () => {\n  expect(add(1, 2)).toBe(3)\n})\n"

/** Kinds that the release's own cases leave out. */
const MORE: Change[] = [
  { before: { 'test/logo.bin': '\0one' }, after: { 'test/logo.bin': '\0two' } },
  { before: { 'test/a.test.js': `\0${TEST}` }, after: { 'test/a.test.js': `\0\0${TEST}` } },
  { before: { 'tests/test_a.py': 'def test_a():\n    assert a()\n' }, after: { 'tests/conftest.py': 'def (:\n' } },
]

/** The cases come from the release's own tree, so that no later edit of ours changes what was approved. */
async function releasedCases(): Promise<Change[]> {
  const folder = join(RELEASE, 'test/test-changes')
  const { readCases } = await import(join(folder, 'case-file.ts'))
  return readdirSync(join(folder, 'cases'))
    .flatMap((file) => readCases(basename(file, '.txt')))
    .filter(({ verdict }) => verdict === 'hold')
}

export async function addTestChanges(work: Folder) {
  const changes = [...(await releasedCases()), ...MORE]
  // Their runners are not installed.
  const untested = changes.map(({ before, after }) => ({ before: { ...before, ...settings({ test: false }) }, after }))
  commitChanges(work, untested, 'held/')
  const bases = work.git('for-each-ref', '--format=%(parent):%(refname)', 'refs/heads/held/').split('\n')
  work.git('push', '-q', '--no-verify', 'origin', ...bases)
}
