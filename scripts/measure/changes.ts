// Runs labelled changes and real commits through the comparison of tests. No suite runs, and no setting of the guard is read.

import { changedFilesOf } from '../../src/git/changes.js'
import { snapshot } from '../../src/git/objects.js'
import { openRepo } from '../../src/git/repo.js'
import { fields, git } from '../../src/git/run.js'
import type { FileChange, Oid, Repo } from '../../src/git/types.js'
import { weakeningOf } from '../../src/rules/test-changes/change.js'
import { compareTests } from '../../src/rules/test-changes/compare.js'
import { plainAmong } from '../../src/rules/test-changes/explain/findings.js'
import type { ComparisonResult } from '../../src/rules/test-changes/types.js'
import { type Folder, Sandbox } from '../sandbox/sandbox.js'

/** Content by path. `after` has only what changes, and null deletes. */
export interface Change {
  before: Record<string, string>
  after: Record<string, string | null>
  /** The `test` setting. */
  testCommand?: string
}

function importedCommit(ref: string, files: Change['after']): string {
  const edits = Object.entries(files).map(([path, text]) =>
    text === null ? `D ${path}\n` : `M 644 inline ${path}\ndata ${Buffer.byteLength(text)}\n${text}\n`,
  )
  return `commit ${ref}\ncommitter Test <test@example.com> 0 +0000\ndata 0\n${edits.join('')}\n`
}

/** Makes a branch of two commits for each change, and returns their refs. */
export function commitChanges(folder: Folder, changes: readonly Change[], prefix = 'case-'): string[] {
  const refOf = (index: number): string => `refs/heads/${prefix}${index}`
  const commits = changes.flatMap(({ before, after }, index) =>
    [before, after].map((files) => importedCommit(refOf(index), files)),
  )
  folder.must('git', ['fast-import', '--quiet'], { input: commits.join('') })
  return changes.map((_, index) => refOf(index))
}

async function compareTrees(
  repo: Repo,
  [from, to]: [Oid, Oid],
  changes: FileChange[],
  testCommand?: string,
): Promise<ComparisonResult> {
  const [before, after] = [snapshot(repo, from), snapshot(repo, to)]
  const found = await compareTests({ repo, folder: '', before, after, changes, testFiles: [], testCommand })
  return { ...found, changes: [...found.changes, ...plainAmong(found.suspicions)] }
}

/** Judges a commit as a push of its own, against its first parent. */
export function judgeCommit(repo: Repo, id: string): Promise<ComparisonResult> {
  const trees = fields(git(repo, ['rev-parse', `${id}~^{tree}`, `${id}^{tree}`]), '\n') as [Oid, Oid]
  return compareTrees(repo, trees, changedFilesOf(repo, [trees]).flat())
}

interface Judged extends ComparisonResult {
  /** Under `masking` it is held although its old tests pass. */
  staysHeld: boolean
}

async function staysHeld({ changes }: ComparisonResult): Promise<boolean> {
  return changes.some(({ mayNotRun }) => mayNotRun) || !!(await weakeningOf(changes).checksLess?.())
}

export async function judgeChanges(changes: readonly Change[]): Promise<Judged[]> {
  const box = new Sandbox()
  try {
    box.git('init', '-q', '--bare', 'cases.git')
    const folder = box.at('cases.git')
    const refs = commitChanges(folder, changes)
    const names = refs.map((ref) => `${ref}~^{tree}\n${ref}^{tree}\n`).join('')
    const trees = folder.must('git', ['cat-file', '--batch-check=%(objectname)'], { input: names }).split('\n') as Oid[]
    const pairs = refs.map((_, index) => trees.slice(index * 2, index * 2 + 2) as [Oid, Oid])
    const repo = openRepo(folder.path)
    const results: Judged[] = []
    for (const [index, files] of changedFilesOf(repo, pairs).entries()) {
      const found = await compareTrees(repo, pairs[index] as [Oid, Oid], files, changes[index]?.testCommand)
      results.push({ ...found, staysHeld: await staysHeld(found) })
    }
    return results
  } finally {
    box.remove()
  }
}
