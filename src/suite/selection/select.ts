// Leaves out the test files that have passed in this clone on the same contents of all that they use.

import { statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { changedFiles, changedFilesOf } from '../../git/changes.js'
import { describeObjects } from '../../git/objects.js'
import { SELECTION_FILE, type SelectionRequest, type Use } from '../../project/results/types.js'
import type { Tally } from '../../project/runners/types.js'
import { conditionsOf } from '../conditions.js'
import type { Subject } from '../job.js'
import { memoryOf } from '../memory.js'
import { stillCounts } from '../passes.js'
import type { ReadySuite, Selection } from '../types.js'
import { fromRoot, type Recording, recordingOf, usesIn } from './recording.js'
import { isSelectable } from './selectable.js'
import { stampOf, type State, stateOf, wasWritten } from './states.js'
import { unaffectedFiles } from './unaffected.js'

/** Enough to go back and forth between a few branches. */
const MAX_RECORDINGS = 3

/** The recording that spares the most files. */
function bestOf(
  { job: { repo }, files, restored }: Subject,
  root: string,
  stored: readonly Recording[],
): { earlier?: Recording; leaveOut: string[] } {
  const trees = describeObjects(
    repo,
    stored.map(({ tree }) => tree),
  )
  const recordings = stored.filter((_, at) => trees[at])
  const changes = changedFilesOf(
    repo,
    recordings.map(({ tree }) => [tree, files.tree] as const),
  )
  const putBack = restored
    ? changedFiles(repo, files.tree, restored.tree).filter(({ path }) => restored.paths.includes(path))
    : []
  const states = new Map<string, State>()
  const stateNow = (path: string): State =>
    states.get(path) ?? (states.set(path, stateOf(root, path)).get(path) as State)
  const choices = recordings.map((earlier, at) => ({
    earlier,
    leaveOut: unaffectedFiles(repo, earlier, [...(changes[at] ?? []), ...putBack], stateNow),
  }))
  const [best] = choices.toSorted((a, b) => b.leaveOut.length - a.leaveOut.length)
  return best?.leaveOut.length ? best : { leaveOut: [] }
}

/** Whether the command has itself changed something on which the choice rested, as a generator before the runner does. */
function hasChangedUnder(root: string, earlier: Recording, leftOut: readonly string[], since: number): boolean {
  const places = new Set([...earlier.shared, ...leftOut.flatMap((file) => earlier.files[file]?.uses ?? [])])
  const hasChanged = ({ path, digest }: Recording['paths'][number]): boolean =>
    wasWritten(root, path, since) || stateOf(root, path).digest !== digest
  return (
    earlier.paths.some((path, place) => places.has(place) && hasChanged(path)) ||
    stampOf(earlier.installed.paths) !== earlier.installed.stamp
  )
}

/** Only a file that shares nothing with the others is sure to fail for the same reason among them all. */
function hasOwnFailure({ failures }: Tally, root: string, uses: readonly Use[]): boolean {
  const inDoubt = new Set(uses.flatMap(({ kind, test }) => (kind === 'doubt' && test ? fromRoot(root, test) : [])))
  return failures.some(({ file }) => file && !inDoubt.has(file))
}

/** With `leavesOut` false, every file runs and is recorded. */
export function selectionFor(subject: Subject, leavesOut: boolean): Selection {
  const { store, now } = subject.job.context
  const { tree } = subject.files
  return async (step, root, folder) => {
    if (!isSelectable(step)) return undefined
    const memory = memoryOf<Recording[]>(store, 'recordings', await conditionsOf(subject), step.folder, step.does)
    // A checkout with another tree's files in it says nothing of this tree.
    const keep = (recordings: Recording[]): boolean => !subject.restored && memory.keep(recordings)
    const stored = (memory.recall() ?? []).filter(await stillCounts(subject))
    const { earlier, leaveOut } = bestOf(subject, root, leavesOut ? stored : [])
    const request: SelectionRequest = { root, leaveOut: leaveOut.map((file) => join(root, file)) }
    writeFileSync(join(folder, SELECTION_FILE), JSON.stringify(request))
    const since = statSync(join(folder, SELECTION_FILE)).ctimeMs

    return (run) => {
      const uses = usesIn(folder)
      if (!uses) return { needsWholeRun: leaveOut.length > 0 }
      const skipped = new Set(
        uses.flatMap(({ kind, test }) => (kind === 'left out' && test ? fromRoot(root, test) : [])),
      )
      const leftOut = leaveOut.filter((file) => skipped.has(file))
      const carried = leftOut.length > 0 ? earlier : undefined
      const green = run.end === 0 ? run.tests : undefined
      // A pass that is carried on is as old as its last whole run.
      const at = carried?.at ?? now()
      const recording = green && recordingOf({ root, tree, at, since, uses, tests: green, earlier: carried, leftOut })
      const isDecided = recording ?? (typeof run.end === 'string' || hasOwnFailure(run, root, uses))
      if (carried && (!isDecided || hasChangedUnder(root, carried, leftOut, since))) {
        // Or every later push would run twice.
        if (run.end === 0) keep([])
        return { needsWholeRun: true }
      }
      if (recording) keep([recording, ...stored.filter((old) => old.tree !== tree)].slice(0, MAX_RECORDINGS))
      const spared = leftOut.flatMap((file) => carried?.files[file]?.tests.map((test) => ({ ...test, file })) ?? [])
      const ran = new Set(run.tests?.map(({ file }) => file)).size
      const listsRoot = recording?.paths.some(({ path }) => path === './')
      return { testFiles: { ran, leftOut: leftOut.length }, listsRoot, tests: run.tests && [...run.tests, ...spared] }
    }
  }
}

/** In a replay, the whole suite leaves out the test files that use nothing of what was put back. */
export function sparing(subject: Subject, checkout: ReadySuite): ReadySuite {
  if (subject.job.ref.settings.testScope !== 'related') return checkout
  const run: ReadySuite['run'] = async (steps) => {
    const narrowed = steps === subject.suite.steps && (await checkout.run(steps, selectionFor(subject, true)))
    return narrowed && !narrowed.needsWholeRun ? narrowed : checkout.run(steps)
  }
  return { ...checkout, run }
}
