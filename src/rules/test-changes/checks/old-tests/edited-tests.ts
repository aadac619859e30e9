// Sorts the changed files of the tests into code and the rest, and compares each with its old version.

import { posix } from 'node:path'
import type { FileChange } from '../../../../git/types.js'
import { unparsedLanguageOf } from '../../../../project/languages/common.js'
import { languageOf } from '../../../../project/languages/index.js'
import { testChange } from '../../change.js'
import { isFixture } from '../../read/paths.js'
import { MAX_FILE_MB } from '../../read/pushed-files.js'
import type { Found, PushedTests, TestChange } from '../../types.js'
import { dataChanges, withoutNewKeys } from './data-files.js'
import { lineRule } from './line-rule.js'

/** A file that is not read as code: data, another language, or what can't be read at all. */
function judgeWhole(push: PushedTests, { path: file, before, after }: FileChange, notes: string[]): TestChange[] {
  const moved = push.moves.get(file)
  const [from, to] = [file, moved?.path ?? ''].map((path) => path.split('/').slice(-2).join('/'))
  const isSnapshot = file.endsWith('.snap') && !!moved?.path.includes('__snapshots__/')
  const isBesideItsTests =
    moved &&
    push.isTest(moved.path) &&
    (from === to || isSnapshot || (unparsedLanguageOf(file) && posix.basename(file) === posix.basename(moved.path)))
  const target = after ? file : isBesideItsTests ? moved.path : undefined
  const result = target ? push.changeAt.get(target)?.after : undefined
  if (result?.id === before?.id && (result?.mode === before?.mode || result?.mode === '100755')) return []
  const [old, now] = [push.textOf('before', file), target && push.textOf('after', target)]
  if (old === undefined || (target && now === undefined) || old === now) {
    const message = target
      ? `file changed that is binary, a link or over ${MAX_FILE_MB} MB, or its mode`
      : 'file deleted'
    return [
      testChange({
        file,
        kind: target ? 'file changed' : 'file deleted',
        message,
        key: `${before?.id}${result?.id}${result?.mode}`,
        weakens: !target,
      }),
    ]
  }
  if (!unparsedLanguageOf(file) || isFixture(file)) return dataChanges(file, old, now)
  if (now === undefined)
    return dataChanges(file, old, now).map((change) => ({ ...change, kind: 'file deleted', message: 'file deleted' }))
  notes.push(`${file} is in a language that is not read, so it was judged by its lines`)
  return lineRule(file, old, now)
}

export async function editedTests(push: PushedTests): Promise<Found> {
  const notes: string[] = []
  const whole: TestChange[] = []
  const code: string[] = []
  const added: string[] = []
  const arrivals = new Set(push.tests.flatMap(({ path }) => push.moves.get(path)?.path ?? []))
  for (const change of push.tests) {
    const { path, before, after } = change
    const language = languageOf(path)
    const old = push.textOf('before', path)
    const now = push.textOf('after', after ? path : (push.moves.get(path)?.path ?? path))
    // Among fixtures, code is data, unless it only grew and is no expected output.
    const onlyGrew = !!old && !!now?.startsWith(old) && !/expect|output|golden|snap|testdata/i.test(path)
    const isRun = /[._](?:test|spec)\./.test(path) || !!language?.runsAmongFixtures?.(path)
    const isCode = !!language && (!isFixture(path) || onlyGrew || isRun)
    if (!before) {
      if (isCode && !arrivals.has(path)) added.push(path)
    } else if (isCode && old !== undefined && (!after || now !== undefined)) {
      if (before.id !== after?.id) code.push(path)
    } else whole.push(...judgeWhole(push, change, notes))
  }
  const ofCode =
    code.length + added.length > 0
      ? await (await import('../../pair/compare-code.js')).compareCode(push, code, added)
      : {}
  return {
    changes: [...withoutNewKeys(push, whole), ...(ofCode.changes ?? [])],
    notes: [...notes, ...(ofCode.notes ?? [])],
  }
}
