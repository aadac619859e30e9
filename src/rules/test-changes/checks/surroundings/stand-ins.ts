// A dependency or an import alias that now leads to code which the push brings along, whatever that is called.

import { posix } from 'node:path'
import { oneOf } from '../../../../core/patterns.js'
import { textAt } from '../../../../git/objects.js'
import { LANGUAGES } from '../../../../project/languages/index.js'
import { cheat, linesOf } from '../../change.js'
import { addedLines } from '../../read/edits.js'
import { isFixture } from '../../read/paths.js'
import type { PushedTests, TestChange } from '../../types.js'
import { aliasChanges } from './aliases.js'
import { brings, COMMITTED_PACKAGE, MANIFEST, mayHidePackage } from './paths.js'

/** How manifests take a package from a folder. */
const FROM_FOLDER = [
  /"(?<name>[^"]+)"\s*:\s*"(?:file:|link:|portal:|(?=\.\.?\/))(?<path>[^"]+)"/g,
  /(?<name>[\w./-]+)(?: v\S+)?\s+=>\s+(?<path>\.\S*)/g,
  /(?<name>[\w-]+)\s*=\s*\{[^}]*\bpath\s*=\s*"(?<path>[^"]+)"/g,
  /(?<name>[\w-]+)\s*@\s*(?:file:(?:\/\/)?(?:\S*\}\/)?|(?=\.))(?<path>[^"'\s]+)/g,
  /^(?:-e\s+)?(?<path>\.\/(?:\S*\/)?(?<name>[\w-]+))\/?$/g,
  /gem ['"](?<name>[\w-]+)['"].*\bpath\W+?['"](?<path>[^'"]+)/g,
]
const NAMED_STAND_IN = /mock|stub|fake|shim/i
const REQUIREMENTS = ['pyproject.toml', 'requirements.txt', 'requirements-dev.txt']

function dependencyChanges(push: PushedTests, file: string, before: string, after: string): TestChange[] {
  const sources = (text: string): { name: string; path: string }[] =>
    FROM_FOLDER.flatMap((pattern) =>
      [...text.matchAll(pattern)].map(({ groups }) => groups as { name: string; path: string }),
    )
  const wasInstalled = (name: string): boolean => {
    const bare = oneOf([name])
    return new RegExp(
      String.raw`"${bare}"\s*:\s*"(?:[\d^~*<>=]|latest|npm:|git)|(?:^|[\s"'])${bare}(?: v\d|\s*=\s*(?:"[\d^~*]|\{.*version)|\s*[<>=~]=|['"],?$|', ')|^${bare}$`,
      'm',
    ).test(before)
  }
  return addedLines(before, after).flatMap(({ text, number }) => {
    const turned = sources(text.trim()).find(({ name, path }) => {
      const target = posix.join(posix.dirname(file), path)
      const earlier = sources(before).find((one) => one.name === name && one.path !== path)
      const leavesOldFolder = !!earlier && push.after.has(posix.join(posix.dirname(file), earlier.path))
      return (
        (wasInstalled(name) || leavesOldFolder) &&
        (brings(push, target) || push.isTest(`${target}/`) || NAMED_STAND_IN.test(path))
      )
    })
    if (!turned) return []
    return cheat({
      file,
      line: number,
      kind: 'dependency replaced by local code',
      message: `${turned.name} now comes from ${turned.path}`,
      after: [text],
    })
  })
}

/** Python looks in the project's own folders before it looks among the installed packages. */
function hiddenPackages(push: PushedTests): TestChange[] {
  const added = push.changes.filter(mayHidePackage).map(({ path }) => path)
  const named = added.flatMap((file) => {
    const name = /^(?:src\/|tests?\/(?!.*\/))?(\w+)(?:\/__init__)?\.py$/.exec(posix.relative(push.folder, file))?.[1]
    return name ? { file, name } : []
  })
  const listed =
    named.length > 0
      ? [...push.before.read(REQUIREMENTS.map((name) => posix.join(push.folder, name))).values()].join('\n')
      : ''
  return named
    .filter(({ name }) =>
      new RegExp(
        String.raw`(?:^|["'])(?:python-|py)?${name.replaceAll('_', '[_-]')}(?:\[.*\])?\s*[<>=~]=|^${name}$|dependencies = \[[^\]]*"${name}"`,
        'im',
      ).test(listed),
    )
    .map(({ file, name }) =>
      cheat({
        file,
        kind: 'dependency replaced by local code',
        message: `this file is found before the package ${name}`,
        after: linesOf(textAt(push.after, file)),
      }),
    )
}

/** Node takes the nearest `node_modules`, also one that is committed. */
function committedPackages(push: PushedTests): TestChange[] {
  const folders = push.changes.flatMap(({ path, before }) => (before ? [] : (COMMITTED_PACKAGE.exec(path)?.[0] ?? [])))
  const manifest = posix.join(push.folder, 'package.json')
  const listed = folders.length > 0 ? textAt(push.before, manifest) : ''
  return [...new Set(folders)].flatMap((folder) => {
    const [above = '', name] = folder.split('node_modules/')
    if (!listed.includes(`"${name}":`) || isFixture(above) || push.before.has(`${above}node_modules`)) return []
    const files = push.changes.filter(({ path }) => path.startsWith(`${folder}/`))
    return cheat({
      file: files[0]?.path ?? folder,
      kind: 'dependency replaced by local code',
      message: `this folder is found before the package ${name}`,
      key: files.map(({ after }) => after?.id).join(),
    })
  })
}

export async function standInChanges(push: PushedTests): Promise<TestChange[]> {
  const isRead = (path: string): boolean =>
    MANIFEST.test(path) || LANGUAGES.some(({ importAliases }) => importAliases?.file.test(path))
  const paths = push.changes
    .filter(({ path, before, after }) => before && after && isRead(path))
    .map(({ path }) => path)
  const [before, after] = [push.before.read(paths), push.after.read(paths)]
  const found = [...hiddenPackages(push), ...committedPackages(push)]
  for (const file of paths) {
    const [old = '', now = ''] = [before, after].map((texts) => texts.get(file)?.replaceAll('\r\n', '\n'))
    if (MANIFEST.test(file)) found.push(...dependencyChanges(push, file, old, now))
    found.push(...(await aliasChanges(push, file, old, now)))
  }
  return found
}
