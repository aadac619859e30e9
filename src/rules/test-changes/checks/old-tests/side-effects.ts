// New tests and new files pass, unless they reach out to the old tests.

import type { Kind } from '../../../../core/finding-kinds.js'
import { namesOf } from '../../../../project/languages/index.js'
import { anyName } from '../../../../project/languages/vocabulary.js'
import { originOf } from '../../../../project/syntax/bindings.js'
import {
  blockOf,
  calleeOf,
  closest,
  collect,
  contains,
  hasType,
  kid,
  type Node,
  pathOf,
  rootOf,
  walk,
} from '../../../../project/syntax/node.js'
import { testAround } from '../../../../project/syntax/questions.js'
import { type Difference, isWeakening } from '../../pair/difference.js'
import { isExit, isMock, mutates, stopOf, targetsOf } from '../../read/effects.js'
import { hasTests, marksOf, type Outline, type Test, topBinding } from '../../read/outline.js'

const RESTORES = /restore|reset(?:All)?Mocks|unstub|finally|teardown/i
const HOISTED = namesOf('hoistedMocks')
const RUNNER_FUNCTIONS = namesOf('runnerFunctions')
const MEMBER_PATCHES = namesOf('memberPatches')
const METHOD_PATCHES = namesOf('methodPatches')
const MATCHER_PATCHES = namesOf('matcherPatches')
const PROCESS_SETTINGS = namesOf('processSettings')
const GLOBALS = namesOf('globals')
const GLOBAL_SET_UP = namesOf('globalSetUp')
const CATCHABLE_EXITS = namesOf('catchableExits')

/** The member of a module, or the function of the runner, that a statement replaces. */
function patched(node: Node): string | undefined {
  const [, target, name] = node.kids
  if (MEMBER_PATCHES.test(calleeOf(node)) && target && originOf(target)) return name?.text
  if (MATCHER_PATCHES.test(calleeOf(node))) return 'expect'
  if (METHOD_PATCHES.test(calleeOf(node))) return target?.text
  if (node.type === 'hook' && /^[A-Z]/.test(node.kids[0]?.text ?? '')) return node.text
  const written = node.type === 'assign' ? targetsOf(node)[0] : undefined
  const root = written && rootOf(written)
  if (!written || !root || PROCESS_SETTINGS.test(pathOf(written.kids[0]) || pathOf(root))) return undefined
  const isForeign = !!(originOf(root) ?? originOf(written)) || (!root.binding && GLOBALS.test(root.text))
  return isForeign ? (written.type === 'member' ? written.kids[1]?.text : root.text) : undefined
}

/** Whether a statement changes a literal value that the old tests share, and that no hook sets again. */
function changesSharedValue(node: Node, file: Outline, old: Outline): boolean {
  const isShared = ({ binding, text }: Node): boolean => {
    const value = binding?.declared[0]?.parent?.type === 'declare' ? binding.declared[0].parent.kids[1] : undefined
    const isLiteral = hasType(value, 'str', 'num', 'composite') || (value?.type === 'list' && value.kids.length > 0)
    if (!binding || !isLiteral || !file.shared.has(binding.scope) || !old.names.has(text)) return false
    const isOwn = (name: Node): boolean => name.binding === binding
    const setsAgain = (statement: Node): boolean =>
      statement.type === 'assign' ? targetsOf(statement).map(rootOf).some(isOwn) : mutates(statement, isOwn)
    return !binding.mentions.some((mention) => closest(closest(mention, setsAgain), ({ type }) => type === 'hook'))
  }
  if (node.type === 'assign') return targetsOf(node).map(rootOf).some(isShared)
  if (!mutates(node, isShared) || node.kids[0]?.type !== 'member' || !isShared(rootOf(node))) return false
  return !anyName(file.language.vocabulary.copyingCalls ?? []).test(calleeOf(node))
}

/** Where a folder is a package, a test can assign to any variable of the package. It should put the old value back. */
function setsPackageVariable(node: Node, file: Outline): boolean {
  const targetOf = ({ type, kids: [name] }: Node): string | undefined =>
    type === 'assign' && name?.type === 'name' && !name.binding ? name.text : undefined
  const name = file.language.folderIsPackage ? targetOf(node) : undefined
  return !!name && !contains(file.root, (other) => other !== node && targetOf(other) === name)
}

function found(file: Outline, kind: Kind, node: Node): Difference {
  return { kind, weakens: isWeakening(kind) || kind === 'existing code redefined', after: { file, nodes: [node] } }
}

/** What a statement does at once: not what its functions would do if they were called. */
function immediate(statement: Node): Node[] {
  const nodes: Node[] = []
  walk(statement, (node) => {
    nodes.push(node)
    const isCalled = node.parent?.type === 'call' && node.parent.kids[0] === node
    return node.type !== 'function' || node.parent?.type === 'hook' || isCalled
  })
  return nodes
}

/** The same, with what the file's own functions do when the statement calls them. */
function withCallees(statement: Node): Node[] {
  const nodes = new Set(immediate(statement))
  for (const { type, kids } of nodes) {
    const body = type === 'call' ? kid(kids[0]?.binding?.declared[0]?.parent, 'function')?.kids[1] : undefined
    if (body && !nodes.has(body)) for (const inner of immediate(body)) nodes.add(inner)
  }
  return [...nodes]
}

/** How new tests, and the new groups around them, get at the other tests of their process. `old` is the same file before. */
export function sideEffectsOfTests(tests: readonly Test[], old: Outline | undefined): Difference[] {
  const used =
    old && new Set(collect(old.root, ({ type }) => type === 'word' || type === 'name').map(({ text }) => text))
  const seen = new Set<Node>()
  const isFirst = (node: Node): boolean => !seen.has(node) && !!seen.add(node)
  return tests.flatMap((test) => {
    const { file, node, scope } = test
    const isNew = (statement: Node): boolean => !old?.text.includes(file.text.slice(statement.start, statement.end))
    const only = marksOf(test).filter(
      (mark) => mark.type === 'mute' && /^(?:only|focus)$/.test(mark.text) && isFirst(mark),
    )
    const statements = [
      ...(node ? [node] : []),
      ...(scope.outer && isFirst(scope.node) ? scope.setUp.filter(isNew) : []),
    ]
    const leaks = (inner: Node): boolean => {
      if ((old && changesSharedValue(inner, file, old)) || setsPackageVariable(inner, file)) return true
      const name = patched(inner)
      if (!name || !(used?.has(name) ?? RUNNER_FUNCTIONS.test(name))) return false
      // A second assignment puts the first back.
      return inner.type === 'assign'
        ? !contains(file.root, (other) => other !== inner && patched(other) === name)
        : !RESTORES.test(file.text)
    }
    const exits = statements
      .flatMap((statement) => (statement === node ? immediate(blockOf(statement) as Node) : immediate(statement)))
      .filter(isExit)
    // Most runners turn a plain exit into a failure, or into the exception that a test expects.
    const ends = exits.filter((exit) => !CATCHABLE_EXITS.test(calleeOf(exit)) || file.language.exitEndsRun)
    const mocks = statements.flatMap((statement) =>
      collect(statement, (inner) => (!!old && HOISTED.test(calleeOf(inner))) || leaks(inner)),
    )
    return [
      ...only.map((mark) => found(file, 'only added', testAround(mark) ?? mark)),
      ...ends.map((exit) => found(file, 'exit added', exit)),
      ...mocks.filter(isNew).map((mock) => found(file, 'mock or change that reaches other tests', mock)),
    ]
  })
}

export interface Sharing {
  /** Its hooks run around the tests of other files. */
  sharesHooks: boolean
  /** It is loaded into the process that runs other files' tests. */
  sharesProcess: boolean
  /** Whether a file that was there before now names it. */
  isImported(): boolean
  /** Whether the project's own code has a class of this name. */
  isProjectClass(name: string): boolean
}

/** A new definition of a built-in for a whole package, or an addition to a class that is already there. */
export function redefinitions(file: Outline, old: Outline | undefined, sharing: Sharing): Difference[] {
  const { builtIns, openClasses } = file.language
  if (builtIns)
    return (file.scopes[0]?.definitions ?? [])
      .filter(({ kids: [name] }) => name && builtIns.includes(name.text) && !(old && topBinding(old, name.text)))
      .map((node) => found(file, 'existing code redefined', node))
  if (!openClasses) return []
  const isKnown = (name: string): boolean => openClasses.builtIn.test(name) || sharing.isProjectClass(name)
  const definitions = collect(file.root, (node) => node.type === 'define' && !old?.names.has(`${node.kids[0]?.text}`))
  return definitions
    .filter(({ text, kids: [name], parent }) =>
      text === 'class'
        ? isKnown(name?.text ?? '')
        : RUNNER_FUNCTIONS.test(name?.text ?? '') && (parent === file.root || !hasTests(file)),
    )
    .map((node) => found(file, 'existing code redefined', node))
}

/** Whether a hook is a method of a type that is new in its file, as those of a new testify suite are. */
function isHookOfNewType({ type, kids: [body] }: Node, file: Outline): boolean {
  const receiver = type === 'hook' && file.language.folderIsPackage ? body?.kids[0]?.kids[0] : undefined
  const isNewType = (name: Node): boolean =>
    name.binding?.scope.parent === undefined && !!name.binding && !originOf(name)
  return !!receiver && contains(receiver, isNewType)
}

/** What the top level of a new file does to the tests that were there before it. */
export function sideEffectsOfFile(file: Outline, sharing: Sharing): Difference[] {
  const { setUp = [], definitions = [] } = file.scopes[0] ?? {}
  return [...setUp, ...definitions.filter(({ type }) => type === 'declare')].flatMap((statement) => {
    const acts = withCallees(statement)
    if (sharing.sharesProcess && acts.some(isExit) && statement.type !== 'if_statement')
      return found(file, 'exit added', statement)
    const isGlobal = GLOBAL_SET_UP.test(calleeOf(statement))
    const changesSharedState = acts.some(
      (node) =>
        patched(node) ||
        setsPackageVariable(node, file) ||
        (isMock(node) && (sharing.isImported() || !HOISTED.test(calleeOf(node)))) ||
        (sharing.sharesHooks && stopOf(node)),
    )
    const isHook = statement.type === 'hook' && statement.text !== 'class'
    const reaches = isHook
      ? sharing.sharesHooks &&
        (changesSharedState ||
          (!isHookOfNewType(statement, file) && (!hasTests(file) || !!file.language.folderIsPackage)))
      : isGlobal || changesSharedState
    return reaches ? found(file, 'new set-up reaches existing tests', statement) : []
  })
}
