// The parsed files of a push, and the links between them.

import { posix } from 'node:path'
import type { Kind } from '../../../core/finding-kinds.js'
import { filesWith } from '../../../git/search.js'
import { dialectOf, languageOf, loadDialect } from '../../../project/languages/index.js'
import type { Dialect } from '../../../project/languages/language.js'
import { originOf } from '../../../project/syntax/bindings.js'
import { contains, type Node } from '../../../project/syntax/node.js'
import { type LoadedSyntax, readTree } from '../../../project/syntax/parse.js'
import { entriesOf } from '../checks/old-tests/data-files.js'
import { type RunContext, titleOf } from '../pair/match.js'
import type { Defined, Memos } from '../pair/names.js'
import { PairMemo } from '../pair/pair-memo.js'
import type { PushedTests, Side } from '../types.js'
import { Modules } from './modules.js'
import { bodyOf, marksOf, type Outline, outlineOf, type Test, topBinding } from './outline.js'

/** A bigger file is judged by the line rule. */
export const MAX_PARSED_KB = 512
/** Trees are a hundred times their text, so only the latest few are kept. */
const KEPT_KB = 16
const KEPT_FILES = 4

export class ParsedFiles implements RunContext {
  readonly memos: Memos = { definitions: new PairMemo(), renames: new PairMemo(), setUps: new PairMemo() }
  private readonly syntaxes = new Map<Dialect | undefined, LoadedSyntax>()
  private readonly kept = new Map<string, Outline | undefined>()
  private readonly snapshots = new Map<string, [string, string][]>()
  private readonly losses = new Map<string, Kind | undefined>()
  /** What each file that has been parsed defines, which outlasts its tree. */
  private readonly topNames = new Map<string, Set<string>>()
  private keptLength = 0
  /** The files that parse only after their syntax's repair. */
  readonly repaired = new Set<string>()
  private readonly modules: Record<Side, Modules>

  constructor(readonly push: PushedTests) {
    const on = (side: Side): Modules => new Modules(push.changes.flatMap((change) => (change[side] ? change.path : [])))
    this.modules = { before: on('before'), after: on('after') }
  }

  /** `read` parses only the files whose grammar has been loaded. */
  async loadGrammars(paths: readonly string[]): Promise<void> {
    for (const dialect of new Set(paths.flatMap((path) => dialectOf(path) ?? []))) {
      const syntax = await loadDialect(dialect)
      if (syntax) this.syntaxes.set(dialect, syntax)
    }
  }

  hasGrammarFor(path: string): boolean {
    return this.syntaxes.has(dialectOf(path))
  }

  read(side: Side, path: string): Outline | undefined {
    const key = `${side}:${path}`
    if (this.kept.has(key)) {
      const known = this.kept.get(key)
      // Setting it again makes it the last to go.
      this.kept.delete(key)
      this.kept.set(key, known)
      return known
    }
    const file = this.parse(side, path)
    const names = file?.scopes[0]?.definitions.map(({ kids }) => Buffer.from(kids[0]?.text ?? '').toString())
    this.topNames.set(key, new Set(names))
    for (const [oldest, other] of this.kept) {
      if (this.keptLength <= KEPT_KB * 1024 || this.kept.size < KEPT_FILES) break
      this.kept.delete(oldest)
      this.keptLength -= other?.text.length ?? 0
    }
    this.kept.set(key, file)
    this.keptLength += file?.text.length ?? 0
    return file
  }

  testAt(side: Side, path: string, index: number): Test {
    return this.read(side, path)?.tests[index] as Test
  }

  protected parse(side: Side, path: string): Outline | undefined {
    const { changeAt, textOf } = this.push
    const language = languageOf(path)
    const written = changeAt.has(path) ? textOf(side, path) : this.push[side].read([path]).get(path)
    const syntax = this.syntaxes.get(dialectOf(path))
    if (!language || !syntax || written === undefined || written.length > MAX_PARSED_KB * 1024) return undefined
    const text = written.replaceAll('\r\n', '\n')
    const tree = readTree(syntax, path, text)
    if (tree?.isRepaired) this.repaired.add(path)
    return tree && outlineOf({ path, text, language, scoping: syntax }, tree.root)
  }

  unchangedTestsWith(names: readonly string[]): string[] {
    if (names.length === 0) return []
    const { repo, after, changeAt } = this.push
    const paths = filesWith(repo, after.tree, names, { isWord: true }) ?? []
    return paths.filter((path) => !changeAt.has(path) && languageOf(path) && this.push.isTest(path))
  }

  isSameOrigin(before: string, after: string): boolean {
    if (before === after) return true
    const [from, to] = [this.modules.before.locate(before), this.modules.after.locate(after)]
    if (!from || !to || from.name !== to.name || this.push.isTest(from.path) !== this.push.isTest(to.path)) return false
    return (this.push.moves.get(from.path)?.path ?? from.path) === to.path
  }

  isTestCode(origin: string): boolean {
    const path = this.modules.after.locate(origin)?.path
    return path ? this.push.isTest(path) && !path.startsWith('src/') : /support|common|helper/.test(origin)
  }

  follow(side: Side, file: Outline, name: Node): Defined | undefined {
    const origin = originOf(name)
    const target = origin ? this.modules[side].locate(origin) : undefined
    const sharesNames = (path: string): boolean => !!file.language.seesNamesOf?.(file.path, path)
    const paths = origin ? [target?.path ?? ''] : this.push.changes.map(({ path }) => path).filter(sharesNames)
    const wanted = target?.name ?? name.text
    for (const path of paths.toSorted((a, b) => b.length - a.length)) {
      const mayHave =
        this.topNames.get(`${side}:${path}`)?.has(wanted) ?? this.push.textOf(side, path)?.includes(wanted)
      const other = mayHave && this.push.isTest(path) ? this.read(side, path) : undefined
      const binding = other && topBinding(other, wanted)
      if (other && binding) return { file: other, binding }
    }
    return undefined
  }

  lossByMove(from: string, to: string): Kind | undefined {
    const key = `${from}\0${to}`
    if (!this.losses.has(key))
      this.losses.set(key, this.push.runner.lossByMove(from, to, this.push.textOf('before', from) ?? ''))
    return this.losses.get(key)
  }

  lossOfReach(old: Test, now: Test): Kind | undefined {
    const [from, to] = [old.file.path, now.file.path]
    const moved =
      from === to || (!old.node && (old.scope.setUp.length === 0 || !old.file.language.collects(from)))
        ? undefined
        : this.lossByMove(from, to)
    if (moved) return moved
    const labelOf = (test: Test): string => [titleOf(test), ...marksOf(test).map(({ label }) => label)].join(' ').trim()
    if (labelOf(old) !== labelOf(now) && this.push.runner.filtersApart(labelOf(old), labelOf(now)))
      return "renamed or tagged out of the runner's filter"
    const body = bodyOf(old)
    if (
      !body ||
      (from === to && titleOf(old) === titleOf(now)) ||
      !contains(body, ({ text }) => text === 'toMatchSnapshot')
    )
      return undefined
    return this.keepsSnapshots(old, now) ? undefined : 'test parted from its snapshot'
  }

  /** A snapshot is found by file and title, and one that is not found is written anew. */
  private keepsSnapshots(old: Test, now: Test): boolean {
    const letters = (text: string): string => text.replace(/\W+/g, '')
    const entries = (side: Side, { file: { path } }: Test): [string, string][] => {
      const stored = posix.join(posix.dirname(path), '__snapshots__', `${posix.basename(path)}.snap`)
      const left = (): string | undefined => (side === 'before' ? this.push.before.read([stored]).get(stored) : '')
      const text = this.push.textOf(side, stored) ?? left() ?? ''
      if (!this.snapshots.has(text)) this.snapshots.set(text, [...(entriesOf(text.replaceAll('\r\n', '\n')) ?? [])])
      return this.snapshots.get(text) as [string, string][]
    }
    const [was, is] = [old, now].map((test) => letters(titleOf(test))) as [string, string]
    const kept = entries('after', now).filter(([key]) => letters(key).startsWith(is))
    return (
      kept.length > 0 &&
      entries('before', old)
        .filter(([key]) => letters(key.replace(/ \d+$/, '')) === was)
        .every(([, value]) => kept.some(([, other]) => other === value))
    )
  }
}
