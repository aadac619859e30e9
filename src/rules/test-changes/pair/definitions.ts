import { closest, contains, type Node } from '../../../project/syntax/node.js'
import { checksSomething } from '../read/effects.js'
import { hasTests, type Outline } from '../read/outline.js'
import type { Difference } from './difference.js'
import type { CodeContext } from './names.js'
import { compareDefinitions } from './pairing.js'

export const definitionsOf = (file: Outline): Node[] => file.scopes.flatMap(({ definitions }) => definitions)
const bindingOf = (node: Node | undefined): Node['binding'] => node?.binding ?? node?.kids.map(bindingOf).find(Boolean)

/** The definitions that other files may use: all of a helper file's, and those of a test file that it does not use itself. */
export function offeredBy(file: Outline): Node[] {
  const isHelper = !hasTests(file)
  return definitionsOf(file).filter(({ kids: [name] }) => {
    const binding = bindingOf(name)
    return binding && (isHelper || binding.mentions.length <= binding.declared.length)
  })
}

/** The names of some definitions, and of all others in their file that lead to them. */
export function namesReaching(file: Outline, definitions: readonly Node[]): string[] {
  const reached = new Set(definitions.map(({ kids: [name] }) => bindingOf(name)))
  for (const binding of reached)
    for (const user of definitionsOf(file))
      if (binding?.mentions.some(({ start }) => user.start <= start && start < user.end))
        reached.add(bindingOf(user.kids[0]))
  return [...reached].flatMap((binding) => binding?.declared[0]?.text || [])
}

/** Taking a definition away passes where that can't be quiet, because whatever used it no longer runs. */
export function definitionDifferences(
  old: Outline,
  now: Outline,
  context: CodeContext,
  offered = offeredBy(old),
): Difference[] {
  const isHelper = !hasTests(old)
  const keyOf = ({ kids: [name] }: Node): string => name?.text || (name?.kids.map(({ text }) => text).join() ?? '')
  const placeKey = (node: Node): string =>
    `${closest(node, ({ type }) => type === 'group')?.label ?? ''} ${keyOf(node)}`
  const current = new Map(definitionsOf(now).map((definition) => [placeKey(definition), bindingOf(definition.kids[0])]))
  // Two groups may have one title, and then there is no telling which definition became which.
  const repeated = new Set(
    definitionsOf(now)
      .filter((one) => current.get(placeKey(one)) !== bindingOf(one.kids[0]))
      .map(placeKey),
  )
  return offered.flatMap((definition) => {
    const [binding, successor] = [bindingOf(definition.kids[0]), current.get(placeKey(definition))]
    const isAmbiguous = repeated.has(placeKey(definition))
    if (!binding || isAmbiguous) return []
    if (successor) return compareDefinitions({ file: old, binding }, { file: now, binding: successor }, context)
    const isQuiet =
      definition.text === 'fixture' ||
      old.language.resolvesAtRunTime ||
      (old.language.collects(old.path) &&
        checksSomething(definition) &&
        !contains(now.root, ({ type }) => type === 'define' || type === 'declare'))
    return isHelper && isQuiet
      ? {
          kind: 'helper removed',
          subject: keyOf(definition),
          before: { file: old, nodes: [definition] },
          after: { file: now, nodes: [] },
        }
      : []
  })
}
