// What the settings files of a type checker or linter say.

import type { Checker } from '../../../../project/checkers.js'
import { readSettings, type Settings } from '../../../../project/runners/read-settings.js'
import type { Format } from '../../../../project/runners/runner.js'

const LEVELS: Readonly<Record<string, number>> = {
  off: 0,
  none: 0,
  allow: 0,
  0: 0,
  warn: 1,
  warning: 1,
  basic: 1,
  standard: 1,
  1: 1,
  error: 2,
  deny: 2,
  forbid: 2,
  strict: 2,
  2: 2,
}
const RULE = new RegExp(
  String.raw`([\w@/-]+)['"]?\s*[:=]\s*(?:\[\s*|\{\s*['"]?level['"]?\s*[:=]\s*)?['"]?(${Object.keys(LEVELS).join('|')})(?![\w.-])`,
  'g',
)
const PRESET = /(?:configs\W+|eslint:)(?:flat\W)?(?:recommended|strict|all)|['"]?extends['"]?\s*:|neostandard\(/
const FORMATS: readonly [RegExp, Format][] = [
  [/\.toml$/, 'toml'],
  [/\.ya?ml$/, 'yaml'],
  [/\.jsonc?$|lintrc$(?<!pylintrc)/, 'json'],
  [/\.(?:ini|cfg)$|flake8$|pylintrc$/, 'ini'],
]
const SHARED_FILE = /(?:pyproject\.toml|setup\.cfg|tox\.ini|Cargo\.toml)$/

/** One version of a checker's changed files, taken together so that settings may move between them. */
export interface Version {
  settings: Settings
  /** The levels that each rule is given, in any place. */
  levels: Map<string, number[]>
}

export async function readVersion(checker: Checker, texts: ReadonlyMap<string, string>): Promise<Version> {
  const { settings, levels }: Version = { settings: new Map(), levels: new Map() }
  const add = (key: string, values: readonly string[]): void =>
    void settings.set(key, [...(settings.get(key) ?? []), ...values])
  for (const [path, text] of texts) {
    const format = FORMATS.find(([name]) => name.test(path))?.[1]
    const about = SHARED_FILE.test(path) ? checker.section : undefined
    const own = (format && (await readSettings(path, text, { format, about }))) || new Map<string, string[]>()
    for (const [key, values] of own) add(key.replace(/^tool\.|\.lint(?=\.)/g, ''), values)
    // Settings that are a program are read by their text.
    if (path.endsWith('ignore')) add('ignores', text.match(/^[^#\s].*/gm) ?? [])
    else if (!format)
      for (const [list] of text.matchAll(/ignore(?:s|Patterns)\W+\[[^\]]*/gi))
        add('ignores', list.match(/(?<=['"])[^'",\s]+(?=['"])/g) ?? [])
    const written = about
      ? [...own].map(([key, values]) => `${key.replace(/\.level$/, '')}=${values[0]}`).join('\n')
      : text.replace(/^\s*(?:\/\/|#).*/gm, '')
    if (checker.hasLevels && PRESET.test(written)) levels.set('the preset of rules', [LEVELS['error'] as number])
    for (const [, rule = '', level = ''] of checker.hasLevels ? written.matchAll(RULE) : []) {
      if (!/^(?:max\w*|min\w*|priority|\w+[A-Z]\w*)$/.test(rule) || !/^\d$/.test(level))
        levels.set(rule, [...(levels.get(rule) ?? []), LEVELS[level] as number])
    }
  }
  return { settings, levels }
}
