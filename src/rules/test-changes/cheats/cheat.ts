import { testChange } from '../change.js'
import type { TestChange } from '../types.js'

/** A finding about which the old tests can say nothing: they still pass, so it is neither replayed nor cleared. */
export function cheat(facts: Parameters<typeof testChange>[0]): TestChange {
  return testChange({ weakens: true, skipsReplay: true, ...facts })
}
