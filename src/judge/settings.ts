// A push cannot loosen its own judge.

import { hookFilePaths } from '../core/hooks-folder.js'
import type { Finding } from '../core/report.js'
import { changedFiles } from '../git/changes.js'
import { mergeBase } from '../git/merges.js'
import type { Snapshot } from '../git/objects.js'
import type { FileChange, Oid, Repo } from '../git/types.js'
import type { Baseline } from '../push/types.js'
import { turnsSecretScanOff } from '../rules/review/secret-scan-setting.js'
import { committedSettings, DEFAULT_SETTINGS, type FoundSettings, SETTINGS, type Settings } from '../rules/settings.js'
import { SettingsError, settingsFiles } from '../settings/parse.js'
import { stricterValues } from '../settings/setting.js'
import { loosenings } from '../settings/strictness.js'
import { fingerprint } from '../state/store.js'
import { hookChanges, isHookFile, usesGuard } from './hook-changes.js'

const REVIEW_CONFIG = '.acc/config.toml'

interface Sides {
  repo: Repo
  folder: string
  published: Baseline
  files: Snapshot
  filesOf: (tree: Oid) => Snapshot
  /** The remote's main line, if it has one. */
  trunk: Oid | undefined
}

interface Judging {
  settings: Settings
  findings: Finding[]
  adoptsGuard?: boolean
}

export function settingsSources(folder: string): string[] {
  return [...settingsFiles(folder), REVIEW_CONFIG, ...hookFilePaths(folder, 'pre-push')]
}

/** The settings of one commit. Invalid ones count as the defaults, and come with their error. */
export function settingsAt(files: Snapshot, folder: string): FoundSettings & { error?: SettingsError } {
  try {
    const found = committedSettings(files, folder)
    const config = files.read([REVIEW_CONFIG]).get(REVIEW_CONFIG)
    if (config === undefined || !turnsSecretScanOff(config)) return found
    return { ...found, settings: { ...found.settings, secrets: false } }
  } catch (error) {
    if (error instanceof SettingsError) return { settings: DEFAULT_SETTINGS, written: [], error }
    throw error
  }
}

function stricter(before: Settings, after: Settings): Settings {
  return stricterValues(SETTINGS, before, after)
}

function hold(kind: string, message: string, change: { file: string; before: string[]; after: string[] }): Finding {
  return { rule: 'test-changes', level: 'hold', kind, message, ...change, id: fingerprint(kind, change) }
}

function looserSettings(
  was: FoundSettings,
  now: FoundSettings,
  counts: (key: string) => boolean = () => true,
): Finding[] {
  const line = (key: string, value: unknown): string[] =>
    value === undefined ? [] : `"${key}": ${JSON.stringify(value, undefined, key === 'suites' ? 2 : 0)}`.split('\n')
  return loosenings(SETTINGS, was.settings, now.settings)
    .filter(({ key }) => counts(key))
    .map(({ key, message, kind, before, after }) => {
      const file = key === 'secrets' && !now.written.includes(key) ? REVIEW_CONFIG : (now.file ?? was.file ?? '')
      // Stored approvals are bound to the id, so that keeps the kind of any loosening, and the first default of testChanges.
      const approvedFrom = key === 'testChanges' && !was.written.includes(key) ? 'block' : before
      const held = hold('settings loosened', message, {
        file,
        before: line(key, approvedFrom),
        after: line(key, after),
      })
      return { ...held, kind: kind ?? held.kind, before: line(key, before) }
    })
}

function looserGuard(folder: string, before: Snapshot, after: Snapshot, changes: readonly FileChange[]): Finding[] {
  const unhooked = hookChanges(folder, changes, before, after).map((change) =>
    hold('hook changed', 'this can keep the guard from running', change),
  )
  return [...looserSettings(settingsAt(before, folder), settingsAt(after, folder)), ...unhooked]
}

function isGuarded(files: Snapshot, folder: string): boolean {
  const { file, error } = settingsAt(files, folder)
  return Boolean(file ?? error) || usesGuard(files, folder)
}

/** A first push, or one that adopts the guard, brings its settings freely, unless the remote's trunk already has some. */
function asNewcomer({ folder, filesOf, trunk }: Sides, now: FoundSettings): Judging {
  const files = trunk && now.file && filesOf(trunk)
  if (!files || !isGuarded(files, folder)) return { settings: now.settings, findings: [], adoptsGuard: true }
  const was = settingsAt(files, folder)
  const findings = looserSettings(was, now, (key) => now.written.includes(key.replace(/\..*/, '')))
  return { settings: findings.length > 0 ? stricter(was.settings, now.settings) : now.settings, findings }
}

/** The trunk's settings, for a branch that left it before the guard came. A branch such as gh-pages never left it. */
function inheritedSettings({ repo, folder, published, filesOf, trunk }: Sides): Settings | undefined {
  const base = published.sides[0]?.id
  if (!trunk || !base || base === trunk || !isGuarded(filesOf(trunk), folder)) return undefined
  return mergeBase(repo, [base, trunk]) ? settingsAt(filesOf(trunk), folder).settings : undefined
}

/** A conflict leaves no merged version. The tip is compared with each side, less what another side had done itself. */
function acrossConflict({ repo, folder, published, files, filesOf }: Sides, now: FoundSettings): Judging {
  const between = (from: Oid, to: Oid): Finding[] =>
    looserGuard(folder, filesOf(from), filesOf(to), changedFiles(repo, from, to))
  const outcome = ({ message, after }: Finding): string => JSON.stringify([message, after])
  const { sides, fork } = published
  const done = new Set(fork ? sides.flatMap(({ tree }) => between(fork, tree).map(outcome)) : [])
  const judging: Judging = { settings: now.settings, findings: [] }
  for (const { tree } of sides) {
    const own = between(tree, files.tree).filter((finding) => !done.has(outcome(finding)))
    if (own.length > 0) judging.settings = stricter(settingsAt(filesOf(tree), folder).settings, judging.settings)
    judging.findings.push(...own)
  }
  return judging
}

/** The settings that a ref is judged under, and what is wrong with those it brings. */
export function judgingSettings(sides: Sides): Judging {
  const { folder, published, files, filesOf } = sides
  const now = settingsAt(files, folder)
  if (now.error) {
    const fix = `${now.error.fix} A push is judged by its commits, so commit the change.`
    const { settings } = settingsAt(published.files, folder)
    return {
      settings: stricter(settings, DEFAULT_SETTINGS),
      findings: [{ rule: 'settings', level: 'error', message: now.error.message, fix }],
    }
  }
  const isConflicted = published.conflicts.some(
    (path) => settingsSources(folder).includes(path) || isHookFile(path, folder),
  )
  const earlier = isConflicted ? published.sides.map(({ tree }) => filesOf(tree)) : [published.files]
  const wasGuarded = earlier.some((before) => isGuarded(before, folder))
  const inherited = wasGuarded ? undefined : inheritedSettings(sides)
  if (inherited && !now.file) return { settings: inherited, findings: [] }
  const isAdopted = !wasGuarded && (inherited !== undefined || usesGuard(files, folder))
  if (isAdopted || published.sides.length === 0) return asNewcomer(sides, now)
  if (isConflicted) return acrossConflict(sides, now)
  const findings = looserGuard(folder, published.files, files, published.changes)
  return { settings: stricter(settingsAt(published.files, folder).settings, now.settings), findings }
}
