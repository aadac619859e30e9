// Tests, groups and assertions of vitest, jest, mocha, node:test, ava and Playwright.

import { calleeOf, leaf, make, type Node, pathOf, rootOf } from '../../syntax/node.js'
import type { Source } from '../../syntax/parse.js'
import { func, isText, member, mute, sortPairs, table, tag, titled, withoutMessage } from '../../syntax/shapes.js'
import { moduleOf } from './modules.js'

const TEST =
  /^(?:(?:t|tap|QUnit|Deno)\.)?[xf]?(?:it|test|specify|describe|suite|context)(?:[A-Z_]\w*)?(?:\.\w+(?:\(\))?)*$/
const GROUP = /(?:^[xf]?|\.)(?:describe|suite|context)/
const NO_TEST = /\.(?:before\w*|after\w*|step|use|extend|configure|macro|setTimeout|info|slow|scoped)\b/
const MUTES = /^(?:skip|skipIf|runIf|only|todo|fixme|fails?|failing|retry|retries|expectFailure)$/
const ORDER = /^(?:describe|test|concurrent|sequential|serial|parallel|concurrency)$/
const IMPORTS_RUNNER = /\b(?:test|it)\b[^;\n'"]*['"](?:ava|vitest|node:test|@jest\/globals)['"]/
const ALIASES: Readonly<Record<string, string>> = {
  toBeCalled: 'toHaveBeenCalled',
  toBeCalledTimes: 'toHaveBeenCalledTimes',
  toBeCalledWith: 'toHaveBeenCalledWith',
  lastCalledWith: 'toHaveBeenLastCalledWith',
  nthCalledWith: 'toHaveBeenNthCalledWith',
  toReturn: 'toHaveReturned',
  toReturnWith: 'toHaveReturnedWith',
  toThrowError: 'toThrow',
}

/** The rows of a table written as a template: a line each, with the padding taken out. */
function templateRows(template: Node): Node[] {
  const rows = [make('row', template)]
  for (const piece of template.type === 'str' ? [template] : template.kids) {
    if (piece.type !== 'str') rows.at(-1)?.kids.push(piece)
    else {
      piece.text.split('\n').forEach((line, index) => {
        if (index > 0) rows.push(make('row', template))
        if (/[^\s|]/.test(line)) rows.at(-1)?.kids.push(leaf('str', template, line.replace(/\s/g, '')))
      })
    }
  }
  const [header, ...rest] = rows.filter((row) => row.kids.length > 0)
  return header ? [header, table(make('list', template, rest))] : []
}

/** What `it.skip.each([…])` says about the test, piece by piece. */
function modifiers(callee: Node): Node[] {
  if (callee.type === 'name') {
    const prefix = /^[xf](?=it|test|spec|desc|cont)/.exec(callee.text)?.[0]
    return [prefix ? mute(prefix === 'x' ? 'skip' : 'only', callee) : make('runner', callee, [callee])]
  }
  const [access, ...args] = callee.type === 'call' ? (callee.kids as [Node, ...Node[]]) : [callee]
  const [object, word] = access.kids as [Node, Node]
  const earlier = modifiers(object)
  if (ORDER.test(word.text)) return earlier
  const rows = /^(?:each|for)$/.test(word.text)
    ? args.flatMap((arg) => (isText(arg) ? templateRows(arg) : arg))
    : undefined
  const mark = rows ? make('rows', callee, rows) : make('modifier', callee, args, word.text)
  return [...earlier, MUTES.test(word.text) ? mute(word.text, mark) : mark]
}

function options(arg: Node, source: Source): Node[] {
  if (arg.type !== 'list' || arg.text !== 'object') return [arg]
  return arg.kids.flatMap((pair) => {
    const [key = '', value] = pair.kids.map((part) => part.text)
    if (/^(?:tags?|annotation)$/.test(key)) return tag(pair, source.of(pair))
    if (ORDER.test(key) || (MUTES.test(key) && value === 'false')) return []
    return MUTES.test(key) ? mute(key, pair) : pair
  })
}

function asTest(node: Node, path: string, source: Source): Node | undefined {
  const [callee, ...args] = node.kids as [Node, ...Node[]]
  if (!TEST.test(path) || NO_TEST.test(path) || /\.(?:each|for|skipIf|runIf)$/.test(path)) return undefined
  const body = args.findLast((arg) => arg.type === 'function')
  const title = args[0] === body ? undefined : args[0]
  // `test.skip(condition)` and `testSomething(input)` are plain calls.
  const isPlainName = /^(?:it|test)$/.test(path)
  if (!(isText(title) && (body || /^x?(?:it|test)\b/.test(path))) && !(body && (title || isPlainName))) return undefined
  if (!body && /\.(?:skip|fixme|fail)$/.test(path) && args.length > 1) return undefined
  // The first argument of `testWith('input', …)` may be more than a title.
  const isOwnHelper =
    !/^describe|Skip|If|Unless/.test(path) &&
    !/^[xf]?(?:it|test|specify|describe|suite|context|t|tap|QUnit|Deno)$/.test(rootOf(callee).text)
  // So may that of `test('input', expected)`, unless `test` is the runner's and takes a macro or a function by name.
  const isInput = !body && args.length > 1 && !IMPORTS_RUNNER.test(source.text.slice(0, 4096))
  const rest = args.filter((arg) => arg !== body && (arg !== title || isInput || isOwnHelper))
  const marks = [...modifiers(callee), ...rest.flatMap((arg) => options(arg, source))]
  if (body?.text.includes('*')) marks.push(mute('generator', leaf('word', body, '*')))
  const isGroup = GROUP.test(path)
  if (body && !isGroup) {
    body.text = ''
    // The runner waits for what a test returns.
    const last = body.kids[1]?.kids.at(-1)
    if (last?.type === 'exit' && last.kids.length === 1) Object.assign(last, { type: 'await', text: '' })
  }
  const label = title ? (title.type === 'str' ? title.text : source.of(title)) : ''
  return titled(isGroup ? 'group' : 'test', node, label, marks, body ?? func(node, [], undefined))
}

/** The spellings of one matcher that lint rules choose between. */
function plainMatcher(node: Node): Node {
  const [object, word] = (node.kids[0] as Node).kids as [Node, Node]
  word.text = Object.hasOwn(ALIASES, word.text) ? (ALIASES[word.text] as string) : word.text
  const subject = rootCall(object)
  if (word.text === 'toHaveLength' && subject?.kids[1] && !/resolves|rejects/.test(pathOf(object))) {
    subject.kids[1] = member(subject, subject.kids[1], 'length')
    word.text = 'toBe'
  }
  if (/^to(?:(?:Strict)?Equal|MatchObject)$/.test(word.text) && node.kids[1]?.text === 'object') sortPairs(node.kids[1])
  const constant = /^toBe(Null|Undefined)$/.exec(word.text)?.[1]?.toLowerCase()
  if (constant === 'null' || constant === 'undefined') {
    word.text = 'toBe'
    node.kids.push(leaf(constant, node, constant))
  }
  if (word.text.endsWith('InlineSnapshot') && node.kids.at(-1)?.type === 'str') {
    // The runner takes off the indentation that all lines share.
    const snapshot = node.kids.at(-1) as Node
    const indent = /^\n( +)/.exec(snapshot.text)?.[1]
    if (indent) snapshot.text = snapshot.text.replaceAll(`\n${indent}`, '\n').trimEnd()
  }
  return node
}

function rootCall(node: Node | undefined): Node | undefined {
  return node?.type === 'member' ? rootCall(node.kids[0]) : node
}

/** A call as a test, a group, a hook or an assertion in its plainest spelling. */
export function readCall(node: Node, source: Source): Node {
  const path = calleeOf(node)
  const first = node.kids[1]
  if (first?.type === 'str' && /^(?:require|import|(?:vi|jest)\.(?:\w*[mM]ock|\w+Actual))$/.test(path)) {
    first.text = moduleOf(first.text, source)
  }
  if (path === 'expect') return withoutMessage(node, 1)
  if (/^expect(?:\.soft)?\(\)(?:\.\w+)+$/.test(path)) return plainMatcher(node)
  if (/^(?:assert|assert\.ok|t\.(?:true|false|truthy|falsy))$/.test(path)) return withoutMessage(node, 1)
  if (/^(?:assert|t)\.(?:\w*[eE]qual|is|not|match)$/.test(path)) return withoutMessage(node, 2)
  if (/^(?:test\.)?(?:(?:before|after)(?:Each|All)?|setup|teardown)$/.test(path))
    return make('hook', node, node.kids.slice(1), path)
  return asTest(node, path, source) ?? node
}
