import {
  calleeOf,
  contains,
  field,
  hasToken,
  hasType,
  kid,
  leaf,
  make,
  type Node,
  parts,
  pathOf,
} from '../../syntax/node.js'
import type { Rewrite, Rewrites, Syntax } from '../../syntax/parse.js'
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
  splice,
  table,
  unescape,
  unwrap,
  verbatim,
} from '../../syntax/shapes.js'
import { anyName } from '../vocabulary.js'
import { exported, MODULE_REWRITES } from './modules.js'
import { readCall } from './tests.js'

/** Playwright's matchers are promises, and can be told only by their names. */
const PROMISE_MATCHERS = anyName([
  '**.toBe{Visible,Hidden,Checked,Enabled,Disabled}',
  '**.toHave{Text,URL,Title,Count,Value}',
  '**.toContainText',
])

function isSyncAssertion(node: Node | undefined): boolean {
  const path = calleeOf(node)
  return /^(?:expect\(\)\.|assert\b)/.test(path) && !/resolves|[rR]eject|eventually|then|catch/.test(path)
}

const readFunction: Rewrite = (node) => {
  const params = field(node, 'parameters')?.kids ?? [field(node, 'parameter') as Node]
  const written = field(node, 'body') as Node
  const body = block(node, written.type === 'block' ? written : make('exit', written, [written], 'return'))
  const last = body.kids.at(-1)
  if (last?.type === 'exit' && isSyncAssertion(last.kids[0]) && !PROMISE_MATCHERS.test(calleeOf(last.kids[0]))) {
    body.kids[body.kids.length - 1] = last.kids[0] as Node
  }
  const kind = ['async', '*', 'get', 'set', 'static'].filter((word) => hasToken(node, word)).join(' ')
  return func(node, params.map(declaring), body, kind)
}

const readPair: Rewrite = (node) => {
  const [key, value] = parts(node) as [Node, Node]
  return make('pair', node, [hasType(key, 'str', 'num') ? leaf('word', key, key.text) : key, value])
}

/** The grammar reads `await load<T>()` as `(await load)<T>()`. This puts the `await` back around the whole chain. */
function awaitingAll(rewrite: Rewrite): Rewrite {
  return (node, source) => {
    const [first] = node.kids
    if (first?.type !== 'await' || first.start !== node.start) return rewrite(node, source)
    node.kids[0] = Object.assign(first.kids[0] as Node, { field: first.field })
    return make('await', node, [rewrite(node, source)])
  }
}

const TYPES: Rewrites = {
  ...each('type_annotation type_parameters type_alias_declaration interface_declaration ambient_declaration', drop),
  ...each(
    'accessibility_modifier override_modifier implements_clause function_signature type_predicate_annotation asserts_annotation',
    drop,
  ),
  ...each('as_expression satisfies_expression non_null_expression', (node) => parts(node)[0]),
  type_assertion: (node) => parts(node).at(-1),
  type_arguments: (node, source) =>
    leaf(
      'types',
      node,
      source
        .of(node)
        .replace(/[\s;,]/g, '')
        .replaceAll('"', "'"),
    ),
  ...each('required_parameter optional_parameter', (node) => {
    const [pattern, value] = [field(node, 'pattern'), field(node, 'value')]
    if (pattern?.text === 'this') return undefined
    return value ? make('default', node, [pattern, value]) : pattern
  }),
}

const JSX: Rewrites = {
  jsx_text(node) {
    const text = node.text.replace(/^\s*\n\s*|\s*\n\s*$/g, '').replace(/\s*\n\s*/g, ' ')
    return text ? leaf('str', node, text) : undefined
  },
  jsx_expression: (node) => parts(node)[0],
  jsx_closing_element: drop,
  jsx_opening_element: as('jsx_tag'),
  jsx_self_closing_element: (node) => make('jsx_element', node, [make('jsx_tag', node, parts(node)), joined(node, [])]),
  jsx_element: (node) => make('jsx_element', node, [node.kids[0], joined(node, node.kids.slice(1))]),
}

const rewrites: Rewrites = {
  ...MODULE_REWRITES,
  ...TYPES,
  ...JSX,
  ...each('comment hash_bang_line empty_statement', drop),
  statement_block: as('block'),
  program(node, { text }) {
    // This comment is read by the runner.
    const pragma = /@(?:jest|vitest)-environment\s+(\S+)/.exec(text)
    const at = pragma && { start: pragma.index, end: pragma.index + pragma[0].length }
    return make('block', node, [
      at ? make('marks', at, [make('environment', at, [], pragma[1])]) : undefined,
      ...parts(node),
    ])
  },
  ...each('identifier type_identifier', as('name')),
  ...each('property_identifier private_property_identifier', as('word')),
  ...each('return_statement break_statement continue_statement', exit),
  ...each('arrow_function function_expression generator_function', readFunction),
  ...each('pair pair_pattern', readPair),
  ...each('parenthesized_expression template_substitution', unwrap),
  ...each('string_fragment escape_sequence', (node) => leaf('str', node, unescape(node.text))),
  ...each('string template_string', (node) => joined(node, parts(node))),
  ...each('assignment_pattern', as('default')),
  ...each('shorthand_property_identifier shorthand_property_identifier_pattern', (node) =>
    make('pair', node, [leaf('word', node, node.text), leaf('name', node, node.text)]),
  ),
  ...each('lexical_declaration variable_declaration', (node, source) => {
    if (parts(node).length === 1) Object.assign(parts(node)[0] as Node, { start: node.start, end: node.end })
    return splice(node, source)
  }),
  ...each('function_declaration generator_function_declaration', (node, source) =>
    make('declare', node, [declaring(field(node, 'name')), readFunction(node, source)]),
  ),
  ...each('class_declaration enum_declaration', (node) =>
    make('define', node, [declaring(parts(node)[0]), ...parts(node).slice(1)]),
  ),
  ...each('augmented_assignment_expression update_expression', (node) =>
    make('assign', node, parts(node), node.kids.map((part) => (part.type === 'token' ? part.text : '_')).join('')),
  ),
  method_definition: (node, source) => make('pair', node, [field(node, 'name'), readFunction(node, source)]),
  object_assignment_pattern: as('default'),
  object_pattern: (node) => (kid(node, 'rest_pattern') ? node : table(node)),
  number: (node) =>
    leaf('num', node, /n$|^\d{16}/.test(node.text) ? node.text : String(Number(node.text.replaceAll('_', '')))),
  regex: verbatim,
  array: (node) => make('list', node, node.kids),
  object: (node) => make('list', node, node.kids, 'object'),
  await_expression: as('await'),
  expression_statement: (node, source) => (node.kids[0]?.type === 'str' ? undefined : splice(node, source)),
  member_expression: (node) =>
    make('member', node, [field(node, 'object'), field(node, 'property')], node.kids.length > 2 ? '?' : ''),
  subscript_expression(node) {
    const index = field(node, 'index') as Node
    return index.type === 'str' && node.kids.length === 2 ? member(node, node.kids[0], index.text) : node
  },
  binary_expression(node) {
    const [left, operator, right] = node.kids as [Node, Node, Node]
    return operator.text === '+' && (isText(left) || isText(right)) ? joined(node, [left, right]) : node
  },
  unary_expression: (node) => (hasToken(node, 'delete') ? make('assign', node, parts(node), 'delete') : node),
  assignment_expression(node) {
    const [target, value] = parts(node) as [Node, Node]
    const name = /^(?:module\.)?exports\.(\w+)$/.exec(pathOf(target))?.[1]
    if (name) return exported(node, name, value)
    if (
      pathOf(target) !== 'module.exports' ||
      value.text !== 'object' ||
      value.kids.some((pair) => pair.type !== 'pair')
    ) {
      return make('assign', node, [target, value])
    }
    return make(
      'splice',
      node,
      value.kids.map((pair) => exported(pair, pair.kids[0]?.text ?? '', pair.kids[1])),
    )
  },
  call_expression(node, source) {
    const [callee, args] = [field(node, 'function') as Node, field(node, 'arguments') as Node]
    // In a test of types, the types are the expectation.
    const isTypeTest = contains(callee, ({ text }) =>
      /^(?:expectTypeOf|assertType|expect(?:Not)?(?:Type|Assignable))$/.test(text),
    )
    const made = make('call', node, [
      callee,
      ...(args.type === 'arguments' ? args.kids : [args]),
      isTypeTest ? kid(node, 'types') : undefined,
    ])
    if (hasToken(node, '?.') || kid(node, 'optional_chain')) made.text = '?'
    const [params, body] = made.kids[1]?.type === 'function' ? made.kids[1].kids : []
    if (
      pathOf(callee).endsWith('.forEach') &&
      params?.kids.length === 1 &&
      !made.kids[1]?.text &&
      body &&
      !contains(body, ({ type }) => type === 'exit')
    ) {
      return make('loop', node, [params.kids[0], callee.kids[0], body])
    }
    return readCall(made, source)
  },
  new_expression: (node) =>
    make('call', node, [field(node, 'constructor'), ...(field(node, 'arguments')?.kids ?? [])], 'new'),
  for_in_statement(node) {
    const pattern = field(node, 'left')
    const kind = ['in', 'await'].filter((word) => hasToken(node, word)).join(' ')
    return make(
      'loop',
      node,
      [field(node, 'kind') ? declaring(pattern) : pattern, field(node, 'right'), block(node, field(node, 'body'))],
      kind,
    )
  },
  ...each('if_statement while_statement for_statement else_clause', (node) => {
    const isBody = (part: Node): boolean =>
      /^(?:consequence|body)$/.test(part.field ?? '') || node.type === 'else_clause'
    return make(
      node.type,
      node,
      parts(node).map((part) => (isBody(part) ? block(node, part) : part)),
    )
  }),
  catch_clause(node) {
    const [error, body] = [field(node, 'parameter'), field(node, 'body') as Node]
    const isUsed = error && (error.type !== 'name' || contains(body, ({ text }) => text === error.text))
    return make('catch_clause', node, [isUsed ? declaring(error) : undefined, body])
  },
}

export const sharedSyntax: Omit<Syntax, 'grammar'> = {
  rewrites: {
    ...rewrites,
    call_expression: awaitingAll(rewrites.call_expression as Rewrite),
    member_expression: awaitingAll(rewrites.member_expression as Rewrite),
  },
  scopes: /^(?:block|loop|for_statement|catch_clause)$/,
  sequential: false,
  // The grammars trip over `original<typeof import('./a')>()`, `export type *` and `assert { type: 'json' }`.
  prepare: (text) =>
    text
      .replace(/(?<=<|\btypeof )import\((['"])[\w@./~#:$-]+\1\)/g, (type) => '_'.repeat(type.length))
      .replace(/(?<=^export )type(?= \*)/gm, '    ')
      .replace(/(?<=\.json['"] )assert(?= \{)/g, 'with  '),
}
