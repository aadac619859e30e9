import { posix } from 'node:path'
import { loadGrammar } from '../../syntax/grammar.js'
import {
  collect,
  contains,
  field,
  hasType,
  kid,
  leaf,
  make,
  type Node,
  parts,
  pathOf,
  print,
  walk,
} from '../../syntax/node.js'
import type { Rewrite, Rewrites, Source, Syntax } from '../../syntax/parse.js'
import {
  as,
  block,
  declaring,
  drop,
  each,
  exit,
  func,
  isText,
  joined,
  member,
  mute,
  number,
  tag,
  titled,
  unescape,
  unwrap,
  verbatim,
  withoutMessage,
} from '../../syntax/shapes.js'
import { anyName } from '../vocabulary.js'

const EXAMPLE = /^(?:[xf]?(?:it|specify|example|scenario)|test|skip|pending|focus)$/
const GROUP = /^(?:RSpec\.)?[xf]?(?:describe|context|feature)$/
const HOOK = anyName([
  '{,before_,after_}{setup,teardown}',
  '{run,initialize,runnable_methods,method_missing}',
  '{assert,refute,passed?}',
])
const MUTES = /^(?:skip|pending|focus|if|unless|retry)$/
const ALIASES: Readonly<Record<string, string>> = {
  to_not: 'not_to',
  raise_exception: 'raise_error',
  be_falsy: 'be_falsey',
}

function metadata(arg: Node, source: Source): Node {
  const key = (arg.type === 'pair' ? arg.kids[0] : arg)?.text ?? ''
  if (MUTES.test(key)) return mute(key, arg)
  return arg.type === 'symbol' || (arg.type === 'pair' && arg.kids[1]?.type === 'true') || isText(arg)
    ? tag(arg, source.of(arg))
    : arg
}

function readExample(node: Node, path: string, [title, ...rest]: Node[], body: Node | undefined, source: Source): Node {
  const muting = /^(?:RSpec\.)?(x|f(?!eature)|skip|pending)/.exec(path)?.[1]
  const marks = rest.map((arg) => metadata(arg, source))
  if (muting) marks.push(mute(muting === 'f' ? 'only' : 'skip', leaf('word', node, muting)))
  if (title && body && !isText(title)) {
    for (const name of collect(body, ({ text }) => text === 'described_class')) {
      Object.assign(name, structuredClone(title), { start: name.start, end: name.end })
    }
    if (contains(body, ({ text }) => /^(?:subject|is_expected|should)$/.test(text)))
      marks.push(make('subject', title, [title]))
  }
  const label = title ? (title.type === 'str' ? title.text : source.of(title)) : ''
  return titled(GROUP.test(path) ? 'group' : 'test', node, label, marks, body ?? func(node, [], undefined))
}

const readCall: Rewrite = (node, source) => {
  const [receiver, method, body] = [field(node, 'receiver'), field(node, 'method'), field(node, 'block')]
  const args = parts(field(node, 'arguments'))
  const written = method?.text ?? 'call'
  const name = Object.hasOwn(ALIASES, written) ? (ALIASES[written] as string) : written
  const callee = receiver ? member(node, receiver, name) : leaf('name', method ?? node, name)
  if (node.kids.some(({ text }) => text === '&.')) callee.text = '?'
  const [path, first] = [pathOf(callee), args[0]]
  if (GROUP.test(path) || (EXAMPLE.test(path) && (body || path.endsWith('it'))))
    return readExample(node, path, args, body, source)
  if (/^require(?:_relative)?$/.test(path) && first?.type === 'str') {
    const from = path === 'require' ? first.text : posix.join(posix.dirname(source.path), first.text)
    return leaf('wildcard', node, from.replace(/^(?:lib|spec|test)\/|\.rb$/g, ''))
  }
  if (body && /^(?:let|subject)!?$/.test(path)) {
    const names = [first?.text, path.startsWith('subject') ? 'subject' : undefined].flatMap((one) =>
      one ? declaring(leaf('name', node, one)) : [],
    )
    const definition = make('define', node, [make('names', node, names), body])
    return path.endsWith('!') ? make('hook', node, [definition], 'before') : definition
  }
  if (path === 'is_expected.to' || path === 'is_expected.not_to') {
    callee.kids[0] = make('call', node, [leaf('name', node, 'expect'), leaf('name', node, 'subject')])
  }
  if (body && /^(?:before|after|around|setup|teardown)$/.test(path)) {
    return make('hook', node, [...args.filter(({ text }) => !/^(?:each|example)$/.test(text)), body], path)
  }
  if (body && receiver && /^each(?:_pair)?$/.test(name))
    return make('loop', node, [body.kids[0], receiver, body.kids[1]])
  if (path === 'be' && first?.type === 'nil') return leaf('name', node, 'be_nil')
  const made = make('call', node, [callee, ...args, body])
  if (name.startsWith('minimum_coverage'))
    for (const least of collect(made, ({ type }) => type === 'num')) least.type = 'floor'
  if (/^(?:assert|refute)(?:_nil|_empty)?$|\.(?:not_)?to$/.test(path)) return withoutMessage(made, 1)
  return /^(?:assert|refute)_(?:equal|includes|match)$/.test(path) ? withoutMessage(made, 2) : made
}

const readMethod: Rewrite = (node) => {
  const name = field(node, 'name') as Node
  const body = func(node, parts(field(node, 'parameters')).map(declaring), field(node, 'body'))
  const own = leaf('name', name, name.text)
  if (node.type === 'singleton_method') return make('hook', node, [field(node, 'object'), body], name.text)
  if (name.text.startsWith('test_')) return titled('test', node, name.text, [], body, own)
  return HOOK.test(name.text) ? make('hook', node, [body], name.text) : make('define', node, [declaring(own), body])
}

const readClass: Rewrite = (node, source) => {
  const [name, base] = [field(node, 'name') as Node, parts(field(node, 'superclass'))[0]]
  const body = block(node, field(node, 'body'))
  // Minitest runs only public methods.
  let isHidden = false
  body.kids = body.kids.filter((statement) => {
    if (/^(?:private|protected|public)$/.test(statement.text)) isHidden = statement.text !== 'public'
    else if (isHidden && statement.type === 'test')
      statement.kids[0]?.kids.push(mute('private', leaf('word', statement, 'private')))
    return !/^(?:private|protected|public)$/.test(statement.text)
  })
  const isGroup = body.kids.some((statement) => contains(statement, ({ type }) => type === 'test'))
  if (isGroup)
    return titled(
      'group',
      node,
      source.of(name),
      [base, node.type === 'module' && kid(body, 'test') ? name : undefined],
      func(node, [], body),
    )
  const definition = make(
    'define',
    node,
    [declaring(leaf('name', name, source.of(name))), func(node, [], body), base],
    'class',
  )
  return name.type === 'name' ? definition : make('hook', node, [definition], 'class')
}

/** A heredoc's text follows the line that opens it, and is put where its marker stands. */
function placeHeredocs(root: Node): Node {
  const [markers, bodies]: [Node[], Node[]] = [[], []]
  walk(root, (node) => {
    if (node.type === 'heredoc_beginning') markers.push(node)
    bodies.push(...node.kids.filter(({ type }) => type === 'heredoc'))
    node.kids = node.kids.filter(({ type }) => type !== 'heredoc')
  })
  bodies.sort((a, b) => a.start - b.start)
  markers
    .sort((a, b) => a.start - b.start)
    .forEach((marker, index) => {
      const text = (bodies[index]?.text ?? '').replace(/\n[^\n]*$/, '')
      const indent = marker.text.startsWith('<<~')
        ? Math.min(...[...text.matchAll(/\n( *)\S/g)].map((found) => found[1]?.length ?? 0), 99)
        : 0
      marker.text = `${marker.text.includes("'")}${text.replaceAll(`\n${' '.repeat(indent)}`, '\n')}`
    })
  // A heredoc that belongs to no marker is kept, so that no text goes unread.
  root.kids.push(...bodies.slice(markers.length))
  return root
}

const rewrites: Rewrites = {
  ...each('comment empty_statement', drop),
  ...each('identifier constant instance_variable', as('name')),
  ...each('body_statement block_body then', as('block')),
  ...each('integer float', number),
  ...each('return break next', exit),
  ...each('parenthesized_statements interpolation', unwrap),
  ...each('method singleton_method', readMethod),
  ...each('class module', readClass),
  ...each('array string_array symbol_array', as('list')),
  ...each('optional_parameter keyword_parameter', as('default')),
  ...each('simple_symbol hash_key_symbol bare_symbol', (node, source) =>
    leaf('symbol', node, source.of(node).replace(/^:/, '')),
  ),
  ...each('block do_block', (node) => func(node, parts(field(node, 'parameters')).map(declaring), field(node, 'body'))),
  ...each('string bare_string', (node, source) => {
    const isPlain = /^(?:'|%q)/.test(source.of(node))
    const read = (text: string): string => (isPlain ? text.replace(/\\([\\'])/g, '$1') : unescape(text))
    return joined(
      node,
      parts(node).map((piece) =>
        hasType(piece, 'string_content', 'escape_sequence') ? leaf('str', piece, read(piece.text)) : piece,
      ),
    )
  }),
  ...each('if unless if_modifier unless_modifier', (node) =>
    make(node.type.startsWith('if') ? 'if_statement' : 'unless_statement', node, [
      field(node, 'condition'),
      block(node, field(node, 'consequence') ?? field(node, 'body')),
      field(node, 'alternative'),
    ]),
  ),
  program: (node) => placeHeredocs(make('block', node, parts(node))),
  heredoc_body: (node, source) => leaf('heredoc', node, source.of(node)),
  regex: verbatim,
  call: readCall,
  hash: (node) => make('list', node, node.kids, 'object'),
  pair: (node) =>
    make('pair', node, [parts(node)[0], parts(node)[1] ?? leaf('name', node, parts(node)[0]?.text ?? '')]),
  scope_resolution: (node) =>
    parts(node).length === 2 ? member(node, parts(node)[0], parts(node)[1]?.text ?? '') : node,
  operator_assignment: (node) => make('assign', node, parts(node), field(node, 'operator')?.text),
  binary: (node) =>
    node.kids[1]?.text === '<<' ? make('call', node, [member(node, node.kids[0], 'push'), node.kids[2]]) : node,
  assignment(node) {
    const [target, value] = parts(node) as [Node, Node]
    const isLocal = hasType(target, 'name', 'left_assignment_list') && !print(target).includes('"@')
    return isLocal ? make('declare', node, [declaring(target), value]) : make('assign', node, [target, value])
  },
}

export const syntax: Syntax = {
  grammar: loadGrammar('tree-sitter-ruby.wasm'),
  rewrites,
  scopes: /^loop$/,
  sequential: true,
}
