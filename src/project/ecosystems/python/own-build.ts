// Which of a commit's files the install of its own Python packages depends on.

import { posix } from 'node:path'
import { isProse } from '../../prose.js'
import type { CheckedOut } from '../ecosystem.js'
import { localInstalls } from './borrow.js'
import { sitePackagesOf } from './places.js'

const NATIVE_SOURCE = /\.(?:[ch]|cc|[ch]pp|cxx|pyx|pxd|rs|f90|cu|zig)$/i
const COMPILED = /\.(?:so|pyd|dylib|c|cpp)$|(?:^|\/)(?:build|target)$/
/** What any build leaves, and no source goes into. */
const METADATA = /\.egg-info$|(?:^|\/)(?:\.eggs|__pycache__|_?_?version_?_?\.py|[^/]*\.lock)$/
const TEST = /(?:^|\/)(?:tests?\/|(?:test_[^/]*|[^/]*_test|conftest)\.py$)/
const BUILD_HELPER = /(?:build|setup)[^/]*\.py$/

/**
 * An editable install leads to the sources, so it lasts while the packages keep their names. One that compiled,
 * generated or copied something has to follow what that was made from. `made` is what it left outside the environment.
 */
export function ownBuildKey(
  checkout: CheckedOut,
  environment: string,
  folders: readonly string[],
  made: readonly string[],
): unknown {
  const locals = localInstalls([sitePackagesOf(environment)], [checkout.root])
  const isBelow = (folder: string, path: string): boolean => !folder || path.startsWith(`${folder}/`)
  const homes = [...folders, ...locals.map(({ folder }) => folder)]
  const isSource = (path: string): boolean =>
    homes.some((folder) => isBelow(folder, path)) && !TEST.test(path) && !isProse(path)
  const sources = checkout.files.list().filter(isSource)
  const outputs = made.filter((path) => !METADATA.test(path))
  const generates = outputs.some((path) => !COMPILED.test(path))
  const compiles = outputs.length > 0 || (locals.length > 0 && sources.some((path) => NATIVE_SOURCE.test(path)))
  const copied = locals.filter(({ isEditable }) => !isEditable)
  const counts = (path: string): boolean => {
    if (generates || copied.some(({ folder }) => isBelow(folder, path))) return true
    return BUILD_HELPER.test(path) || (compiles && !path.endsWith('.py'))
  }
  const packageFolders = new Set(sources.filter((path) => path.endsWith('.py')).map((path) => posix.dirname(path)))
  return [locals.length > 0 && [...packageFolders], checkout.digestOf((path) => isSource(path) && counts(path))]
}
