import { delimiter, join } from 'node:path'
import type { Repo } from './types.js'

/** Every folder in which git finds this repository's objects. */
export function objectFolders(repo: Repo): string[] {
  return [join(repo.commonDir, 'objects'), ...(repo.moreObjects ?? [])]
}

/** The repository with more folders of objects to `read`, and perhaps another to `write` to. */
export function withObjectFolders(repo: Repo, { read, write }: { read: string[]; write?: string }): Repo {
  const moreObjects = [...new Set([...(repo.moreObjects ?? []), ...read])]
  // In quotes, a path may hold the list's separator.
  const quoted = objectFolders({ ...repo, moreObjects }).map((folder) => `"${folder.replace(/["\\]/g, '\\$&')}"`)
  const env = {
    ...repo.env,
    GIT_ALTERNATE_OBJECT_DIRECTORIES: quoted.join(delimiter),
    ...(write && { GIT_OBJECT_DIRECTORY: write }),
  }
  return { ...repo, env, moreObjects }
}
