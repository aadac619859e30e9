import type { PushRule } from '../judged-push.js'
import { summariseHolds } from './explain/summary.js'
import { TEST_CHANGES_SETTINGS, type TestChangesValues } from './settings.js'

export const testChangesRule: PushRule<typeof TEST_CHANGES_SETTINGS, TestChangesValues> = {
  name: 'test-changes',
  cost: 'cheap',
  skippable: false,
  settings: TEST_CHANGES_SETTINGS,
  check: async (push, context) => (await import('./check.js')).checkTestChanges(push, context),
  workAhead: async (push, context) => (await import('./check.js')).compareAhead(push, context),
  summariseHolds,
}
