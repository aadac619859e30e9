// Code that a test can lose without proving less.

import { namesOf } from '../../../project/languages/index.js'
import { calleeOf, closest, contains, make, type Node } from '../../../project/syntax/node.js'
import { testAround } from '../../../project/syntax/questions.js'
import type { Outline } from '../read/outline.js'
import type { Source } from './source.js'
import { CLASS, rewrite } from './trees.js'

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

/** The old side of a test of types, without the lines about a type that is gone: they would no longer compile. */
export function withoutDeletedTypes(root: Node, { path, text, language }: Outline, source: Source): Node {
  if (!language.isNeverRun?.(path)) return root
  const isAboutDeleted = ({ start, end }: Node): boolean => {
    const type = /^expect<([\w$]+)>\(\)/.exec(text.slice(start, end))?.[1]
    return !!type && source.deletes(type)
  }
  return make(
    'block',
    root,
    root.kids.filter((statement) => !isAboutDeleted(statement)),
  )
}
