// Several suites as the packages of a workspace, so that one mechanism tells which of them a change reaches.

import { posix } from 'node:path'
import { foldersUp } from '../../core/folders.js'
import type { Snapshot } from '../../git/objects.js'
import { ECOSYSTEMS } from '../ecosystems/index.js'
import { languageOf } from '../languages/index.js'
import { aliasesIn, TYPESCRIPT_SETTINGS } from '../workspaces/javascript.js'
import type { Package, Packages } from '../workspaces/workspace.js'
import { projectFolders } from './projects.js'
import { isWithin, type Suite } from './suite.js'

const OWN_NAME = /^\s*"?name"?\s*[:=]\s*"([^"]+)"|^\{\s*"name"\s*:\s*"([^"]+)"/m

/** A folder's manifests, by the name of their ecosystem. */
function manifestsIn(files: Snapshot, folder: string): Map<string, string> {
  const entries = ECOSYSTEMS.flatMap(({ name, manifests }) =>
    [...files.read(manifests.map((file) => posix.join(folder, file))).values()].map((text) => [name, text] as const),
  )
  return new Map(entries.toReversed())
}

/** A folder that holds other projects owns only its folders of source. Its loose files, such as settings, bear on all. */
function ownedBy(files: Snapshot, folder: string, inner: readonly string[], kinds: readonly string[]): string[] {
  if (inner.length === 0) return [folder]
  const depth = folder ? folder.split('/').length + 1 : 1
  const sources = files.list(folder).filter((path) => kinds.includes(languageOf(path)?.name ?? ''))
  const tops = sources.map((path) => path.split('/')).filter((parts) => parts.length > depth)
  const owned = new Set(tops.map((parts) => parts.slice(0, depth).join('/')))
  return [...owned].filter((top) => !inner.some((other) => isWithin(top, other)))
}

/** One package for each suite, in their order, and then one for each project that has no suite. */
export async function asPackages(files: Snapshot, suites: readonly Suite[]): Promise<Packages> {
  const homes = suites.map(({ folder }) => folder)
  const isInnermost = (home: string): boolean => !homes.some((other) => other !== home && isWithin(home, other))
  const isApart = (folder: string): boolean =>
    !homes.some((home) => isWithin(folder, home) || (isInnermost(home) && home !== '' && isWithin(home, folder)))
  const all = projectFolders(files)
  const folders = [...homes, ...all.filter(isApart)]
  files.read(
    all.flatMap((folder) => ECOSYSTEMS.flatMap(({ manifests }) => manifests.map((name) => posix.join(folder, name)))),
  )
  const manifests = new Map([...all, ...homes].map((folder) => [folder, manifestsIn(files, folder)]))
  const kindsOf = (folder: string): string[] => [...(manifests.get(folder)?.keys() ?? [])]
  // Outside JavaScript, the parts of a workspace can use each other with no word of it in their own files.
  const workspacesOf = (folder: string): string[] =>
    foldersUp(folder).flatMap((top) =>
      kindsOf(top).flatMap((kind) => (kind !== 'JavaScript' && kindsOf(folder).includes(kind) ? `${kind} ${top}` : [])),
    )
  // A folder may hold sources of the project around it, beside a manifest of another kind.
  const languagesIn = (folder: string): string[] => [
    ...kindsOf(folder),
    ...new Set(files.list(folder).flatMap((path) => languageOf(path)?.name ?? [])),
  ]
  const workspaces = new Map(folders.map((folder) => [folder, workspacesOf(folder)]))

  const packages = folders.map((folder, at): Package => {
    const suite = suites[at]
    const inner = folders.filter((other) => other !== folder && isWithin(folder, other))
    const kinds = suite?.isFound ? suite.steps.map(({ ecosystem = '' }) => ecosystem) : kindsOf(folder)
    // A command of the team's own, such as a linter, may read all that lies below it. A found one keeps to its language.
    const readsAll = suite && (!suite.isFound || !kinds.every((kind) => kindsOf(folder).includes(kind)))
    const isNeeded = (other: string): boolean =>
      (inner.includes(other) && (readsAll || languagesIn(other).some((kind) => kinds.includes(kind)))) ||
      (other !== folder && !!workspaces.get(other)?.some((workspace) => workspaces.get(folder)?.includes(workspace)))
    const [, name, compact] = OWN_NAME.exec([...(manifests.get(folder)?.values() ?? [])].join('\n')) ?? []
    const owner = suites.find((other) => other.folder === folder && other.isFound) ?? suites[homes.indexOf(folder)]
    const isOwner = owner === suite
    return {
      name: name ?? compact ?? (posix.basename(folder) || '/'),
      folder,
      owns: isOwner ? ownedBy(files, folder, inner, kindsOf(folder)) : [],
      programs: [],
      needs: [...folders.filter(isNeeded), ...(isOwner ? [] : [folder])],
      settingsFiles: [],
      commands: suite?.starts.map(({ written }) => written.join(' ')),
      isTested: !!suite,
    }
  })
  const shared = files.list().filter((path) => TYPESCRIPT_SETTINGS.test(path) && !path.includes('/'))
  return { packages, aliases: await aliasesIn(files, shared), setUp: [] }
}
