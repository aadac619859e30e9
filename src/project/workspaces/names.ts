// What the words of a file stand for in a workspace.

import { posix } from 'node:path'
import { foldersUp } from '../../core/folders.js'
import { anyOf, oneOf } from '../../core/patterns.js'
import { joinFolders } from '../test-command/simple-commands.js'
import { TYPESCRIPT_SETTINGS } from './javascript.js'
import type { Mention } from './mentions.js'
import type { Alias, Package, Packages } from './workspace.js'

/** A package, or a file outside every package, such as a helper that the tests share. */
export type Place = Package | string

/** Outside the packages, these list them all, and no test imports one through them. */
const LISTS_PACKAGES = /(?:^|\/)(?:package\.json|Cargo\.toml|[^/]*[.-]lock(?:\.\w+)?|pnpm-workspace\.yaml)$/

const UPWARDS = /(?<!\.)\.\.(?!\.)/

/** Gives the function that tells whose a path is. The innermost package wins. */
export function ownership(packages: readonly Package[]): (path: string) => Package | undefined {
  const owners = new Map(packages.flatMap((pkg) => (pkg.owns ?? [pkg.folder]).map((path) => [path, pkg] as const)))
  return (path) => owners.get(foldersUp(path).find((at) => owners.has(at)) ?? '')
}

function indexBy<Item>(items: readonly Item[], keysOf: (item: Item) => string[]): Map<string, Item[]> {
  const index = new Map<string, Item[]>()
  for (const item of items) {
    for (const key of keysOf(item)) {
      if (!index.get(key)?.push(item)) index.set(key, [item])
    }
  }
  return index
}

function aliased({ name, path }: Alias, word: string): string[] {
  const [start = '', end] = name.split('*')
  if (end === undefined) return word === name ? [path] : []
  return word.startsWith(start) ? [path.replace('*', word.slice(start.length))] : []
}

const firstPart = (word: string): string => word.split('/', 1).join('')

/** A path that has a wildcard may be anything in the folder before that. */
const knownPart = (path: string): string => joinFolders(path.replace(/[^/]*\*.*/, ''))
/** An import may leave out the extension. */
const waysTo = (path: string): string[] => [...foldersUp(path), path.replace(/\.\w+$/, '')]

/** Leads from the words of a file to what they name. */
export class Names {
  readonly ownerOf: (path: string) => Package | undefined
  /** Matches each line of a package's file that may name another package. */
  readonly hint: RegExp
  readonly #workspace: Packages
  /** By each folder above them. */
  readonly #below: Map<string, Package[]>
  /** Files outside every package, by each path that leads to them. */
  readonly #outside: Map<string, string[]>
  readonly #inTree: Set<string>
  /** What a word can start with and name something here. */
  readonly #starts: Set<string>

  constructor(workspace: Packages, paths: readonly string[]) {
    const { packages } = (this.#workspace = workspace)
    this.ownerOf = ownership(packages)
    this.#below = indexBy(packages, ({ folder }) => foldersUp(folder))
    const isFollowed = (path: string): boolean =>
      !this.ownerOf(path) && !LISTS_PACKAGES.test(path) && !TYPESCRIPT_SETTINGS.test(path)
    this.#outside = indexBy(paths.filter(isFollowed), waysTo)
    this.#inTree = new Set(paths.flatMap(waysTo))
    const ofPackages = packages.flatMap(({ name, folder, programs }) => [
      firstPart(name),
      ...folder.split('/'),
      ...programs,
    ])
    this.#starts = new Set(['..', 'node_modules', ...ofPackages])
    const ofAliases = workspace.aliases.map(({ name }) => name.replace(/\*.*/, ''))
    const named = `["'\`/ ]${oneOf([...new Set([...ofPackages, ...ofAliases])])}`
    this.hint = anyOf([UPWARDS, new RegExp(named)])
  }

  mayMatter(word: string): boolean {
    return (
      this.#starts.has(firstPart(word)) ||
      word.includes('../') ||
      this.#workspace.aliases.some((alias) => aliased(alias, word).length > 0)
    )
  }

  at(path: string): Place[] {
    const known = knownPart(path)
    if (/^(?:\/|\.\.(?:\/|$))/.test(known)) return []
    const inside = this.#below.get(known) ?? []
    const owner = this.ownerOf(known)
    if (owner || inside.length > 0) return owner ? [owner, ...inside] : inside
    return this.#outside.get(known) ?? this.#outside.get(known.replace(/\.\w+$/, '')) ?? []
  }

  #called({ word, isWhole, isInPath }: Mention): Package[] {
    const specifier = word.replace(/^.*node_modules\/(?:\.bin\/)?/, '')
    const [start = '', rest] = specifier.split('*')
    const isCalled = (name: string): boolean => specifier.startsWith(`${name}/`) || (isWhole && specifier === name)
    return this.#workspace.packages.filter(
      ({ name, folder, programs }) =>
        [name, ...programs].some(isCalled) ||
        (isInPath && isCalled(posix.basename(folder))) ||
        (rest !== undefined && start !== '' && name.startsWith(start)),
    )
  }

  /** The paths that a word may stand for. `home` is the folder in which the file's tests run. */
  #pathsOf({ word, isFromFile }: Mention, file: string, home: string, root: string): string[] {
    const from = (folder: string): string => posix.join(folder, word)
    const folder = posix.dirname(file)
    if (/^\.\.?(?:\/|$)/.test(word)) return (isFromFile ? [folder] : [folder, home]).map(from)
    const isOutside = !this.ownerOf(file)
    const fromRoot =
      word.includes('/') || (isOutside && word.includes('.')) ? [root, '', ...(isOutside ? [folder] : [])] : []
    return [...fromRoot.map(from), ...this.#workspace.aliases.flatMap((alias) => aliased(alias, word))]
  }

  placesOf(mention: Mention, file: string, home: string, root: string): Place[] {
    return [...this.#called(mention), ...this.#pathsOf(mention, file, home, root).flatMap((path) => this.at(path))]
  }

  /**
   * The packages into which a file may write, as a generator of code does. There are two signs: the line looks like a write,
   * and the path is not in the tree. A package's own files often show one of them, so they have to show both.
   */
  writtenBy(mention: Mention, file: string, home: string, root: string): Package[] {
    const isOutside = !this.ownerOf(file)
    if (!isOutside && !mention.isInWrite) return []
    const paths = this.#pathsOf(mention, file, home, root).map(knownPart)
    const written = isOutside && mention.isInWrite ? paths : paths.filter((path) => !this.#inTree.has(path))
    return written.flatMap((path) => this.ownerOf(path) ?? [])
  }
}
