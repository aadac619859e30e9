// The old files that are likely to know a changed one. The whole tree is never listed.

import { posix } from 'node:path'
import { folderOf, foldersUp } from '../../../core/folders.js'
import { entriesIn } from '../../../git/folders.js'
import type { PushedTests } from '../types.js'

/** A bigger file is data that a program made. */
const MAX_KB = 512
const TEST_FOLDER = /^(?:_*tests?_*|specs?|testdata|t|e2e)$/i
const SOURCE_FOLDER = /^(?:src|lib|app)$/
const NO_TEXT = /\.(?:png|jpe?g|gif|webp|ico|pdf|zip|gz|woff2?|ttf|wasm|bin|pem|snap)$/i

export const wordsOf = (name: string): string[] =>
  name.split(/[^A-Za-z]+|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase())

/** A shared word counts most in the two files' own names. */
export function likenessTo(path: string): (other: string) => number {
  const [name, all] = [new Set(wordsOf(posix.parse(path).name)), new Set(wordsOf(path))]
  return (other) => {
    const own = wordsOf(posix.parse(other).name)
    const shared = wordsOf(other).filter((word) => all.has(word)).length
    return 4 * own.filter((word) => name.has(word)).length + shared - own.length / 10
  }
}

export class NearbyFiles {
  /** How many test files were past the limit. */
  leftOut = 0

  constructor(
    private readonly push: PushedTests,
    private readonly maxFiles: number,
  ) {}

  /** The files beside and above `paths`, and those in the folders there that `inner` names. */
  private list(paths: readonly string[], inner: RegExp): string[] {
    const { repo, before } = this.push
    const folders = [...new Set(paths.map(folderOf).flatMap(foldersUp))]
    const beside = entriesIn(repo, before.tree, folders, 'directly')
    const opened = beside.flatMap(({ path, isFolder }) => (isFolder && inner.test(posix.basename(path)) ? path : []))
    const below = entriesIn(repo, before.tree, opened, 'below')
    return [...new Set([...beside, ...below].flatMap(({ path, isFolder }) => (isFolder ? [] : path)))]
  }

  private read(paths: readonly string[], files: readonly string[]): Map<string, string> {
    const likeness = likenessTo(paths.join('/'))
    const readable = files.filter((path) => !NO_TEXT.test(path))
    const scores = new Map(readable.length > this.maxFiles ? readable.map((path) => [path, likeness(path)]) : [])
    const nearest = readable.toSorted((a, b) => (scores.get(b) ?? 0) - (scores.get(a) ?? 0)).slice(0, this.maxFiles)
    const small = [...this.push.before.read(nearest)].filter(([, text]) => text.length <= MAX_KB * 1024)
    return new Map(small.map(([path, text]) => [path, text.replaceAll('\r\n', '\n')]))
  }

  testPaths(paths: readonly string[]): string[] {
    return this.list(paths, TEST_FOLDER).filter((path) => this.push.isTest(path))
  }

  /** The texts of the tests' files that are `wanted`. */
  tests(paths: readonly string[], wanted: (path: string) => boolean): Map<string, string> {
    const files = this.testPaths(paths).filter(wanted)
    this.leftOut = Math.max(this.leftOut, files.length - this.maxFiles)
    return this.read(paths, files)
  }

  sources(paths: readonly string[], wanted: (path: string) => boolean): Map<string, string> {
    const files = this.list(paths, SOURCE_FOLDER).filter((path) => wanted(path) && !this.push.isTest(path))
    return this.read(paths, files)
  }
}
