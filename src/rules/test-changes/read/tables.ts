import { namesOf } from '../../../project/languages/index.js'
import { calleeOf, hasType, type Node, walk } from '../../../project/syntax/node.js'
import { checksSomething } from './effects.js'

const TABLE_FUNCTIONS = namesOf('tableFunctions')
const TABLE_METHODS = namesOf('tableMethods')
const TABLE_LOOPS = namesOf('tableLoops')

/** Whether a value is only ever gone through, row by row, to run checks on each. */
function isOnlyIterated(value: Node, depth = 0): boolean {
  const user = value.parent
  if (!user || depth > 6) return false
  const again = (node: Node | undefined): boolean => node !== undefined && isOnlyIterated(node, depth + 1)
  if (user.type === 'rows') return true
  if (user.type === 'loop') return user.kids[1] === value && checksSomething(user)
  if (user.type === 'pair') return user.kids[0]?.text === 'params' && calleeOf(user.parent).endsWith('fixture')
  if (
    hasType(user, 'composite', 'reference_expression', 'array_creation_expression') ||
    TABLE_FUNCTIONS.test(calleeOf(user))
  )
    return again(user)
  if (user.type === 'member') {
    if (user.kids[1]?.text === 'freeze') return again(user.parent)
    const method = /\.(\w+)$/.exec(calleeOf(user.parent))?.[1] ?? ''
    return TABLE_METHODS.test(method)
      ? again(user.parent)
      : TABLE_LOOPS.test(method) && checksSomething(user.parent as Node)
  }
  const name = user.type === 'declare' && user.kids[1] === value ? user.kids[0] : undefined
  // A loop over the keys of a record looks each one up.
  const isLookUp = ({ parent }: Node): boolean =>
    value.text === 'object' && parent?.type === 'subscript_expression' && parent.kids[1]?.binding?.scope.type === 'loop'
  const uses = name?.binding?.mentions.filter((mention) => mention !== name && !isLookUp(mention)) ?? []
  // A table that only other files use is known by its name.
  return uses.length > 0 ? uses.every(again) : /^(?!.*expect).*(?:cases|vectors|scenarios)$/i.test(name?.text ?? '')
}

export function markTables(root: Node): void {
  walk(root, (node) => {
    if (node.type === 'list' && isOnlyIterated(node)) node.table = true
  })
}
