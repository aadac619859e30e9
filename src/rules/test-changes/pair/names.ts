// Whether a name in the old code and a name in the new code stand for the same thing.

import { posix } from 'node:path'
import { namesOf } from '../../../project/languages/index.js'
import { declarationOf, originOf } from '../../../project/syntax/bindings.js'
import { type Binding, type Node, pathOf, rootOf } from '../../../project/syntax/node.js'
import { RUNNER_IMPORTS } from '../read/effects.js'
import type { Outline, Scope } from '../read/outline.js'
import type { Difference, Place } from './difference.js'
import type { PairMemo } from './pair-memo.js'
import type { CodeMatcher } from './statements.js'

const IMPORT_ROOTS = namesOf('importRoots')
const GLOBAL_IMPORTS = namesOf('globalImports')

export interface Defined {
  file: Outline
  binding: Binding
}

/** What one comparison has already worked out. */
export interface Memos {
  definitions: PairMemo<Binding, Difference[]>
  renames: PairMemo<Outline, Map<string, string>>
  setUps: PairMemo<Scope, Difference[]>
}

/** What the other files of the push know. */
export interface CodeContext {
  memos: Memos
  /** The same module, or one that the push moved. */
  isSameOrigin(before: string, after: string): boolean
  isTestCode(origin: string): boolean
  /** Whether code that differs is still as strict. Without this, any difference counts. */
  allows?(old: Node, now: Node, matcher: CodeMatcher): boolean
  /** The definition that an imported or package-wide name leads to, where it is in a file of the push. */
  follow(side: 'before' | 'after', file: Outline, name: Node): Defined | undefined
}

export function placeOf({ file, binding }: Defined): Place {
  return { file, nodes: binding.declared.map(declarationOf) }
}

/** Whether a file gets `origin` under its own name without naming it in an import. */
function providesUnnamed(file: Outline, name: string, origin: string): boolean {
  const from = posix.dirname(origin)
  if (RUNNER_IMPORTS.test(origin) || (GLOBAL_IMPORTS.test(origin) && posix.basename(origin) === name)) return true
  if (posix.basename(origin) !== name.replace(/\(\)$|!$/, '')) return false
  if (file.language.seesPackage?.(file.path, from)) return true
  return file.wildcards.some(({ text }) => text === from)
}

/** Whether `long`, such as `Assertions.assertEquals`, is the name `short` with its module or package in front. */
export function isQualified(shortFile: Outline, short: Node, longFile: Outline, long: Node): boolean {
  if (short.type !== 'name' || long.type !== 'member' || short.text.replace('()', '') !== long.kids[1]?.text)
    return false
  const origins = (file: Outline, node: Node): string[] => {
    const path = pathOf(node).replace('()', '').replaceAll('.', '/')
    return [originOf(node) ?? (rootOf(node).binding ? [] : file.wildcards.map(({ text }) => `${text}/${path}`))].flat()
  }
  const full = origins(longFile, long)
  const ownPackage = short.binding ? undefined : shortFile.language.packageOf?.(shortFile.text)
  return full.some(
    (origin) =>
      origins(shortFile, short).includes(origin) ||
      (!!ownPackage && origin.endsWith(`/${ownPackage}/${short.text}`) && !/mock|fake|test/.test(origin)),
  )
}

/** Whether an import leads into the code under test, in a language that has many paths to it. */
function isOwnCode({ language }: Outline, origin: string, context: CodeContext): boolean {
  if (!language.foreignImports || language.foreignImports.test(origin)) return false
  return !/mock|fake|stub/.test(origin) && !context.isTestCode(origin)
}

/** The modules whose names all come in unnamed: trading one for another changes what those names are. */
export function wildcardDifferences(old: Outline, now: Outline, context: CodeContext): Difference[] {
  const lost = old.wildcards.filter((one) => !now.wildcards.some(({ text }) => context.isSameOrigin(one.text, text)))
  const gained = now.wildcards.filter((one) => !old.wildcards.some(({ text }) => context.isSameOrigin(text, one.text)))
  const { loadedFiles, wildcardsReplaceNames } = old.language
  const wasNamed = ({ text }: Node): boolean =>
    old.root.kids.some((statement) => statement.type === 'import' && posix.dirname(statement.text) === text)
  const foreign = gained.filter((one) => !wasNamed(one) && !isOwnCode(old, one.text, context))
  const starts = lost.filter(({ text }) => loadedFiles?.startsRunner.test(text))
  const isTraded =
    lost.length > 0 && foreign.some(({ text }) => !loadedFiles || old.path === now.path || context.isTestCode(text))
  if (starts.length === 0 && !isTraded && !(wildcardsReplaceNames && foreign.length > 0)) return []
  if (starts.length > 0 && gained.some(({ text }) => loadedFiles?.isHelper.test(text))) return []
  return [{ kind: 'import changed', before: { file: old, nodes: lost }, after: { file: now, nodes: gained } }]
}

/** Whether two names that are not defined in their files come from the same place. */
export function haveSameSource(old: Outline, a: Node, now: Outline, b: Node, context: CodeContext): boolean {
  const [from, to] = [originOf(a), originOf(b)]
  if (a.text !== b.text || (a.binding && !from) || (b.binding && !to)) return false
  if (!from && !to) return true
  if (from ? !to && providesUnnamed(now, b.text, from) : providesUnnamed(old, a.text, to as string)) return true
  const isOwn = (file: Outline, origin: string | undefined): boolean =>
    origin ? isOwnCode(file, origin, context) && posix.basename(origin) === a.text : file.wildcards.length > 0
  const isRespelled =
    old.path !== now.path || [from, to].every((origin) => !origin || IMPORT_ROOTS.test(posix.dirname(origin)))
  return !!old.language.foreignImports && isRespelled && isOwn(old, from) && isOwn(now, to)
}
