import { posix } from 'node:path'
import * as v from 'valibot'
import { GuardError, messageOf } from '../core/error.js'
import { describeProblem } from './problems.js'
import { schemaOf, type SettingTable, type ValuesOf } from './setting.js'

export class SettingsError extends GuardError {}

export interface Found<Values> {
  settings: Values
  /** The file they stand in, from the repository's root. */
  file?: string
  /** The keys that the project wrote itself. */
  written: string[]
}

/** Where settings may stand, for a project in `folder` of the repository (empty for the root). The first place wins. */
export function settingsFiles(folder: string): string[] {
  return [...new Set([folder, ''])].flatMap((at) => [posix.join(at, 'push-guard.json'), posix.join(at, 'package.json')])
}

function settingsIn(file: string, text: string | undefined): unknown {
  if (text === undefined) return undefined
  const isOwn = posix.basename(file) === 'push-guard.json'
  if (text.includes('\0')) throw new SettingsError(`${file} is not UTF-8 text`, `Save ${file} as UTF-8.`)
  // A broken package.json that holds no settings is for the package manager to report.
  if (!isOwn && !/"pushGuard"\s*:|"push-?_?guard"\s*:\s*\{/i.test(text)) return undefined
  let json: Record<string, unknown> | null
  try {
    json = JSON.parse(text) as Record<string, unknown> | null
  } catch (error) {
    throw new SettingsError(`${file} is not valid JSON: ${messageOf(error)}`, `Mend ${file}.`)
  }
  if (isOwn) return json
  const misspelt = Object.keys(json ?? {}).find((key) => key !== 'pushGuard' && /^push-?_?guard$/i.test(key))
  if (misspelt)
    throw new SettingsError(`${file}: unknown key "${misspelt}"; the nearest valid key is "pushGuard"`, `Mend ${file}.`)
  return json?.['pushGuard']
}

function validate<Table extends SettingTable>(table: Table, file: string, raw: unknown): Found<ValuesOf<Table>> {
  // The schema library takes a list for an object.
  const listed = Object.keys(table).find(
    (key) => (table[key]?.keys ?? table[key]?.entryKeys) && Array.isArray(Object(raw)[key]),
  )
  if (listed || Array.isArray(raw)) {
    const what = listed ? `"${listed}"` : 'the value'
    throw new SettingsError(`${file}: ${what} is a list, but must be an object`, `Mend ${file}.`)
  }
  const result = v.safeParse(schemaOf(table), raw)
  if (result.success) return { settings: result.output, file, written: Object.keys(raw as object) }
  const keysAt = (path: string): string[] =>
    table[path.replace(/\..*/, '')]?.entryKeys ?? Object.keys(table[path]?.keys ?? table)
  const problems = result.issues.map((issue) => describeProblem(issue, keysAt))
  throw new SettingsError(`${file}: ${problems.join('. ')}`, `Mend ${file}.`)
}

/** The values in the files that `textOf` gives, if any has some. Invalid ones throw a SettingsError. */
export function parseTable<Table extends SettingTable>(
  table: Table,
  folder: string,
  textOf: (file: string) => string | undefined,
): Found<ValuesOf<Table>> | undefined {
  const found = settingsFiles(folder)
    .map((file) => ({ file, raw: settingsIn(file, textOf(file)) }))
    .filter(({ raw }) => raw !== undefined)
  const [first, second] = found
  if (!first) return undefined
  if (second && posix.dirname(first.file) === posix.dirname(second.file)) {
    throw new SettingsError(`settings stand in both ${first.file} and ${second.file}`, 'Keep one of the two.')
  }
  return validate(table, first.file, first.raw)
}
