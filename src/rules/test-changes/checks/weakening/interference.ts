// The steps of a test and its set-up that overwrite, rework or mock the very thing that an assertion then looks at.

import { originOf } from '../../../../project/syntax/bindings.js'
import { collect, contains, hasType, type Node, rootOf } from '../../../../project/syntax/node.js'
import { lastName } from '../../../../project/syntax/questions.js'
import { isMock, mutates, targetsOf } from '../../read/effects.js'
import { namesIn, stepsIn, type Trace } from './traces.js'

/** The languages' own ways to rework a list or a record in place. Any other call on a variable is the test's input. */
const REWORKS = /^(?:sort|reverse|splice|fill|setdefault|update|assign)$/

export class Interference {
  /** The fields that were changed, and the functions that were mocked. */
  private readonly names = new Set<string>()
  private readonly modules = new Set<string>()
  private readonly variables: { binding: Node['binding']; how: string }[] = []

  /** Takes in each node that runs, in order. */
  note(step: Node): void {
    if (!hasType(step, 'call', 'assign')) return
    const [callee, ...args] = step.kids as [Node, ...Node[]]
    const how = lastName(callee)
    const receiver = how === 'assign' ? args[0] : callee.kids[0]
    const changed = step.type === 'assign' ? targetsOf(step) : mutates(step, () => true) && receiver ? [receiver] : []
    for (const target of changed) if (target.type === 'member') this.names.add(lastName(target))
    const replacesMethod = step.type === 'assign' && callee.type === 'member' && args[0]?.type === 'function'
    const variable = receiver && rootOf(receiver)
    if (variable?.binding && !originOf(variable) && (replacesMethod || (step.type === 'call' && REWORKS.test(how))))
      this.variables.push({ binding: variable.binding, how })
    for (const { text } of isMock(step) ? args.filter((arg) => hasType(arg, 'str', 'path')) : []) {
      this.names.add(text.replace(/.*\./, ''))
      this.modules.add(text)
    }
  }

  /** What has been done so far to the things that an assertion reads. */
  with(assertion: Node, traceOf: (node: Node) => Trace): string[] {
    const trace = traceOf(assertion)
    const origins = stepsIn(trace).flatMap(({ origin }) => origin ?? [])
    const fields = collect(assertion, ({ type }) => type === 'member').map(lastName)
    const touched = [
      ...[...namesIn(trace), ...fields].filter((name) => this.names.has(name)),
      ...[...this.modules].filter((module) => origins.some((origin) => origin.startsWith(`${module}/`))),
      ...this.variables
        .filter(({ binding }) => contains(assertion, (node) => node.binding === binding))
        .map(({ how }) => how),
    ]
    return [...new Set(touched)].map((what) => `after ${what}`)
  }
}
