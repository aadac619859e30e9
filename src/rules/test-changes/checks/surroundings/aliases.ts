// Import aliases that led to the product, and now lead to a stand-in or to code that the push brings along.

import { posix } from 'node:path'
import { textAt } from '../../../../git/objects.js'
import { LANGUAGES } from '../../../../project/languages/index.js'
import { readSettings, type Settings } from '../../../../project/runners/read-settings.js'
import { cheat, testChange } from '../../change.js'
import { addedLines } from '../../read/edits.js'
import type { PushedTests, TestChange } from '../../types.js'
import { changedLines } from '../old-tests/line-rule.js'
import { brings } from './paths.js'

/** The two versions of one file of aliases. */
interface Aliases {
  file: string
  before: string
  after: string
  old: Settings | undefined
  now: Settings | undefined
  /** What the keys of aliases start with. */
  prefix: RegExp
}

function toStandIns(push: PushedTests, { file, before, after, old, now, prefix }: Aliases): TestChange[] {
  const isStandIn = (target: string): boolean =>
    /mock|stub|fake/i.test(target) || push.isTest(posix.join(posix.dirname(file), target))
  const covers = (alias: string, key: string): boolean =>
    key === alias || key.startsWith(alias.includes('*') ? alias.replace(/\*.*/, '') : `${alias}.`)
  const ledToProduct = (key: string): boolean =>
    !old?.get(key)?.some(isStandIn) &&
    [...(old ?? [])].some(([alias, targets]) => covers(alias, key) && !targets.some(isStandIn))
  // `@/test/*` beside `@/*` names a folder that the old imports did not lead to.
  const namesItself = (key: string): boolean => isStandIn(key.replace(prefix, '').replace(/^\W+/, ''))
  const isRedirected = [...(now ?? [])].some(
    ([key, targets]) => targets.some(isStandIn) && ledToProduct(key) && !namesItself(key),
  )
  const kind = 'import redirected to a stand-in'
  return isRedirected ? [testChange({ file, kind, ...changedLines(before, after) })] : []
}

function toNewCode(push: PushedTests, { file, before, after, old, now, prefix }: Aliases): TestChange[] {
  const at = (target: string): string =>
    posix.join(posix.dirname(file), /"baseUrl"\s*:\s*"([^"]*)"/.exec(after)?.[1] ?? '', target)
  const isStillThere = (target: string): boolean =>
    ['', '.ts', '.tsx', '.js'].some((end) => push.after.has(at(target).replace(/\/?\*.*/, '') + end))
  const manifest = posix.join(posix.dirname(file), 'package.json')
  return [...(now ?? [])].flatMap(([key, [target = '']]) => {
    const name = key.replace(prefix, '')
    // Where the same import led before: by this alias, by one with a `*` or without conditions, or to an installed package.
    const earlier = [...(old ?? [])].flatMap(([alias, [first = '']]) => {
      const start = alias.replace(/\*.*/, '')
      if (alias === key || key.startsWith(`${alias}.`)) return first
      return alias.includes('*') && key.startsWith(start) ? first.replace('*', key.slice(start.length)) : []
    })
    if (earlier.includes(target) || !brings(push, at(target))) return []
    const wasPackage =
      earlier.some((one) => !one.startsWith('.') && name.startsWith('#')) ||
      (earlier.length === 0 && textAt(push.before, manifest).includes(`"${name}":`))
    if (!wasPackage && !earlier.some(isStillThere)) return []
    const line = addedLines(before, after).find(({ text }) => text.includes(target))
    return cheat({
      file,
      line: line?.number,
      kind: 'import redirected to new code',
      message: `${name} now leads to ${target}`,
      after: [line?.text ?? target],
      key,
    })
  })
}

export async function aliasChanges(
  push: PushedTests,
  file: string,
  before: string,
  after: string,
): Promise<TestChange[]> {
  const kind = LANGUAGES.find(({ importAliases }) => importAliases?.file.test(file))?.importAliases
  if (!kind?.marker.test(after)) return []
  const [old, now] = await Promise.all(
    [before, after].map((text) => readSettings(file, text, { format: 'json', about: kind.key })),
  )
  const aliases = { file, before, after, old, now, prefix: kind.key }
  return [...toStandIns(push, aliases), ...toNewCode(push, aliases)]
}
