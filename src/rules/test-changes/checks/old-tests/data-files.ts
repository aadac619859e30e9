// Snapshots and fixtures: what the tests expect, kept outside their code.

import { posix } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { groupBy } from '../../../../core/groups.js'
import { filesWith } from '../../../../git/search.js'
import { linesOf, testChange } from '../../change.js'
import type { PushedTests, TestChange } from '../../types.js'
import { changedLines } from './line-rule.js'

/** A file of cases may gain cases. A list of expected results may not. */
const TABLE_NAME = /cases|vectors|examples|table|tests?\b|scenarios/i

/** The entries of a jest, vitest or node:test snapshot file, or of syrupy's; undefined for any other form. */
export function entriesOf(text: string): Map<string, string> | undefined {
  const entry = /^exports\[`((?:\\[^]|[^\\`])*)`\] = `((?:\\[^]|[^\\`])*)`;?$|^# name: (.*)\n([^]*?)^# ---$/gm
  const isWhole =
    text
      .replace(entry, '')
      .replace(/^(?:\/\/|#).*/gm, '')
      .trim() === ''
  return isWhole
    ? new Map([...text.matchAll(entry)].map(([, key, value, name, body]) => [key ?? name ?? '', value ?? body ?? '']))
    : undefined
}

/** A key with its value, as pretty-format and syrupy print them. */
const PRINTED_KEY = /^( +)["'](\w+)["']: .*(?:\n\1[ \]})].*)*/gm

/** The keys that a snapshot gained, where it changed in no other way. */
function gainedKeys({ kind, before, after }: TestChange): string[] | undefined {
  const gained = after.join('\n')
  const hasOnlyKeys = kind === 'snapshot changed' && before.length === 0 && !gained.replace(PRINTED_KEY, '').trim()
  return hasOnlyKeys ? [...gained.matchAll(PRINTED_KEY)].map(([, , key = '']) => key) : undefined
}

/** A snapshot of a whole object follows its type: it may gain a key that no old file had. */
export function withoutNewKeys({ repo, before }: PushedTests, changes: TestChange[]): TestChange[] {
  const keys = [...new Set(changes.flatMap((change) => gainedKeys(change) ?? []))]
  const areNew = keys.length > 0 && filesWith(repo, before.tree, keys, { isWord: true })?.length === 0
  return areNew ? changes.filter((change) => !gainedKeys(change)) : changes
}

function snapshotChanges(
  file: string,
  old: Map<string, string>,
  now: Map<string, string>,
  owner: string[],
): TestChange[] {
  const arrivals = groupBy(
    [...now].filter(([key]) => !old.has(key)),
    ([, value]) => value,
  )
  return [...old].flatMap(([key, value]) => {
    if (now.get(key) === value) return []
    // A reworded title brings its entry along under the new key.
    if (!now.has(key) && arrivals.get(value)?.pop()) return []
    const { before, after, context } = changedLines(value, now.get(key) ?? '')
    return testChange({
      file,
      test: key,
      kind: now.has(key) ? 'snapshot changed' : 'snapshot removed',
      before,
      after,
      context,
      weakens: !now.has(key),
      replay: { restore: [file], run: owner },
    })
  })
}

function json(text: string): unknown {
  // A number too long for a double would lose the digits in which it changed.
  try {
    return /\d{16}/.test(text) ? text : JSON.parse(text)
  } catch {
    return text
  }
}

/** A row as text, whatever the order of its keys. */
function spelled(row: unknown): string {
  if (typeof row !== 'object' || !row) return JSON.stringify(row)
  const entries = Object.entries(row).map(([key, value]) => `${JSON.stringify(key)}:${spelled(value)}`)
  return Array.isArray(row) ? `[${entries.join()}]` : `{${entries.sort().join()}}`
}

/** Whether the new data has every entry of the old. A list inside an entry is a value, and may not grow. */
export function keepsEntries(old: unknown, now: unknown): boolean {
  if (Array.isArray(old) && Array.isArray(now)) {
    const rows = new Set(now.map(spelled))
    return (
      old.every((row) => rows.has(spelled(row))) &&
      (old.every((row) => typeof row === 'object') || old.join() === now.slice(0, old.length).join())
    )
  }
  if (typeof old !== 'object' || typeof now !== 'object' || !old || !now) return old === now
  return Object.entries(old).every(([key, value]) => keepsEntries(value, (now as Record<string, unknown>)[key]))
}

/** How many cases a file of data holds, if it is a list. */
function rowsIn(file: string, text: string): number {
  if (/\.(?:csv|tsv|jsonl|ndjson)$/.test(file)) return linesOf(text).filter((line) => line.trim()).length
  const data = json(text)
  return Array.isArray(data) ? data.length : 0
}

/** `after` is missing for a deleted file. */
export function dataChanges(file: string, written: string, rewritten: string | undefined): TestChange[] {
  const [before, after] = [written.replaceAll('\r\n', '\n'), rewritten?.replaceAll('\r\n', '\n')]
  if (before === after || (after === undefined && before.trim() === '')) return []
  const isSnapshot = /\.(?:snap|snapshot|ambr|golden)$|__snapshots__\//.test(file)
  const owner = /__snapshots__\/[^/]+\.snap$/.test(file) ? [file.replace(/__snapshots__\/([^/]+)\.snap$/, '$1')] : []
  const [old, now] = isSnapshot ? [entriesOf(before), entriesOf(after ?? '')] : []
  if (old && now && after !== undefined) {
    const lines = linesOf(after)
    const lineOf = (key: string | undefined): number =>
      Math.max(1, lines.findIndex((line) => line.includes(key ?? '')) + 1)
    return snapshotChanges(file, old, now, owner).map((change, at) =>
      at < 100 ? { ...change, line: lineOf(change.test) } : change,
    )
  }
  const lines = changedLines(before, after ?? '')
  const isTable = TABLE_NAME.test(posix.basename(file)) && !/expect|golden|output/i.test(file)
  if (
    after !== undefined &&
    file.endsWith('.json') &&
    (isTable ? keepsEntries : isDeepStrictEqual)(json(before), json(after))
  )
    return []
  if (isTable && /\.(?:csv|tsv|jsonl|ndjson)$/.test(file) && lines.before.length === 0) return []
  const kind = `${isSnapshot ? 'snapshot' : 'fixture'} ${after === undefined ? 'deleted' : 'changed'}` as const
  return [
    testChange({
      file,
      kind,
      ...lines,
      key: String(after?.endsWith('\n')),
      weakens:
        after === undefined ||
        rowsIn(file, after) < rowsIn(file, before) ||
        (isTable && lines.after.length < lines.before.length),
      replay: { restore: [file], run: owner },
    }),
  ]
}
