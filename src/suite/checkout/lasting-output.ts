// The build output that lasts from one run of a suite to its next: what its tool tracks the inputs of, and what `testKeep` lists.

import { join } from 'node:path'
import { changedFiles } from '../../git/changes.js'
import type { FileChange, Oid } from '../../git/types.js'
import { statsOf } from '../../host/files.js'
import { fromRoot } from '../../project/suites/plan.js'
import { isWithin } from '../../project/suites/suite.js'
import { CommandReader } from '../../project/test-command/reader.js'
import type { SuiteCommand } from '../../project/test-command/types.js'
import { globMatcher } from '../../settings/globs.js'
import { commandsDigest } from '../conditions.js'
import type { Installed } from './install.js'
import { untrackedOf } from './move.js'
import type { Checkout } from './record.js'
import { claim, noteOn, putAway, takeOut } from './shelves.js'

/** What the output was made from. There is none while a run lasts, and so after one that was stopped. */
interface Note {
  tree: Oid
  /** The paths that were another tree's. */
  restored: readonly string[]
  commands: string
}

function ownerOf({ subject: { suite } }: Checkout, kind: string): string {
  return `output of ${suite.name}: ${kind}`
}

function changesSince({ subject }: Checkout, note: Note | undefined): FileChange[] | undefined {
  const { job, files, restored } = subject
  if (note?.commands !== commandsDigest(subject)) return undefined
  // Either tree may lack such a file, so it counts as deleted.
  const mixed = [...note.restored, ...(restored?.paths ?? [])].map((path) => ({ path }))
  try {
    return [...(note.tree === files.tree ? [] : changedFiles(job.repo, note.tree, files.tree)), ...mixed]
  } catch {
    // Git has pruned that tree.
    return undefined
  }
}

/** Tells the paths that `testKeep` lists, and all below them. */
function keptByUser({ subject: { job } }: Checkout): { globs: string[]; isKept: (path: string) => boolean } {
  const globs = job.ref.settings.testKeep
    .map((glob) => fromRoot(job.folder, glob))
    .filter((glob) => !glob.startsWith('..'))
  return { globs, isKept: globMatcher(globs.flatMap((glob) => [glob || '**', `${glob}/**`])) }
}

export function restoreOutput(checkout: Checkout, { ecosystems }: Installed): void {
  const { isKept } = keptByUser(checkout)
  takeOut(checkout, ownerOf(checkout, 'testKeep'), (path) => !isKept(path))
  for (const { name, lasting } of ecosystems) {
    const owner = ownerOf(checkout, name)
    const { paths = [] } = checkout.record.shelves[owner] ?? {}
    if (paths.length === 0) continue
    const isOutdated = lasting?.outdatedBy?.(changesSince(checkout, noteOn<Note>(checkout, owner)))
    // A run for evidence that can use none of it leaves it on the shelf, for the next push.
    if (checkout.subject.restored && isOutdated && paths.every(isOutdated)) continue
    claim(checkout, owner, takeOut(checkout, owner, isOutdated))
  }
}

/** After a run that ended by itself. `build` is what ran before the suite. */
export function storeOutput(
  checkout: Checkout,
  { project, ecosystems, dependencies }: Installed,
  build: readonly SuiteCommand[],
): void {
  const { subject, root, record } = checkout
  const { globs, isKept } = keptByUser(checkout)
  if (globs.length === 0 && !ecosystems.some(({ lasting }) => lasting)) return
  const all = (checkout.leftByRun = untrackedOf(checkout))
  const taken = new Set(
    Object.entries(record.shelves).flatMap(([owner, { isOut, paths }]) =>
      isOut && !owner.startsWith('output') ? paths : [],
    ),
  )
  const untracked = all.filter((path) => !taken.has(path))
  // Such as node_modules/.cache, which git shows only as the folder around it.
  const inner = globs.filter(
    (glob) => all.some((top) => top !== glob && isWithin(top, glob)) && statsOf(join(root, glob)),
  )
  if (globs.length > 0) claim(checkout, ownerOf(checkout, 'testKeep'), [...untracked.filter(isKept), ...inner])
  // Before the packages are tidied, which it may lie among.
  putAway(checkout, ownerOf(checkout, 'testKeep'))

  const reader = new CommandReader(subject.files)
  const ofBuild = build.flatMap(({ folder }) => reader.reached(reader.line('npm run build', folder)))
  const starts = [...subject.suite.starts, ...ofBuild, ...dependencies.flatMap(({ scripts }) => scripts?.starts ?? [])]
  const note: Note = {
    tree: subject.files.tree,
    restored: subject.restored?.paths ?? [],
    commands: commandsDigest(subject),
  }
  for (const { name, lasting } of ecosystems) {
    const shelf = record.shelves[ownerOf(checkout, name)]
    if (shelf?.paths.length && !shelf.isOut) continue
    const paths = lasting?.find({ ...project, starts }, untracked) ?? []
    if (paths.length > 0 || shelf) claim(checkout, ownerOf(checkout, name), paths, note)
  }
}
