// Which packages the tests of each package can read: those that it declares, those that its files name, and those that write into it.

import { posix } from 'node:path'
import { manifestPath, scriptsIn } from '../manifests.js'
import { joinFolders } from '../test-command/simple-commands.js'
import { type Mention, mentionsInCode, mentionsInShell } from './mentions.js'
import { Names, type Place } from './names.js'
import type { Package, Packages } from './workspace.js'

/** The files of a tree. `read` may leave out those that are no text. */
export interface Sources {
  paths: readonly string[]
  read(paths: readonly string[]): Iterable<[path: string, text: string]>
}

const PROSE = /\.(?:md|rst|adoc)$/i
/** It names all that is deployed together. */
const DOCKERFILE = /(?:^|\/)Dockerfile[^/]*$/
const SHELL_FILE = /\.(?:ba|z)?sh$|(?:^|\/)(?:Makefile|justfile)$/

function mentionsIn(path: string, text: string, hint: RegExp): Mention[] {
  if (SHELL_FILE.test(path)) return mentionsInShell(text)
  const scripts = posix.basename(path) === 'package.json' ? Object.values(scriptsIn(text)) : []
  return [...mentionsInCode(text, hint), ...mentionsInShell(scripts.join('\n'))]
}

/** For each package, itself and all the packages that it leads to. `root` is the workspace's folder. */
export function reachOf(workspace: Packages, root: string, sources: Sources): Map<Package, Package[]> {
  const { packages } = workspace
  const buildsImages = packages.some(({ commands }) => commands?.some((line) => /\b(?:docker|podman)\b/.test(line)))
  const paths = sources.paths.filter((path) => !PROSE.test(path) && (buildsImages || !DOCKERFILE.test(path)))
  const names = new Names(workspace, paths)
  const leadsTo = new Map<Place, Set<Place>>()
  for (const pkg of packages) {
    // A runner may collect the tests of a package inside its own, and find the settings of one around it.
    const nested = pkg.owns ? [] : [...names.at(pkg.folder), names.ownerOf(joinFolders(pkg.folder, '..')) ?? pkg]
    leadsTo.set(
      pkg,
      new Set([...packages.filter(({ folder }) => pkg.needs.includes(folder)), ...nested, ...pkg.settingsFiles]),
    )
  }
  for (const pkg of packages) {
    const words = mentionsInShell(pkg.commands?.join('\n') ?? '').map(({ word }) => word)
    const places = words.flatMap((word) => names.at(posix.join(pkg.folder, word)))
    for (const place of places) leadsTo.get(pkg)?.add(place)
  }
  const follow = (path: string, mentions: readonly Mention[]): void => {
    const owner = names.ownerOf(path)
    const home = owner?.folder ?? root
    for (const mention of mentions) {
      for (const place of names.placesOf(mention, path, home, root)) leadsTo.get(owner ?? path)?.add(place)
      for (const pkg of names.writtenBy(mention, path, home, root)) leadsTo.get(pkg)?.add(owner ?? path)
    }
  }
  leadsTo.set(manifestPath(root), new Set())
  follow(manifestPath(root), mentionsInShell(workspace.setUp.join('\n')))
  let unread = paths.filter(names.ownerOf)
  do {
    for (const [path, text] of sources.read(unread)) {
      const owner = names.ownerOf(path)
      // A file outside the packages can lead on to any other, by any path.
      const mentions = mentionsIn(path, text, owner ? names.hint : /./).filter(
        ({ word }) => !owner || names.mayMatter(word),
      )
      follow(path, mentions)
    }
    const named = new Set([...leadsTo.values()].flatMap((places) => [...places]))
    unread = [...named].filter((place): place is string => !leadsTo.has(place))
    for (const path of unread) leadsTo.set(path, new Set())
  } while (unread.length > 0)

  const reachedFrom = (start: Package): Package[] => {
    const reached = new Set<Place>([start])
    for (const place of reached) for (const next of leadsTo.get(place) ?? []) reached.add(next)
    return packages.filter((pkg) => reached.has(pkg))
  }
  return new Map(packages.map((pkg) => [pkg, reachedFrom(pkg)]))
}
