import type { Finding } from '../../../core/report.js'
import { count } from '../../../core/text.js'

export function summariseHolds(holds: readonly Finding[]): string {
  const ofGuard = holds.filter(({ kind }) => kind === 'settings loosened' || kind === 'hook changed').length
  const others = holds.filter(({ kind = '' }) => /^(?:source|new test|equality|too large)/.test(kind)).length
  const tests = holds.length - ofGuard - others
  const parts = [
    tests > 0 && `${count(tests, 'change')} to existing tests`,
    others > 0 && `${count(others, 'finding')} in source or new tests`,
    ofGuard > 0 && `${count(ofGuard, 'change')} to the guard itself`,
  ]
  return parts.filter(Boolean).join(', ')
}
