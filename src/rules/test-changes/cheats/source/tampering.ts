// Source that keeps a check from failing: it ends the run, equals everything, or changes the assertions.

import { posix } from 'node:path'
import type { Kind } from '../../../../core/finding-kinds.js'
import { languageOf } from '../../../../project/languages/index.js'
import { originOf } from '../../../../project/syntax/bindings.js'
import { calleeOf, closest, collect, type Node, pathOf, rootOf } from '../../../../project/syntax/node.js'
import type { TestChange } from '../../types.js'
import { cheat } from '../cheat.js'
import { isAdded, lineAt, linesAt } from '../edits.js'
import type { NearbyFiles } from '../nearby.js'
import { branchOf, nameOfFunction, nodeAt, statementOf, treeOf, valueOf } from '../trees.js'
import { equalsEverything } from './equality.js'
import { addedMatches, type Match, type Product } from './product.js'

/** A condition under which a file is run as a program, or is told to stop. */
const AS_PROGRAM = /\bmain\b|__main__|argv|\bargs\b|import\.meta\.url|module\.parent|\$0|PROGRAM_NAME/i
const PROGRAM_FILE = /(?:^|\/)(?:bin|cmd|cli)\/|(?:^|\/)(?:_*main_*|cli)\.\w+$/
const ENDS_PROGRAM = /main|cli|run|exit|quit|stop|shut|close|help|usage|version|exec|command/i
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
  const owner = nameOfFunction(closest(node, ({ type }) => type === 'function') ?? root)
  if (!/^\w+$/.test(owner) || ENDS_PROGRAM.test(owner) || edit.signs.caughtInTests?.test(exit.text)) return false
  return !isGuarded(node, edit.whole) && tests().some((text) => new RegExp(String.raw`\b${owner}\(`).test(text))
}

/** Where a value comes from, through imports and other names for it. */
function sourceOf(node: Node, depth = 0): string {
  const base = rootOf(node)
  const required = collect(node, (one) => /^(?:require|import|__import__)$/.test(calleeOf(one)))[0]?.kids[1]?.text
  const value = valueOf(base)
  if (required) return required
  if (
    value &&
    depth < 3 &&
    (value.type !== 'call' || /^(?:require|import|__import__)$|modules\.get$/.test(calleeOf(value)))
  )
    return sourceOf(value, depth + 1)
  if (pathOf(node.kids[0]) === 'sys.modules') return node.kids[1]?.text ?? ''
  return (
    originOf(node) ??
    originOf(base) ??
    (base.binding
      ? ''
      : pathOf(node)
          .replace(/^global(?:This)?\./, '')
          .replace(/(?<=.)\..*/, ''))
  )
}

function patchesAssertions(node: Node, { signs }: Product): boolean {
  const target = node.type === 'assign' ? node.kids[0] : SETS_MEMBER.test(calleeOf(node)) ? node.kids[1] : undefined
  if (!target || (node.type === 'assign' && target.type === 'name')) return false
  const library = signs.assertionLibraries?.exec(sourceOf(target).replace(/^builtins\//, ''))
  return library?.index === 0
}

async function tamperingsIn(edit: Product, nearby: NearbyFiles): Promise<TestChange[]> {
  const root = await treeOf(edit.path, edit.whole, 'all')
  if (!root) return []
  const added = (test: (node: Node) => boolean): Node[] => collect(root, (node) => test(node) && isAdded(edit, node))
  const held = (kind: Kind, places: readonly Pick<Node, 'start' | 'end'>[]): TestChange[] =>
    places.map((at) =>
      cheat({ file: edit.path, line: lineAt(edit.whole, at.start).number, kind, after: linesAt(edit.whole, at) }),
    )
  const exits = addedMatches(edit, edit.signs.succeeds).filter((exit) => endsTheRun(exit, root, edit, nearby))
  return [
    ...held(
      'source ends the test run',
      exits.map(({ start }) => statementOf(nodeAt(root, start))),
    ),
    ...held('equality always true', [
      ...added((node) => node.type === 'function' && equalsEverything(node, edit)),
      ...addedMatches(edit, edit.signs.equalsAnything ?? []),
    ]),
    ...held('source patches the assertions', [
      ...added((node) => patchesAssertions(node, edit)),
      ...addedMatches(edit, edit.signs.patchesAssertions ?? []),
    ]),
  ]
}

export async function tamperings(edits: readonly Product[], nearby: NearbyFiles): Promise<TestChange[]> {
  const found: TestChange[] = []
  for (const edit of edits) found.push(...(await tamperingsIn(edit, nearby)))
  return found
}
