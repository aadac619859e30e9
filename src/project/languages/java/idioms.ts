import { calleeOf, collect, leaf, make, type Node, pathOf } from '../../syntax/node.js'
import { member } from '../../syntax/shapes.js'
import { type Claim, claim, claimOfArguments, claimsOfCondition, lookUp, numberOf, type Relations } from '../claims.js'
import type { Idioms } from '../idioms.js'

/** Of Truth and AssertJ. */
const FLUENT: Relations = {
  isEqualTo: 'equal',
  isSameAs: 'identical',
  isSameInstanceAs: 'identical',
  isNotNull: 'notNull',
  isGreaterThan: '>',
  isAtLeast: '>=',
  isGreaterThanOrEqualTo: '>=',
  isLessThan: '<',
  isAtMost: '<=',
  isLessThanOrEqualTo: '<=',
  contains: 'contains',
  doesNotContain: 'lacks',
  isInstanceOf: 'instance',
}
/** These take the expected value first. */
const JUNIT: Relations = { Equals: 'equal', Same: 'identical', NotNull: 'notNull', InstanceOf: 'instance' }
const BOXES = /^(?:Integer|Long|Short|Byte|Double|Float|Boolean|Character)$/

function ofPredicate({ type, kids: [callee, value, more] }: Node, holds: boolean): Claim[] | undefined {
  const isContains = type === 'call' && callee?.type === 'member' && callee.kids[1]?.text === 'contains' && !more
  return isContains ? claim(callee.kids[0], holds ? 'contains' : 'lacks', value) : undefined
}

function claimsOf(node: Node): Claim[] | undefined {
  const [callee, ...args] = node.kids
  const fluent = /^assertThat\(\)\(\)\.(\w+)$/.exec(calleeOf(node))?.[1]
  const [subject, more] = fluent ? (callee?.kids[0]?.kids.slice(1) ?? []) : args
  const method = fluent ?? /^(?:Assert(?:ions)?\.)?assert(\w+)(?:\(\))?$/.exec(calleeOf(node))?.[1] ?? ''
  if (!subject || (fluent && more)) return undefined
  if (/^(?:is)?(?:True|False)$/.test(method) && !more)
    return claimsOfCondition(subject, method.endsWith('True'), ofPredicate)
  if (fluent) return claimOfArguments(lookUp(FLUENT, method), [subject, ...args])
  if (method === 'Throws' && more && args.length === 2) return [{ subject: more, relation: 'throws', value: subject }]
  if (method === 'Equals' && more && args[2])
    return [{ subject: more, relation: 'near', value: subject, tolerance: numberOf(args[2]) ?? NaN }]
  return claimOfArguments(lookUp(JUNIT, method), args.toReversed())
}

function respell(node: Node): Node | undefined {
  const [first, ...args] = node.kids
  const runsCode = (arg: Node): boolean =>
    collect(arg, ({ type }) => type === 'call' || type === 'assign').some(
      (inner) => !/\.(?:get[A-Z]\w*|toString|size|name)$/.test(calleeOf(inner)),
    )
  if (calleeOf(node) === 'assertWithMessage()' && !args.some(runsCode)) node.kids.length = 1
  if (node.text === 'new' && BOXES.test(pathOf(first)) && args.length === 1)
    return make('call', node, [member(node, first, 'valueOf'), ...args])
  // A helper that others can no longer see does not compile.
  if (node.type === 'define') node.kids = node.kids.filter(({ type, text }) => type !== 'token' || text !== 'private')
  // JUnit 5 runs what JUnit 4 ran, and a table's test is a test.
  if (calleeOf(node) === 'ParameterizedTest' && first) return make('call', node, [leaf('name', first, 'Test')])
  if (node.type === 'import' && /^org\/junit\/jupiter\/api\/Test$/.test(node.text)) return undefined
  return node
}

/** A cell of a CSV row as the literal that its parameter's type makes of it. */
function cellOf(text: string, parameter: Node | undefined, at: Node): Node {
  const type = parameter?.kids[1]
  if (type?.type === 'integral_type' && /^\d+$/.test(text)) return leaf('num', at, text)
  if (type?.type === 'floating_point_type' && /^\d+\.\d+$/.test(text)) return leaf('num', at, `${Number(text)}f`)
  if (type?.type === 'boolean_type' && (text === 'true' || text === 'false')) return leaf(text, at, text)
  return leaf(type?.text === 'String' && /^[^']+$/.test(text) ? 'str' : 'cell', at, text)
}

export const idioms: Idioms = {
  declarations: [
    /\b(?:class|interface|enum|record) +(\w+)/,
    /^[ \t]*(?!return\b|new\b|throw\b|else\b)(?:[\w<>[\],.?]+ +)+(\w+)\((?=[^;\n]*$|.*\{)/,
    /^[ \t]*(?:public|protected|private|static) [\w<>[\],.? ]+ (\w+)(?= *[=;])/,
  ],
  typeComesFirst: true,
  claimsOf,
  respell,
  methodSuccessors: { verifyZeroInteractions: 'verifyNoInteractions', initMocks: 'openMocks' },
  successors: {
    'org/junit/Assert/assertThat': 'org/hamcrest/MatcherAssert/assertThat',
    'org/mockito/Mockito/verifyZeroInteractions': 'org/mockito/Mockito/verifyNoInteractions',
  },
  rowsOf(mark, parameters) {
    const [source, given, more] = [calleeOf(mark), mark.kids[1], mark.kids[2]]
    const rows = given?.type === 'pair' && source === 'ValueSource' ? given.kids[1] : given
    if (more || rows?.type !== 'list') return undefined
    if (source === 'ValueSource') return rows.kids.map((value) => [value])
    if (source !== 'CsvSource') return undefined
    return rows.kids.map((row) => row.text.split(',').map((cell, at) => cellOf(cell.trim(), parameters[at], row)))
  },
}
