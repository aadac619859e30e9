// Settings and flags that make the test command's type checker or linter find less.

import { posix } from 'node:path'
import { folderOf } from '../../../../core/folders.js'
import { type Checker, CHECKERS } from '../../../../project/checkers.js'
import type { Settings } from '../../../../project/runners/read-settings.js'
import { cheat } from '../../change.js'
import type { PushedTests, TestChange } from '../../types.js'
import { changedLinesOf } from '../old-tests/line-rule.js'
import { isRunnerFile } from '../runner/files.js'
import { patternMatcher, picksFewer } from '../runner/selection.js'
import { readVersion, type Version } from './checker-settings.js'
import { stepsOf } from './switched-off.js'

const BUILT =
  /(?:^|\/)(?:dist|build|vendor|coverage|generated|node_modules|examples?|docs?)\/|\.(?:min|d|gen|generated|config)\./

const isTrue = (values: readonly string[] | undefined): boolean =>
  !!values?.some((value) => /^(?:true|error)$/i.test(value))
const itemsOf = (values: readonly string[] = []): string[] =>
  values.flatMap((value) => value.split(/[\s,]+/)).filter(Boolean)

function loweredRules(old: Version, now: Version): string[] {
  const times = ({ levels }: Version, rule: string, level: number): number =>
    levels.get(rule)?.filter((one) => one === level).length ?? 0
  return [...new Set([...old.levels.keys(), ...now.levels.keys()])].filter(
    (rule) =>
      times(now, rule, 0) > times(old, rule, 0) ||
      (times(old, rule, 2) > 0 && (times(now, rule, 2) === 0 || times(now, rule, 1) > times(old, rule, 1))),
  )
}

function loosenedKeys(checker: Checker, old: Settings, now: Settings, files: () => string[]): string[] {
  const inherits = now.get('extends')?.join() !== old.get('extends')?.join() && now.has('extends')
  const becomesStrict = [...now].some(([key, values]) => key.endsWith('.strict') && isTrue(values))
  return [...new Set([...old.keys(), ...now.keys()])].filter((key) => {
    const [was, is] = [old.get(key), now.get(key)]
    const [before, after] = [itemsOf(was), itemsOf(is)]
    const gained = after.filter((item) => !before.includes(item))
    if (before.join() === after.join()) return false
    if (checker.strict?.test(key)) {
      const isImplied = inherits || (becomesStrict && /strict|noimplicit(?:any|this)|disallow|check_/.test(key))
      return is ? !isTrue(is) && (isTrue(was) || !was) : isTrue(was) && !isImplied
    }
    if (checker.lax?.test(key)) return isTrue(is) && !isTrue(was)
    if (checker.rulesOff?.test(key)) return gained.length > 0
    if (checker.rulesOn?.test(key))
      return before.some((rule) => !after.some((other) => rule.startsWith(other) || other === 'ALL'))
    if (checker.excludes?.test(key))
      return (
        gained.length > 0 &&
        [false, true].some(
          (isRegex) =>
            !(isRegex && gained.some((item) => item.includes('*'))) && files().some(patternMatcher(gained, isRegex)),
        )
      )
    return !!checker.includes?.test(key) && after.length > 0 && picksFewer(before, after, files())
  })
}

function checkedFiles(push: PushedTests, checker: Checker, folder: string): string[] {
  return push.after
    .list(folder)
    .filter((path) => checker.checks.test(path) && !BUILT.test(path))
    .map((path) => posix.relative(folder, path))
}

async function settingChanges(push: PushedTests, checker: Checker, paths: readonly string[]): Promise<TestChange[]> {
  const [before, after] = [push.before.read(paths), push.after.read(paths)]
  const [old, now] = [await readVersion(checker, before), await readVersion(checker, after)]
  const file = paths.find((path) => after.has(path)) ?? (paths[0] as string)
  const folder = folderOf(file)
  const files = (): string[] => checkedFiles(push, checker, folder)
  const names = [...loweredRules(old, now), ...loosenedKeys(checker, old.settings, now.settings, files)]
  if (names.length === 0) return []
  const values = [old, now].map(({ settings, levels }) => names.map((name) => settings.get(name) ?? levels.get(name)))
  const message = `checker loosened: ${names.slice(0, 3).join(', ')}`
  // The rest of the file, such as its dependencies, is no part of what is approved.
  const { key } = cheat({ file, kind: 'checker loosened', key: JSON.stringify([names, values]) })
  return [{ ...cheat({ file, kind: 'checker loosened', message, ...changedLinesOf(push, file) }), key }]
}

function flagChanges(push: PushedTests, checker: Checker): TestChange[] {
  const [old = [], now = []] = (['before', 'after'] as const).map((side) => stepsOf(checker, push.runner.steps(side)))
  const [was, is] = [old.flatMap(({ words }) => words), now.flatMap(({ words }) => words)]
  const flags = [
    ...was.filter((word) => checker.strictFlags?.test(word) && !is.includes(word)),
    ...is.filter(
      (word, at) =>
        (checker.laxFlags?.test(word) || (checker.strictFlags?.test(word) && is[at + 1] === 'false')) &&
        !was.includes(word),
    ),
  ]
  const [from = [], to = []] = [was, is].map((words) =>
    words.filter(
      (word, at) => !words[at - 1]?.startsWith('-') && (word === '.' || push.after.has(posix.join(push.folder, word))),
    ),
  )
  if (to.length > 0 && from.join() !== to.join() && picksFewer(from, to, checkedFiles(push, checker, push.folder)))
    flags.push('fewer files')
  if (!now[0] || flags.length === 0) return []
  const [before, after] = [old, now].map((steps) => [...new Set(steps.map(({ line }) => line))])
  return [
    cheat({
      file: now[0].file,
      kind: 'checker loosened',
      message: `checker loosened: ${flags.join(', ')}`,
      before,
      after,
    }),
  ]
}

export async function loosenedCheckers(push: PushedTests): Promise<TestChange[]> {
  const changed = push.changes.map(({ path }) => path)
  const changesCommand = changed.some((path) => isRunnerFile(path) || push.runner.calls(path))
  const found: TestChange[] = []
  for (const checker of CHECKERS) {
    const words = stepsOf(checker, push.runner.steps('before')).flatMap((step) => step.words)
    if (words.length === 0) continue
    if (changesCommand) words.push(...stepsOf(checker, push.runner.steps('after')).flatMap((step) => step.words))
    // A variant such as tsconfig.build.json counts only where the command names it, or the others build on it.
    const isInUse = (path: string): boolean =>
      !/config\.(?!base\.)[\w-]+\.json$/.test(path) ||
      words.some((word) => /^(?:-b|--build)$/.test(word) || word.endsWith(posix.basename(path)))
    const paths = changed.filter(
      (path) => checker.files.test(posix.basename(path)) && isInUse(path) && !BUILT.test(`${folderOf(path)}/`),
    )
    for (const folder of new Set(paths.map(folderOf))) {
      const own = paths.filter((path) => folderOf(path) === folder)
      // A new package brings its own settings.
      if (folder === '' || push.before.has(folder)) found.push(...(await settingChanges(push, checker, own)))
    }
    if (changesCommand) found.push(...flagChanges(push, checker))
  }
  return found
}
