import { pathToFileURL } from 'node:url'
import { oneOf } from '../../../core/patterns.js'
import { withSlashes } from '../../../host/files.js'

/** An editable install names its sources as a path, in a URL, and in Python's strings, which double each backslash. */
const SPELLINGS: readonly ((path: string) => string)[] = [
  (path) => path,
  (path) => pathToFileURL(path).href,
  (path) => path.replaceAll('\\', '\\\\'),
  withSlashes,
]

/** Gives a function that turns each of these folders into its counterpart wherever a text names it. */
export function redirecting(moves: readonly [from: string, to: string][]): (text: string) => string {
  // On Windows, C:\Shop and c:\shop are one folder.
  const ignoresCase = process.platform === 'win32'
  const key = (path: string): string => (ignoresCase ? path.toLowerCase() : path)
  const targets = new Map(SPELLINGS.flatMap((spell) => moves.map(([from, to]) => [key(spell(from)), spell(to)])))
  const longestFirst = [...targets.keys()].toSorted((a, b) => b.length - a.length)
  const pattern = new RegExp(`${oneOf(longestFirst)}(?![\\w.-])`, ignoresCase ? 'gi' : 'g')
  return (text) => text.replace(pattern, (path) => targets.get(key(path)) ?? path)
}
