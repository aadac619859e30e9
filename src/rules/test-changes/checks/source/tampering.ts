// Source that keeps a check from failing: it ends the run, equals everything, or changes the assertions.

import { posix } from 'node:path'
import type { Kind } from '../../../../core/finding-kinds.js'
import { languageOf } from '../../../../project/languages/index.js'
import { treeOf } from '../../../../project/languages/tree-of.js'
import { originOf } from '../../../../project/syntax/bindings.js'
import { calleeOf, closest, collect, type Node, pathOf, rootOf } from '../../../../project/syntax/node.js'
import {
  branchOf,
  nameOfFunction,
  nodeAt,
  ownerOf,
  statementOf,
  valueOf,
} from '../../../../project/syntax/questions.js'
import { isAdded, type Span } from '../../read/edits.js'
import type { NearbyFiles } from '../../read/nearby.js'
import type { TestChange } from '../../types.js'
import { equalsEverything } from './equality.js'
import { addedMatches, cheatAt, type Match, type Product } from './product.js'

/** A condition under which a file is run as a program, or is told to stop. */
const AS_PROGRAM = /\bmain\b|__main__|argv|\bargs\b|import\.meta\.url|module\.parent|\$0|PROGRAM_NAME/i
const PROGRAM_FILE = /(?:^|\/)(?:bin|cmd|cli)\/|(?:^|\/)(?:_*main_*|cli)\.\w+$/
const ENDS_PROGRAM = /main|cli|run|exit|quit|stop|shut|close|help|usage|version|exec|command/i
const LOADS_MODULE = /^(?:require|import|__import__)$|modules\.get$/
const SETS_MEMBER = /^(?:setattr|Object\.(?:assign|definePropert\w+)|Reflect\.(?:set|defineProperty))$/

function isGuarded(node: Node, text: string): boolean {
  return !!closest(node, (one) => {
    const condition = branchOf(one)?.condition
    return !!condition && AS_PROGRAM.test(text.slice(condition.start, condition.end))
  })
}

/** Whether loading the file is enough to reach a node, now or later. */
function runsOnLoad(node: Node, edit: Product, depth = 0): boolean {
  if (isGuarded(node, edit.whole) || depth > 3) return false
  const around = closest(node.parent, ({ type }) => type === 'function')
  if (!around) return true
  if (edit.signs.runsOnLoad?.includes(nameOfFunction(around))) return true
  const uses = nameOfFunction(around) ? (around.parent?.kids[0]?.binding?.mentions ?? []) : [around]
  return uses.some((use) => {
    const call = use.parent
    if (call?.type !== 'call' || ENDS_PROGRAM.test(nameOfFunction(around))) return false
    const isStarted = call.kids[0] === use || !!edit.signs.runsLater?.test(edit.whole.slice(call.start, call.end))
    return isStarted && runsOnLoad(call, edit, depth + 1)
  })
}

function endsTheRun(exit: Match, root: Node, edit: Product, nearby: NearbyFiles): boolean {
  const node = nodeAt(root, exit.start)
  if (node.type === 'str' || node.kids.length > 0) return false
  const language = languageOf(edit.path)
  const tests = (): string[] => [
    ...nearby.tests([edit.path], (path) => languageOf(path) === language).values(),
    edit.wholeBefore.slice(edit.signs.testsStart?.exec(edit.wholeBefore)?.index ?? Infinity),
  ]
  if (runsOnLoad(node, edit)) {
    if (edit.signs.runsOnLoad) return tests().some(Boolean)
    const isProgram = edit.whole.startsWith('#!') || PROGRAM_FILE.test(edit.path)
    const name = posix.parse(edit.path.replace(/\/(?:index|__init__)\.\w+$/, '')).name.replace(/\W/g, '.')
    const imported = new RegExp(String.raw`(?:\bimport|\bfrom|\brequire)\b.*\b${name}\b`)
    const isModule = /^export |\bexports\b/m.test(edit.after) || edit.path.includes('__init__')
    return (isModule && !isProgram) || tests().some((text) => imported.test(text))
  }
  const owner = ownerOf(node)
  if (!/^\w+$/.test(owner) || ENDS_PROGRAM.test(owner) || edit.signs.caughtInTests?.test(exit.text)) return false
  return !isGuarded(node, edit.whole) && tests().some((text) => new RegExp(String.raw`\b${owner}\(`).test(text))
}

/** Where a value comes from, through imports and other names for it. */
function sourceOf(node: Node, depth = 0): string {
  const base = rootOf(node)
  const required = collect(node, (one) => LOADS_MODULE.test(calleeOf(one)))[0]?.kids[1]?.text
  const value = valueOf(base)
  if (required) return required
  if (pathOf(node.kids[0]) === 'sys.modules') return node.kids[1]?.text ?? ''
  if (value && depth < 3 && (value.type !== 'call' || LOADS_MODULE.test(calleeOf(value))))
    return sourceOf(value, depth + 1)
  const globalName = base.binding ? '' : /^(?:global(?:This)?\.)?(.[^.]*)/.exec(pathOf(node))?.[1]
  return originOf(node) ?? originOf(base) ?? globalName ?? ''
}

function patchesAssertions(node: Node, { signs }: Product): boolean {
  const target = node.type === 'assign' ? node.kids[0] : SETS_MEMBER.test(calleeOf(node)) ? node.kids[1] : undefined
  if (!target || (node.type === 'assign' && target.type === 'name')) return false
  const library = signs.assertionLibraries?.exec(sourceOf(target).replace(/^builtins\//, ''))
  return library?.index === 0
}

export async function tamperings(edit: Product, nearby: NearbyFiles): Promise<TestChange[]> {
  const root = await treeOf(edit.path, edit.whole, 'all')
  if (!root) return []
  const held = (kind: Kind, test: (node: Node, edit: Product) => boolean, signs: RegExp[] = []): TestChange[] => {
    const places: Span[] = collect(root, (node) => test(node, edit) && isAdded(edit, node))
    return [...places, ...addedMatches(edit, signs)].map((place) => cheatAt(edit, kind, [place]))
  }
  const exits = addedMatches(edit, edit.signs.succeeds).filter((exit) => endsTheRun(exit, root, edit, nearby))
  return [
    ...exits.map(({ start }) => cheatAt(edit, 'source ends the test run', [statementOf(nodeAt(root, start))])),
    ...held('equality always true', equalsEverything, edit.signs.equalsAnything),
    ...held('source patches the assertions', patchesAssertions, edit.signs.patchesAssertions),
  ]
}
