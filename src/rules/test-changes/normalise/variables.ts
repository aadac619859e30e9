// Changes to variables that change no value.

import { namesOf } from '../../../project/languages/index.js'
import {
  type Binding,
  calleeOf,
  closest,
  collect,
  contains,
  hasType,
  make,
  type Node,
} from '../../../project/syntax/node.js'
import { CLASS, rewrite, statementsIn, testAround } from './trees.js'

const IDLE_CALLS = namesOf('idleCalls')
const functionAround = (node: Node | undefined): Node | undefined => closest(node, ({ type }) => type === 'function')

/** Whether a name is a variable of a function, and no field of a class or shared value of a group. */
function isLocal({ binding, text }: Node): boolean {
  const owner = functionAround(binding?.scope)?.parent
  return (
    !!owner &&
    owner.type !== 'group' &&
    owner.label !== CLASS &&
    !/^[.@]/.test(text) &&
    !closest(binding?.scope, ({ type }) => /class/.test(type))
  )
}

function isUnread(name: Node | undefined): boolean {
  return name?.type === 'name' && isLocal(name) && !!name.binding?.mentions.every(({ binds }) => binds)
}

function doesSomething(value: Node): boolean {
  return contains(value, (node) =>
    node.type === 'call' ? !IDLE_CALLS.test(calleeOf(node)) : node.type === 'await' || node.type === 'assign',
  )
}

/** Of a value that nothing reads, only what making it does is left. */
export function withoutUnread(root: Node): Node {
  return rewrite(root, (copy, original) => {
    const [pattern, value, more] = copy.kids
    if (copy.type !== 'declare' || !pattern || !value || more || original.parent?.type !== 'block') return copy
    if (pattern.type === 'left_assignment_list' || pattern.type === 'array_pattern')
      while (pattern.kids.length > 1 && isUnread(pattern.kids.at(-1))) pattern.kids.pop()
    const isUsedByCaller = original.parent.kids.at(-1) === original && !testAround(original)
    if (!isUnread(pattern) || value.type === 'function' || isUsedByCaller) return copy
    return doesSomething(value) ? value : undefined
  })
}

/** A variable that a test fills again and again, in a straight line, is a new variable each time. */
export function withVariablesApart(root: Node): Node {
  const versions = new Map<Node, number>()
  const fillings = new Set<Node>()
  for (const test of collect(root, ({ type }) => type === 'test')) {
    const statements = statementsIn(test.kids[1])
    const fills = (statement: Node, binding: Binding): boolean =>
      hasType(statement, 'declare', 'assign') && !statement.text && statement.kids[0]?.binding === binding
    const bindings = new Set(statements.flatMap(({ type, kids }) => (type === 'declare' && kids[0]?.binding) || []))
    for (const binding of bindings) {
      const filling = statements.filter((statement) => fills(statement, binding))
      const isFilling = (name: Node): boolean => filling.some(({ kids }) => kids[0] === name)
      const isStraight = (name: Node): boolean =>
        functionAround(name) === test.kids[1] &&
        (isFilling(name) ||
          (!name.binds &&
            !(name.parent?.type === 'assign' && name.parent.kids[0] === name) &&
            !/list|pattern|unary/.test(name.parent?.type ?? '')))
      if (filling.length < 2 || !binding.mentions.every(isStraight)) continue
      for (const statement of filling) fillings.add(statement)
      for (const name of binding.mentions)
        versions.set(name, filling.filter(({ end, kids }) => end <= name.start || kids[0] === name).length)
    }
  }
  return rewrite(root, (copy, original) => {
    if (versions.has(original)) copy.text += `#v${versions.get(original)}`
    if (!fillings.has(original)) return copy
    return make('declare', copy, [{ ...(copy.kids[0] as Node), binds: true }, ...copy.kids.slice(1)])
  })
}
