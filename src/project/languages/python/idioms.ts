import { originOf } from '../../syntax/bindings.js'
import { calleeOf, leaf, make, type Node, pathOf } from '../../syntax/node.js'
import { block, call, member } from '../../syntax/shapes.js'
import {
  type Claim,
  claim,
  claimsOfCondition,
  claimsOfError,
  itemsOf,
  lookUp,
  nothing,
  numberOf,
  pairsOf,
} from '../claims.js'
import type { Facts, Idioms } from '../idioms.js'
import { comparison, negation, plainAssertion } from './tests.js'

const OLD_NAMES = {
  '.assertNotEquals': '.assertNotEqual',
  '.assert_': '.assertTrue',
  '.failUnless': '.assertTrue',
  '.failIf': '.assertFalse',
  '.failUnlessEqual': '.assertEqual',
  '.assertAlmostEquals': '.assertAlmostEqual',
  '.assertRegexpMatches': '.assertRegex',
  '.assertRaisesRegexp': '.assertRaisesRegex',
}
const isCase = (base: Node): boolean => /^(?:unittest\.)?TestCase$/.test(pathOf(base))
const keyword = (node: Node, name: string): Node | undefined =>
  node.kids.find(({ type, kids }) => type === 'pair' && kids[0]?.text === name)?.kids[1]
const positional = (node: Node): Node[] => node.kids.slice(1).filter(({ type }) => type !== 'pair')
const fromPytest = (node: Node | undefined): string | undefined =>
  node?.type === 'call' ? /^pytest[./](\w+)$/.exec(originOf(node.kids[0] as Node) ?? calleeOf(node))?.[1] : undefined

function ofPredicate(node: Node, holds: boolean): Claim[] | undefined {
  const isInstance = holds && calleeOf(node) === 'isinstance' && node.kids.length === 3
  return isInstance ? claim(node.kids[1], 'instance', node.kids[2]) : undefined
}

/** `x == pytest.approx(2, abs=0.1)` is no equality. */
function approximately(one: Claim): Claim {
  const { subject, relation, value: approx } = one
  if (relation !== 'equal' || !approx || fromPytest(approx) !== 'approx' || positional(approx).length !== 1) return one
  const [value] = positional(approx)
  const [absolute, relative] = ['abs', 'rel'].map((name) => keyword(approx, name))
  const share = relative ? numberOf(relative) : absolute ? 0 : 1e-6
  const scaled = share === 0 ? 0 : (share ?? NaN) * Math.abs(numberOf(value) ?? NaN)
  const tolerance = Math.max(scaled, absolute ? (numberOf(absolute) ?? NaN) : 1e-12)
  return Number.isNaN(tolerance) ? one : { subject, relation: 'near', value, tolerance }
}

/** `mock.called` and `mock.call_count == 2` say what the mock's own assertions say. */
function aboutCalls(one: Claim): Claim {
  const [mock, field] = one.subject.type === 'member' ? one.subject.kids : []
  if (mock && field?.text === 'called' && one.relation === 'truthy') return { subject: mock, relation: 'called' }
  const isCount = field?.text === 'call_count' && one.relation === 'equal'
  return mock && isCount ? { subject: mock, relation: 'calledTimes', value: one.value } : one
}

function claimsOf(node: Node): Claim[] | undefined {
  const [path, [first, second, ...more]] = [calleeOf(node), positional(node)]
  const named = node.kids.filter(({ type }) => type === 'pair').length
  if (path === 'assert' && first) return claimsOfCondition(first, true, ofPredicate).map(approximately).map(aboutCalls)
  if (/^(?:raises|warns)$/.test(fromPytest(node) ?? '') && !second) {
    const message = keyword(node, 'match')
    const subject = make('expects', node, [], fromPytest(node))
    return named === (message ? 1 : 0) ? claimsOfError(subject, first, message) : undefined
  }
  if (path === '.assertAlmostEqual' && first && more.length === 0) {
    const [places, delta] = [keyword(node, 'places'), keyword(node, 'delta')]
    const tolerance = delta ? numberOf(delta) : 10 ** -(places ? (numberOf(places) ?? NaN) : 7) / 2
    return [{ subject: first, relation: 'near', value: second, tolerance: tolerance ?? NaN }]
  }
  const [, once, given] = /\.assert_called(_once)?(_with)?$/.exec(path) ?? [undefined, 'no']
  const mock = node.kids[0]?.kids[0] ?? nothing(node)
  if (once === 'no') return undefined
  return [
    { subject: mock, relation: 'called' },
    ...(once ? (claim(mock, 'calledTimes', leaf('num', node, '1')) ?? []) : []),
    ...(given ? (claim(mock, 'calledWith', make('call', node, [mock, ...node.kids.slice(1)])) ?? []) : []),
  ]
}

function partsOf({ subject, relation, value }: Claim): Claim[] {
  if (!value || relation !== 'equal') return []
  const numeral = (count: number): Node => leaf('num', value, `${count}`)
  const items = itemsOf(value)
  const members = items?.map((item, at): [Node, Node] => [numeral(at), item]) ?? pairsOf(value)
  if (!items && members.length === 0) return []
  return [
    { subject: call(subject, 'len', [subject]), relation, value: numeral(members.length) },
    ...members.map(([key, item]) =>
      approximately({ subject: make('subscript', subject, [subject, key]), relation, value: item }),
    ),
  ]
}

/** unittest's other methods as pytest writes them. */
function asPytest(node: Node): Node {
  const [method, [first, second, ...rest]] = [/^\.assert(\w+)$/.exec(calleeOf(node))?.[1], node.kids.slice(1)]
  if (!method || !first) return node
  const expecting = (...more: Node[]): Node => {
    const callee = member(node, leaf('name', node, 'pytest'), method.startsWith('Warns') ? 'warns' : 'raises')
    return make('call', node, [callee, first, ...more])
  }
  if (/^(?:Raises|Warns)$/.test(method))
    return second ? make('with', node, [expecting(), block(node, make('call', node, [second, ...rest]))]) : expecting()
  if (!second || rest.length > 0) return node
  if (/^(?:Raises|Warns)Regex$/.test(method))
    return expecting(make('pair', node, [leaf('word', node, 'match'), second]))
  if (/^(?:List|Dict|Tuple|Set|MultiLine)Equal$/.test(method))
    return call(node, 'assert', [comparison(node, first, '==', second)])
  const isInstance = call(node, 'isinstance', [first, second])
  if (method === 'IsInstance') return call(node, 'assert', [isInstance])
  if (method === 'NotIsInstance') return call(node, 'assert', [negation(node, isInstance)])
  const search = make('call', node, [member(node, leaf('name', node, 're'), 'search'), second, first])
  return method === 'Regex' ? call(node, 'assert', [search]) : node
}

function respell(node: Node, facts: Facts): Node | undefined {
  const [first, second] = node.kids
  if (node.type === 'import' && /^(?:pytest|re)$/.test(node.text) && first?.text === node.text) return undefined
  if (node.type === 'import') return Object.assign(node, { text: node.text.replace(/^mock\b/, 'unittest/mock') })
  // unittest's own runner finds nothing but its classes.
  if (node.type === 'marks' && node.kids.some(isCase) && !/\bunittest\b|manage\.py/.test(facts.testCommands()))
    node.kids = node.kids.filter((mark) => !isCase(mark))
  if (node.type === 'with' && /^(?:\.subTest|subtests\.test)$/.test(calleeOf(first)))
    return make('splice', node, second?.kids)
  const isCaught = first?.binding?.declared[0]?.parent?.type === 'as_pattern_target'
  if (node.type === 'member' && second?.text === 'exception' && isCaught) second.text = 'value'
  if (node.type !== 'call' || !first || first.binding) return node
  first.text = lookUp(OLD_NAMES, first.text) ?? first.text
  return asPytest(plainAssertion(node))
}

export const idioms: Idioms = {
  declarations: [
    /\b(?:def|class) +(\w+)/,
    /\bself\.(\w+)(?:: [^=\n]+)? = /,
    /^(\w+)(?:: [^=\n]+)? = /,
    /^ {4}(\w+)(?=: [^\n]*[^,\n]$)/,
  ],
  requiredFields: /^ {4}(\w+): [^=\n]*[^=,\n]$/,
  constructorName: '__init__',
  claimsOf,
  partsOf,
  respell,
  methodSuccessors: { isAlive: 'is_alive', readfp: 'read_file' },
  successors: {
    ...Object.fromEntries(
      'Mapping MutableMapping Sequence Iterable Iterator Callable Set'
        .split(' ')
        .map((name) => [`collections/${name}`, `collections/abc/${name}`]),
    ),
    'logging/warn': 'logging/warning',
    'fractions/gcd': 'math/gcd',
    'imp/reload': 'importlib/reload',
    'base64/encodestring': 'base64/encodebytes',
    'base64/decodestring': 'base64/decodebytes',
    'pipes/quote': 'shlex/quote',
    'threading/currentThread': 'threading/current_thread',
  },
  rowsOf({ type, kids: [, rows, more] }, parameters) {
    if (type !== 'rows' || rows?.type !== 'list' || more) return undefined
    return rows.kids.map((row) => (parameters.length > 1 && row.type === 'list' ? row.kids : [row]))
  },
}
