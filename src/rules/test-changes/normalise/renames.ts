import { groupBy } from '../../../core/groups.js'
import type { Declaration } from './declarations.js'
import type { Versions } from './source.js'

function onlyName(declarations: readonly Declaration[] = []): string | undefined {
  return new Set(declarations.map(({ name }) => name)).size === 1 ? declarations[0]?.name : undefined
}

/**
 * From each new name to the old one that it replaces. A name was replaced where its file no longer declares it, and
 * exactly one new name is declared in a line that is otherwise the same.
 */
export function findRenames(files: readonly Versions[]): Map<string, string> {
  const namesOn = (side: keyof Versions, within: readonly Versions[]): Set<string> =>
    new Set(within.flatMap((file) => file[side].declared.map(({ name }) => name)))
  const differences = files.map((file) => {
    const [had, has] = [namesOn('before', [file]), namesOn('after', [file])]
    return {
      gone: file.before.declared.filter(({ name }) => !has.has(name)),
      come: file.after.declared.filter(({ name }) => !had.has(name)),
    }
  })
  const [gone, come] = [differences.flatMap((one) => one.gone), differences.flatMap((one) => one.come)]
  const [left, arrived] = [gone, come].map((all) => new Set(all.map(({ name }) => name))) as [Set<string>, Set<string>]
  // A name that left one file and came to another has moved.
  const isTraded = (name: string): boolean => left.has(name) !== arrived.has(name)
  const masked = (text: string, own: string): string =>
    text
      .replace(/[\w$]+[?!]?(?!:)|[\w$]+/g, (word) => (word === own ? '\0' : isTraded(word) ? '\x01' : word))
      .replace(/\s+/g, '')
  const byHead = ({ head, name }: Declaration): string => masked(head, name)
  const byBody = ({ body, name }: Declaration): string => masked(body, name)
  const renames = new Map<string, string>()
  const pairUp = (old: Declaration[], now: Declaration[], keyOf: (one: Declaration) => string): void => {
    const taken = new Set(renames.values())
    const isOpen = ({ name }: Declaration): boolean => isTraded(name) && !taken.has(name) && !renames.has(name)
    const successors = groupBy(now.filter(isOpen), keyOf)
    for (const [key, same] of groupBy(old.filter(isOpen), keyOf)) {
      const [from, to] = [onlyName(same), onlyName(successors.get(key))]
      if (from && to) renames.set(to, from)
    }
  }
  for (const keyOf of [byBody, byHead]) for (const one of differences) pairUp(one.gone, one.come, keyOf)
  pairUp(gone, come, byBody)
  return renames
}
