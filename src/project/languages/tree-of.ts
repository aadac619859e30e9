import type { Node } from '../syntax/node.js'
import { signsOf } from './all-signs.js'
import { dialectOf, loadDialect } from './index.js'

/** A file's tree; undefined where it does not parse, or its language is not parsed. `all` keeps the code beside inline tests. */
export async function treeOf(path: string, text: string, part: 'tests' | 'all'): Promise<Node | undefined> {
  const dialect = dialectOf(path)
  const usual = dialect && (await loadDialect(dialect))
  if (!usual) return undefined
  const { readTree } = await import('../syntax/parse.js')
  const rewrites = (part === 'all' && signsOf(path)?.keepingProduct?.(usual.rewrites)) || usual.rewrites
  return readTree({ ...usual, rewrites }, path, text)?.root
}
