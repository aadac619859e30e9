// One spelling for names that mean the same: deprecated ones and their successors, and those that the push renamed.

import { lookUp } from '../../../project/languages/claims.js'
import type { Facts, Idioms } from '../../../project/languages/idioms.js'
import { originOf } from '../../../project/syntax/bindings.js'
import { closest, collect, leaf, type Node, pathOf, rootOf } from '../../../project/syntax/node.js'
import { sortPairs } from '../../../project/syntax/shapes.js'
import { isAssertion, isMock } from '../read/effects.js'
import { CLASS, rewrite } from './trees.js'

export function respelled(root: Node, idioms: Idioms, facts: Facts): Node {
  const successors = new Set(Object.values(idioms.successors ?? {}))
  return rewrite(root, (copy, original) => {
    if (copy.type === 'member') {
      const word = copy.kids[1] as Node
      word.text = lookUp(idioms.methodSuccessors, word.text) ?? word.text
    }
    if ((copy.type === 'member' || copy.type === 'name') && !copy.binds) {
      const path = originOf(original) ?? (rootOf(original).binding ? '' : pathOf(original).replaceAll('.', '/'))
      const successor = successors.has(path) ? path : lookUp(idioms.successors, path)
      if (successor) return leaf('name', copy, successor.replaceAll('/', '.'))
    }
    return idioms.respell ? idioms.respell(copy, facts) : copy
  })
}

/** A name without the signs that the trees put around it, as in `.total`, `@total` and `total()`. */
export const bareName = (text: string): string => text.replace(/^[.@]|\(\)$|#.*/g, '')

const isMember = ({ type }: Node): boolean => type === 'word' || type === 'symbol'
const isForeign = (node: Node): boolean => node.type === 'name' && (!node.binding || !!originOf(node))

/** The new test with the old names. A name that the old test already used keeps its own meaning. */
export function withOldNames(root: Node, old: Node | undefined, oldNames: ReadonlyMap<string, string>): Node {
  if (oldNames.size === 0) return root
  const textsIn = (tree: Node | undefined, test: (node: Node) => boolean): Set<string> =>
    new Set((tree ? collect(tree, test) : []).map(({ text }) => bareName(text)))
  const [members, names] = [textsIn(old, isMember), textsIn(old, isForeign)]
  const locals = textsIn(root, (node) => node.binds && !originOf(node))
  const renamed = (text: string, kept: ReadonlySet<string>): string =>
    text.replace(/[\w$]+[?!]?/g, (word) => (!kept.has(word) && oldNames.get(word)) || word)
  return rewrite(root, (copy, original) => {
    // What a mock replaces is named in a string.
    const namesTarget =
      copy.type === 'str' &&
      !!original.parent &&
      isMock(original.parent) &&
      !/[rR]eturn|[vV]alue/.test(pathOf(original.parent))
    const isMethod = copy.binds && closest(original.parent?.parent, ({ type }) => type === 'define')?.label === CLASS
    const { parent } = original
    // A matcher is the runner's, whatever the source calls its own functions.
    if (copy.type === 'word' && parent?.parent?.kids[0] === parent && isAssertion(parent?.parent as Node)) return copy
    // A symbol that is no key is a value.
    if (copy.type === 'symbol' && !(parent?.type === 'pair' && parent.kids[0] === original) && !isMock(parent as Node))
      return copy
    if (isMember(copy) || namesTarget || (isMethod && original.parent?.type === 'define'))
      copy.text = renamed(copy.text, members)
    else if (copy.type === 'import' || copy.type === 'wildcard') copy.text = renamed(copy.text, names)
    else if (isForeign(original) && !locals.has(bareName(renamed(copy.text, names))))
      copy.text = renamed(copy.text, names)
    return copy
  })
}

/** Keys are sorted by their names as they are read, so those that hold a renamed one are sorted again. */
export function withKeysSorted(root: Node, oldNames: ReadonlyMap<string, string>): Node {
  const renamed = new Set(oldNames.values())
  const isRenamed = ({ type, kids: [key] }: Node): boolean => type === 'pair' && renamed.has(key?.text ?? '')
  return renamed.size === 0 ? root : rewrite(root, (copy) => (copy.kids.some(isRenamed) ? sortPairs(copy) : copy))
}
