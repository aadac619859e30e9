// How a rule declares a setting. None can be declared without saying which of two values is the stricter.

import * as v from 'valibot'

export interface Setting<T> {
  /** With its default and its description. */
  schema: v.GenericSchema<unknown, T>
  /** The value that a push is judged under, when its base has `before` and it brings `after`. */
  stricter(before: T, after: T): T
  /** Whether the change is held. By default it is when `after` is not the stricter. */
  isLoosened?(before: T, after: T): boolean
  /** What a hold on it says. By default, that the setting was loosened. */
  loosenedMessage?: string
  /** The kind that it is shown as, where a change need not be a loosening. */
  loosenedKind?: string
  /** The keys of each entry, for a setting that is a table of named objects. */
  entryKeys?: string[]
  /** The keys of a setting that is an object, or false. */
  keys?: SettingTable
}

export type SettingTable = Readonly<Record<string, Setting<unknown>>>
export type ValuesOf<Table> = { [Key in keyof Table]: Table[Key] extends Setting<infer T> ? T : never }

export function setting<Schema extends v.GenericSchema>(
  declared: { schema: Schema } & Omit<Setting<NoInfer<v.InferOutput<Schema>>>, 'schema'>,
): Setting<v.InferOutput<Schema>> {
  return declared
}

/** For a setting of which no value asks less than another. */
export function neitherIsStricter<T>(_before: T, after: T): T {
  return after
}

export function union(before: readonly string[], after: readonly string[]): string[] {
  return [...new Set([...after, ...before])]
}

/** True or false, where true is the stricter. */
export function onIsStricter(byDefault: boolean, description: string): Setting<boolean> {
  return setting({
    schema: v.optional(v.pipe(v.boolean(), v.description(description)), byDefault),
    stricter: (before, after) => before || after,
  })
}

/** The stricter of two choices, given all of them from the strictest to the loosest. */
export function strictestOf<T>(choices: readonly T[]): (before: T, after: T) => T {
  return (before, after) => (choices.indexOf(before) < choices.indexOf(after) ? before : after)
}

/** One of some words, which are listed from the strictest to the loosest. */
export function strictestFirst<const T extends string>(
  choices: readonly T[],
  byDefault: NoInfer<T>,
  description: string,
): Setting<T> {
  const schema = v.optional(v.pipe(v.picklist(choices), v.description(description)), byDefault)
  return { schema: schema as v.GenericSchema<unknown, T>, stricter: strictestOf(choices) }
}

/** A list of globs, where more of them is the stricter. */
export function moreGlobsAreStricter(description: string): Setting<string[]> {
  // An exception would loosen a list by adding to it.
  const glob = v.pipe(v.string(), v.regex(/^\s*[^\s!]/, 'a glob that does not start with "!"'))
  return setting({ schema: v.optional(v.pipe(v.array(glob), v.description(description)), []), stricter: union })
}

export function schemaOf<Table extends SettingTable>(table: Table): v.GenericSchema<unknown, ValuesOf<Table>> {
  const entries = Object.entries(table).map(([key, { schema }]) => [key, schema] as const)
  return v.strictObject(Object.fromEntries(entries)) as v.GenericSchema<unknown, ValuesOf<Table>>
}

/** Key by key, the stricter of two sets of values. */
export function stricterValues<Table extends SettingTable>(
  table: Table,
  before: ValuesOf<Table>,
  after: ValuesOf<Table>,
): ValuesOf<Table> {
  const entries = Object.entries(table).map(([key, declared]) => [key, declared.stricter(before[key], after[key])])
  return Object.fromEntries(entries) as ValuesOf<Table>
}

/** An object of further settings, or false, which turns them all off and is the looser. */
export function groupOrOff<Table extends SettingTable>(
  keys: Table,
  description: string,
): Setting<ValuesOf<Table> | false> {
  const schema = v.optional(v.pipe(v.union([schemaOf(keys), v.literal(false)]), v.description(description)), {})
  return {
    schema: schema as v.GenericSchema<unknown, ValuesOf<Table> | false>,
    stricter: (before, after) => (before && after ? stricterValues(keys, before, after) : before || after),
    keys,
  }
}
