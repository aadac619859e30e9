// The tarball that a project installs the guard from.

import { relative, resolve } from 'node:path'
import { withSlashes } from '../host/files.js'
import type { Installation } from './installation.js'
import { readManifest } from './manifest.js'

/** Its path from the repository's root, with `/`. Undefined where package.json names no tarball. */
export function ownTarball({ repo, project }: Installation): string | undefined {
  const manifest = readManifest(project)
  const spec = { ...manifest?.dependencies, ...manifest?.devDependencies }['push-guard']
  const path = /^(?:file:|(?![a-z+]+:))(.*\.tgz)$/.exec(spec ?? '')?.[1]
  return path && withSlashes(relative(repo.cwd, resolve(project, path)))
}
