import type { Setting, SettingTable } from './setting.js'

export interface Loosening {
  /** With dots, such as `ticket.keys`. */
  key: string
  message: string
  kind?: string
  before: unknown
  after: unknown
}

type Values = Readonly<Record<string, unknown>>

function textOf(value: unknown): string | undefined {
  return JSON.stringify(Array.isArray(value) ? [...new Set(value)] : value)
}

function isLoosened(declared: Setting<unknown>, before: unknown, after: unknown): boolean {
  return declared.isLoosened?.(before, after) ?? textOf(declared.stricter(before, after)) !== textOf(after)
}

/** Of a setting that is a table of named entries, a person is shown only those that differ. */
function entriesNotIn(other: unknown, table: unknown): unknown {
  const differs = ([name, entry]: [string, unknown]): boolean => textOf(entry) !== textOf(Object(other)[name])
  return table && Object.fromEntries(Object.entries(table).filter(differs))
}

/** Each key in which `after` asks less than `before`. */
export function loosenings(table: SettingTable, before: Values, after: Values, above = ''): Loosening[] {
  return Object.entries(table).flatMap(([name, declared]): Loosening[] => {
    const [key, was, is] = [above + name, before[name], after[name]]
    if (declared.keys && typeof was === 'object' && typeof is === 'object')
      return loosenings(declared.keys, was as Values, is as Values, `${key}.`)
    const message = declared.loosenedMessage ?? `the setting "${key}" was loosened`
    if (!isLoosened(declared, was, is)) return []
    const shown = declared.entryKeys
      ? { before: entriesNotIn(is, was), after: entriesNotIn(was, is) }
      : { before: was, after: is }
    return [{ key, message, kind: declared.loosenedKind, ...shown }]
  })
}
