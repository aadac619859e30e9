import { posix } from 'node:path'
import type { FileChange } from '../../../../git/types.js'
import { languageOf } from '../../../../project/languages/index.js'
import type { PushedTests } from '../../types.js'
import { isRunnerFile } from '../runner/files.js'

export const MANIFEST =
  /(?:^|\/)(?:package\.json|go\.(?:mod|work)|Cargo\.toml|pyproject\.toml|requirements[\w-]*\.txt|Gemfile)$/
export const COMMITTED_PACKAGE = /^(?:.*?\/)??node_modules\/(?:@[^/]+\/)?[^/]+(?=\/)/
const DATA =
  /\.(?:json[l5]?|ndjson|ya?ml|toml|csv|tsv|txt|xml|html|sql|dat|bin|png|golden|expected|out|snap|approved)$/i
const DATA_FOLDER =
  /(?:^|\/)_*(?:(?:test[_-]?)?fixtures?|goldens?(?:[_-]files)?|baselines?|expected(?:[_-]\w+)?|test[_-]?(?:data|cases|vectors))_*\/|\.(?:golden|expected)(?:\.\w+)?$/i
/** Manifests, locks, tools' settings and prose. */
const NO_DATA =
  /(?:^|\/)(?:\.|node_modules\/|docs?\/)|[.-]lock\.|config[\w.-]*\.json$|(?:^|\/)(?:readme|licen[cs]e|change|history|notice|authors|cmakelists|pom\.|pnpm-|composer\.|deno\.|push-guard\.)[^/]*$/i

export function isInDataFolder(path: string): boolean {
  return DATA_FOLDER.test(path)
}

export function isDataName(path: string): boolean {
  return !NO_DATA.test(path) && !MANIFEST.test(path) && !isRunnerFile(path)
}

export function mayBeTestData(push: PushedTests, { path, before, after }: FileChange): boolean {
  if (!before || before.id === after?.id || !(DATA.test(path) || isInDataFolder(path.slice(push.folder.length))))
    return false
  return isDataName(path) && !push.isTest(path)
}

/** Whether a new file may be found before an installed package of its name. */
export function mayHidePackage({ path, before }: FileChange): boolean {
  return (
    !before && !!languageOf(path)?.runnerModules && posix.dirname(path.replace(/\/__init__/, '')).split('/').length <= 2
  )
}

export function mayRedirect(change: FileChange): boolean {
  const { path, before, after } = change
  return (
    mayHidePackage(change) ||
    (!before && COMMITTED_PACKAGE.test(path)) ||
    (!!before && !!after && (MANIFEST.test(path) || /(?:^|\/)[tj]sconfig[\w.-]*\.json$/.test(path)))
  )
}

/** Whether a push adds a file at a path, or below it, that it did not only move there. */
export function brings(push: PushedTests, target: string): boolean {
  const stem = target.replace(/\/?\*.*|\/$|\.[cm]?[jt]sx?$/, '')
  const moved = new Set([...push.moves.values()].map(({ path }) => path))
  return push.changes.some(
    ({ path, before }) =>
      !before &&
      !moved.has(path) &&
      (path.startsWith(`${stem}/`) || path.replace(/\.\w+$/, '') === stem || path === stem),
  )
}
