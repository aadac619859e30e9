// Copying and rewriting trees. A tree that has been read is never changed.

import { bind, type Scoping } from '../../../project/syntax/bindings.js'
import {
  type Binding,
  closest,
  collect,
  contains,
  type Node,
  rootOf,
  walk,
  withKids,
} from '../../../project/syntax/node.js'
import { targetsOf } from '../read/effects.js'

/** The label of a class. */
export const CLASS = 'class'

/** Gets a copy, whose children are already rewritten, and the original. Undefined drops it; a `splice` leaves its children. */
export type Edit = (copy: Node, original: Node) => Node | undefined

/** A copy still points to the parent and the binding of its original. */
export function rewrite(root: Node, edit: Edit, isLeftOut?: (node: Node) => boolean): Node {
  const visit = (node: Node): Node | undefined => {
    const kids: Node[] = []
    for (const child of node.kids) {
      const made = isLeftOut?.(child) ? undefined : visit(child)
      if (made?.type === 'splice') kids.push(...made.kids)
      else if (made) {
        made.field = child.field
        kids.push(made)
      }
    }
    return edit(withKids(node, kids), node)
  }
  return visit(root) as Node
}

export const copyOf = (node: Node): Node => rewrite(node, (copy) => copy)

/** Puts a value in place of each variable. */
export function substituted(node: Node, values: ReadonlyMap<Binding | undefined, Node>): Node {
  return rewrite(node, (copy) => {
    const value = copy.binding && values.get(copy.binding)
    return value ? { ...copyOf(value), binds: copy.binds } : copy
  })
}

/** Gives the variables that a piece of code declares names of their own, so that it can stand beside other code. */
export function setApart(node: Node, suffix: string): Node {
  const own = new Set(collect(node, ({ binds }) => binds).map(({ binding }) => binding))
  return rewrite(node, (copy) => {
    if (copy.binding && own.has(copy.binding)) copy.text += `#${suffix}`
    return copy
  })
}

/** Code from elsewhere gets places within its test, in order, because a variable may be known only after its declaration. */
function renumber(body: Node): void {
  const step = (body.end - body.start) / (2 * collect(body, () => true).length + 1)
  let place = body.start
  const visit = (node: Node): void => {
    node.start = place += step
    node.kids.forEach(visit)
    node.end = place += step
  }
  body.kids.forEach(visit)
}

export function isSameTree(a: Node, b: Node): boolean {
  const isAlike = a.type === b.type && a.text === b.text && a.binds === b.binds && a.kids.length === b.kids.length
  return a === b || (isAlike && a.kids.every((child, at) => isSameTree(child, b.kids[at] as Node)))
}

/** Links a rewritten tree anew. */
export function rebound(root: Node, scoping: Scoping): Node {
  const fresh = rewrite(root, (copy) => {
    copy.parent = copy.binding = undefined
    return copy
  })
  walk(fresh, (node) => {
    if (node.type === 'test') renumber(node.kids[1] as Node)
    return node.type !== 'test'
  })
  bind(fresh, scoping)
  return fresh
}

export const statementsIn = (func: Node | undefined): Node[] => func?.kids[1]?.kids ?? []
export const parametersIn = (func: Node | undefined): Node[] => func?.kids[0]?.kids ?? []

/** Whether code may leave its function or loop early, or put work off until the function ends. */
export function jumps(node: Node): boolean {
  if (node.type === 'function')
    return contains(node, ({ type, text }) => type === 'exit' && /^(?:break|next)$/.test(text))
  return (
    /^(?:exit|yield\w*|defer_statement|try_expression|rescue|ensure|this|super)$/.test(node.type) ||
    node.kids.some(jumps)
  )
}

/** Whether a variable, or a part of its value, is written to after it was declared. */
export function isWritten(binding: Binding | undefined): boolean {
  const writes = (mention: Node): boolean => {
    const assignment = closest(mention, ({ type }) => type === 'assign')
    return !!assignment && targetsOf(assignment).some((target) => rootOf(target) === mention)
  }
  return !binding || binding.declared.length > 1 || binding.mentions.some(writes)
}
