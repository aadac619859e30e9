import type { Parser, TreeCursor } from 'web-tree-sitter'
import { bind, type Scoping } from './bindings.js'
import type { Grammar } from './grammar.js'
import type { NodeType } from './node-types.js'
import { make, type Node } from './node.js'

const MAX_DEPTH = 400

export interface Source {
  path: string
  text: string
  of(node: Node): string
}

/** Rewrites a node whose children are already rewritten. Undefined drops it; a `splice` leaves its children in its place. */
export type Rewrite = (node: Node, source: Source) => Node | undefined
export type Rewrites = Readonly<Record<string, Rewrite>>

/** How a language's code is read into the shared tree. */
export interface Syntax extends Scoping {
  grammar: Promise<Grammar | undefined>
  rewrites: Rewrites
  /** The same text, place for place, in a form that the grammar reads better. */
  prepare?(text: string): string
  /** The same for valid code that the grammar can't read at all. */
  repair?(text: string): string
}

export type LoadedSyntax = Omit<Syntax, 'grammar'> & { grammar: Grammar }

const PUNCTUATION = new Set([',', ';', ':', '.', '(', ')', '[', ']', '{', '}'])
/** Where punctuation is meaning: `a[1:]`, `[0; 3]`, the tokens of a macro. */
const KEEPS_PUNCTUATION = /^(?:slice|slice_expression|token_tree)$/

class TooDeep extends Error {}

function converter(parser: Parser, cursor: TreeCursor, source: Source, rewrites: Rewrites): () => Node | undefined {
  const types = new Map<number, NodeType>()
  const typeOf = (id: number): NodeType => {
    if (!types.has(id)) types.set(id, parser.language?.nodeTypeIsNamed(id) ? (cursor.nodeType as NodeType) : 'token')
    return types.get(id) as NodeType
  }
  const convert = (depth: number, start: number, end: number): Node | undefined => {
    if (depth > MAX_DEPTH) throw new TooDeep()
    const node = make(typeOf(cursor.nodeTypeId), { start, end })
    if (cursor.gotoFirstChild()) {
      let [at, previous] = [start, '']
      // Some grammars give no node to part of the text, such as the digits of a format.
      const keepHidden = (to: number): void => {
        const hidden = to > at ? source.text.slice(at, to).replaceAll('\\\n', '').trim() : ''
        if (hidden) node.kids.push(make('token', { start: at, end: to }, [], hidden))
      }
      do {
        const [from, to] = [cursor.startIndex, cursor.endIndex]
        keepHidden(from)
        at = Math.max(at, to)
        const mark = to - from === 1 ? (source.text[from] as string) : ''
        const meant =
          (mark === ',' && (previous === ',' || previous === '[')) || (mark === ';' && node.type === 'array_expression')
        previous = mark
        if (
          PUNCTUATION.has(mark) &&
          !meant &&
          !KEEPS_PUNCTUATION.test(node.type) &&
          typeOf(cursor.nodeTypeId) === 'token'
        )
          continue
        const role = cursor.currentFieldName ?? undefined
        const child = convert(depth + 1, from, to)
        for (const one of child?.type === 'splice' ? child.kids : child ? [child] : []) {
          one.field = role
          node.kids.push(one)
        }
      } while (cursor.gotoNextSibling())
      keepHidden(end)
      cursor.gotoParent()
    } else node.text = source.text.slice(start, end)
    const rewrite = Object.hasOwn(rewrites, node.type) ? rewrites[node.type] : undefined
    return rewrite ? rewrite(node, source) : node
  }
  return () => convert(0, cursor.startIndex, cursor.endIndex)
}

/** The rewritten tree, or undefined for code that does not parse. `input` may stand in for the text, place for place. */
function parse({ grammar, rewrites }: LoadedSyntax, path: string, text: string, input: string): Node | undefined {
  const parser = grammar.newParser()
  const tree = parser.parse(input)
  if (!tree) {
    parser.delete()
    return undefined
  }
  const cursor = tree.walk()
  try {
    const source = { path, text, of: (node: Node) => text.slice(node.start, node.end) }
    return tree.rootNode.hasError ? undefined : converter(parser, cursor, source, rewrites)()
  } catch (error) {
    if (error instanceof TooDeep) return undefined
    throw error
  } finally {
    cursor.delete()
    tree.delete()
    parser.delete()
  }
}

/** A file's tree with its names bound, and whether only the syntax's repair made it parse. */
export function readTree(
  syntax: LoadedSyntax,
  path: string,
  text: string,
): { root: Node; isRepaired: boolean } | undefined {
  const read = (input: string): Node | undefined => parse(syntax, path, text, input)
  const plain = (syntax.prepare && read(syntax.prepare(text))) ?? read(text)
  const root = plain ?? (syntax.repair && read(syntax.repair(syntax.prepare?.(text) ?? text)))
  if (root) bind(root, syntax)
  return root && { root, isRepaired: !plain }
}
