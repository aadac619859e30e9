import { originOf } from '../../syntax/bindings.js'
import { blockOf, calleeOf, collect, contains, leaf, make, type Node, pathOf } from '../../syntax/node.js'
import { isText, member } from '../../syntax/shapes.js'
import {
  type Claim,
  claim,
  claimOfArguments,
  claimsOfError,
  isLiteral,
  isNull,
  itemsOf,
  lookUp,
  nothing,
  numberOf,
  pairsOf,
  type Relations,
} from '../claims.js'
import type { Idioms } from '../idioms.js'

const MATCHERS: Relations = {
  toBe: 'identical',
  toStrictEqual: 'strictlyEqual',
  toEqual: 'equal',
  toMatchObject: 'hasFields',
  toBeGreaterThan: '>',
  toBeGreaterThanOrEqual: '>=',
  toBeLessThan: '<',
  toBeLessThanOrEqual: '<=',
  toBeTruthy: 'truthy',
  toBeFalsy: 'falsy',
  toBeDefined: 'defined',
  toBeInstanceOf: 'instance',
  toContain: 'contains',
  toMatch: 'hasText',
  toHaveBeenCalled: 'called',
  toHaveBeenCalledTimes: 'calledTimes',
}
/** Of node:assert. ava's `t.is` and the like are left out where they mean something else. */
const ASSERTS: Relations = {
  strictEqual: 'identical',
  deepStrictEqual: 'strictlyEqual',
  deepEqual: 'looselyEqual',
  match: 'hasText',
}
const AVA: Relations = { is: 'identical', truthy: 'truthy', falsy: 'falsy' }
const ORDER: Relations = { '<': '<', '<=': '<=', '>': '>', '>=': '>=', '===': 'identical' }
const TWIN_RUNNERS = /^(?:vitest|@jest\/globals)\/(\w+)$/

function throwing(subject: Node, [expected, ...rest]: Node[]): Claim[] | undefined {
  if (rest.length > 0) return undefined
  const isMessage = isText(expected) || expected?.type === 'regex'
  return isMessage ? claimsOfError(subject, undefined, expected) : claimsOfError(subject, expected, undefined)
}

/** What a comparison, or a call of `includes`, says by being true. */
function ofCondition({ type, kids: [left, middle, right] }: Node): Claim[] | undefined {
  if (type === 'binary_expression') return claim(left, lookUp(ORDER, middle?.text ?? ''), right)
  const isIncludes = type === 'call' && left?.type === 'member' && left.kids[1]?.text === 'includes' && !right
  return isIncludes ? claim(left.kids[0], 'contains', middle) : undefined
}

function partsOf({ subject, relation, value }: Claim): Claim[] {
  if (!value || !/^(?:hasFields|equal|strictlyEqual)$/.test(relation)) return []
  const numeral = (count: number): Node => leaf('num', value, `${count}`)
  const items = itemsOf(value)
  const members: [Node, Node][] = items
    ? [
        [member(subject, subject, 'length'), numeral(items.length)],
        ...items.map((item, at): [Node, Node] => [make('subscript_expression', subject, [subject, numeral(at)]), item]),
      ]
    : pairsOf(value).map(([key, item]) => [member(subject, subject, key.text), item])
  // `toEqual` passes over a key that is expected to be undefined.
  return members
    .filter(([, item]) => item.type !== 'undefined')
    .map(([part, item]) => ({ subject: part, relation: isLiteral(item) ? 'identical' : relation, value: item }))
}

function ofMatcher(call: Node): Claim[] | undefined {
  const [, waits, not, matcher = ''] = /^expect\(\)(\.resolves|\.rejects)?(\.not)?\.(\w+)$/.exec(calleeOf(call)) ?? []
  const args = call.kids.slice(1)
  let [expectation] = call.kids
  while (expectation?.type === 'member') expectation = expectation.kids[0]
  const given = expectation?.kids[1]
  if (!matcher || !given || expectation?.kids.length !== 2) return undefined
  const subject = waits ? make('settled', given, [given], waits) : given
  const [value, digits] = args
  if (not && matcher === 'toBe' && value?.type === 'undefined') return claim(subject, 'defined')
  if (not) return matcher === 'toBe' && isNull(value) ? claim(subject, 'notNull') : undefined
  if (matcher === 'toThrow') return throwing(subject, args)
  if (matcher === 'toBeCloseTo')
    return [{ subject, relation: 'near', value, tolerance: 10 ** -(digits ? (numberOf(digits) ?? NaN) : 2) / 2 }]
  if (matcher === 'toHaveBeenCalledOnce') return claim(subject, 'calledTimes', leaf('num', call, '1'))
  if (matcher === 'toHaveBeenCalledWith') return claim(subject, 'calledWith', make('call', call, [subject, ...args]))
  return claimOfArguments(lookUp(MATCHERS, matcher), [subject, ...args])
}

function ofAssertion(node: Node): Claim[] | undefined {
  const [path, [, ...args]] = [calleeOf(node), node.kids]
  const [first, second] = args
  if (!first) return ofMatcher(node)
  if (/^(?:t\.plan|expect\.assertions)$/.test(path)) return claimOfArguments('plans', [nothing(node), ...args])
  const isStrict = !!originOf(node.kids[0] as Node)?.includes('strict')
  const method = /^(?:t\.)?assert(?:\.(\w+))?$/.exec(path)
  if (!method) return path.startsWith('t.') ? claimOfArguments(lookUp(AVA, path.slice(2)), args) : ofMatcher(node)
  const name = method[1] ?? 'ok'
  if (name === 'throws' || name === 'rejects') return throwing(make('settled', first, [first], name), args.slice(1))
  // `==` sits between the kinds of equality: it is stricter than a deep one for objects, and looser for the rest.
  if (name === 'equal' && second && args.length === 2)
    return isStrict
      ? claim(first, 'identical', second)
      : second.kids.length === 0 && second.type !== 'name'
        ? claim(first, 'looselyEqual', second)
        : undefined
  if (name === 'deepEqual' && isStrict) return claimOfArguments('strictlyEqual', args)
  if (name !== 'ok') return claimOfArguments(lookUp(ASSERTS, name), args)
  const [left, operator] = first.kids
  if (first.type === 'unary_expression' && left?.text === '!') return claim(operator, 'falsy')
  return claim(first, 'truthy')
}

function claimsOf(node: Node): Claim[] | undefined {
  return ofAssertion(node)?.flatMap((one) => {
    const saysTrue = one.relation === 'truthy' || (one.relation === 'identical' && one.value?.type === 'true')
    return (saysTrue && ofCondition(one.subject)) || one
  })
}

/** `await expect(p).resolves.toBe(1)` as `expect(await p).toBe(1)`. */
function awaitingInside(node: Node): Node {
  const assertion = node.kids[0] as Node
  if (!/^expect\(\)\.resolves(?:\.not)?\.(?!toThrow)\w+$/.test(calleeOf(assertion))) return node
  let matcher = assertion.kids[0] as Node
  while (matcher.kids[0]?.kids[1]?.text !== 'resolves') matcher = matcher.kids[0] as Node
  const expectation = matcher.kids[0].kids[0] as Node
  expectation.kids[1] = make('await', node, [expectation.kids[1]])
  matcher.kids[0] = expectation
  return assertion
}

/** A test that ends in `await p.then((value) => { … })` as one that awaits the value and goes on. */
function withoutThen(test: Node): Node {
  const statements = blockOf(test)?.kids ?? []
  const last = statements.at(-1)
  const [callee, callback, onError] = last?.type === 'await' ? (last.kids[0]?.kids ?? []) : []
  if (!last || !callee || callback?.type !== 'function' || onError || !calleeOf(last.kids[0]).endsWith('.then'))
    return test
  const [params, body] = callback.kids as [Node, Node]
  const [name, more] = params.kids
  const own = new Set(collect(callback, ({ binds }) => binds).map(({ text }) => text))
  const clashes = (node: Node): boolean =>
    node !== callback && ((node.type === 'name' && own.has(node.text)) || node.kids.some(clashes))
  if (more || clashes(test) || contains(body, ({ type }) => type === 'this')) return test
  const awaited = make('await', last, [callee.kids[0]])
  statements.splice(-1, 1, name ? make('declare', last, [name, awaited]) : awaited, ...body.kids)
  return test
}

function respell(node: Node): Node | undefined {
  const [first, second] = node.kids
  // jest and vitest give the same names, with or without an import.
  if (node.type === 'import') return TWIN_RUNNERS.exec(node.text)?.[1] === first?.text ? undefined : node
  if (node.type === 'name' && node.text === 'vi' && (!node.binding || originOf(node) === 'vitest/vi'))
    return leaf('name', node, 'jest')
  if (node.type === 'await' && calleeOf(first) === 'jest.requireActual') return first
  if (node.type === 'await') return awaitingInside(node)
  if (node.type === 'test') return withoutThen(node)
  if (calleeOf(node) === 'jest.mock' && node.kids[2]?.type === 'function') node.kids[2].text = ''
  if (node.text === 'new' && pathOf(first) === 'Buffer' && (isText(second) || second?.type === 'list'))
    return make('call', node, [member(node, first, 'from'), ...node.kids.slice(1)])
  return node
}

export const idioms: Idioms = {
  declarations: [
    /\b(?:function\*?|class|enum|interface|type) +([\w$]+)/,
    /^(?:export )?(?:const|let|var) +([\w$]+) *(?::|= (?!require\())/,
    /\b(?:exports|this|prototype)\.([\w$]+) *= /,
    /^[ \t]+(?:(?:static|async|get|set|public|private|protected) )*(?!if\b|for\b|while\b|switch\b|catch\b|return\b)([\w$]+)(?:<.*>)?\((?:$|[^()'"]*\)(?::.*)? \{)/,
    /^[ \t]+(?:(?:static|readonly|public|private|protected) )*([\w$]+)\??(?=: )/,
    /(?<=(?:return|=|=>) \(?\{ (?:[^{}\n]*, )?)([\w$]+)(?=: )/,
    /^(?: {2}|\t)(?:static )?([\w$]+) = /,
  ],
  requiredFields: /^[ \t]+(?:readonly )?([\w$]+): (?:.*;|string|number|boolean|[A-Z]\w*(?:\[\])?)$/,
  constructorName: 'constructor',
  claimsOf,
  partsOf,
  respell,
  methodSuccessors: {
    trimLeft: 'trimStart',
    trimRight: 'trimEnd',
    toGMTString: 'toUTCString',
    importActual: 'requireActual',
    genMockFromModule: 'createMockFromModule',
    runTimersToTime: 'advanceTimersByTime',
  },
  successors: { 'util/isArray': 'Array/isArray', 'util/_extend': 'Object/assign' },
  rowsOf({ type, kids: [rows, more] }, parameters) {
    if (type !== 'rows' || rows?.type !== 'list' || more) return undefined
    const isSpread = parameters.length !== 1 || parameters[0]?.type === 'name'
    return rows.kids.map((row) => (isSpread && row.type === 'list' && !row.text ? row.kids : [row]))
  },
}
