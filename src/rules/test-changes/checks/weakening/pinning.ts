// The old test has passed, so an assertion that gives a value exactly says all that an old one said about that value.

import { type Claim, isLiteral } from '../../../../project/languages/claims.js'
import { originOf } from '../../../../project/syntax/bindings.js'
import { contains, hasType, type Node, print } from '../../../../project/syntax/node.js'
import { type Assertion, isData } from './assertions.js'
import { isSameTrace } from './traces.js'

/** In Python a number equals those of other types, and so does not say which it is. */
function isExact({ subject, relation, value }: Claim): boolean {
  if (!/^(?:equal|strictlyEqual|identical)$/.test(relation) || isData(subject) || !isData(value)) return false
  return relation === 'identical' || hasType(value, 'str', 'bytes', 'list')
}

export function pins(now: Assertion, claim: Claim, old: Assertion): boolean {
  if (!isExact(claim)) return false
  const isPinned = (node: Node): boolean =>
    print(node) === print(claim.subject) && isSameTrace(old.traceOf(node), now.traceOf(claim.subject))
  const dependsOnMore = (node: Node): boolean => {
    if (isPinned(node)) return false
    // A field of a record may be a getter or a method, which an equality does not look at.
    if (node.type === 'member' && !isLiteral(claim.value) && isPinned(node.kids[0] as Node)) return true
    if (node.type !== 'name') return node.kids.some(dependsOnMore)
    // Other names are the language's own, such as `len` and `Array`.
    return !/^(?:expect|assert)$/.test(node.text) && !!(node.binding ?? originOf(node))
  }
  return contains(old.node, isPinned) && !dependsOnMore(old.node)
}
