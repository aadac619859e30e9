// The tests that a push adds: those that can't fail, and those that check nothing.

import { treeOf } from '../../../../project/languages/tree-of.js'
import { closest, collect, type Node } from '../../../../project/syntax/node.js'
import { cheat } from '../../change.js'
import { noteOn } from '../../explain/findings.js'
import { addedLines, type Edit, isAdded, lineAt, linesAt } from '../../read/edits.js'
import { isFixture } from '../../read/paths.js'
import { markTables } from '../../read/tables.js'
import type { Found, NewTest, TestChange } from '../../types.js'
import { judgeTest } from './judge.js'

/** Tests that a runner finds: not those that another test or a helper makes. */
function testsIn(root: Node): Node[] {
  const isNested = ({ type, parent }: Node): boolean => type === 'function' && parent?.type !== 'group'
  return collect(root, (node) => node.type === 'test' && !closest(node, isNested))
}

/** `oldTexts` are those of all the changed test files, from which a test may have moved. */
function isNew(test: Node, edit: Edit, oldTexts: readonly string[]): boolean {
  const title = { start: test.start, end: edit.after.indexOf(test.label, test.start) + 1 }
  const whole = `${edit.after[title.end - 2] ?? ''}${test.label}${edit.after[title.end - 1 + test.label.length] ?? ''}`
  if (!isAdded(edit, title) || edit.before.includes(whole)) return false
  const [, ...body] = linesAt(edit.after, test)
  return body.length < 2 || !oldTexts.some((text) => text.includes(body.join('\n')))
}

/** Each new row of an old table is a test, whose title only the runner knows. */
function newRowsIn(root: Node, edit: Edit): NewTest[] {
  if (addedLines(edit.after, edit.before).length > 0) return []
  markTables(root)
  const isNewRow = ({ start }: Node): boolean => isAdded(edit, { start, end: start + 1 })
  return collect(root, (node) => node.table && !node.kids.every(isNewRow))
    .flatMap(({ kids }) => kids.filter(isNewRow))
    .map((row) => ({
      file: edit.path,
      line: lineAt(edit.after, row.start).number,
      title: '',
      lines: linesAt(edit.after, row),
      isSkipped: false,
      isShallow: false,
    }))
}

export async function readNewTests(edits: readonly Edit[], oldTexts: readonly string[]): Promise<Found> {
  const changes: TestChange[] = []
  const newTests: NewTest[] = []
  const silent: NewTest[] = []
  for (const edit of edits.filter(({ path }) => !isFixture(path) && !/\.(?:test-d|tst)\./.test(path))) {
    const root = await treeOf(edit.path, edit.after, 'tests')
    if (root) newTests.push(...newRowsIn(root, edit))
    for (const test of root ? testsIn(root).filter((one) => isNew(one, edit, oldTexts)) : []) {
      const { hold, note } = judgeTest(test, edit) ?? {}
      const place = { file: edit.path, line: lineAt(edit.after, test.start).number }
      const lines = linesAt(edit.after, test)
      // A variable may hold the title.
      const isWritten = !lines[0]?.includes(`(${test.label},`)
      const found = {
        ...place,
        title: isWritten ? test.label : '',
        lines,
        isSkipped: note === 'skipped',
        isShallow: !!note,
      }
      newTests.push(found)
      if (note === 'silent') silent.push(found)
      const kind = "new test can't fail"
      if (hold) changes.push(cheat({ ...place, test: test.label, kind, message: `${kind}: ${hold}`, after: lines }))
    }
  }
  const skipped = newTests.filter(({ isSkipped }) => isSkipped)
  const notes = [...noteOn(skipped, 'skipped from the start'), ...noteOn(silent, 'without an assertion')]
  return { changes, notes, newTests }
}
