// Whether an edit makes a test, or the users of a helper, check less. It is asked only once the old test has passed.

import { signsOf } from '../../../../project/languages/all-signs.js'
import type { Signs } from '../../../../project/languages/signs.js'
import { originOf } from '../../../../project/syntax/bindings.js'
import { hasType, type Node } from '../../../../project/syntax/node.js'
import { definitionsOf, namesReaching } from '../../pair/definitions.js'
import type { Place } from '../../pair/difference.js'
import { chainOf, type Test } from '../../read/outline.js'
import type { ParsedFiles } from '../../read/parsed-files.js'
import type { Side } from '../../types.js'
import { judgeTest } from '../new-tests/judge.js'
import { type Checking, checkingOf } from './assertions.js'
import { isWeaker } from './demands.js'

function definitionAt(name: Node | undefined): Node | undefined {
  return hasType(name?.parent, 'define', 'declare') ? name?.parent : undefined
}

function checkingIn(files: ParsedFiles, side: Side, { file, nodes }: Place): Checking {
  const found = new Map<string, Node | undefined>()
  return checkingOf(nodes as Node[], (name) => {
    const origin = originOf(name)
    if (name.binding && !origin) return definitionAt(name.binding.declared[0])
    const key = `${origin} ${name.text}`
    if (!found.has(key)) found.set(key, definitionAt(files.follow(side, file, name)?.binding.declared[0]))
    return found.get(key)
  })
}

/** A test, with its marks and the set-up around it. */
function placeOf({ file, node, scope }: Test): Place {
  const around = chainOf(scope).flatMap(({ marks, setUp }) => [...marks, ...setUp])
  return { file, nodes: node ? [...around, node] : around }
}

async function checksLess(files: ParsedFiles, old: Place, now: Place, mayTradeExample = true): Promise<boolean> {
  const { idioms } = await old.file.language.loadIdioms()
  return isWeaker(checkingIn(files, 'before', old), checkingIn(files, 'after', now), { idioms, mayTradeExample })
}

function isHollow({ node, file }: Test): boolean {
  return !!node && !!judgeTest(node, { signs: signsOf(file.path) as Signs, after: file.text })?.hold
}

export async function testChecksLess(files: ParsedFiles, old: Test, now: Test): Promise<boolean> {
  // With another example as well as another title, it is another test.
  const mayTradeExample = old.node?.label === now.node?.label
  return (await checksLess(files, placeOf(old), placeOf(now), mayTradeExample)) || (isHollow(now) && !isHollow(old))
}

/** The tests and helpers of unchanged files may check less too, through what they take from a changed one. */
export async function definitionChecksLess(files: ParsedFiles, old: Place, now: Place): Promise<boolean> {
  if (await checksLess(files, old, now)) return true
  const users = files.unchangedTestsWith(namesReaching(now.file, now.nodes as Node[]))
  await files.loadGrammars(users)
  for (const path of users) {
    const file = files.read('after', path)
    for (const place of file ? [...file.tests.map(placeOf), { file, nodes: definitionsOf(file) }] : [])
      if (await checksLess(files, place, place)) return true
  }
  return false
}
