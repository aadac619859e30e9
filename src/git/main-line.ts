import { side } from './changes.js'
import { git } from './run.js'
import type { FileChange, Oid, Repo } from './types.js'

/** One step of a branch. For a merge, the changes are all that it brought in. */
export interface Step {
  id: Oid
  /** When it was committed, in seconds. */
  time: number
  changes: FileChange[]
}

/** `git log` heeds the user's settings for what it prints. */
const DESPITE_SETTINGS = ['-O/dev/null', '--encoding=UTF-8', '--no-show-signature', '--no-color', '--no-notes']

/** The last steps along the first parents of `tips`, newest first, in one git call. */
export function lastSteps(repo: Repo, tips: readonly Oid[], limit: number): Step[] {
  const walk = ['log', '--first-parent', '--diff-merges=first-parent', `--max-count=${limit}`, '--format=%H %ct']
  const raw = ['-z', '--raw', '--no-abbrev', '--no-renames', '--no-relative', '--ignore-submodules=none']
  // A first commit, or the cut of a shallow clone, would seem to add every file.
  const output = git(repo, [...walk, '--min-parents=1', ...raw, ...DESPITE_SETTINGS, ...tips, '--'])
  const record = /([0-9a-f]+) (\d+)\0|\n?:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]*)\0/gy
  const steps: Step[] = []
  for (const [, id, time, oldMode, newMode, oldId, newId, path = ''] of output.matchAll(record)) {
    if (id) steps.push({ id: id as Oid, time: Number(time), changes: [] })
    else steps.at(-1)?.changes.push({ path, before: side(oldMode, oldId), after: side(newMode, newId) })
  }
  return steps
}
