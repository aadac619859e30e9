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

/** Each key in which `after` asks less than `before`. */
export function loosenings(table: SettingTable, before: Values, after: Values, above = ''): Loosening[] {
  return Object.entries(table).flatMap(([name, declared]): Loosening[] => {
    const [key, was, is] = [above + name, before[name], after[name]]
    if (declared.keys && typeof was === 'object' && typeof is === 'object')
      return loosenings(declared.keys, was as Values, is as Values, `${key}.`)
    const message = declared.loosenedMessage ?? `the setting "${key}" was loosened`
    return isLoosened(declared, was, is) ? [{ key, message, kind: declared.loosenedKind, before: was, after: is }] : []
  })
}
