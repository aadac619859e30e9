// From an import, written as a path, to the file of a push that it leads to.

import { posix } from 'node:path'
import { languageOf, namesOf } from '../../../project/languages/index.js'

const INDEX_FILES = namesOf('indexFiles')
const IMPORT_ROOTS = namesOf('importRoots')

/** The segments by which a file is imported, from the repository's root. */
function moduleOf(path: string): string[] {
  const segments = path.replace(/\.\w+$/, '').split('/')
  return segments.length > 1 && INDEX_FILES.test(segments.at(-1) ?? '') ? segments.slice(0, -1) : segments
}

/** Some files, by every import that names them. */
export class Modules {
  private readonly paths = new Map<string, string>()

  constructor(paths: readonly string[]) {
    for (const path of paths.filter((one) => languageOf(one))) {
      const segments = moduleOf(path)
      // An import may leave out any number of leading folders.
      for (const name of [`/${segments.join('/')}`, ...segments.map((_, at) => segments.slice(at).join('/'))])
        this.paths.set(name, path)
    }
  }

  /** The file that an origin lies in, and the rest of the origin. */
  locate(origin: string): { path: string; name: string } | undefined {
    const segments = origin.split('/')
    if (segments.length > 1 && IMPORT_ROOTS.test(segments[0] ?? '')) segments.shift()
    for (let length = segments.length; length > 0; length--) {
      const path = this.paths.get(segments.slice(0, length).join('/'))
      if (path) return { path, name: segments.slice(length).join('/') }
    }
    return undefined
  }
}

/** Whether the segments of an import may lead to a file of the product, under whatever name its package has. */
export function mayLeadTo(written: readonly string[], path: string): boolean {
  const own = languageOf(path)?.folderIsPackage ? posix.dirname(path).split('/') : moduleOf(path)
  if (written[0] === '') return written.slice(1).join('/') === own.join('/').replace(INDEX_FILES, '')
  const segments = written.filter((segment) => !IMPORT_ROOTS.test(segment))
  if (segments.some((segment) => /test|spec|mock|fake|stub/i.test(segment) && !own.includes(segment))) return false
  // A package's own name stands for its top folder.
  const isTop = /^(?:\.|src\/lib)$/.test(own.slice(-2).join('/'))
  return isTop || segments.at(-1) === own.at(-1)
}
