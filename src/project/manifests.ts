import { posix } from 'node:path'
import { GuardError, messageOf } from '../core/error.js'
import type { Snapshot } from '../git/objects.js'
import { globMatcher } from '../settings/globs.js'

export type Manifest = Record<string, unknown>
export type Scripts = Readonly<Record<string, string>>

export const INSTALL_SCRIPTS = ['preinstall', 'install', 'postinstall', 'prepare']
/** In a package manager's settings. */
export const SCRIPTS_ARE_OFF = /^\s*(?:ignore-scripts|ignoreScripts)\s*[=:]\s*["']?true/m

export function manifestPath(folder: string): string {
  return posix.join(folder, 'package.json')
}

/** A JSON value as an object; an empty one for anything else. */
export function objectOf(value: unknown): Record<string, unknown> {
  return typeof value === 'object' && value !== null ? (value as Record<string, unknown>) : {}
}

/** The package.json of each folder that has one. */
export function readManifests(files: Pick<Snapshot, 'read'>, folders: readonly string[]): Map<string, Manifest> {
  const texts = files.read(folders.map(manifestPath))
  const manifests = new Map<string, Manifest>()
  for (const folder of folders) {
    const text = texts.get(manifestPath(folder))
    try {
      if (text !== undefined) manifests.set(folder, objectOf(JSON.parse(text)))
    } catch (error) {
      throw new GuardError(`${manifestPath(folder)} is not valid JSON: ${messageOf(error)}`, 'Mend it and commit.')
    }
  }
  return manifests
}

export function scriptsOf(manifest: Manifest | undefined): Scripts {
  const entries = Object.entries(objectOf(manifest?.['scripts']))
  return Object.fromEntries(entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string'))
}

/** The scripts in the text of a package.json; none when it is absent or broken. */
export function scriptsIn(text = '{}'): Scripts {
  try {
    return scriptsOf(objectOf(JSON.parse(text)))
  } catch {
    return {}
  }
}

/** The `packages` list of a pnpm-workspace.yaml. */
async function pnpmGlobs(path: string, text: string | undefined): Promise<unknown> {
  if (text === undefined) return []
  const { parse } = await import('yaml')
  try {
    return objectOf(parse(text, { logLevel: 'error', merge: true }))['packages']
  } catch (error) {
    throw new GuardError(
      `${path} is not valid YAML: ${messageOf(error).replace(/:?\n[^]*/, '')}`,
      'Mend it and commit.',
    )
  }
}

/** The files that may say which packages a workspace has. */
export function workspaceFiles(folder: string): [manifest: string, yaml: string] {
  return [manifestPath(folder), posix.join(folder, 'pnpm-workspace.yaml')]
}

/** The folders of the packages of the workspace whose root is `folder`, in the order of its globs. pnpm reads `only` its own file. */
export async function workspaceFolders(files: Snapshot, folder: string, only?: 'manifest' | 'pnpm'): Promise<string[]> {
  const [, yaml] = workspaceFiles(folder)
  const field = readManifests(files, [folder]).get(folder)?.['workspaces']
  const declared: unknown = Array.isArray(field) ? field : objectOf(field)['packages']
  const lists = [
    only !== 'pnpm' && declared,
    only !== 'manifest' && (await pnpmGlobs(yaml, files.read([yaml]).get(yaml))),
  ]
  const globs = lists.flatMap((list) => (Array.isArray(list) ? list.map(String).filter(Boolean) : []))
  if (globs.length === 0) return []
  const matcher = (list: string[]): ((path: string) => boolean) => globMatcher(list.map(manifestPath))
  const included = globs.filter((glob) => !glob.startsWith('!')).map((glob) => matcher([glob]))
  const rankOf = (path: string): number => included.findIndex((matches) => matches(path))
  const isOut = matcher(globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1)))
  return files
    .list(folder)
    .filter((path) => path.endsWith('/package.json') && !path.includes('node_modules/'))
    .map((path) => (folder ? path.slice(folder.length + 1) : path))
    .filter((path) => path !== 'package.json' && rankOf(path) >= 0 && !isOut(path))
    .toSorted((a, b) => rankOf(a) - rankOf(b))
    .map((path) => posix.join(folder, posix.dirname(path)))
}
