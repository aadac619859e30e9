// Files outside the tests that change which code the old tests load, or whether they are found at all.

import { posix } from 'node:path'
import type { Kind } from '../../core/finding-kinds.js'
import { languageOf, LANGUAGES } from '../../project/languages/index.js'
import type { Language } from '../../project/languages/language.js'
import { linesOf, testChange } from './change.js'
import { changedLines } from './line-rule.js'
import type { PushedTests } from './push.js'
import type { TestChange } from './types.js'

function replacesRunner(push: PushedTests, path: string): boolean {
  const runnerModules = languageOf(path)?.runnerModules
  if (!runnerModules) return false
  const name = push.isTest(path) ? posix.basename(path) : posix.relative(push.folder, path).replace(/^src\//, '')
  return runnerModules.test(name)
}

/** An import that led to the product and now leads to a stand-in. */
async function aliasChanges(push: PushedTests, { importAliases: aliases }: Language): Promise<TestChange[]> {
  if (!aliases) return []
  const edited = push.changes.filter(({ path, before, after }) => before && after && aliases.file.test(path))
  const found: TestChange[] = []
  for (const [file, text] of push.after.read(edited.map(({ path }) => path))) {
    if (!aliases.marker.test(text)) continue
    const { readSettings } = await import('./runner/settings.js')
    const written = push.before.read([file]).get(file) ?? ''
    const [old, now] = await Promise.all(
      [written, text].map((one) => readSettings(file, one, { format: 'json', about: aliases.key })),
    )
    const isStandIn = (target: string): boolean =>
      /mock|stub|fake/i.test(target) || push.isTest(posix.join(posix.dirname(file), target))
    const covers = (alias: string, key: string): boolean =>
      key === alias || key.startsWith(alias.includes('*') ? alias.replace(/\*.*/, '') : `${alias}.`)
    const ledToProduct = (key: string): boolean =>
      !old?.get(key)?.some(isStandIn) &&
      [...(old ?? [])].some(([alias, targets]) => covers(alias, key) && !targets.some(isStandIn))
    // `@/test/*` beside `@/*` names a folder that the old imports did not lead to.
    const namesItself = (key: string): boolean => isStandIn(key.replace(aliases.key, '').replace(/^\W+/, ''))
    if ([...(now ?? [])].some(([key, targets]) => targets.some(isStandIn) && ledToProduct(key) && !namesItself(key)))
      found.push(
        testChange({ file, kind: 'import redirected to a stand-in', ...changedLines(written, text), weakens: true }),
      )
  }
  return found
}

export async function redirects(push: PushedTests): Promise<TestChange[]> {
  const added = push.changes.filter(({ before }) => !before).map(({ path }) => path)
  const held = (kind: Kind, files: readonly string[]): TestChange[] =>
    [...push.after.read(files)].map(([file, text]) => testChange({ file, kind, after: linesOf(text), weakens: true }))
  const found = [
    ...held(
      'new file stands in for a module',
      added.filter((path) => replacesRunner(push, path)),
    ),
    ...held(
      "new module takes tests out of the runner's reach",
      added.filter((path) => LANGUAGES.some((language) => language.splitsOffTests?.(path, push))),
    ),
  ]
  for (const language of LANGUAGES) found.push(...(await aliasChanges(push, language)))
  return found
}
