// The pieces that the languages' rewrites are put together from.

import type { NodeType } from './node-types.js'
import { contains, leaf, make, type Node, parts, walk } from './node.js'
import type { Rewrite, Rewrites } from './parse.js'

export const drop: Rewrite = () => undefined
export const unwrap: Rewrite = (node) => (parts(node).length === 1 ? parts(node)[0] : node)
export const splice: Rewrite = (node) => make('splice', node, parts(node))
export const verbatim: Rewrite = (node, source) => leaf(node.type, node, source.of(node))
/** `return`, `break` and the like. */
export const exit: Rewrite = (node) => make('exit', node, parts(node), node.type.replace(/_.*/, ''))

/** The same children, without keywords, under a shared type. */
export function as(type: NodeType): Rewrite {
  return (node) => make(type, node, parts(node), /^(?:name|word)$/.test(type) ? node.text : '')
}

/** One rewrite for each of several types, which are separated by spaces. */
export function each(types: string, rewrite: Rewrite): Rewrites {
  return Object.fromEntries(types.split(' ').map((type) => [type, rewrite]))
}

/** `1_000`, `0XFF` and `1.50` by value. A float stays apart from the integer of the same value. */
export const number: Rewrite = (node) => {
  const text = node.text.replaceAll('_', '').toLowerCase()
  const isFloat = /^(?:\d*\.\d*|\d*\.?\d*e[+-]?\d+)$/.test(text)
  return leaf('num', node, isFloat ? `${Number(text)}f` : text)
}

const ESCAPES: Readonly<Record<string, string>> = {
  n: '\n',
  t: '\t',
  r: '\r',
  '\n': '',
  '\\': '\\',
  "'": "'",
  '"': '"',
  '`': '`',
}

/** A literal's value. An escape that languages read differently stays as written. */
export function unescape(text: string): string {
  return text.replace(/\\(?:u([\da-f]{4})|([^]))/gi, (whole, code?: string, letter?: string) =>
    code ? String.fromCharCode(parseInt(code, 16)) : (ESCAPES[letter as string] ?? whole),
  )
}

/** A string from its pieces: a plain `str`, unless some piece is code. */
export function joined(at: Node, pieces: readonly Node[]): Node {
  const merged: Node[] = []
  for (const piece of pieces.flatMap((one) => (one.type === 'template' ? one.kids : [one]))) {
    const last = merged.at(-1)
    if (piece.type === 'str' && last?.type === 'str')
      merged[merged.length - 1] = leaf('str', last, last.text + piece.text)
    else if (piece.type !== 'str' || piece.text) merged.push(piece)
  }
  return merged.every((piece) => piece.type === 'str')
    ? leaf('str', at, merged[0]?.text ?? '')
    : make('template', at, merged)
}

export function isText(node: Node | undefined): boolean {
  return node?.type === 'str' || node?.type === 'template'
}

/** Marks the names that a pattern or a parameter list declares. */
export function declaring<Pattern extends Node | undefined>(pattern: Pattern): Pattern {
  if (!pattern) return pattern
  walk(pattern, (node) => {
    if (node.type === 'name') node.binds = true
    if (node.type === 'default') declaring(node.kids[0])
    const isUse = /^(?:default|member|call)$|subscript|index|element_reference/.test(node.type)
    return !isUse
  })
  return pattern
}

export function block(at: Node, body: Node | undefined): Node {
  return body?.type === 'block' ? body : make('block', body ?? { start: at.end, end: at.end }, [body])
}

export function func(at: Node, params: readonly Node[], body: Node | undefined, text = ''): Node {
  return make('function', at, [make('params', at, [...params]), block(at, body)], text)
}

export function call(at: Node, name: string, args: readonly (Node | undefined)[]): Node {
  return make('call', at, [leaf('name', at, name), ...args])
}

export function member(at: Node, object: Node | undefined, property: string): Node {
  return make('member', at, [object, leaf('word', at, property)])
}

export function imported(at: Node, name: string, origin: string): Node {
  return make('import', at, [declaring(leaf('name', at, name))], origin)
}

/** Puts named arguments, or the keys of an expected object, in one order. Pairs that run code keep theirs. */
export function sortPairs(node: Node): Node {
  const pairs = node.kids.filter(({ type }) => type === 'pair')
  const rest = node.kids.slice(0, node.kids.length - pairs.length)
  const isPlain = (pair: Node): boolean =>
    pair.kids[0]?.type === 'word' && !contains(pair, ({ type }) => type === 'call')
  if (pairs.every(isPlain) && !rest.some(({ type }) => type === 'pair')) {
    node.kids = [...rest, ...pairs.toSorted((a, b) => (a.kids[0] as Node).text.localeCompare((b.kids[0] as Node).text))]
  }
  return node
}

export function table(list: Node): Node {
  list.table = true
  return list
}

export function tag(at: Node, label: string): Node {
  return Object.assign(make('tag', at), { label })
}

/** `kind` says what it does to a test, such as "skip". */
export function mute(kind: string, mark: Node): Node {
  return make('mute', mark, [mark], kind)
}

/** A test or a group. `name` is given where a later declaration of that name would replace it. */
export function titled(
  type: 'test' | 'group',
  at: Node,
  label: string,
  marks: (Node | undefined)[],
  body: Node,
  name?: Node,
): Node {
  return Object.assign(make(type, at, [make('marks', at, marks), body, declaring(name)]), { label })
}

/** A call without its failure message: the string that follows `count` arguments. */
export function withoutMessage(node: Node, count: number): Node {
  if (isText(node.kids[count + 1])) node.kids.length = count + 1
  return node
}
