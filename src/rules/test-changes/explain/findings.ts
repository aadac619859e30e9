import type { Finding } from '../../../core/report.js'
import { count } from '../../../core/text.js'
import { fingerprint } from '../../../state/store.js'
import type { NewTest, Suspicion, TestChange } from '../types.js'

const MAX_NAMED = 3

/** What an approval of the change is bound to. */
export function idOf({ file, key }: TestChange): string {
  return fingerprint('test', file, key)
}

/** What tells whether the change has been approved. */
export function approvalOf(change: TestChange): Pick<Finding, 'id' | 'edition'> {
  return { id: idOf(change), ...(change.edition ? { edition: fingerprint(change.edition) } : {}) }
}

/** `facts` add what the comparison does not know. */
export function findingOf(change: TestChange, level: 'hold' | 'note', facts: Partial<Finding>): Finding {
  const { file, line, test, kind, message, before, after, context, movedFrom, deletedWith, details, fix } = change
  const shown = { message, file, line, test, kind, before, after, context, movedFrom, deletedWith, details, fix }
  return { rule: 'test-changes', level, ...shown, ...facts, ...(level === 'hold' ? approvalOf(change) : {}) }
}

/** What is held of the suspicions where nothing can be run. */
export function plainAmong(suspicions: readonly Suspicion[]): TestChange[] {
  return suspicions.flatMap(({ change, isPlain }) => (isPlain ? change : []))
}

export function noteOn(tests: readonly NewTest[], what: string): string[] {
  const named = tests
    .slice(0, MAX_NAMED)
    .map(({ file, line, title }) => (title ? `${file}:${line} "${title}"` : `${file}:${line}`))
  return tests.length === 0 ? [] : [`${count(tests.length, 'new test')} ${what}: ${named.join(', ')}`]
}
