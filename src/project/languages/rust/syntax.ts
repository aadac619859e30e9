import { loadGrammar } from '../../syntax/grammar.js'
import { calleeOf, contains, field, hasType, kid, leaf, make, type Node, parts } from '../../syntax/node.js'
import type { Rewrite, Rewrites, Source, Syntax } from '../../syntax/parse.js'
import {
  as,
  block,
  call,
  declaring,
  drop,
  each,
  exit,
  func,
  imported,
  member,
  mute,
  number,
  titled,
  unescape,
  unwrap,
  withoutMessage,
} from '../../syntax/shapes.js'

const TEST_ATTRIBUTE = /^(?:\w+::)*(?:test|rstest|test_case|quickcheck|wasm_bindgen_test)\b/
const FOR_TOOLS = /^(?:allow|warn|deny|expect|doc|inline|must_use|track_caller|rustfmt|clippy)\b/
const FOR_TESTS = /^cfg(?:_attr)?\((?!not\(test).*\btest\b/
/** It adds a trait for the tests to an item that is still the product's. */
const DERIVES = /^cfg_attr\(test, ?derive\((?:(?:Debug|Clone|Copy|Default|PartialEq|Eq|Hash),? ?)+\)\)$/

function uses(at: Node, node: Node, prefix: string[], source: Source): Node[] {
  const segments = (part: Node | undefined): string[] => [...prefix, ...(part ? source.of(part).split(/\s*::\s*/) : [])]
  if (node.type === 'use_list') return parts(node).flatMap((item) => uses(at, item, prefix, source))
  if (node.type === 'scoped_use_list')
    return uses(at, field(node, 'list') as Node, segments(field(node, 'path')), source)
  if (node.type === 'use_wildcard') return [leaf('wildcard', at, segments(parts(node)[0]).join('/'))]
  const path = segments(node.type === 'use_as_clause' ? field(node, 'path') : node).filter(
    (segment) => segment !== 'self',
  )
  const name = field(node, 'alias')?.text ?? path.at(-1) ?? ''
  // The name may be a macro's.
  return [name, `${name}!`].map((one) => imported(at, one, path.join('/')))
}

function withAttributes(item: Node, attributes: Node[]): Node {
  const at = { ...item, start: attributes[0]?.start ?? item.start }
  const kept = attributes.filter(({ text }) => !/^(?:test|cfg\(test\))$/.test(text))
  const isRow = ({ text }: Node): boolean => /^(?:case|test_case)\b/.test(text)
  const marks = kept
    .filter((one) => !isRow(one))
    .map((one) => (one.text.startsWith('ignore') ? mute('ignore', leaf('word', one, 'ignore')) : one))
  if (kept.some(isRow)) marks.push(make('rows', at, [make('list', at, kept.filter(isRow))]))
  const [name, body] = item.kids as [Node, Node]
  let made = item
  if (item.type === 'module')
    made = body ? titled('group', at, name.text, marks, func(at, [], body)) : make('module', at, marks, name.text)
  else if (item.type === 'define' && attributes.some(({ text }) => TEST_ATTRIBUTE.test(text)))
    made = titled('test', at, name.text, marks, body)
  else if (hasType(item, 'define', 'declare'))
    made = Object.assign(item, { start: at.start, kids: [...item.kids, ...marks] })
  else if (marks.length > 0) made = make('attributed', at, [...marks, item])
  if (attributes.some(({ text }) => FOR_TESTS.test(text) && !DERIVES.test(text))) made.field = 'for tests'
  return made
}

/** Attributes stand beside the item that they belong to. */
const readItems: Rewrite = (node) => {
  const items: Node[] = []
  let attributes: Node[] = []
  for (const item of parts(node)) {
    if (item.type === 'attribute') attributes.push(item)
    else if (item.type === 'inner_attribute_item')
      items.push(
        make(
          'marks',
          item,
          parts(item).filter(({ text }) => text !== 'cfg(test)'),
        ),
      )
    else {
      for (const one of item.type === 'uses' ? item.kids : [item]) items.push(withAttributes(one, attributes))
      attributes = []
    }
  }
  return make('block', node, items)
}

/** In the tokens of a macro, what follows a dot or precedes a colon is no variable. */
const readTokens: Rewrite = (node) => {
  const tokens = node.kids.slice(1, -1)
  if (tokens.at(-1)?.text === ',' && tokens.filter(({ text }) => text === ',').length > 1) tokens.pop()
  tokens.forEach((token, index) => {
    if (token.type === 'name' && (/^(?:\.|::)$/.test(tokens[index - 1]?.text ?? '') || tokens[index + 1]?.text === ':'))
      token.type = 'word'
    if (token.text === 'return') token.type = 'exit'
  })
  return make('tokens', node, tokens)
}

const rewrites: Rewrites = {
  ...each('line_comment block_comment visibility_modifier mutable_specifier empty_statement', drop),
  ...each('identifier type_identifier', as('name')),
  ...each('integer_literal float_literal', number),
  ...each('return_expression break_expression continue_expression', exit),
  ...each('parenthesized_expression expression_statement', unwrap),
  ...each('block declaration_list', readItems),
  ...each('field_expression scoped_identifier scoped_type_identifier', (node) =>
    parts(node).length === 2 ? member(node, parts(node)[0], parts(node)[1]?.text ?? '') : node,
  ),
  ...each('struct_item enum_item type_item trait_item', (node) =>
    make('define', node, [declaring(parts(node)[0]), ...parts(node).slice(1)]),
  ),
  ...each('let_declaration const_item static_item', (node) =>
    make('declare', node, [
      declaring(field(node, 'pattern') ?? field(node, 'name')),
      field(node, 'value'),
      field(node, 'alternative'),
    ]),
  ),
  // The `Some` of `Some(x)` is not declared by the pattern.
  ...each('tuple_struct_pattern struct_pattern', (node, source) =>
    make(node.type, node, parts(node).slice(1), source.of(parts(node)[0] as Node)),
  ),
  attribute_item: (node) => parts(node)[0],
  attribute(node, source) {
    const text = source.of(node).replace(/("(?:\\.|[^"\\])*")|\s+|,\s*(?=\))/g, '$1')
    return FOR_TOOLS.test(text) ? undefined : leaf('attribute', node, text)
  },
  field_identifier: as('word'),
  string_literal: (node, source) =>
    leaf(
      'str',
      node,
      unescape(
        source
          .of(node)
          .replace(/^"|"$/g, '')
          .replace(/\\\n\s*/g, ''),
      ),
    ),
  raw_string_literal: (node, source) => leaf('str', node, source.of(node).replace(/^r(#*)"([^]*)"\1$/, '$2')),
  array_expression: (node) => (node.kids.some(({ type }) => type === 'token') ? node : make('list', node, node.kids)),
  shorthand_field_initializer: (node) =>
    make('field_initializer', node, [leaf('word', node, node.kids[0]?.text ?? ''), node.kids[0]]),
  await_expression: as('await'),
  token_tree: readTokens,
  use_declaration: (node, source) => make('uses', node, uses(node, field(node, 'argument') as Node, [], source)),
  mod_item: (node) => make('module', node, [field(node, 'name'), field(node, 'body')]),
  parameter: (node) => make('parameter', node, [declaring(field(node, 'pattern')), field(node, 'type')]),
  let_condition: (node) => make('let_condition', node, [declaring(field(node, 'pattern')), field(node, 'value')]),
  assignment_expression: as('assign'),
  compound_assignment_expr: (node) => make('assign', node, parts(node), field(node, 'operator')?.text),
  closure_expression: (node) =>
    func(
      node,
      parts(field(node, 'parameters')).map((param) =>
        param.type === 'parameter' ? (param.kids[0] as Node) : declaring(param),
      ),
      field(node, 'body'),
    ),
  for_expression: (node) =>
    make('loop', node, [declaring(field(node, 'pattern')), field(node, 'value'), field(node, 'body')]),
  function_item: (node) =>
    make('define', node, [
      declaring(field(node, 'name')),
      func(node, parts(field(node, 'parameters')), block(node, field(node, 'body'))),
    ]),
  macro_definition: (node) =>
    make('define', node, [declaring(leaf('name', node, `${field(node, 'name')?.text}!`)), ...parts(node).slice(1)]),
  macro_invocation: (node, source) => call(node, `${source.of(parts(node)[0] as Node)}!`, [kid(node, 'tokens')]),
  call_expression(node) {
    const made = make('call', node, [field(node, 'function'), ...(field(node, 'arguments')?.kids ?? [])])
    const path = calleeOf(made)
    if (path.endsWith('.expect')) return make('call', node, [member(node, made.kids[0]?.kids[0], 'unwrap')])
    const [left, operator, right] = made.kids[1]?.type === 'binary_expression' ? made.kids[1].kids : []
    if (path === 'assert!' && /^[=!]=$/.test(operator?.text ?? ''))
      return call(node, operator?.text === '==' ? 'assert_eq!' : 'assert_ne!', [left, right])
    const truth =
      path === 'assert_eq!' && made.kids[2]?.type === 'boolean_literal' ? made.kids[2].kids[0]?.text : undefined
    if (truth)
      return call(node, 'assert!', [
        truth === 'true' ? made.kids[1] : make('unary_expression', node, [leaf('token', node, '!'), made.kids[1]]),
      ])
    return /^assert(?:_eq|_ne)?!$/.test(path) ? withoutMessage(made, path === 'assert!' ? 1 : 2) : made
  },
  source_file(node, source) {
    const root = readItems(node, source) as Node
    if (/(?:^|\/)tests?\/|(?:^|[/_])tests?\.rs$/.test(source.path)) return root
    // The rest of a source file is the code under test.
    const keepTests = (items: Node): void => {
      items.kids = items.kids.filter((item) => {
        if (item.field === 'for tests' || item.type === 'marks') return true
        if (item.type === 'group' && !/test/.test(item.label)) keepTests(item.kids[1]?.kids[1] as Node)
        return contains(item, ({ type }) => type === 'test')
      })
    }
    keepTests(root)
    return root
  },
}

export const syntax: Syntax = {
  grammar: loadGrammar('tree-sitter-rust.wasm'),
  rewrites,
  scopes: /^(?:block|loop|if_expression|while_expression)$/,
  sequential: true,
  // The grammar leaves a macro's arguments as bare tokens. As calls, the common ones are read as the code they are.
  prepare: (text) =>
    text.replace(/\b(assert(?:_eq|_ne)?|e?println|format|dbg)!(?=\()/g, '$1_').replace(/\bvec!(?=\[)/g, '    '),
  // It takes `str` for the type, also in snapbox's `str![…]`.
  repair: (text) => text.replace(/\bstr!/g, 'st_!'),
}
