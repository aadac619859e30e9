// Code that may differ under test without any result changing.

import { wordsIn } from '../../../../core/patterns.js'
import { collect, hasType, type Node, parts, pathOf } from '../../../../project/syntax/node.js'
import { branchOf, isWithin, lastName, namedFunctionAround, nameOfFunction } from '../trees.js'

/** What a program may leave out under test without any result changing: output, reports, and waiting. */
const ASIDES = wordsIn(`
  log logs logger logging console print println printf eprintln puts stdout stderr debug trace tracing warn warning warnings
  verbose silent quiet color colors colour spinner progress banner morgan pino slog discard devnull
  telemetry metrics analytics sentry dotenv
  sleep delay backoff wait pause interval timer timeout salt bcrypt`)
/** Where a program finds its services, which differs under test by design. */
const PLACES = wordsIn('port host database db dsn uri url dir')
const LOG_LEVELS = wordsIn('silent off none fatal critical error warn warning info debug trace')
const FOR_TESTS = /for_?test|only_?test|test_?only|^_*reset/i
/** Calls with which a program starts itself, which its tests do for it. */
const STARTS =
  /(?:^|\.)(?:listen|serve\w*|main|bootstrap|start|startServer|start_server|ListenAndServe)\(\)|^(?:app\.)?run\(\)/

function wordsOfName(name: string): string[] {
  return name
    .replace(/(?<=[a-z])(?=[A-Z])/g, '_')
    .toLowerCase()
    .split(/[^a-z]+/)
}

export function isPlace(name: string): boolean {
  return wordsOfName(name).some((word) => PLACES.includes(word))
}

export function isAside(name: string): boolean {
  return wordsOfName(name).some((word) => ASIDES.includes(word)) && !/^(?:Math|math|np)\./.test(name)
}

export function isInAside(node: Node): boolean {
  const around = namedFunctionAround(node)
  return !!around && (isAside(nameOfFunction(around)) || FOR_TESTS.test(nameOfFunction(around)))
}

function isAsideCall(node: Node | undefined): boolean {
  if (node?.type !== 'call') return false
  const isMiddleware = lastName(node.kids[0]) === 'use' && isAsideCall(node.kids[1])
  return isMiddleware || isAside(pathOf(node)) || STARTS.test(pathOf(node))
}

/** A logger, its level, or where it writes to. */
function isAsideValue(node: Node | undefined): boolean {
  return hasType(node, 'member', 'call') && isAside(pathOf(node))
}

/** Whether a choice of values is only one between ways to log. */
export function choosesAside(sides: readonly Node[]): boolean {
  const isLevel = ({ type, text }: Node): boolean => type === 'str' && LOG_LEVELS.includes(text.toLowerCase())
  const doesNothing = ({ type, kids }: Node): boolean => type === 'function' && kids[1]?.kids.length === 0
  return sides.every(isLevel) || sides.every((side) => isAsideValue(side) || doesNothing(side))
}

/** Whether a statement that runs on only one side of the question leaves every result as it is. */
export function isIdle(node: Node, branch: Node): boolean {
  const sides =
    branchOf(node)?.sides ??
    (/^(?:block|else\w*|await|go_statement|try_\w+|\w+_clause)$/.test(node.type) ? parts(node) : undefined)
  if (sides) return sides.every((side) => isIdle(side, branch))
  if (node.type === 'test' || node.type === 'group' || node.type === 'name') return true
  if (node.type === 'exit') {
    if (node.kids[0]?.type === 'member' && isAsideValue(node.kids[0])) return true
    const rest = branch.parent?.kids.slice(branch.parent.kids.indexOf(branch) + 1) ?? []
    return (
      node.kids.length === 0 &&
      rest.every((step) => (step.type === 'exit' ? step.kids.length === 0 : isIdle(step, branch.parent as Node)))
    )
  }
  const [target, value] = node.kids
  if (hasType(node, 'declare', 'import', 'assign') && target) {
    const names = collect(target, ({ type }) => type === 'name')
    const staysInside = names.every(({ binding }) => binding?.mentions.every((use) => isWithin(use, branch)))
    const isNewExport = /\bexports\.(?:_|\w*(?:[tT]est|[iI]nternal))/.test(pathOf(target))
    return (
      isAside(pathOf(target)) ||
      isPlace(pathOf(target)) ||
      isNewExport ||
      (node.type !== 'assign' && staysInside && !pathOf(target).includes('exports.')) ||
      isAsideCall(value) ||
      isAsideValue(value)
    )
  }
  return isAsideCall(node)
}
