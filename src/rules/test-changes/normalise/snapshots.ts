// Snapshots and JSON fixtures that only gain keys.

import { isDeepStrictEqual } from 'node:util'
import { languageOf } from '../../../project/languages/index.js'
import { linesOf } from '../change.js'
import { entriesOf } from '../data-files.js'
import type { PushedTests } from '../push.js'
import type { TestChange } from '../types.js'
import { hasWord } from './declarations.js'
import { Source } from './source.js'

/** A key as pretty-format and syrupy print it. */
const KEY_LINE = /^( +)(?:"([\w$]+)": |'(\w+)': )(.*)$/

/** The keys that a printed value gained, where it changed in no other way. */
export function gainedKeys(before: string, after: string): string[] | undefined {
  const [old, now] = [linesOf(before), linesOf(after)]
  const keys: string[] = []
  let kept = 0
  for (let at = 0; at < now.length; at++) {
    if (now[at] === old[kept] && ++kept) continue
    const [, indent, quoted, plain, value = ''] = KEY_LINE.exec(now[at] as string) ?? []
    if (!indent) return undefined
    keys.push(quoted ?? plain ?? '')
    // A value of several lines ends at the key's own depth.
    if (!value.endsWith(',')) at = now.findIndex((line, place) => place > at && !line.startsWith(`${indent} `))
    if (at < 0 || !now[at]?.endsWith(',')) return undefined
  }
  return kept === old.length && keys.length > 0 ? keys : undefined
}

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null

/** The keys that a JSON value gained, with their values. */
function gainedInJson(old: unknown, now: unknown): [string, unknown][] | undefined {
  if (!isObject(old) || !isObject(now) || Array.isArray(old) !== Array.isArray(now))
    return isDeepStrictEqual(old, now) ? [] : undefined
  const gained = Object.entries(now).filter(([key]) => !Object.hasOwn(old, key))
  const inner = Object.entries(old).map(([key, value]) => gainedInJson(value, now[key]))
  if ((Array.isArray(old) && gained.length > 0) || inner.includes(undefined)) return undefined
  return [...gained, ...inner.flatMap((found) => found ?? [])]
}

function gainedInFixture(before: string, after: string): [string, unknown][] | undefined {
  try {
    // A number too long for a double would lose the digits in which it changed.
    return /\d{16}/.test(before) ? undefined : gainedInJson(JSON.parse(before), JSON.parse(after))
  } catch {
    return undefined
  }
}

/** The keys that a snapshot or a fixture gained, with their values where those are known. Undefined if more changed. */
function keysGainedBy(
  push: PushedTests,
  changes: readonly TestChange[],
): Map<TestChange, [string, unknown][] | undefined> {
  const entries = new Map<string, (Map<string, string> | undefined)[]>()
  const textsOf = (file: string): [string, string] =>
    (['before', 'after'] as const).map((side) => push.textOf(side, file)?.replaceAll('\r\n', '\n') ?? '') as [
      string,
      string,
    ]
  const keysOf = ({ kind, file, test = '' }: TestChange): [string, unknown][] | undefined => {
    if (kind === 'fixture changed' && file.endsWith('.json')) return gainedInFixture(...textsOf(file))
    if (kind !== 'snapshot changed') return undefined
    if (!entries.has(file)) entries.set(file, textsOf(file).map(entriesOf))
    const [old, now] = entries.get(file)?.map((all) => all?.get(test)) ?? []
    return old !== undefined && now !== undefined ? gainedKeys(old, now)?.map((key) => [key, undefined]) : undefined
  }
  return new Map(changes.map((change) => [change, keysOf(change)]))
}

/** The changes, but for those to snapshots and fixtures that only add keys which no old test reads. */
export async function withoutKeyGains(push: PushedTests, changes: TestChange[]): Promise<TestChange[]> {
  const gains = keysGainedBy(push, changes)
  if (![...gains.values()].some((keys) => keys?.length)) return changes
  const sources: Source[] = []
  for (const language of new Set(push.before.list(push.folder).flatMap((path) => languageOf(path) ?? [])))
    sources.push(new Source(push, language, (await language.loadIdioms()).idioms))
  const owners = push.before.read([...new Set(changes.flatMap(({ replay }) => replay.run))])
  const isUnread = (key: string): boolean =>
    /^[\w$]+$/.test(key) &&
    sources.length > 0 &&
    sources.every((source) => source.filesWith('before', key)?.length === 0)
  const newKeys = new Map<string, boolean>()
  const isNewlyUsed = (key: string): boolean => {
    if (!newKeys.has(key))
      newKeys.set(
        key,
        sources.some((source) => source.newlyUses(key)),
      )
    return newKeys.get(key) === true
  }
  const isHarmless = ({ kind, replay }: TestChange, [key, value]: [string, unknown]): boolean => {
    // A switch that the source has come to read may turn its new behaviour off for the tests.
    if (kind === 'fixture changed') return isUnread(key) && !(typeof value === 'boolean' && isNewlyUsed(key))
    const owner = owners.get(replay.run[0] ?? '')
    // A key that the code had all along appears because the code behaves differently.
    return owner === undefined ? isUnread(key) : !hasWord(owner, key) && (isNewlyUsed(key) || isUnread(key))
  }
  return changes.filter(
    (change) => !gains.get(change)?.length || !gains.get(change)?.every((key) => isHarmless(change, key)),
  )
}
