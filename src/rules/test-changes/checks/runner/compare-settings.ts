// Changes to the runners' settings files.

import { posix } from 'node:path'
import type { Kind } from '../../../../core/finding-kinds.js'
import { folderOf } from '../../../../core/folders.js'
import { textAt } from '../../../../git/objects.js'
import { RUNNERS } from '../../../../project/runners/index.js'
import { readSettings, type Settings } from '../../../../project/runners/read-settings.js'
import { portableKey, settingsFile, type SettingsFile } from '../../../../project/runners/settings-files.js'
import { testChange } from '../../change.js'
import type { PushedTests, TestChange } from '../../types.js'
import { changedLinesOf } from '../old-tests/line-rule.js'
import { projectFilesOf } from './project-files.js'
import type { ProjectFiles } from './selection.js'
import { judgeSetting } from './setting-rules.js'

/** Keys that give the tests their time and surroundings, and say nothing of which run or what counts as a failure. */
const ONLY_SETS_UP =
  /timeout|slow|setup|alias|modulenamemapper|environment|\benv\b|plugins|pool|worker|thread|parallel|concurren|mocks|transform|globals|pythonpath|asyncio/

function portable(settings: Settings): Settings {
  return new Map([...settings].map(([key, values]) => [portableKey(key), values]))
}

/** One more project beside the old ones only runs more. The first would take the place of the default. */
function isOfNewProject(key: string, old: Settings): boolean {
  const [project, list = ''] = /^((?:.*\.)?projects\.)[^.]+\./.exec(key) ?? []
  const has = (start: string): boolean => [...old.keys()].some((other) => other.startsWith(start))
  return !!project && has(list) && !has(project)
}

/** The settings files of one folder are judged together. */
export async function settingChanges(push: PushedTests, paths: readonly string[]): Promise<TestChange[]> {
  const [before, after] = [push.before.read(paths), push.after.read(paths)]
  const merged: [Settings, Settings] = [new Map(), new Map()]
  const homes = new Map<string, string>()
  const change = (file: string, kind: Kind, message: string = kind): TestChange =>
    testChange({ file, kind, message, ...changedLinesOf(push, file) })
  const found: TestChange[] = []
  for (const path of paths) {
    const sides = await Promise.all(
      [before, after].map((texts) => readSettings(path, texts.get(path), settingsFile(path) as SettingsFile)),
    )
    if (!sides[1] && before.get(path) !== after.get(path)) found.push(change(path, 'runner settings do not parse'))
    if (!sides[0] || !sides[1]) continue
    sides.forEach((settings, side) => {
      for (const [key, values] of portable(settings as Settings)) {
        merged[side]?.set(key, [...(merged[side].get(key) ?? []), ...values])
        homes.set(key, path)
      }
    })
  }
  const hasThreshold = [...merged[1].keys()].some((key) => /threshold|fail[_-]under|\.lines$/.test(key))
  const held = new Map<string, { kind: Kind; keys: string[] }>()
  for (const [key, file] of homes) {
    if (isOfNewProject(key, merged[0])) continue
    const files = projectFilesOf(push, file, hasThreshold)
    const kind = judgeSetting(key, settingsFile(file)?.tool, merged[0].get(key) ?? [], merged[1].get(key) ?? [], files)
    // Settings for a runner that had no tests yet can't narrow them.
    if (kind && ((before.has(file) && merged[0].size > 0) || hadTests(push, file, files)))
      held.set(file, { kind: held.get(file)?.kind ?? kind, keys: [...(held.get(file)?.keys ?? []), key] })
  }
  for (const [file, { kind, keys }] of held) {
    const weakens = kind !== 'runner setting changed' || !keys.every((key) => ONLY_SETS_UP.test(key))
    const whole = { ...change(file, kind, `${kind}: ${keys.slice(0, 3).join(', ')}`), weakens }
    // The rest of a manifest, such as its dependencies, is no part of the change.
    found.push(
      settingsFile(file)?.about
        ? testChange({ ...whole, context: undefined, ...narrowed(whole, keys, merged) })
        : whole,
    )
  }
  return found
}

function hadTests(push: PushedTests, file: string, files: ProjectFiles): boolean {
  // Browser tests are often the second kind in a project, so the other tests are no sign of them.
  const tool = RUNNERS.find((runner) => runner.browser && runner === settingsFile(file)?.tool)?.name
  const manifest = posix.join(folderOf(file), 'package.json')
  return files.tests().length > 0 && (!tool || textAt(push.before, manifest).includes(tool))
}

/** Only the lines that hold one of the keys or their values. */
function narrowed(
  change: TestChange,
  keys: readonly string[],
  sides: readonly Settings[],
): Pick<TestChange, 'before' | 'after' | 'key'> {
  const values = sides.map((settings) => keys.map((key) => settings.get(key) ?? []))
  const words = [...keys.map((key) => key.replace(/.*\./, '')), ...values.flat(2)]
    .filter(Boolean)
    .map((word) => word.toLowerCase())
  const [before = [], after = []] = [change.before, change.after].map((lines) =>
    lines.filter((line) => words.some((word) => line.toLowerCase().includes(word))),
  )
  return {
    ...(before.length + after.length > 0 ? { before, after } : { before: change.before, after: change.after }),
    key: JSON.stringify([keys, values]),
  }
}
