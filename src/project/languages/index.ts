import type { LoadedSyntax } from '../syntax/parse.js'
import { COMMON_NAMES, extensionOf, UNPARSED_NAMES } from './common.js'
import { go } from './go/index.js'
import { java } from './java/index.js'
import { javascript } from './javascript/index.js'
import type { Dialect, Language } from './language.js'
import { python } from './python/index.js'
import { ruby } from './ruby/index.js'
import { rust } from './rust/index.js'
import { anyName, type Vocabulary } from './vocabulary.js'

export const LANGUAGES: readonly Language[] = [javascript, python, go, rust, ruby, java]

const BY_EXTENSION: ReadonlyMap<string, { language: Language; dialect: Dialect }> = new Map(
  LANGUAGES.flatMap((language) =>
    language.dialects.flatMap((dialect) => dialect.extensions.map((end) => [end, { language, dialect }] as const)),
  ),
)

export function languageOf(path: string): Language | undefined {
  return BY_EXTENSION.get(extensionOf(path))?.language
}

export function dialectOf(path: string): Dialect | undefined {
  return BY_EXTENSION.get(extensionOf(path))?.dialect
}

/** Loads what `parse` needs; undefined where there is no memory for it. */
export async function loadDialect(dialect: Dialect): Promise<LoadedSyntax | undefined> {
  const { syntax } = await dialect.load()
  const grammar = await syntax.grammar
  return grammar && { ...syntax, grammar }
}

/** One pattern for the names that do this in any language. */
export function namesOf(role: keyof Vocabulary, flags = ''): RegExp {
  const tables = [COMMON_NAMES, UNPARSED_NAMES, ...LANGUAGES.map(({ vocabulary }) => vocabulary)]
  return anyName(
    tables.flatMap((table) => table[role] ?? []),
    flags,
  )
}
