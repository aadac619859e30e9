// What each test file used in a green run, put together from the recorders' logs.

import { readFileSync } from 'node:fs'
import { join, relative, sep } from 'node:path'
import type { Oid } from '../../git/types.js'
import { namesIn } from '../../host/files.js'
import type { Use } from '../../project/results/types.js'
import type { TestResult } from '../../project/runners/types.js'
import { ABSENT, stampOf, type State, stateOf, wasWritten } from './states.js'

export interface TestFile {
  /** Places in the recording's `paths`. */
  uses: number[]
  /** Why it runs every time. */
  doubt?: string
  tests: Omit<TestResult, 'file'>[]
}

export interface Recording {
  /** Every test file in it has passed on what this tree has of the paths that it uses. */
  tree: Oid
  at: number
  paths: (State & { path: string })[]
  /** What anything but a test file used: the runner's settings, its plugins and its transformers. */
  shared: number[]
  installed: { paths: string[]; stamp: string }
  files: Record<string, TestFile>
}

export interface Run {
  root: string
  tree: Oid
  at: number
  /** The file system's time at the start of the command. */
  since: number
  uses: Use[]
  tests: readonly TestResult[]
  /** The recording by which files were left out, and those files. */
  earlier?: Recording
  leftOut: readonly string[]
}

export function fromRoot(root: string, path: string): string {
  const inner = relative(root, path).replaceAll(sep, '/') || '.'
  return path.endsWith(sep) ? `${inner}/` : inner
}

/** Undefined if a log is cut short. */
export function usesIn(folder: string): Use[] | undefined {
  const logs = namesIn(folder).filter((name) => name.endsWith('.uses'))
  const lines = logs.flatMap((name) => readFileSync(join(folder, name), 'utf8').split('\n').filter(Boolean))
  try {
    return lines.map((line) => JSON.parse(line) as Use)
  } catch {
    return undefined
  }
}

function grouped<Item>(items: readonly Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>()
  for (const item of items) {
    const key = keyOf(item)
    if (!groups.get(key)?.push(item)) groups.set(key, [item])
  }
  return groups
}

/** Undefined where the run as a whole is in doubt. */
export function recordingOf({ root, tree, at, since, uses, tests, earlier, leftOut }: Run): Recording | undefined {
  const paths: Recording['paths'] = []
  const places = new Map<string, number>()
  const placeOf = (path: string): number => {
    if (!places.has(path)) places.set(path, paths.push({ path, ...stateOf(root, path) }) - 1)
    return places.get(path) as number
  }
  const carried = (old: readonly number[] = []): number[] =>
    old.map((place) => placeOf(earlier?.paths[place]?.path ?? ''))

  const summed = (own: readonly Use[] = []): Pick<TestFile, 'uses' | 'doubt'> => {
    const touched = own.filter(({ kind }) => kind === 'found' || kind === 'missing')
    const generated = touched.find(({ kind, what }) => {
      const path = fromRoot(root, what)
      return (paths[placeOf(path)]?.digest === ABSENT) !== (kind === 'missing') || wasWritten(root, path, since)
    })
    const doubt = own.find(({ kind }) => kind === 'doubt')?.what ?? (generated && `the run writes ${generated.what}`)
    return { uses: [...new Set(touched.map(({ what }) => placeOf(fromRoot(root, what))))], doubt }
  }

  const usesByFile = grouped(uses, ({ test }) => (test ? fromRoot(root, test) : ''))
  const ofRun = summed(usesByFile.get(''))
  if (ofRun.doubt) return undefined
  const files: Recording['files'] = {}
  for (const [file, results] of grouped(tests, (test) => test.file ?? '')) {
    const own = summed(usesByFile.get(file))
    const doubt = own.doubt ?? (own.uses.includes(placeOf(file)) ? undefined : 'it was not recorded')
    files[file] = { uses: own.uses, doubt, tests: results.map(({ name, outcome }) => ({ name, outcome })) }
  }
  for (const file of leftOut) {
    const old = earlier?.files[file] as TestFile
    files[file] = { ...old, uses: carried(old.uses) }
  }
  const ofThisRun = uses.flatMap(({ kind, what }) => (kind === 'installed' ? what : []))
  const installed = [...new Set([...(earlier?.installed.paths ?? []), ...ofThisRun])]
  const shared = [...new Set([...ofRun.uses, ...carried(earlier?.shared)])]
  return { tree, at, paths, shared, installed: { paths: installed, stamp: stampOf(installed) }, files }
}
