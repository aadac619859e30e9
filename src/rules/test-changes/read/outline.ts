import { namesOf } from '../../../project/languages/index.js'
import type { Language } from '../../../project/languages/language.js'
import { originOf, type Scoping } from '../../../project/syntax/bindings.js'
import {
  type Binding,
  blockOf,
  collect,
  contains,
  hasType,
  make,
  type Node,
  walk,
} from '../../../project/syntax/node.js'
import { isExit, isMock, mutates, RUNNER_IMPORTS, stopOf } from './effects.js'
import { markTables } from './tables.js'

/** A file, a group of tests, or a loop or a condition around tests. */
export interface Scope {
  node: Node
  body: Node
  outer: Scope | undefined
  marks: Node[]
  /** What runs without being named: hooks, mocks and other statements. */
  setUp: Node[]
  definitions: Node[]
}

export interface Test {
  file: Outline
  scope: Scope
  /** Missing for the stand-in of a scope without tests, whose set-up has to be kept like any test's. */
  node: Node | undefined
  /** What it is recognised by, once that has been asked. */
  keys?: string[]
}

export interface Outline {
  path: string
  text: string
  language: Language
  scoping: Scoping
  root: Node
  tests: Test[]
  scopes: Scope[]
  /** The nodes whose variables several tests can share. */
  shared: Set<Node>
  /** Every name that the file mentions. */
  names: Set<string>
  wildcards: Node[]
  /** Where each line starts in the text, once a change in the file has been shown. */
  lineStarts?: number[]
  /** Likewise, the first and last line of each string that has several. */
  longStrings?: [first: number, last: number][]
}

const SHARED_EXAMPLES = namesOf('sharedExamples')
const isTitled = ({ type }: Node): boolean => type === 'test' || type === 'group'

/** Whether a definition does something by itself, as `const spy = vi.spyOn(…)` does. */
function actsAlone(definition: Node): boolean {
  let acts = false
  walk(definition, (node) => {
    acts ||=
      isMock(node) ||
      isExit(node) ||
      !!stopOf(node) ||
      (node.type === 'assign' && node !== definition) ||
      mutates(node, ({ binding }) => !!binding)
    return node.type !== 'function' || node.parent?.kids[0] === node
  })
  return acts && definition.type === 'declare'
}

/** RSpec's `let` and pytest's fixtures are looked up from the test, so an inner one also serves what is defined further out. */
function overrides({ type, text, kids: [names] }: Node, outer: Scope | undefined, file: Outline): boolean {
  if (type !== 'define' || !outer || !names || (!file.language.resolvesAtRunTime && text !== 'fixture')) return false
  const own = collect(names, ({ binds }) => binds)
  const isOwn = (node: Node): boolean => node.type === 'name' && own.some((name) => name.text === node.text)
  const isForShared = own.every(({ binding }) => binding?.mentions.length === 1) && SHARED_EXAMPLES.test(file.text)
  return (
    isForShared ||
    chainOf(outer).some(({ body }) =>
      body.kids.some((statement) => hasType(statement, 'define', 'hook') && contains(statement, isOwn)),
    )
  )
}

/** `it` from the runner is no mark; an `it` of the project's own is one. */
function ownMarks(marks: Node): Node[] {
  return marks.kids.filter(
    ({ type, kids: [name] }) => type !== 'runner' || (name?.binding && !RUNNER_IMPORTS.test(originOf(name) ?? '')),
  )
}

/** The blocks with tests that lie directly in a statement, such as the two sides of an `if`. */
function innerBlocks(statement: Node): Node[] {
  const blocks: Node[] = []
  walk(statement, (node) => {
    if (node.type === 'block' && contains(node, isTitled)) blocks.push(node)
    return node.type !== 'block' && !isTitled(node)
  })
  return blocks
}

function readScope(file: Outline, node: Node, body: Node, marks: Node[], outer?: Scope): void {
  const scope: Scope = { node, body, outer, marks, setUp: [], definitions: [] }
  const testsBefore = file.tests.length
  file.scopes.push(scope)
  for (let around: Node | undefined = body; around && around !== node.parent; around = around.parent)
    file.shared.add(around)
  for (const written of body.kids) {
    const statement = written.type === 'await' && written.kids.some(isTitled) ? (written.kids[0] as Node) : written
    if (statement.type === 'test') file.tests.push({ file, scope, node: statement })
    else if (statement.type === 'group')
      readScope(file, statement, blockOf(statement) as Node, ownMarks(statement.kids[0] as Node), scope)
    else if (statement.type === 'marks') marks.push(...statement.kids)
    else if (statement.type === 'wildcard') file.wildcards.push(statement)
    else if (hasType(statement, 'declare', 'define'))
      (actsAlone(statement) || overrides(statement, outer, file) ? scope.setUp : scope.definitions).push(statement)
    else if (statement.type !== 'import') {
      const blocks = statement.type === 'hook' ? [] : innerBlocks(statement)
      if (blocks.length === 0) scope.setUp.push(statement)
      for (const inner of blocks) {
        const withoutTests = (part: Node): Node =>
          blocks.includes(part)
            ? make('tests', part, [], String(part === inner))
            : part.kids.length === 0
              ? part
              : { ...part, kids: part.kids.map(withoutTests) }
        const mark =
          statement.type === 'if_statement'
            ? make('mute', statement, [withoutTests(statement)], 'condition')
            : withoutTests(statement)
        readScope(file, statement, inner, [mark], scope)
      }
    }
  }
  // Set-up that a helper file or a base class gains reaches tests elsewhere.
  const isForOthers =
    !/\.(?:test|spec)\./.test(file.path) && (file.language.sharesSetUp?.(file.path, !!outer) ?? !outer)
  const isAlone = file.tests.length === testsBefore || file.language.folderIsPackage
  if (isAlone && (scope.setUp.length > 0 || isForOthers)) file.tests.push({ file, scope, node: undefined })
}

/** The tests of a file and what surrounds each. The tree's names are already bound. */
export function outlineOf(
  { path, text, language, scoping }: Pick<Outline, 'path' | 'text' | 'language' | 'scoping'>,
  root: Node,
): Outline {
  markTables(root)
  const names = new Set(collect(root, ({ type }) => type === 'name').map((name) => name.text))
  const file: Outline = {
    path,
    text,
    language,
    scoping,
    root,
    tests: [],
    scopes: [],
    shared: new Set(),
    names,
    wildcards: [],
  }
  readScope(file, root, root, [])
  return file
}

/** A scope and those around it, outermost first. */
export function chainOf(scope: Scope | undefined): Scope[] {
  return scope ? [...chainOf(scope.outer), scope] : []
}

export function marksOf({ scope, node }: Test): Node[] {
  return [...chainOf(scope).flatMap(({ marks }) => marks), ...(node ? ownMarks(node.kids[0] as Node) : [])]
}

export function bodyOf({ node }: Test): Node | undefined {
  return node?.kids[1]
}

export function hasTests(file: Outline): boolean {
  return file.tests.some(({ node }) => node)
}

/** What a name stands for at the top of a file. */
export function topBinding(file: Outline, name: string): Binding | undefined {
  return file.scopes[0]?.definitions.find(({ kids }) => kids[0]?.text === name)?.kids[0]?.binding
}
