import { posix } from 'node:path'
import { groupBy } from '../../../core/groups.js'
import { describeObjects, readBlobs } from '../../../git/objects.js'
import type { FileChange, Oid, Repo } from '../../../git/types.js'
import { decode } from '../../../host/text-file.js'
import { languageOf } from '../../../project/languages/index.js'

/** A bigger file is not read, and any change to it is held. */
export const MAX_FILE_MB = 8
/** The most text that one push's test files may come to. */
const MAX_TOTAL_MB = 96
const BATCH_MB = 16

/** The text of each blob that is text, and within the limits. */
export function readTexts(repo: Repo, wanted: readonly Oid[]): Map<Oid, string> {
  const batches: Oid[][] = []
  let total = 0
  for (const object of describeObjects(repo, [...new Set(wanted)])) {
    if (!object || object.size > MAX_FILE_MB * 2 ** 20 || total + object.size > MAX_TOTAL_MB * 2 ** 20) continue
    total += object.size
    ;(batches[Math.floor(total / (BATCH_MB * 2 ** 20))] ??= []).push(object.id)
  }
  const texts = new Map<Oid, string>()
  batches.forEach((ids) => {
    readBlobs(repo, ids).forEach((blob, index) => {
      const text = blob && !blob.includes(0) ? decode(blob) : undefined
      // Bytes that are no UTF-8 all read alike, so a change among them would not show.
      if (text !== undefined && (!text.includes('\ufffd') || blob?.includes('\ufffd')))
        texts.set(ids[index] as Oid, text)
    })
  })
  return texts
}

/** Pairs deleted paths with added ones: by content, else by name, else as the only two of their kind in a folder. */
export function findMoves(changes: readonly FileChange[]): Map<string, FileChange> {
  const moves = new Map<string, FileChange>()
  const taken = new Set<FileChange>()
  // A file may move to another extension of its language.
  const stem = (path: string): string =>
    posix.basename(path).replace(/\.\w+$/, (extension) => languageOf(path)?.dialects[0]?.extensions[0] ?? extension)
  const ways: ((change: FileChange) => string)[] = [
    ({ path, before, after }) => `${(before ?? after)?.id}${stem(path)}`,
    ({ before, after }) => `${(before ?? after)?.id}`,
    ({ path }) => `${posix.basename(posix.dirname(path))}/${stem(path)}`,
    ({ path }) => stem(path),
    ({ path }) => `${posix.dirname(path)}/${stem(path).replace(/^[^.]*/, '')}`,
  ]
  for (const keyOf of ways) {
    const left = changes.filter(
      (change) => !(change.before && change.after) && !moves.has(change.path) && !taken.has(change),
    )
    for (const group of groupBy(left, keyOf).values()) {
      const [gone, come] = [group.filter(({ before }) => before), group.filter(({ after }) => after)]
      if (keyOf !== ways[0] && (gone.length !== 1 || come.length !== 1)) continue
      gone.slice(0, come.length).forEach(({ path }, index) => {
        moves.set(path, come[index] as FileChange)
        taken.add(come[index] as FileChange)
      })
    }
  }
  return moves
}
