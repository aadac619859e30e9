// Which files of a tree decide what a JavaScript package manager installs, and where.

import { posix } from 'node:path'
import { foldersUp } from '../../../core/folders.js'
import { type Manifest, readManifests, workspaceFiles, workspaceFolders } from '../../manifests.js'
import type { Project } from '../ecosystem.js'

const NPM_LOCKS = ['npm-shrinkwrap.json', 'package-lock.json']
const LOCKS = ['pnpm-lock.yaml', 'yarn.lock', 'bun.lock', 'bun.lockb', ...NPM_LOCKS]
const SETTINGS = ['.npmrc', '.yarnrc', '.yarnrc.yml', '.pnpmfile.cjs', 'pnpm-workspace.yaml', 'bunfig.toml']
const DECLARED = ['dependencies', 'devDependencies', 'optionalDependencies', 'overrides', 'resolutions']
const TARBALL = /\.(?:tgz|tar(?:\.gz)?)$/
const LOCAL_PATH = /"(?:(file:)([^"]+)|(?:link:|portal:)?(\.\.?\/[^"]+))"/g

export interface Layout {
  /** Where the package manager installs, from the root. */
  top: string
  lock?: { path: string; text: string }
  /** By folder, the top one first. */
  manifests: Map<string, Manifest>
  /** Dependencies given as paths that lead out of the repository. */
  outside: string[]
  /** `file:` dependencies in the repository whose content the package manager copies into node_modules. */
  packedFolders: string[]
  /** Those that it only links. It runs their install scripts, as it does a workspace package's. */
  linkedFolders: string[]
}

function localPaths(folder: string, text: string): { path: string; isFile: boolean }[] {
  return [...text.matchAll(LOCAL_PATH)].flatMap(([, file, packed, linked]) => {
    const given = packed ?? linked ?? ''
    return posix.isAbsolute(given) ? [] : { path: posix.join(folder, given).replace(/\/$/, ''), isFile: !!file }
  })
}

async function lockOf({ files, folder }: Project): Promise<Layout['lock']> {
  const candidates = foldersUp(folder).flatMap((at) => LOCKS.map((name) => ({ at, path: posix.join(at, name) })))
  const texts = files.read(candidates.map(({ path }) => path))
  for (const { at, path } of candidates) {
    const text = texts.get(path)
    // A lockfile further up is the project's only if that workspace takes the project in.
    if (text !== undefined && (at === folder || (await workspaceFolders(files, at)).includes(folder)))
      return { path, text }
  }
  return undefined
}

async function workspaceRootOf({ files, folder }: Project): Promise<string> {
  for (const above of foldersUp(folder).slice(1)) {
    if ((await workspaceFolders(files, above)).includes(folder)) return above
  }
  return folder
}

async function layoutOf(project: Project): Promise<Layout> {
  const { files, folder } = project
  const lock = await lockOf(project)
  const top = lock ? posix.dirname(lock.path).replace(/^\.$/, '') : await workspaceRootOf(project)
  const manifests = readManifests(files, [...new Set([top, folder, ...(await workspaceFolders(files, top))])])
  const local = [...manifests].flatMap(([at, manifest]) =>
    localPaths(at, JSON.stringify(DECLARED.map((field) => manifest[field]))),
  )
  const isNpm = !lock || NPM_LOCKS.includes(posix.basename(lock.path))
  // npm locks even an absolute path as a relative one.
  const locked =
    lock && isNpm ? localPaths(top, lock.text.match(/"resolved": *"(?:file:)?\.\.[^"]+"/g)?.join() ?? '') : []
  const outside = [...local, ...locked].map(({ path }) => path).filter((path) => path.startsWith('../'))
  const inside = local.filter(({ path, isFile }) => isFile && !path.startsWith('../') && path !== '.')
  const paths = inside.map(({ path }) => path)
  return {
    top,
    lock,
    manifests,
    outside: [...new Set(outside)].toSorted(),
    // npm links a folder, and copies only a tarball.
    packedFolders: isNpm ? paths.filter((path) => TARBALL.test(path)) : paths,
    linkedFolders: isNpm ? paths.filter((path) => !TARBALL.test(path)) : [],
  }
}

/** The package manager's own settings, and the patches that are applied to packages. */
export function settingsFiles({ files }: Project, { top }: Layout): string[] {
  const [patches, ...settings] = ['patches', ...SETTINGS].map((name) => posix.join(top, name)) as [string, ...string[]]
  // Asks git for all of them at once.
  files.read([patches, ...settings])
  return [...settings, ...(files.has(patches) ? files.list(patches) : [])]
}

/** The packages in and above the folders where the suite's commands run, since Node looks upwards for what it imports. */
export function packageFoldersOf({ files, folder, starts = [] }: Project): string[] {
  const inside = starts.map((command) => command.folder).filter((path) => !/^(?:\.\.|\/)/.test(path))
  const folders = [...new Set([folder, ...inside].flatMap(foldersUp))].toSorted()
  const found = files.read(folders.flatMap(workspaceFiles))
  return folders.filter((at) => workspaceFiles(at).some((path) => found.has(path)))
}

/** One for each install that the suite needs, outermost first. */
export async function layoutsOf(project: Project): Promise<Layout[]> {
  const layouts: Layout[] = []
  for (const folder of packageFoldersOf(project)) {
    if (!layouts.some(({ manifests }) => manifests.has(folder))) layouts.push(await layoutOf({ ...project, folder }))
  }
  return layouts
}
