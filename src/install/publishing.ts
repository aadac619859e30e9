// A project that publishes its own package must not publish the guard with it.

import { existsSync, rmSync, writeFileSync } from 'node:fs'
import { join, posix } from 'node:path'
import { readText } from '../host/text-file.js'
import type { Caution } from './diagnosis.js'
import type { Installation } from './installation.js'
import { installingScript, type Manifest, readManifest } from './manifest.js'
import { ownTarball } from './own-tarball.js'

const HEADING = '# push-guard is no part of the published package.\n'

function canBePublished(manifest: Manifest | undefined): manifest is Manifest {
  return Boolean(manifest?.name && manifest['version'] && !manifest['private'])
}

/** The line that each .npmignore needs, by its path from the root. */
function ignoreLines(installation: Installation): [path: string, line: string][] {
  const tarball = ownTarball(installation)
  const isInPackage = tarball && !posix.relative(installation.folder, tarball).startsWith('../')
  const lines: [string, string][] = [[`${installation.hooks}/.npmignore`, '*']]
  return isInPackage ? [...lines, [posix.join(tarball, '../.npmignore'), posix.basename(tarball)]] : lines
}

/** Without a list of `files`, a package takes in every file. Returns lines to print. */
export function keepOutOfPackage(installation: Installation, manifest: Manifest | undefined): string[] {
  if (!canBePublished(manifest) || manifest['files']) return []
  return ignoreLines(installation).flatMap(([path, line]) => {
    const file = join(installation.repo.cwd, path)
    // A new .npmignore would take the place of the .gitignore beside it, and let out what that keeps in.
    const old = readText(file) ?? readText(join(file, '../.gitignore'))
    if (old === undefined) {
      writeFileSync(file, `${HEADING}${line}\n`)
      return [`Wrote ${path}, so that your own package is published without the guard.`]
    }
    if (old.split(/\r?\n/).some((pattern) => pattern === line || pattern === '*.tgz')) return []
    const fix = existsSync(file) ? `Add ${line} to ${path}.` : 'List what you publish under "files" in package.json.'
    return [`Warning: your own package would be published with ${posix.join(path, '..', line)}. ${fix}`]
  })
}

export function removeIgnoreFiles(installation: Installation): void {
  for (const [path, line] of ignoreLines(installation)) {
    const file = join(installation.repo.cwd, path)
    if (readText(file)?.replaceAll('\r\n', '\n') === `${HEADING}${line}\n`) rmSync(file)
  }
}

export function scriptIsPublished({ project }: Installation): Caution[] {
  const manifest = readManifest(project)
  if (!canBePublished(manifest) || installingScript(manifest) !== 'postinstall') return []
  if (manifest.scripts?.['prepack']?.includes('pinst')) return []
  const text = 'the postinstall script would be published. It does nothing for your users, but pnpm asks them about it'
  return [{ text, fix: 'Set "private": true in package.json, or switch the script off while packing, with pinst.' }]
}
