import { type Binding, closest, collect, contains, hasType, type Node, withKids } from '../../../project/syntax/node.js'
import { hasCall } from './effects.js'

const SCALAR = /^(?:str|num|symbol|true|false|null|nil|none|boolean_literal|unary_\w+|token)$/

/** The value of a variable that is given one once and never again. */
function valueOf(binding: Binding | undefined): Node | undefined {
  const [name, again] = binding?.declared ?? []
  const isWritten = binding?.mentions.some(
    (mention) => mention.parent?.type === 'assign' && mention.parent.kids[0] === mention,
  )
  return name?.parent?.type === 'declare' && name.parent.kids.length === 2 && !again && !isWritten
    ? name.parent.kids[1]
    : undefined
}

/**
 * A test with its named values put where they are used, so that giving a value a name, or taking it away, is no change.
 * That is done for plain constants, and for a value that is used once, in the very next statement.
 */
export function inlined(body: Node): Node {
  const values = new Map<Binding, Node>()
  for (const { binding } of collect(body, ({ type }) => type === 'name')) {
    const value = valueOf(binding)
    if (binding && value && !contains(value, ({ type }) => !SCALAR.test(type))) values.set(binding, value)
  }
  for (const block of collect(body, ({ type }) => type === 'block')) {
    let user: Node | undefined
    for (const statement of block.kids.toReversed()) {
      const binding = statement.type === 'declare' ? statement.kids[0]?.binding : undefined
      const [value, use, another] = [valueOf(binding), binding?.mentions[1], binding?.mentions[2]]
      const holder = closest(use, (node) => node.parent === block || hasType(node, 'function', 'block'))
      const isData = value && !hasCall(value) && !contains(value, (node) => !!node.binding)
      const isNext = holder?.parent === block && user && (isData || holder.start <= user.start)
      if (binding && value && !another && isNext) values.set(binding, value)
      else if (!binding || !values.has(binding)) user = statement
    }
  }
  const copy = (node: Node): Node => {
    const value = node.binding && values.get(node.binding)
    if (value) return copy(value)
    const isGone = ({ type, kids: [name] }: Node): boolean =>
      type === 'declare' && !!name?.binding && values.has(name.binding)
    return node.kids.length === 0 ? node : withKids(node, node.kids.filter((statement) => !isGone(statement)).map(copy))
  }
  return copy(body)
}
