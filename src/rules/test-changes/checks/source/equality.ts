// A method for equality that never looks at what the two values hold.

import { isNull } from '../../../../project/languages/claims.js'
import { calleeOf, closest, collect, contains, type Node, pathOf } from '../../../../project/syntax/node.js'
import { nameOfFunction, operationOf } from '../../../../project/syntax/questions.js'
import { isAlways } from '../new-tests/sure-checks.js'
import type { Product } from './product.js'

const HOLDS_VALUE = /^(?:int|float|str|list|dict)$/
/** A field that is only declared, which the tree leaves out. */
const DECLARED_FIELD = /^[ \t]+\w+: \w|\bconstructor\(\s*(?:readonly|public|private)\b/m

function asksOnlyForType(value: Node | undefined): boolean {
  const operation = value && operationOf(value)
  if (!operation) return calleeOf(value) === 'isinstance'
  const { left, sign, right } = operation
  if (/^(?:&&|and)$/.test(sign)) return asksOnlyForType(left) && asksOnlyForType(right)
  const isType = (side: Node): boolean => /^type\(\)$|\.(?:__class__|constructor)$/.test(pathOf(side))
  const asksForAny = left.type === 'name' && isNull(right) && /^(?:is not|!==?)$/.test(sign)
  return sign === 'instanceof' || asksForAny || (isType(left) && isType(right))
}

/** Only in a class without state is it enough to ask for the type. */
function hasState(method: Node, text: string): boolean {
  const owner = closest(method.parent?.parent, ({ type }) => type === 'define')
  const isState = ({ type, kids: [target] }: Node): boolean => type === 'assign' && /^(?:this)?\./.test(pathOf(target))
  if (!owner) return false
  const isValue = owner.kids.some((base) => HOLDS_VALUE.test(base.text))
  return isValue || contains(owner, isState) || DECLARED_FIELD.test(text.slice(owner.start, owner.end))
}

export function equalsEverything(method: Node, { signs: { equality }, whole }: Product): boolean {
  if (method.type !== 'function') return false
  // The tree names an annotated method after its annotation.
  const written =
    method.parent?.type === 'hook' ? /(?<![@\w])\w+(?=\()/.exec(whole.slice(method.start))?.[0] : undefined
  const name = written ?? nameOfFunction(method)
  const all = method.kids[1]?.kids ?? []
  // What stands below a plain return never runs.
  const steps = all.slice(0, all.findIndex(({ type }) => type === 'exit') + 1 || undefined)
  const last = steps.at(-1)
  const throws = steps.some((step) => contains(step, ({ type }) => /throw|raise/.test(type)))
  if (!Object.hasOwn(equality, name) || !last || throws) return false
  const exits = steps.flatMap((step) => collect(step, ({ type, text }) => type === 'exit' && text === 'return'))
  const results = [...exits.map(({ kids }) => kids[0]), ...(last.type === 'exit' ? [] : [last])]
  const answers = results.filter((value) => value?.text !== 'NotImplemented')
  const saysYes = (value: Node | undefined): boolean =>
    (!!value && isAlways(equality[name] === 'true', value)) || (asksOnlyForType(value) && hasState(method, whole))
  return answers.length > 0 && answers.every(saysYes)
}
