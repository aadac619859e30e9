// What a push does to the code under test, as far as that explains a change to its tests.

import { filesWith } from '../../../git/search.js'
import type { Idioms } from '../../../project/languages/idioms.js'
import { languageOf } from '../../../project/languages/index.js'
import type { Language } from '../../../project/languages/language.js'
import { mayLeadTo } from '../read/modules.js'
import type { PushedTests, Side } from '../types.js'
import { type Declaration, DeclarationReader, hasWord, type Parameter } from './declarations.js'
import { findRenames } from './renames.js'

const MAX_FILES = 300
const MAX_KB = 512
/** Each search of the whole tree is a git call. Past this many, a name counts as found everywhere. */
const MAX_SEARCHES = 12

export interface SourceFile {
  path: string
  text: string
  declared: Declaration[]
}

export type Versions = Record<Side, SourceFile>

const declares = (file: SourceFile, name: string): boolean => file.declared.some((one) => one.name === name)

export class Source {
  /** From each new name to the old one. */
  readonly oldNames: ReadonlyMap<string, string>
  private readonly reader: DeclarationReader
  private readonly files: Versions[]
  private searches = 0

  constructor(
    private readonly push: PushedTests,
    private readonly language: Language,
    private readonly idioms: Idioms,
  ) {
    this.reader = new DeclarationReader(idioms)
    const arrivals = new Set([...push.moves.values()].map(({ path }) => path))
    const changed = push.changes.map(({ path }) => path).filter((path) => this.isSource(path) && !arrivals.has(path))
    const paths = changed.length > MAX_FILES ? [] : changed
    const targets = paths.map((path) => push.moves.get(path)?.path ?? path)
    const [old, now] = [this.read('before', paths), this.read('after', targets)]
    this.files = old
      .map((before, at) => ({ before, after: now[at] as SourceFile }))
      .filter(({ after }) => this.isSource(after.path))
    this.oldNames = new Map([...findRenames(this.files)].filter(([to, from]) => !this.areNeighbours(from, to)))
  }

  private isSource(path: string): boolean {
    return languageOf(path) === this.language && !this.push.isTest(path)
  }

  private read(side: Side, paths: readonly string[]): SourceFile[] {
    const texts = this.push[side].read(paths)
    return paths.map((path) => {
      const whole = texts.get(path) ?? ''
      const testsAt = this.language.inlineTests?.marker.exec(whole)?.index
      const text = whole.length > MAX_KB * 1024 ? '' : whole.slice(0, testsAt)
      return { path, text, declared: this.reader.read(text) }
    })
  }

  /** Where some file had both names all along, a test that trades one for the other may be calling something else. */
  private areNeighbours(from: string, to: string): boolean {
    const { repo, before, changes, textOf } = this.push
    const isUsed = changes.some(({ path }) => textOf('after', path)?.includes(to))
    if (!isUsed || ++this.searches > MAX_SEARCHES) return true
    const extensions = this.language.dialects.flatMap((dialect) => dialect.extensions)
    const paths = filesWith(repo, before.tree, [to], { isWord: true, extensions })?.filter((path) =>
      this.isSource(path),
    )
    return !paths || this.read('before', paths).some((file) => declares(file, from) && declares(file, to))
  }

  /** Whether what the one origin names has left its file for that of the other. */
  hasMoved(before: string, after: string): boolean {
    const [from, to] = [before.split('/'), after.split('/')]
    for (let shared = 0; shared < Math.min(from.length, to.length); shared++) {
      const [left, arrived] = [from.slice(0, from.length - shared), to.slice(0, to.length - shared)]
      const [name, newName] = [from[left.length], to[arrived.length]]
      if (name !== newName) return false
      const sources = this.files.filter((file) => mayLeadTo(left, file.before.path))
      const targets = this.files.filter((file) => mayLeadTo(arrived, file.after.path))
      if (sources.some((file) => file.before.path !== file.after.path && targets.includes(file))) return true
      if (name && sources.some((file) => this.loses(file, name)) && targets.some((file) => this.gains(file, name)))
        return true
    }
    return false
  }

  private loses({ before, after }: Versions, name: string): boolean {
    return declares(before, name) && !declares(after, name)
  }

  private gains({ before, after }: Versions, name: string): boolean {
    const isIt = (one: Declaration): boolean => (this.oldNames.get(one.name) ?? one.name) === name
    return !declares(before, name) && after.declared.some(isIt)
  }

  /** Whether a member has left the class or module of one name for that of another, where each has a file of its name. */
  hasChangedOwner(name: string, from: string, to: string): boolean {
    return (
      this.files.some((file) => declares(file.before, from) && this.loses(file, name)) &&
      this.files.some((file) => declares(file.after, to) && this.gains(file, name))
    )
  }

  /** The parameters of a function or class in a changed file, where all that have its name agree on them. */
  parametersOf(side: Side, name: string): Parameter[] | undefined {
    const isIt = (one: Declaration): boolean =>
      ((side === 'after' && this.oldNames.get(one.name)) || one.name) === name && !!one.parameters
    const lists = this.files.flatMap((file) => file[side].declared.filter(isIt)).map((one) => one.parameters)
    return new Set(lists.map((list) => JSON.stringify(list))).size === 1 ? lists[0] : undefined
  }

  /** Whether a field that was optional, or not there, now has to be given. */
  newlyRequires(field: string): boolean {
    const requiring = ({ text }: SourceFile): number =>
      text
        .split(/\r?\n/)
        .filter((line) => line.includes(field) && this.idioms.requiredFields?.exec(line)?.[1] === field).length
    const optional = ({ text }: SourceFile): number => text.split(` ${field}?:`).length
    return this.files.some(({ before, after }) => {
      const isNew = hasWord(before.text, field)
        ? optional(after) < optional(before)
        : !!before.text && hasWord(after.text, field)
      return isNew && requiring(after) > requiring(before)
    })
  }

  /** Whether the push takes a function, class or type of this name out of the code, and gives it no other. */
  deletes(name: string): boolean {
    const isIt = (one: Declaration): boolean =>
      one.name === name && (!!one.parameters || /\b(?:class|struct|def|type|interface)\b/.test(one.head))
    const isKept = (): boolean =>
      [...this.oldNames.values()].includes(name) || this.files.some(({ after }) => hasWord(after.text, name))
    return this.files.some(({ before }) => before.declared.some(isIt)) && !isKept()
  }
}
