// Which changes to one setting are harmless. Any that the runners' tables do not explain is held.

import type { Kind } from '../../../../core/finding-kinds.js'
import { RUNNERS, TOOLS } from '../../../../project/runners/index.js'
import { COMPUTED } from '../../../../project/runners/read-settings.js'
import type { KeyTable, Tool } from '../../../../project/runners/runner.js'
import { keyMeans } from '../../../../project/runners/settings-files.js'
import { keepsArguments } from './arguments.js'
import { compareSteps } from './compare-steps.js'
import { patternMatcher, picksFewer, type ProjectFiles } from './selection.js'
import { splitSteps } from './step.js'

/** `old` or `now` is empty where the key is not set. */
interface Change extends Record<'old' | 'now' | 'lost' | 'gained', readonly string[]> {
  key: string
  means: (meaning: keyof KeyTable) => boolean
  files: ProjectFiles
}

/** Below such a key stand names that the project chose. */
const FREE_NAMES = /(?:alias|modulenamemapper|env|define)\./

const isComputed = (value: string): boolean => value.startsWith(COMPUTED)
const isNegated = (value: string): boolean => value.startsWith('!')

function keepsOptions({ old, now, files }: Change): boolean {
  const words = (lines: readonly string[]): string[] => splitSteps(lines.join(' '), '').flatMap((step) => step.words)
  return keepsArguments(words(old), words(now), files, 'settings')
}

function keepsCommands({ key, old, now, files }: Change): boolean {
  // In TOML each value is one word.
  const [before = [], after = []] = [old, now].map((lines) =>
    splitSteps(lines.join(key.startsWith('tool.') ? ' ' : '\n'), ''),
  )
  const { lost, gained } = compareSteps(before, after, files)
  return old.length === 0 || lost.length + gained.length === 0
}

function keepsThreshold({ old, now }: Change): boolean {
  return old.every((value, at) => parseFloat(now[at] ?? '') >= parseFloat(value))
}

/** A reporter of the project's own is code that can end the run as it likes. */
function addsOwnReporter({ key, gained }: Change): boolean {
  return key.includes('reporter') && gained.some((value) => /^(?:\.|<rootDir>).*\.[cm]?[jt]s$/.test(value))
}

function isOffOrLower({ old, now }: Change): boolean {
  return now.every((value) => /^(?:false|0)$/i.test(value)) || (old.length === 1 && Number(now[0]) < Number(old[0]))
}

function keepsCoverage({ old, now, lost, gained, means, files }: Change): boolean {
  if ([...lost, ...gained].some(isComputed)) return false
  if (!means('measures')) return !files.sources().some(patternMatcher(gained, means('regex')))
  if (old.length === 0) return !now.some(isNegated) && !files.hasThreshold
  return !picksFewer(old, now, files.sources(), means('regex'))
}

function excludesNoTest({ gained, means, files }: Change): boolean {
  const isNoPattern = (value: string): boolean => /[(,]|\.class$/.test(value) && !value.includes('{')
  if (gained.some((value) => isComputed(value) || isNoPattern(value))) return false
  return !files.tests().some(patternMatcher(gained.filter(Boolean), means('regex')))
}

function includesEveryTest({ old, now, lost, gained, means, files }: Change): boolean {
  if (lost.length === 0 && old.length > 0 && !gained.some(isNegated)) return true
  if ([...lost, ...gained].some(isComputed) || now.includes('')) return false
  if (now.length > 0) return !picksFewer(old, now, files.tests(), means('regex'))
  // Without the key a runner falls back on its usual names, which may be fewer.
  const usual = RUNNERS.flatMap(({ usualTests }) => usualTests ?? [])
  return !picksFewer(old, usual, files.tests())
}

function unless(isHarmless: boolean, kind: Kind = 'runner setting changed'): Kind | undefined {
  return isHarmless ? undefined : kind
}

/** The kind of change to a key in a settings file of `tool`, or undefined for a harmless one. */
export function judgeSetting(
  key: string,
  tool: Tool | undefined,
  old: readonly string[],
  now: readonly string[],
  files: ProjectFiles,
): Kind | undefined {
  const [lost, gained] = [old.filter((value) => !now.includes(value)), now.filter((value) => !old.includes(value))]
  const means = (meaning: keyof KeyTable): boolean => keyMeans(key, meaning, tool)
  const change: Change = { key, old, now, lost, gained, means, files }
  if (means('arguments')) return unless(keepsOptions(change), 'runner options changed')
  if (means('commands')) return unless(keepsCommands(change), 'test command changed')
  if (lost.length + gained.length === 0) return undefined
  if (means('threshold') && means('coverage')) return unless(keepsThreshold(change), 'coverage threshold lowered')
  if (means('cosmetic') && !FREE_NAMES.test(key)) return unless(!addsOwnReporter(change))
  if (means('strict') && now.length > 0 && now.every((value) => /^(?:true|)$/i.test(value))) return undefined
  if (means('lax')) return unless(isOffOrLower(change))
  const rule = TOOLS.flatMap(({ keyRules }) => keyRules ?? []).find((one) => one.key.test(key))
  if (rule) return unless(rule.isHarmless(change), rule.selectsTests ? 'fewer tests selected' : undefined)
  if (means('coverage')) {
    if (means('measures') || means('omits')) return unless(keepsCoverage(change), 'coverage narrowed')
  } else if (means('excludes')) return unless(excludesNoTest(change), 'tests excluded')
  else if (means('includes')) return unless(includesEveryTest(change), 'fewer tests selected')
  return unless(means('mayBeAdded') && old.length === 0)
}
