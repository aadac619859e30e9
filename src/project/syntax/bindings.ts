import { type Binding, calleeOf, closest, hasType, type Node } from './node.js'

export interface Scoping {
  /** The node types, besides functions, that keep their variables to themselves. */
  scopes: RegExp
  /** Whether a variable is known only after its declaration, so that `x := x()` calls something else. */
  sequential: boolean
}

/** Links every node to its parent, and every name to what it stands for. */
export function bind(root: Node, { scopes, sequential }: Scoping): void {
  const tables = new Map<Node, Map<string, Binding>>()
  const uses: Node[] = []
  const opens = (node: Node): boolean =>
    node.type === 'function' || (scopes.test(node.type) && node.parent?.type !== 'function')

  const declare = (node: Node, scope: Node): void => {
    if (node.type === 'name' && node.binds) {
      const table = tables.get(scope) ?? new Map<string, Binding>()
      node.binding = table.get(node.text) ?? { scope, declared: [], mentions: [] }
      node.binding.declared.push(node)
      node.binding.mentions.push(node)
      tables.set(scope, table.set(node.text, node.binding))
    } else if (node.type === 'name') uses.push(node)
    const inner = opens(node) ? node : scope
    for (const child of node.kids) {
      child.parent = node
      declare(child, inner)
    }
  }
  declare(root, root)

  const isKnownAt = (binding: Binding, use: Node): boolean => {
    const statement = binding.declared[0]?.parent
    const isLocal = binding.scope !== root && binding.scope.parent?.type !== 'group'
    return !sequential || !isLocal || statement?.type !== 'declare' || use.start >= statement.end
  }
  for (const use of uses) {
    closest(use, (scope) => {
      const binding = tables.get(scope)?.get(use.text)
      if (!binding || !isKnownAt(binding, use)) return false
      use.binding = binding
      binding.mentions.push(use)
      return true
    })
  }
}

/** The statement, or the list of parameters, that declares a name. */
export function declarationOf(name: Node): Node {
  return (
    closest(name, (node) => node.parent?.type === 'block' || hasType(node, 'params', 'loop', 'declare', 'hook')) ?? name
  )
}

/** Where an imported name, or a property of one, comes from. */
export function originOf(node: Node): string | undefined {
  if (node.type === 'member') {
    const object = originOf(node.kids[0] as Node)
    return object && `${object}/${node.kids[1]?.text}`
  }
  if (calleeOf(node) === 'require') return node.kids[1]?.text
  const origins = new Set(
    node.binding?.declared.map(({ parent }) => (parent?.type === 'import' ? parent.text : undefined)),
  )
  return origins.size === 1 ? [...origins][0] : undefined
}
