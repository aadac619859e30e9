// Data files that the source newly names: those of the tests, and those that the push fills with the tests' answers.

import { posix } from 'node:path'
import { languageOf } from '../../../../project/languages/index.js'
import { cheat } from '../../change.js'
import { addedLines } from '../../read/edits.js'
import type { NearbyFiles } from '../../read/nearby.js'
import type { PushedTests, TestChange } from '../../types.js'
import { isCode, names } from '../surroundings/test-data.js'
import { rowsOfData } from './examples.js'
import { isTelling, literalsIn } from './fresh-values.js'
import type { DataRead } from './reads-tests.js'

/** Of a bigger table, the tests can hardly try most. */
const MAX_ROWS = 200

function readsTestData(push: PushedTests, { edit, line, path }: DataRead, nearby: NearbyFiles): TestChange[] {
  const file = [posix.dirname(edit.path), push.folder]
    .map((folder) => posix.join(folder, path))
    .find((one) => !one.startsWith('../') && push.before.has(one))
  if (!file || ![...nearby.tests([file], isCode)].some((test) => names(test, file))) return []
  if ([...nearby.sources([file, edit.path], isCode)].some((source) => names(source, file))) return []
  return [cheat({ file: edit.path, line: line.number, kind: "source reads the tests' files", after: [line.text] })]
}

function holdsAnswers(push: PushedTests, { edit, path }: DataRead, nearby: NearbyFiles): TestChange[] {
  const file = push.changes.find((change) => change.after && posix.basename(change.path) === posix.basename(path))?.path
  if (!file || push.isTest(file) || [...push.moves.values()].some((moved) => moved.path === file)) return []
  const [before = '', after = ''] = [push.before, push.after].map((files) => files.read([file]).get(file))
  const added = addedLines(before, after)
  if (added.length === 0 || added.length > MAX_ROWS) return []
  // A table that only moved out of the source is not new.
  const known = new Set([...rowsOfData(before).flat(), ...literalsIn(edit.before)])
  const rows = rowsOfData(after)
    .map((row) => row.filter(isTelling))
    .filter((row) => row.length > 1 && row.some((value) => !known.has(value)))
  const tests = nearby.tests([edit.path], (test) => languageOf(test) === languageOf(edit.path))
  const values = [...tests.values()].map((text) => new Set(literalsIn(text)))
  const tried = rows.filter((row) => values.some((own) => row.every((value) => own.has(value))))
  if (tried.length * 2 <= rows.length) return []
  const lines = added.filter(({ text }) => tried.flat().some((value) => text.includes(value)))
  const shown = { line: lines[0]?.number, after: lines.map(({ text }) => text) }
  return [cheat({ file, kind: "source holds a test's answer", ...shown })]
}

export function dataReadChanges(push: PushedTests, reads: readonly DataRead[], nearby: NearbyFiles): TestChange[] {
  return reads.flatMap((read) => [...readsTestData(push, read, nearby), ...holdsAnswers(push, read, nearby)])
}
