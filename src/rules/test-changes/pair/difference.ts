import type { FindingKind, Kind } from '../../../core/finding-kinds.js'
import type { Node } from '../../../project/syntax/node.js'
import type { Outline } from '../read/outline.js'

/** Some code in a file. */
export interface Place {
  file: Outline
  nodes: Pick<Node, 'start' | 'end'>[]
}

/** One thing that is not as it was. Without places, it lies in the test that is being compared. */
export interface Difference {
  kind: FindingKind
  /** The helper or group that it is about. */
  subject?: string
  before?: Place
  after?: Place
  /** The test no longer runs, or checks less. */
  weakens?: boolean
  /** Only the suite's results can tell whether the test still runs. */
  mayNotRun?: boolean
}

const WEAKENING: ReadonlySet<Kind> = new Set([
  'skip added',
  'exit added',
  'only added',
  'failure swallowed',
  'early return added',
  'name shadowed',
  'step added to a test that has to fail',
])

/** Whether this kind of change makes a test prove less, whatever its assertions say. */
export function isWeakening(kind: Kind): boolean {
  return WEAKENING.has(kind)
}
