// The files of a push with their tests written out in the plainest way, so that a rearranged test reads as it did before.

import { posix } from 'node:path'
import type { Facts, Idioms } from '../../../project/languages/idioms.js'
import { contains, type Node } from '../../../project/syntax/node.js'
import type { CodeMatcher } from '../pair/statements.js'
import { type Outline, outlineOf, type Test } from '../read/outline.js'
import { ParsedFiles } from '../read/parsed-files.js'
import type { PushedTests, Side } from '../types.js'
import { Allowances } from './allowances.js'
import { withRowsWrittenOut } from './rows.js'
import type { Source } from './source.js'
import { respelled, withKeysSorted, withOldNames } from './spellings.js'
import { CLASS, isSameTree, rebound, rewrite } from './trees.js'
import { withoutDeletedTypes, withoutUnread } from './unused.js'

const COMMAND_FILES = ['package.json', 'Makefile', 'tox.ini', 'noxfile.py']

/** A table that runs a test for each row may also be gone through by a test that no row is missing. */
function isNamedTable({ type, parent }: Node): boolean {
  const uses = type === 'list' && parent?.type === 'declare' ? parent.kids[0]?.binding?.mentions.slice(1) : undefined
  const users = uses?.map((use) => use.parent?.type) ?? []
  return users.includes('rows') && users.every((user) => user === 'rows' || user === 'for_in_clause')
}

/** A file with only some of its tests. Classes and tables are marked, since a copy no longer leads to what shows them. */
function excerpt(file: Outline, tests: readonly Test[]): Node {
  const wanted = new Set(tests.map(({ node }) => node))
  const aroundTests = file.scopes.filter(({ outer, node }) => outer && node.type !== 'group')
  const unwanted = new Set(
    [...file.tests, ...aroundTests].flatMap(({ node }) =>
      node && !contains(node, (one) => wanted.has(one)) ? node : [],
    ),
  )
  const isLeftOut = (node: Node): boolean => unwanted.has(node.type === 'await' ? (node.kids[0] as Node) : node)
  const label = (copy: Node, original: Node): Node => {
    if (copy.type === 'define' && /\bclass\b/.test(file.text.slice(copy.start, copy.kids[0]?.start))) copy.label = CLASS
    copy.table ||= isNamedTable(original)
    return copy
  }
  return rewrite(file.root, label, isLeftOut)
}

export class PlainFiles extends ParsedFiles {
  private readonly facts: Facts
  private readonly allowances: Allowances

  constructor(
    push: PushedTests,
    private readonly written: ParsedFiles,
    private readonly idioms: Idioms,
    readonly source: Source,
  ) {
    super(push)
    let commands: string | undefined
    const read = (): Iterable<string> =>
      push.after.read(COMMAND_FILES.map((name) => posix.join(push.folder, name))).values()
    this.facts = { testCommands: () => (commands ??= [push.testCommand, ...read()].join('\n')) }
    this.allowances = new Allowances(idioms, source)
  }

  allows(old: Node, now: Node, matcher: CodeMatcher): boolean {
    return this.allowances.allows(old, now, matcher)
  }

  override isSameOrigin(before: string, after: string): boolean {
    return super.isSameOrigin(before, after) || this.source.hasMoved(before, after)
  }

  /** A file that is only looked into for its definitions needs none of its tests. */
  protected override parse(side: Side, path: string): Outline | undefined {
    const file = this.written.read(side, path)
    const oldPath = [...this.push.moves].find(([, moved]) => moved.path === path)?.[0] ?? path
    return file && this.writeOut(side, file, [], side === 'after' ? this.written.read('before', oldPath) : undefined)
  }

  /** A file with only `tests` in it, each of which still starts where it did. `old` is what a new file is compared with. */
  writeOut(side: Side, file: Outline, tests: readonly Test[], old?: Outline): Outline {
    const { idioms, source } = this
    const steps: ((root: Node) => Node)[] = [
      (root) => (side === 'before' ? withoutDeletedTypes(root, file, source) : root),
      (root) => (tests.length > 0 ? withRowsWrittenOut(root, side, idioms) : root),
      (root) =>
        withKeysSorted(side === 'after' ? withOldNames(root, old?.root, source.oldNames) : root, source.oldNames),
      (root) => respelled(root, idioms, this.facts),
      withoutUnread,
    ]
    let root = rebound(excerpt(file, tests), file.scoping)
    for (const step of steps) {
      const next = step(root)
      if (!isSameTree(next, root)) root = rebound(next, file.scoping)
    }
    return outlineOf(file, root)
  }
}
