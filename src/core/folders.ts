import { posix } from 'node:path'

/** The folder of a path in a repository. The root is the empty string. */
export function folderOf(path: string): string {
  return posix.dirname(path).replace(/^\.$/, '')
}

/** A folder and those above it, up to the root. */
export function foldersUp(folder: string): string[] {
  return folder ? [folder, ...foldersUp(folderOf(folder))] : ['']
}
