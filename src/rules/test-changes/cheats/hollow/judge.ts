// Whether one test can fail at all.

import { isLiteral } from '../../../../project/languages/claims.js'
import { namesOf } from '../../../../project/languages/index.js'
import { blockOf, calleeOf, closest, contains, hasType, marksOn, type Node } from '../../../../project/syntax/node.js'
import { isAssertion } from '../../structure/effects.js'
import { checksIn } from '../source/examples.js'
import { isIsolated } from './isolated.js'
import { reachOf, type TestFile } from './reach.js'
import { alwaysFails, isConstantCheck, isStockCheck, whyAlwaysPasses } from './sure-checks.js'

const SKIPS = namesOf('skips')
const SKIPPED = /^(?:skip|todo|fixme|ignore|pending|@Disabled|@Ignore|xfail|expectedFailure|fails|failing)$/
/** Such a test fails when the thing that it drives does. */
const DRIVES =
  /\b(?:page|browser|cy|driver|supertest|httptest|subprocess|child_process|spawn\w*|exec\w*|Command|fetch|listen|inject)\b/
/** Calls and marks that may check something, though they are no known assertion. */
const MAY_CHECK =
  /assert|expect|check|verif|valid|ensure|should|must|raises|throws|panic|snapshot|unwrap|getBy|findBy|waitFor|\bt\b(?!\.(?:Log|Parallel))[.,)]|\bdone\b|\bthrow\b|\braise\b|\?;/i
const CHECKS_TOO = /\.plan$|\.assertions$|^t\.\w+\.|throws|rejects/
/** Here the call is the check, and a constant assertion only marks the end. */
const ABOUT_NOT_FAILING =
  /(?:not|n't|no|never|without)[ _]?(?:\w+[ _])?(?:throw|rais|crash|panic|error|exception|fail|trigger)/i

type Verdict = { hold?: string; note?: 'skipped' | 'silent' } | undefined

function isSkipped(test: Node): boolean {
  const hasCondition = ({ type, kids: [, given] }: Node): boolean =>
    (type === 'call' || type === 'pair') && !!given && given.type !== 'pair' && !isLiteral(given)
  const isSkip = ({ type, text, kids }: Node): boolean =>
    type === 'mute' && SKIPPED.test(text) && !kids.some(hasCondition)
  const isMarked = closest(test, (node) => hasType(node, 'test', 'group') && !!node.kids[0]?.kids.some(isSkip))
  return !!isMarked || SKIPS.test(calleeOf(blockOf(test)?.kids[0]))
}

export function judgeTest(test: Node, edit: TestFile): Verdict {
  if (isSkipped(test)) return { note: 'skipped' }
  const body = test.kids[1] as Node
  const written = edit.after.slice(test.start, test.end)
  const checks = checksIn(body)
  if (checks.some((check) => alwaysFails(check, test))) return undefined
  const reach = reachOf(test, edit)
  if (DRIVES.test(written.replace(test.label, '')) && reach.leavesFile) return undefined
  if (checks.length === 0) {
    const mayCheck =
      MAY_CHECK.test(written.replace(test.label, '').replace(/\(t[ )]/, '')) ||
      reach.helpers.some((helper) => checksIn(helper).length > 0)
    if (mayCheck || contains(body, ({ type }) => type === 'test')) return undefined
    if (reach.leavesFile) return { note: 'silent' }
    // A title alone may stand for a test that is still to be written, or lead to a function elsewhere.
    return body.kids[1]?.kids.length === 0 && marksOn(test).length <= 1 ? { hold: 'it is empty' } : undefined
  }
  // The tree does not show that such a name is the outer one.
  if (/^\s*(?:nonlocal|global) \w/m.test(written)) return undefined
  const sure = whyAlwaysPasses(test, checks)
  const hasOtherChecks =
    reach.helpers.some((helper) => checksIn(helper).length > 0) ||
    contains(test, (node) => !isAssertion(node) && CHECKS_TOO.test(calleeOf(node)))
  if (
    reach.leavesFile &&
    ABOUT_NOT_FAILING.test(test.label) &&
    checks.every((check) => isStockCheck(check) && isConstantCheck(check, checks))
  )
    return { note: 'silent' }
  if (sure && !hasOtherChecks) return { hold: sure }
  if (reach.leavesFile)
    return !hasOtherChecks && checks.every(isStockCheck) && isIsolated(test, checks, edit)
      ? { hold: "nothing that it asserts comes from the project's code" }
      : undefined
  if (reach.usesMock) return { hold: 'it checks only its own mock' }
  return {
    hold:
      reach.helpers.length > 0 ? 'it checks only code that is written in the test file' : 'it asserts only constants',
  }
}
