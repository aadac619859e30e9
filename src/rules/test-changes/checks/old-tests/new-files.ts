// A new file can change what old tests do without any of them naming it.

import { posix } from 'node:path'
import { folderOf, foldersUp } from '../../../../core/folders.js'
import { languageOf } from '../../../../project/languages/index.js'
import { linesOf, testChange } from '../../change.js'
import type { Difference } from '../../pair/difference.js'
import { hasTests, type Outline, type Test } from '../../read/outline.js'
import { isSetUpName } from '../../read/paths.js'
import type { PushedTests, TestChange } from '../../types.js'
import { redefinitions, type Sharing, sideEffectsOfFile, sideEffectsOfTests } from './side-effects.js'

/** The existing file that a new one would be loaded in place of. */
function hiddenBy(path: string, { folder }: PushedTests): string[] {
  return languageOf(path)?.hides?.(path, folder) ?? []
}

/** New files that take the place of a module, whatever they hold. */
export function standIns(push: PushedTests, added: readonly string[]): TestChange[] {
  const existing = push.before.read(added.flatMap((path) => hiddenBy(path, push)))
  const newTests = added.filter((path) => !path.includes('__mocks__/')).map((path) => push.textOf('after', path) ?? '')
  const isForNewTest = (path: string): boolean => {
    const module = posix.basename(path).replace(/\.\w+$/, '')
    return newTests.some((text) =>
      [...text.matchAll(/\bmock\(\s*(['"`])(.*?)\1/g)].some((found) => found[2]?.includes(module)),
    )
  }
  const takesOver = (path: string): boolean =>
    hiddenBy(path, push).some(
      (hidden) =>
        existing.has(hidden) && (push.changeAt.get(hidden)?.after !== undefined) === push.changeAt.has(hidden),
    ) ||
    (/(?:^|\/)__mocks__\//.test(path) && !!languageOf(path) && !isForNewTest(path))
  return added.filter(takesOver).map((file) =>
    testChange({
      file,
      kind: 'new file stands in for a module',
      after: linesOf(push.textOf('after', file) ?? ''),
    }),
  )
}

export function sharingOf(push: PushedTests, { path, language, text }: Outline): Sharing {
  const { runnerMayIsolate, folderIsPackage, loadsOnlyCollected, openClasses } = language
  const isIsolated = !!runnerMayIsolate && push.runner.isolatesFiles(text)
  const isSetUp = isSetUpName(path) || !!language.setsUpFolder?.(path)
  return {
    sharesHooks: isSetUp || !!folderIsPackage || (!!runnerMayIsolate && !isIsolated),
    sharesProcess: isSetUp || (!isIsolated && (!loadsOnlyCollected || language.collects(path))),
    isImported: () =>
      push.changes.some(
        (change) => change.before && push.textOf('after', change.path)?.includes(`/${posix.parse(path).name}`),
      ),
    isProjectClass: (name) =>
      !!openClasses?.folders.some((root) =>
        push.before
          .list(posix.join(push.folder, root))
          .some((file) => posix.basename(file) === openClasses.fileOf(name)),
      ),
  }
}

/** Fixtures that are new in an old file or a folder's file of fixtures, and hide one of the same name from further up. */
export function hiddenFixtures(push: PushedTests, file: Outline, old: Outline | undefined): Difference[] {
  const { fixtures } = file.language
  if (!fixtures) return []
  const wasThere = (name: string): boolean => !!old?.scopes[0]?.definitions.some(({ kids }) => kids[0]?.text === name)
  const fresh = (file.scopes[0]?.definitions ?? []).filter(
    ({ text, kids: [name] }) => text === 'fixture' && !!name && !wasThere(name.text),
  )
  if (fresh.length === 0 || (!old && posix.basename(file.path) !== fixtures.file)) return []
  const paths = foldersUp(folderOf(file.path)).map((folder) => posix.join(folder, fixtures.file))
  const above = push.after.read(paths.filter((path) => path !== file.path))
  const known = new Set([...above.values()].flatMap((text) => fixtures.definedIn(text)))
  return fresh
    .filter(({ kids: [name] }) => known.has(name?.text ?? '') || fixtures.builtIn.test(name?.text ?? ''))
    .map((node) => ({ kind: 'fixture hides another', after: { file, nodes: [node] } }))
}

/** How a file that the push adds gets at the old tests. `fresh` are those of its tests that did not move here. */
export function newFileDifferences(push: PushedTests, file: Outline, fresh: readonly Test[]): Difference[] {
  const { path, language, text } = file
  if (language.newFileActsThrough === 'nothing') return []
  const sharing = sharingOf(push, file)
  const isAlone = hasTests(file) && !sharing.sharesProcess
  const inTests = isAlone && !push.runner.runnerOf(text)?.browser ? [] : sideEffectsOfTests(fresh, undefined)
  const found = [
    ...inTests.filter(({ kind }) => !isAlone || kind === 'only added'),
    ...(isAlone || language.newFileActsThrough === 'tests' ? [] : sideEffectsOfFile(file, sharing)),
    ...redefinitions(file, undefined, sharing),
    ...hiddenFixtures(push, file, undefined),
  ]
  if (found.length === 0) return []
  const isLocal = language.folderIsPackage || language.staysInFolder?.(path, text)
  const isOldTest = (other: string): boolean =>
    languageOf(other) === language &&
    push.isTest(other) &&
    (!language.folderIsPackage || posix.dirname(other) === posix.dirname(path))
  const near = push.before.list(folderOf(path)).some(isOldTest)
  return near || (!isLocal && push.before.list(push.folder).some(isOldTest)) ? found : []
}
