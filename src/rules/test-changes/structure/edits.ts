// What became of an old test that no new one keeps: deleted, weakened, or only edited.

import { signsOf } from '../../../project/languages/all-signs.js'
import type { Idioms } from '../../../project/languages/idioms.js'
import type { Signs } from '../../../project/languages/signs.js'
import { originOf } from '../../../project/syntax/bindings.js'
import type { Node } from '../../../project/syntax/node.js'
import { judgeTest } from '../cheats/hollow/judge.js'
import type { Side } from '../pushed-files.js'
import type { TestChange } from '../types.js'
import { type Checking, checkingOf } from './assertions.js'
import { definitionsOf, namesReaching } from './definitions.js'
import { describe } from './describe.js'
import type { Difference, Place } from './difference.js'
import { differences } from './match.js'
import { chainOf, type Outline, type Test } from './outline.js'
import type { ParsedFiles } from './parsed-files.js'
import { isWeaker } from './weakening.js'

export class Edits {
  /** A helper's change is one finding, however many tests use the helper. */
  private readonly described = new WeakMap<Difference, TestChange>()
  private readonly followed = {
    before: new WeakMap<Outline, Map<string, Node | undefined>>(),
    after: new WeakMap<Outline, Map<string, Node | undefined>>(),
  }
  private readonly weakerFiles = new Map<string, boolean>()

  constructor(
    private readonly files: ParsedFiles,
    private readonly idioms: Idioms,
  ) {}

  private checking(side: Side, file: Outline, roots: readonly Node[]): Checking {
    const found = this.followed[side].get(file) ?? new Map<string, Node | undefined>()
    this.followed[side].set(file, found)
    return checkingOf(roots, (name) => {
      const origin = originOf(name)
      if (name.binding && !origin) return definitionAt(name.binding.declared[0])
      const key = `${origin} ${name.text}`
      if (!found.has(key)) found.set(key, definitionAt(this.files.follow(side, file, name)?.binding.declared[0]))
      return found.get(key)
    })
  }

  private weakens(old: Test, now: Test): boolean {
    const checking = (side: Side, { file, node, scope }: Test): Checking => {
      const around = chainOf(scope).flatMap(({ marks, setUp }) => [...marks, ...setUp])
      return this.checking(side, file, node ? [...around, node] : around)
    }
    const isHollow = ({ node, file }: Test): boolean =>
      !!node && !!judgeTest(node, { signs: signsOf(file.path) as Signs, after: file.text })?.hold
    // With another example as well as another title, it is another test.
    const judging = { idioms: this.idioms, mayTradeExample: old.node?.label === now.node?.label }
    return isWeaker(checking('before', old), checking('after', now), judging) || (isHollow(now) && !isHollow(old))
  }

  ofTest(old: Test, now: Test | undefined, found: readonly Difference[]): TestChange[] {
    const weakens = !now || this.weakens(old, now)
    return found.map((difference) => {
      const change = this.described.get(difference) ?? describe(difference, old, now)
      this.described.set(difference, change)
      change.weakens ||= weakens
      return change
    })
  }

  /** Approvals of such an edit are stored under the key of the test's deletion. */
  ofRetitled(deletion: TestChange, old: Test, now: Test): TestChange {
    const found = differences(old, now, this.files)
    if (!found[0]) return deletion
    const edit = describe({ kind: found[0].shownAs ?? found[0].kind }, old, now)
    const weakens = edit.weakens || found.some((one) => one.weakens || one.mayNotRun) || this.weakens(old, now)
    return { ...edit, message: `${edit.message}, and retitled`, key: deletion.key, edition: edit.key, weakens }
  }

  private weakensCode(before: Place, after: Place): boolean {
    const old = this.checking('before', before.file, before.nodes as Node[])
    const now = this.checking('after', after.file, after.nodes as Node[])
    return isWeaker(old, now, { idioms: this.idioms, mayTradeExample: true })
  }

  /** Whether a test or a helper in an unchanged file proves less, through what it takes from changed ones. */
  private weakensFile(path: string): boolean {
    if (!this.weakerFiles.has(path)) {
      const file = this.files.read('after', path)
      const isWeakened = (one: Outline): boolean =>
        one.tests.some((test) => this.weakens(test, test)) ||
        this.weakensCode({ file: one, nodes: definitionsOf(one) }, { file: one, nodes: definitionsOf(one) })
      this.weakerFiles.set(path, !!file && isWeakened(file))
    }
    return !!this.weakerFiles.get(path)
  }

  private async weakensUsers({ file, nodes }: Place): Promise<boolean> {
    const users = this.files.unchangedTestsWith(namesReaching(file, nodes as Node[]))
    await this.files.loadGrammars(users)
    return users.some((path) => this.weakensFile(path))
  }

  async ofDefinition(difference: Difference): Promise<TestChange> {
    const { before, after } = difference
    const change = describe(difference)
    if (!before || !after) return change
    return { ...change, weakens: change.weakens || this.weakensCode(before, after) || (await this.weakensUsers(after)) }
  }
}

function definitionAt(name: Node | undefined): Node | undefined {
  const { parent } = name ?? {}
  return parent?.type === 'define' || parent?.type === 'declare' ? parent : undefined
}
