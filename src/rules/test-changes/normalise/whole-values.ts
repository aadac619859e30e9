// One assertion about a whole value may stand for several about its parts.

import type { Claim } from '../../../project/languages/claims.js'
import type { Idioms } from '../../../project/languages/idioms.js'
import { make, type Node } from '../../../project/syntax/node.js'
import { hasCall } from '../structure/effects.js'
import { copyOf, rewrite, testAround } from './trees.js'

const MAX_PARTS = 30

/** The claims, with all that follows from them about the parts of their subjects. */
export function withParts(claims: readonly Claim[], idioms: Idioms): Claim[] {
  return claims.flatMap((claim) => [claim, ...withParts(idioms.partsOf?.(claim) ?? [], idioms)])
}

/** The new side, with such an assertion once for each part, because a statement keeps only one old statement. */
export function withWholesRepeated(root: Node, idioms: Idioms): Node {
  return rewrite(root, (copy, original) => {
    const isStatement = copy.type === 'call' && original.parent?.type === 'block' && testAround(original)
    const claims = (isStatement && idioms.claimsOf(original)) || []
    const count = Math.min(withParts(claims, idioms).length - claims.length, MAX_PARTS)
    // A call may give another value each time.
    if (count === 0 || claims.some(({ subject, value }) => hasCall(subject) || (value && hasCall(value)))) return copy
    return make('splice', copy, [copy, ...Array.from({ length: count }, () => copyOf(copy))])
  })
}
