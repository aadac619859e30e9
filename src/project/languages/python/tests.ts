// Tests, fixtures and assertions of pytest and unittest.

import {
  calleeOf,
  collect,
  contains,
  field,
  hasToken,
  hasType,
  leaf,
  make,
  type Node,
  parts,
  pathOf,
} from '../../syntax/node.js'
import type { Rewrite, Source } from '../../syntax/parse.js'
import { call, declaring, func, isText, mute, tag, titled } from '../../syntax/shapes.js'
import { anyName } from '../vocabulary.js'

/** Names that a runner looks for by itself. */
const HOOK = anyName(
  [
    '{,async}{setup,set_up,teardown,tear_down}*',
    'collect_ignore*',
    'load_tests',
    /^pytest_\w+$/,
    /^__(?!all__|author__|version__)\w+__$/,
  ],
  'i',
)
const CASE_HOOK = anyName([
  'run',
  'debug',
  'fail',
  'failureException',
  'subTest',
  'skipTest',
  /^_(?:call|base|get|add|feed)\w+$/,
])
const MUTES = /(?:^|\.)(skip\w*|xfail|expectedFailure|flaky|retry|repeat)(?:\(\))?$/
const MARKS_WITH_EFFECT = anyName([
  '**.{parametrize,usefixtures,filterwarnings}',
  '**.{asyncio,anyio,trio}',
  '**.{timeout,django_db,freeze_time,vcr}',
])
const OPERATORS: Readonly<Record<string, string>> = {
  Equal: '==',
  Equals: '==',
  NotEqual: '!=',
  Is: 'is',
  IsNot: 'is not',
  In: 'in',
  NotIn: 'not in',
  Less: '<',
  LessEqual: '<=',
  Greater: '>',
  GreaterEqual: '>=',
}

export function comparison(at: Node, left: Node | undefined, operator: string, right: Node | undefined): Node {
  const exact = right?.type === 'none' ? { '==': 'is', '!=': 'is not' }[operator] : undefined
  return make('comparison', at, [left, right], exact ?? operator)
}

export function negation(at: Node, value: Node): Node {
  const isMembership = value.type === 'comparison' && /^(?:in|is)$/.test(value.text)
  return isMembership
    ? comparison(at, value.kids[0], value.text === 'in' ? 'not in' : 'is not', value.kids[1])
    : make('not', at, [value])
}

/** unittest's methods as the plain `assert` that linters turn them into. */
export function plainAssertion(node: Node): Node {
  const method = /^\.assert(\w+)$/.exec(calleeOf(node))?.[1]
  if (!method) return node
  node.kids = node.kids.filter((arg) => !(arg.type === 'pair' && arg.kids[0]?.text === 'msg'))
  const [callee, first, second, third] = node.kids as [Node, ...Node[]]
  // The method's name stays in the tree, so that a class that overrides it is noticed.
  const assertion = (test: Node): Node => Object.assign(call(node, 'assert', [test]), { label: callee.text })
  if (Object.hasOwn(OPERATORS, method) && second && (!third || isText(third))) {
    return assertion(comparison(node, first, OPERATORS[method] as string, second))
  }
  if (!first || (second && !isText(second))) return node
  if (method === 'True' || method === 'False') return assertion(method === 'True' ? first : negation(node, first))
  const none = leaf('none', node, 'None')
  return /^Is(?:Not)?None$/.test(method)
    ? assertion(comparison(node, first, method === 'IsNone' ? 'is' : 'is not', none))
    : node
}

function isKeyword(node: Node, names: RegExp): boolean {
  return node.type === 'pair' && names.test(node.kids[0]?.text ?? '')
}

function readMark(written: Node, source: Source): Node {
  const mark = written.type === 'call' && written.kids.length === 1 ? (written.kids[0] as Node) : written
  const path = calleeOf(mark) || pathOf(mark)
  const muting = MUTES.exec(path)?.[1]
  if (muting) {
    if (mark.type === 'call') mark.kids = mark.kids.filter((arg) => !isKeyword(arg, /^reason$/))
    return mute(muting, mark)
  }
  if (path.endsWith('.parametrize') && mark.kids.length > 2) {
    const [, names, rows, ...rest] = mark.kids as [Node, Node, Node, ...Node[]]
    const listed = (names.type === 'str' ? [names] : names.kids).map(({ text }) => text.replace(/\s/g, '')).join(',')
    if (rows.type === 'list') {
      rows.text = ''
      rows.kids = rows.kids.map((row) => {
        if (calleeOf(row) !== 'pytest.param') return row
        const values = row.kids.slice(1).filter((arg) => !isKeyword(arg, /^id$/))
        return values.length === 1 ? (values[0] as Node) : make('list', row, values, 'tuple')
      })
    }
    return make('rows', mark, [leaf('str', names, listed), rows, ...rest.filter((arg) => !isKeyword(arg, /^ids$/))])
  }
  const isTag = /^(?:pytest\.)?mark\.\w+$/.test(path) && !MARKS_WITH_EFFECT.test(path)
  return isTag ? tag(mark, source.of(mark)) : mark
}

export function readFunction(node: Node, decorators: Node[], source: Source): Node {
  const name = field(node, 'name') as Node
  const marks = decorators.map((decorator) => readMark(decorator, source))
  const isFixture = marks.some((mark) => /fixture(?:\(\))?$/.test(pathOf(mark)))
  const isTest = name.text.startsWith('test') && !isFixture
  const params = parts(field(node, 'parameters')).filter((param) => param.text !== 'self')
  // The parameters of a test or a fixture name the fixtures that it asks for.
  for (const param of params) if (!(isTest || isFixture) || param.type !== 'name') declaring(param)
  const kind = hasToken(node, 'async') ? 'async' : ''
  const body = func(node, params, field(node, 'body'), kind)
  if (isTest) {
    // Those that a table fills are the test's own, in the order of the table's columns.
    const columns = marks
      .filter(({ type, kids }) => type === 'rows' && kids.length === 2)
      .flatMap(({ kids: [names] }) => {
        const listed = names?.text.split(',').filter(Boolean) ?? []
        if (names) names.text = String(listed.length)
        return listed
      })
    const own = columns.map((column) => declaring(leaf('name', name, column)))
    const fixtures = params
      .filter(({ text }) => !columns.includes(text))
      .map((param) => make('fixture', param, [param]))
    const asynchronous = kind ? leaf('word', node, kind) : undefined
    return titled(
      'test',
      node,
      name.text,
      [...marks, ...fixtures, asynchronous],
      func(node, own, field(node, 'body')),
      name,
    )
  }
  const definition = make('define', node, [declaring(name), body, ...marks], isFixture ? 'fixture' : '')
  const isAutomatic = marks.some((mark) => contains(mark, (arg) => isKeyword(arg, /^(?:autouse|name)$/)))
  const onlyDeclares =
    /^pytest_(?:addoption|report_header|configure)$/.test(name.text) &&
    body.kids[1]?.kids.every(
      (statement) => calleeOf(statement).endsWith('.addoption') || statement.kids[1]?.text === 'markers',
    )
  return (HOOK.test(name.text) && !onlyDeclares) || isAutomatic
    ? make('hook', node, [definition], isAutomatic ? 'fixture' : name.text)
    : definition
}

export function readClass(node: Node, decorators: Node[], source: Source): Node {
  const [name, body] = [field(node, 'name') as Node, field(node, 'body') as Node]
  const bases = parts(field(node, 'superclasses')).filter((base) => base.text !== 'object')
  const isCase = (base: Node): boolean => /^(?:unittest\.)?TestCase$/.test(pathOf(base))
  const used = new Set(collect(body, ({ type, binds }) => type === 'name' && !binds).map(({ text }) => text))
  body.kids = body.kids.map((statement) => {
    const own =
      statement.type === 'test'
        ? statement.kids[2]
        : hasType(statement, 'define', 'declare')
          ? statement.kids[0]
          : undefined
    if (own?.type !== 'name' || statement.text === 'fixture') return statement
    const isOverride =
      CASE_HOOK.test(own.text) ||
      /^assert(?:Not|Is)?(?:Equals?|True|False|In|Is|Not|None|Less\w*|Greater\w*)$/.test(own.text)
    own.text = `.${own.text}`
    // What the class itself does not use is there for a base class, which may run tests with it.
    const isForBase = !bases.every(isCase) && !used.has(own.text)
    return statement.type !== 'test' && (isOverride || isForBase)
      ? make('hook', statement, [statement], own.text)
      : statement
  })
  const marks = [...decorators.map((decorator) => readMark(decorator, source)), ...bases]
  const isCollected = name.text.startsWith('Test') || bases.some((base) => /Test/.test(pathOf(base)))
  if (!isCollected && !body.kids.some((statement) => statement.type === 'test')) {
    return make('define', node, [declaring(name), func(node, [], body), ...marks])
  }
  if (!isCollected) marks.push(mute('name that is not collected', leaf('word', name, 'class')))
  return titled('group', node, name.text, marks, func(node, [], body), name)
}

export const readAssignment: Rewrite = (node, source) => {
  const [target, value] = [field(node, 'left') as Node, field(node, 'right')]
  if (!value) return undefined
  if (target.text === 'pytestmark')
    return make(
      'marks',
      node,
      (value.type === 'list' ? value.kids : [value]).map((mark) => readMark(mark, source)),
    )
  if (hasType(target, 'member', 'subscript') || target.text.startsWith('.'))
    return make('assign', node, [target, value])
  const declaration = make('declare', node, [declaring(target), value])
  return HOOK.test(target.text) ? make('hook', node, [declaration], target.text) : declaration
}
