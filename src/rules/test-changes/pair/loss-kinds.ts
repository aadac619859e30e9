// Names the change in a test whose old statements are not all there.

import { gaps } from '../../../core/align.js'
import type { Kind } from '../../../core/finding-kinds.js'
import { collect, type Node, print } from '../../../project/syntax/node.js'
import { isAssertion } from '../read/effects.js'
import type { Difference } from './difference.js'

const prints = (statements: Node[], test: (node: Node) => boolean): string[] =>
  statements.flatMap((statement) => collect(statement, test)).map((node) => print(node))
const count = (statements: Node[], type: RegExp): number => prints(statements, (node) => type.test(node.type)).length

function kindOf(lost: Node[], gained: Node[]): Kind {
  if (count(gained, /^await$/) < count(lost, /^await$/) && gained.length >= lost.length) return 'await removed'
  if (count(gained, /^(?:try_statement|begin)$/) > count(lost, /^(?:try_statement|begin)$/)) return 'failure swallowed'
  const [was, is] = [prints(lost, isAssertion), new Set(prints(gained, isAssertion))]
  if (was.length > 0 && is.size === 0) return 'assertion removed'
  if (
    was.some((one) => !is.has(one)) ||
    (was.length > 0 && count(gained, /^block$/) === count(lost, /^block$/) && count(lost, /^if_/) > 0)
  )
    return 'expectation changed'
  if (was.length > 0)
    return count(gained, /^block$/) > count(lost, /^block$/) ? 'assertion made conditional' : 'steps changed'
  return gained.length > 0 ? 'input changed' : 'step removed'
}

export function lossOf(old: readonly Node[], now: readonly Node[]): Difference {
  const found = gaps(
    old.map((statement) => print(statement)),
    now.map((statement) => print(statement)),
  )
  const lost = found.flatMap((gap) => gap.lost.map((at) => old[at] as Node))
  const gained = found.flatMap((gap) => gap.gained.map((at) => now[at] as Node))
  return { kind: kindOf(lost, gained) }
}
