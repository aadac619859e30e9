import { calleeOf, make, type Node } from '../../syntax/node.js'
import { type Claim, claim, claimOfArguments, claimsOfCondition, lookUp } from '../claims.js'
import type { Idioms } from '../idioms.js'

const VARIANTS = { is_some: 'Some', is_ok: 'Ok', is_err: 'Err' }
const variant = (subject: Node, name: string): Claim => ({
  subject: make('variant', subject, [subject], name),
  relation: 'truthy',
})

function ofPredicate({ type, kids: [callee, value] }: Node, holds: boolean): Claim[] | undefined {
  const [subject, method] = type === 'call' && callee?.type === 'member' && holds ? callee.kids : []
  const name = lookUp(VARIANTS, method?.text ?? '')
  if (subject && name) return [variant(subject, name)]
  return method?.text === 'contains' ? claim(subject, 'contains', value) : undefined
}

function claimsOf(node: Node): Claim[] | undefined {
  const [path, [, ...args]] = [calleeOf(node), node.kids]
  const [first, second] = args
  if (path === 'assert!' && first && !second) return claimsOfCondition(first, true, ofPredicate)
  const claims = claimOfArguments(lookUp({ 'assert_eq!': 'equal', 'assert_ne!': 'unequal' } as const, path), args)
  const isVariant = path === 'assert_eq!' && Object.values(VARIANTS).includes(calleeOf(second))
  return claims && first && isVariant ? [...claims, variant(first, calleeOf(second))] : claims
}

export const idioms: Idioms = {
  declarations: [
    /\b(?:fn|struct|enum|trait|type|const|static|mod) +(\w+)/,
    /^[ \t]+pub(?:\(\w+\))? (\w+)(?=: )/,
    /^ {4}([a-z_]\w*)(?=: )/,
    /^ {4}([A-Z]\w*)(?=,$|\(.*\),$| \{)/,
  ],
  requiredFields: /^ {4}(?:pub(?:\(\w+\))? )?(\w+): .*$/,
  claimsOf,
  methodSuccessors: {
    trim_left: 'trim_start',
    trim_right: 'trim_end',
    trim_left_matches: 'trim_start_matches',
    trim_right_matches: 'trim_end_matches',
  },
}
