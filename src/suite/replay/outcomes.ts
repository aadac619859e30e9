// Which change a replayed failure speaks of. In doubt a failure counts against a change: `masking` trusts a pass.

import { posix } from 'node:path'
import type { Replay } from '../../core/report.js'
import { languageOf } from '../../project/languages/index.js'
import type { Failure } from '../../project/runners/types.js'
import { newAmong } from '../failures.js'
import type { Replayable } from '../types.js'

const MAX_ERROR_LINES = 5

export function notRun(detail: string): Replay {
  return { outcome: 'not-run', detail }
}

function stemOf(path: string): string {
  return posix.parse(path).name
}

/** By the file's bare name, since a runner may report it from another folder, or as compiled. */
function mayBeIn({ file }: Failure, { replay }: Replayable): boolean {
  if (!file || file.endsWith('/') || replay.run.length === 0) return true
  return replay.run.some((path) => {
    // Such a runner names only the package.
    if (languageOf(path)?.folderIsPackage) return `${file}/`.endsWith(path.slice(0, path.lastIndexOf('/') + 1))
    return stemOf(path) === stemOf(file)
  })
}

/** An entry of a snapshot file is named by its test's groups and title, perhaps a hint, and a counter. */
function isSnapshotOf(name: string, entry: string): boolean {
  const flat = (text: string): string => text.replace(/ [>›] |::|\./g, ' ')
  const key = entry.replace(/[ .]\d+$/, '')
  return flat(key) === flat(name) || flat(key).startsWith(`${flat(name)}: `) || key.startsWith(`${name} > `)
}

function isNamed({ name }: Failure, { file, test }: Replayable): boolean {
  if (test && /\.(?:snap|snapshot|ambr)$/.test(file) && isSnapshotOf(name, test)) return true
  const title = test?.split(/ [>›] |::/).at(-1)
  if (!title) return false
  const parts = name.split(/ > |::/).flatMap((part) => [part, part.replace(/\[.*\]$/, ''), ...part.split('/')])
  return parts.includes(title) || parts.includes(title.replace(/^\w+\.(?=test)/, ''))
}

/** The failure is proven to be of a test that the push added, or of a namesake of the changed test in another file. */
function isOfAnotherTest(failure: Failure, change: Replayable): boolean {
  const failed = change.failedTest?.(failure)
  if (typeof failed !== 'object') return failed === 'new'
  const { run } = change.replay
  return run.length > 0 && !run.includes(failed.oldIn) && isNamed(failure, change)
}

/** The outcome of each change, given the old tests' failures. `doubt` says why that list may be incomplete. */
export function outcomesOf(
  changes: readonly Replayable[],
  failures: readonly Failure[],
  doubt: string | undefined,
  known: readonly string[] = [],
): Replay[] {
  const fresh = new Set(newAmong(failures, known))
  const first = new Map<Replayable, Failure>()
  const byName = new Map<Replayable, Failure>()
  for (const failure of failures) {
    const possible = changes.filter((change) => !isOfAnotherTest(failure, change))
    const near = possible.filter((change) => mayBeIn(failure, change))
    const named = near.filter((change) => isNamed(failure, change))
    // A test that was not changed, and fails in the pushed commit as well, says nothing about its neighbours.
    if (named.length === 0 && !fresh.has(failure) && !failure.isWholeFile) continue
    // A change to a helper or to a whole file may be behind any failure near it.
    const suspects = named.length > 0 ? near.filter(({ test }) => !test) : near.length > 0 ? near : possible
    for (const change of named) if (!byName.has(change)) byName.set(change, failure)
    for (const change of suspects) if (!first.has(change)) first.set(change, failure)
  }
  return changes.map((change) => {
    const failure = byName.get(change) ?? first.get(change)
    if (!failure) return doubt ? notRun(doubt) : { outcome: 'passes' }
    return {
      outcome: 'fails',
      test: failure.name,
      detail: failure.error.slice(0, MAX_ERROR_LINES).join('\n') || undefined,
    }
  })
}
