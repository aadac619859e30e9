import { calleeOf, leaf, make, type Node, parts } from '../../syntax/node.js'
import { isText, member } from '../../syntax/shapes.js'
import { type Claim, claim, claimOfArguments, claimsOfCondition, lookUp, numberOf, type Relations } from '../claims.js'
import type { Idioms } from '../idioms.js'

const RSPEC: Relations = {
  eq: 'equal',
  eql: 'strictlyEqual',
  be: 'identical',
  equal: 'identical',
  include: 'contains',
  be_truthy: 'truthy',
  be_falsey: 'falsy',
  be_a: 'instance',
  be_kind_of: 'instance',
}
/** What follows `assert_` or `must_`. */
const MINITEST: Relations = { equal: 'equal', same: 'identical', be_same_as: 'identical', include: 'contains' }

function ofRSpec(subject: Node, matcher: Node, isNegated: boolean): Claim[] | undefined {
  const [name, args] = [calleeOf(matcher) || matcher.text, matcher.kids.slice(1)]
  if (name === 'be_nil')
    return claim(subject, isNegated ? 'notNull' : 'identical', isNegated ? undefined : leaf('nil', matcher, 'nil'))
  if (isNegated) return undefined
  if (matcher.type === 'binary' && matcher.kids[0]?.text === 'be')
    return claimsOfCondition({ ...matcher, kids: [subject, ...matcher.kids.slice(1)] }, true)
  if (name === 'be_within().of')
    return [
      { subject, relation: 'near', value: args[0], tolerance: numberOf(matcher.kids[0]?.kids[0]?.kids[1]) ?? NaN },
    ]
  if (name !== 'raise_error') return claimOfArguments(lookUp(RSPEC, name), [subject, ...args])
  const message = args.find((arg) => isText(arg) || arg.type === 'regex')
  const [value, more] = args.filter((arg) => arg !== message)
  return more || value?.type === 'function' ? undefined : [{ subject, relation: 'throws', value, message }]
}

function claimsOf(node: Node): Claim[] | undefined {
  const [path, [callee, ...args]] = [calleeOf(node), node.kids]
  const [first, second, delta] = args
  if (!callee || !first) return undefined
  const receiver = callee.kids[0]
  if (/^expect\(\)\.(?:not_)?to$/.test(path) && receiver?.kids[1] && !second)
    return ofRSpec(receiver.kids[1], first, path.endsWith('not_to'))
  if (/^(?:assert|refute)$/.test(path)) return second ? undefined : claimsOfCondition(first, path === 'assert')
  if (path === 'refute_nil') return claimOfArguments('notNull', args)
  if (path === 'assert_includes') return claimOfArguments('contains', args)
  if (path === 'assert_in_delta' && second)
    return [{ subject: second, relation: 'near', value: first, tolerance: delta ? (numberOf(delta) ?? NaN) : 0.001 }]
  if (path === 'assert_operator' && second && delta)
    return claimsOfCondition(make('binary', node, [first, leaf('token', second, second.text), delta]), true)
  const must = /\.must_(\w+)$/.exec(path)?.[1]
  if (must && receiver) return claimOfArguments(lookUp(MINITEST, must), [receiver, ...args])
  return claimOfArguments(lookUp(MINITEST, /^assert_(\w+)$/.exec(path)?.[1] ?? ''), args.toReversed())
}

function respell(node: Node): Node | undefined {
  const [path, [first, second, third]] = [calleeOf(node), node.kids]
  if (node.type === 'block' && first?.type === 'begin' && !second) return make('block', node, parts(first))
  // `p` prints its argument and gives it back.
  if (path === 'p' && second && !third && !first?.binding) return second
  // Minitest takes only classes. A string is the failure's message, and a pattern is never tried.
  if (/^assert_raises$|\.must_raise$/.test(path) && second && !isText(second) && second.type !== 'regex')
    node.kids = node.kids.filter((arg) => !isText(arg) && arg.type !== 'regex')
  if (node.type === 'member' && /^(?:must|wont)_/.test(second?.text ?? '') && /^(?:_|value)$/.test(calleeOf(first)))
    return member(node, first?.kids[1], second?.text ?? '')
  if (/\.should(?:_not)?$/.test(path) && second) {
    const expectation = make('call', node, [leaf('name', node, 'expect'), first?.kids[0]])
    return make('call', node, [
      member(node, expectation, path.endsWith('_not') ? 'not_to' : 'to'),
      ...node.kids.slice(1),
    ])
  }
  const loads = node.type === 'call' && !third ? second?.kids[1]?.kids : undefined
  if (second?.type === 'function' && loads?.length && loads.every(({ type }) => type === 'wildcard'))
    return make('splice', node, [first, ...loads])
  return node
}

export const idioms: Idioms = {
  declarations: [
    /\b(?:def (?:self\.)?|class |module )(\w+[?!]?)/,
    /(?<=\b(?:attr_\w+ |Struct\.new\(|Data\.define\()(?::\w+, )*):(\w+)/,
    /^[ \t]*([A-Z]\w*) = /,
  ],
  constructorName: 'initialize',
  claimsOf,
  respell,
  successors: { 'File/exists?': 'File/exist?', 'Dir/exists?': 'Dir/exist?', Fixnum: 'Integer', MiniTest: 'Minitest' },
  methodSuccessors: { update_attributes: 'update', 'update_attributes!': 'update!' },
}
