// A workspace of npm, pnpm, Yarn or bun.

import { posix } from 'node:path'
import { foldersUp } from '../../core/folders.js'
import type { Snapshot } from '../../git/objects.js'
import { stringsOf, valueAt } from '../ecosystems/toml.js'
import { INSTALL_SCRIPTS, type Manifest, objectOf, readManifests, scriptsOf, workspaceFolders } from '../manifests.js'
import { readableCall } from '../runners/call.js'
import { choosesForItself } from '../runners/choosing.js'
import { commandsOf } from '../test-command/plan.js'
import { joinFolders } from '../test-command/simple-commands.js'
import type { PlannedCommand } from '../test-command/types.js'
import { writeOutScript } from '../test-command/write-out.js'
import { declaredNeeds, dependenciesOf } from './declared.js'
import { onlyPackages, packageScriptsOf } from './package-scripts.js'
import type { Alias, Package, WorkspaceKind } from './workspace.js'

export const TYPESCRIPT_SETTINGS = /(?:^|\/)[jt]sconfig[\w.-]*\.json$/
const FOUND_UPWARDS = /(?:^|\/)(?:vite(?:st)?\.config|\.mocharc)\.\w+$/
/** Such a posttest needs what every package's run has written. */
const READS_ALL_RESULTS = /\b(?:nyc|c8)\b|cover|lcov|report|merge/
const SET_UP_SCRIPTS = ['pretest', 'build']
const BY_PATH = /^(?:file:|link:|portal:|workspace:(?=\.))(.+)/
const BUILDS_NOTHING = ['echo', 'printf', 'pwd', 'cd', 'export']

function programsOf({ name, bin }: Manifest): string[] {
  return typeof bin === 'string' ? [posix.basename(String(name))] : Object.keys(objectOf(bin))
}

function leavesOf(value: unknown): string[] {
  return typeof value === 'string' ? [value] : Object.values(objectOf(value)).flatMap(leavesOf)
}

/** Whether the script runs something before its tests, and what others import of the package is not in the tree. */
function buildsInItsTests(step: PlannedCommand, manifest: Manifest, tracked: ReadonlySet<string>): boolean {
  const first = commandsOf(step).slice(0, -1)
  if (first.every(({ words }) => readableCall(words) || BUILDS_NOTHING.includes(words[0] ?? ''))) return false
  const entries = leavesOf([manifest['main'], manifest['exports'], manifest['bin']])
  return (entries.length > 0 ? entries : ['index.js']).some((entry) => !tracked.has(posix.join(step.folder, entry)))
}

export async function aliasesIn(files: Snapshot, paths: readonly string[]): Promise<Alias[]> {
  const texts = [...files.read(paths)].filter(([, text]) => text.includes('"paths"'))
  if (texts.length === 0) return []
  const { parse } = await import('jsonc-parser')
  return texts.flatMap(([file, text]) => {
    const options = objectOf(valueAt(parse(text), 'compilerOptions'))
    const from = posix.join(file, '..', ...stringsOf([options['baseUrl']]))
    return Object.entries(objectOf(options['paths'])).flatMap(([name, targets]) =>
      stringsOf(targets).map((target) => ({ name, path: posix.join(from, target) })),
    )
  })
}

/** What the root installs by its path, every package can import, under a name that need not be its own. */
function linksOf(root: Manifest, folder: string): Alias[] {
  return dependenciesOf(root).flatMap(([name, version]) => {
    const [, path] = BY_PATH.exec(String(version)) ?? []
    return path ? [name, `${name}/*`].map((spelled) => ({ name: spelled, path: posix.join(folder, path) })) : []
  })
}

export const javascriptWorkspace: WorkspaceKind = async ({ files, folder }, steps) => {
  const scripts = packageScriptsOf(steps)
  if (!scripts || choosesForItself(scripts.flatMap(commandsOf))) return undefined
  const root = readManifests(files, [folder]).get(folder) ?? {}
  const rootScripts = scriptsOf(root)
  const { posttest = '' } = rootScripts
  if (steps.some(({ eachPackage }) => eachPackage?.after) && READS_ALL_RESULTS.test(posttest)) return undefined
  const manifests = readManifests(files, await workspaceFolders(files, folder))
  const needs = declaredNeeds(manifests)
  const tracked = new Set(files.list(folder))
  const settings = [...tracked].filter((path) => FOUND_UPWARDS.test(path))
  const settingsAt = (at: string): string[] => settings.filter((path) => joinFolders(path, '..') === at)
  const packages = [...manifests].map(([path, manifest]): Package => {
    const step = scripts.find((script) => script.folder === path)
    return {
      name: stringsOf([manifest['name']])[0] ?? posix.basename(path),
      folder: path,
      programs: programsOf(manifest),
      needs: needs.get(path) ?? [],
      settingsFiles:
        foldersUp(path)
          .map(settingsAt)
          .find((found) => found.length > 0) ?? [],
      isTested: !!step,
      buildsInItsTests: step && buildsInItsTests(step, manifest, tracked),
    }
  })
  // A package can import what another one has installed.
  const names = new Set(packages.map(({ name }) => name))
  const installed = [...manifests.values()].map((manifest) =>
    dependenciesOf(manifest).filter(([name]) => !names.has(name)),
  )
  // A package's own aliases are read with its other files.
  const isOutside = (path: string): boolean => !foldersUp(path).some((at) => manifests.has(at))
  const typescriptSettings = [...tracked].filter((path) => TYPESCRIPT_SETTINGS.test(path) && isOutside(path))
  return {
    packages,
    aliases: [...(await aliasesIn(files, typescriptSettings)), ...linksOf(root, folder)],
    setUp: SET_UP_SCRIPTS.map((name) => writeOutScript(name, rootScripts)),
    shared: [
      installed,
      [...manifests.values()].map((manifest) => INSTALL_SCRIPTS.map((name) => scriptsOf(manifest)[name])),
    ],
    stepsFor: (chosen) => onlyPackages(steps, chosen),
    passedIn: ({ greenPackages = [] }, ran) => ran.filter((pkg) => greenPackages.includes(pkg.folder)),
  }
}
