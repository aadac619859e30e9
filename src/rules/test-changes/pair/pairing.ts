import type { Kind } from '../../../core/finding-kinds.js'
import { groupBy } from '../../../core/groups.js'
import { namesOf } from '../../../project/languages/index.js'
import { declarationOf, originOf } from '../../../project/syntax/bindings.js'
import { type Binding, contains, type Node, print, rootOf } from '../../../project/syntax/node.js'
import { riskOf, stopOf } from '../read/effects.js'
import type { Outline } from '../read/outline.js'
import { type Difference, isWeakening } from './difference.js'
import { type CodeContext, type Defined, haveSameSource, isQualified, placeOf } from './names.js'
import { type CodeMatcher, keepsStatements, riskOfAdding } from './statements.js'

const RUNNER_FUNCTIONS = namesOf('runnerFunctions')

/** Which parameter, or which part of a pattern, a variable is. */
function slotOf({ declared: [name] }: Binding): string | number | undefined {
  if (name?.parent?.type === 'pair') return name.parent.kids[0]?.text
  return name?.parent?.kids.indexOf(name)
}

/** Lays old code over new code, and keeps track of which variable became which. */
export class Pairing implements CodeMatcher {
  /** What differs in the definitions and imports that the code names. */
  readonly indirect: Difference[] = []
  readonly added: Node[] = []
  private readonly pairs: [Binding, Binding][] = []
  private readonly partners = new Map<Binding, Binding>()

  constructor(
    readonly old: Outline,
    readonly now: Outline,
    private readonly context: CodeContext,
    private readonly mayRename: boolean,
  ) {}

  /** Runs a comparison, and forgets what it learnt if it fails. */
  attempt(compare: () => boolean): boolean {
    const [pairs, added, indirect] = [this.pairs.length, this.added.length, this.indirect.length]
    if (compare()) return true
    for (const binding of this.pairs.splice(pairs).flat()) this.partners.delete(binding)
    this.added.length = added
    this.indirect.length = indirect
    return false
  }

  same(a: Node, b: Node): boolean {
    if (!this.context.allows) return this.isAlike(a, b)
    return this.attempt(() => this.isAlike(a, b)) || this.context.allows(a, b, this)
  }

  private isAlike(a: Node, b: Node): boolean {
    if (b.type === 'await' && a.type !== 'await') return this.same(a, b.kids[0] as Node)
    const [from, to] = [a, b].map((node) =>
      node.type === 'name' || node.type === 'member' ? originOf(node) : undefined,
    )
    if (from && to && this.context.isSameOrigin(from, to)) return true
    if (a.type !== b.type) return isQualified(this.old, a, this.now, b) || isQualified(this.now, b, this.old, a)
    if (a.type === 'name') return this.sameName(a, b)
    if (a.type === 'floor') return parseFloat(b.text) >= parseFloat(a.text)
    if (a.text !== b.text) return false
    if (a.type === 'block') return keepsStatements(a, b, this)
    if (a.table && b.table) return this.keepsRows(a.kids, b.kids)
    if (a.type === 'test' || a.type === 'group') return this.sameAll(a.kids.slice(0, 2), b.kids.slice(0, 2))
    return this.sameAll(a.kids, b.kids)
  }

  sameAll(old: readonly Node[], now: readonly Node[]): boolean {
    return old.length === now.length && old.every((node, index) => this.same(node, now[index] as Node))
  }

  /** Whether the old code could depend on what a name of the new code stands for. */
  readonly isOld = (name: Node): boolean => {
    const { binding } = name
    if (!binding) return this.old.names.has(name.text) || !/^[.@]/.test(name.text)
    if (this.isFinishedError(name, binding)) return false
    if (this.partners.has(binding) || originOf(name)) return true
    if (this.now.shared.has(binding.scope) && (this.old.names.has(name.text) || this.renames().has(`>${name.text}`)))
      return true
    // A second name for an old value is no new value.
    const declaration = binding.declared[0]?.parent
    const value = declaration?.type === 'declare' ? declaration.kids[1] : undefined
    const root = value && !contains(value, ({ type }) => type === 'call') ? rootOf(value) : undefined
    return (
      root?.binding !== undefined &&
      root.start > (root.binding.declared[0]?.end ?? Infinity) &&
      root.binding !== binding &&
      this.isOld(root)
    )
  }

  /** The first of the added statements that could change an old outcome. */
  risk(): Kind | undefined {
    for (const statement of this.added) {
      const found = riskOfAdding(statement, this)
      if (found) return found
    }
    return undefined
  }

  /** Go declares `err` again and again. That is harmless once the old statements are done with it. */
  private isFinishedError(name: Node, { mentions }: Binding): boolean {
    const isAdded = ({ start }: Node): boolean =>
      this.added.some((statement) => statement.start <= start && start < statement.end)
    return (
      name.text === 'err' && name.binds && mentions.every((mention) => mention.start <= name.start || isAdded(mention))
    )
  }

  private keepsRows(old: readonly Node[], now: readonly Node[]): boolean {
    const unpaired = groupBy(now.toReversed(), (row) => print(row, true))
    const isKept = (row: Node): boolean => {
      const rows: Node[] = unpaired.get(print(row, true)) ?? []
      const at = rows.findLastIndex((other) => this.attempt(() => this.same(row, other)))
      return at >= 0 && rows.splice(at, 1).length > 0
    }
    const keyOf = (row: Node): string[] => (row.type === 'pair' ? [print(row.kids[0] as Node)] : [])
    const keys = new Set(old.flatMap(keyOf))
    const isHarmless = (row: Node): boolean =>
      !keyOf(row).some((key) => keys.has(key)) &&
      !contains(row, (node) => !!stopOf(node) || (node.type === 'word' && /^(?:only|focus)$/i.test(node.text))) &&
      !riskOf(row, (name) => !!name.binding && this.isOld(name))
    return old.every(isKept) && [...unpaired.values()].flat().every(isHarmless)
  }

  private renames(): Map<string, string> {
    return this.context.memos.renames.get(this.old, this.now, () => new Map<string, string>())
  }

  private pair(a: Binding, b: Binding): boolean {
    if (this.partners.has(a) || this.partners.has(b)) return this.partners.get(a) === b
    if (slotOf(a) !== slotOf(b)) return false
    this.partners.set(a, b).set(b, a)
    return this.pairs.push([a, b]) > 0
  }

  private sameName(a: Node, b: Node): boolean {
    const isLocal = (file: Outline, name: Node): boolean =>
      !!name.binding &&
      !originOf(name) &&
      (!file.shared.has(name.binding.scope) ||
        /^(?:params|loop)$/.test(declarationOf(name.binding.declared[0] as Node).type))
    const locals = [isLocal(this.old, a), isLocal(this.now, b)]
    if (locals.every(Boolean))
      return (this.mayRename || a.text === b.text) && this.pair(a.binding as Binding, b.binding as Binding)
    if (haveSameSource(this.old, a, this.now, b, this.context)) return true
    const [before, after] = locals.includes(true)
      ? []
      : [this.definition('before', this.old, a), this.definition('after', this.now, b)]
    if (a.text !== b.text)
      return (
        !!before &&
        !!after &&
        this.isRename(a.text, b.text, () => compareDefinitions(before, after, this.context).length === 0)
      )
    if (before && after) this.indirect.push(...compareDefinitions(before, after, this.context))
    else {
      const [was, is] = [a, b].map(
        ({ binding }, side) => binding && placeOf({ file: side ? this.now : this.old, binding }),
      )
      const kind = originOf(b) ? 'name imported from elsewhere' : b.binding ? 'name shadowed' : 'definition removed'
      this.indirect.push({
        kind,
        weakens: isWeakening(kind) || this.leadsToStandIn(a, b),
        subject: a.text,
        before: was ?? { file: this.old, nodes: [] },
        after: is ?? { file: this.now, nodes: [] },
      })
    }
    return true
  }

  /** Whether a name of the product, or of the runner, now stands for code of the tests' own. */
  private leadsToStandIn(a: Node, b: Node): boolean {
    const isTestCode = (name: Node): boolean => this.context.isTestCode(originOf(name) ?? '')
    return RUNNER_FUNCTIONS.test(a.text) || (!!originOf(a) && !isTestCode(a) && isTestCode(b))
  }

  private definition(side: 'before' | 'after', file: Outline, name: Node): Defined | undefined {
    return name.binding && !originOf(name) ? { file, binding: name.binding } : this.context.follow(side, file, name)
  }

  /** A shared name was renamed if it is gone from the file, and one new name took its place everywhere. */
  private isRename(from: string, to: string, isSameDefinition: () => boolean): boolean {
    const renames = this.renames()
    if (renames.has(`<${from}`) || renames.has(`>${to}`)) return renames.get(`<${from}`) === to && isSameDefinition()
    const isShared = (file: Outline, name: string): boolean =>
      file.scopes.some(({ definitions }) => definitions.some(({ kids }) => kids[0]?.text === name))
    if (isShared(this.now, from) || isShared(this.old, to)) return false
    renames.set(`<${from}`, to).set(`>${to}`, from)
    if (isSameDefinition()) return true
    renames.delete(`<${from}`)
    renames.delete(`>${to}`)
    return false
  }
}

/** Compares with the names as they are, and only then with variables renamed. Gives the pairing that worked, or the last. */
export function pairUp(
  old: Outline,
  now: Outline,
  context: CodeContext,
  compare: (pairing: Pairing) => boolean,
): { pairing: Pairing; isKept: boolean } {
  const strict = new Pairing(old, now, context, false)
  if (compare(strict)) return { pairing: strict, isKept: true }
  const pairing = new Pairing(old, now, context, true)
  return { pairing, isKept: compare(pairing) }
}

/** What differs between two versions of a helper, a constant or a fixture, and in all that they name in turn. */
export function compareDefinitions(old: Defined, now: Defined, context: CodeContext): Difference[] {
  let isNew = false
  // The entry is there while it is being worked out, because a definition names itself.
  const found = context.memos.definitions.get(old.binding, now.binding, () => ((isNew = true), [] as Difference[]))
  if (!isNew) return found
  const [before, after] = [placeOf(old), placeOf(now)]
  const [was, is] = [before.nodes as Node[], after.nodes as Node[]]
  const { pairing, isKept } = pairUp(old.file, now.file, context, (one) => one.sameAll(was, is) && !one.risk())
  const isCode = was.some((node) => contains(node, ({ type }) => type === 'function'))
  const kind: Kind = is.length > was.length ? 'name redefined' : isCode ? 'helper changed' : 'shared value changed'
  found.push(
    ...(isKept ? new Set(pairing.indirect) : [{ kind, subject: old.binding.declared[0]?.text ?? '', before, after }]),
  )
  return found
}
