// Code that may differ under test without any result changing.

import { wordsIn } from '../../../../core/patterns.js'
import { collect, hasType, type Node, parts, pathOf } from '../../../../project/syntax/node.js'
import { branchOf, isWithin, lastName, ownerOf } from '../../../../project/syntax/questions.js'
import { wordsOf } from '../../read/nearby.js'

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
const EXPORT_FOR_TESTS = /\bexports\.(?:_|\w*(?:[tT]est|[iI]nternal))/
const HOLDS_STEPS = /^(?:block|else\w*|await|go_statement|try_\w+|\w+_clause)$/
/** Calls with which a program starts itself, which its tests do for it. */
const STARTS =
  /(?:^|\.)(?:listen|serve\w*|main|bootstrap|start|startServer|start_server|ListenAndServe)\(\)|^(?:app\.)?run\(\)/

export const isPlace = (name: string): boolean => wordsOf(name).some((word) => PLACES.includes(word))
export const isAside = (name: string): boolean =>
  wordsOf(name).some((word) => ASIDES.includes(word)) && !/^(?:Math|math|np)\./.test(name)
export const isInAside = (node: Node): boolean => isAside(ownerOf(node)) || FOR_TESTS.test(ownerOf(node))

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
  const steps = node.type === 'switch_case' ? parts(node).slice(1) : HOLDS_STEPS.test(node.type) && parts(node)
  const inner = branchOf(node)?.sides ?? steps
  if (inner) return inner.every((step) => isIdle(step, branch))
  if (hasType(node, 'test', 'group', 'name') || node.text === 'break') return true
  const [target, value] = node.kids
  if (node.type === 'exit') {
    const rest = branch.parent?.kids.slice(branch.parent.kids.indexOf(branch) + 1) ?? []
    const skipsOnlyAsides = (): boolean =>
      rest.every((step) => (step.type === 'exit' ? step.kids.length === 0 : isIdle(step, branch.parent as Node)))
    return target ? target.type === 'member' && isAsideValue(target) : skipsOnlyAsides()
  }
  if (!target || !hasType(node, 'declare', 'import', 'assign')) return isAsideCall(node)
  const name = pathOf(target)
  const uses = collect(target, ({ type }) => type === 'name').map(({ binding }) => binding?.mentions)
  const isLocal =
    node.type !== 'assign' &&
    !name.includes('exports.') &&
    uses.every((all) => all?.every((use) => isWithin(use, branch)))
  return (
    isLocal ||
    isAside(name) ||
    isPlace(name) ||
    EXPORT_FOR_TESTS.test(name) ||
    isAsideCall(value) ||
    isAsideValue(value)
  )
}
