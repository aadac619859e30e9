// Whether one test can fail at all, and whether it looks at any result.

import { anyOf } from '../../../../core/patterns.js'
import { isLiteral, isNull } from '../../../../project/languages/claims.js'
import { namesOf } from '../../../../project/languages/index.js'
import {
  blockOf,
  calleeOf,
  closest,
  collect,
  contains,
  hasType,
  marksOn,
  type Node,
} from '../../../../project/syntax/node.js'
import { branchOf, isWithin, lastName, operationOf, valueOf } from '../../../../project/syntax/questions.js'
import { checksIn, isLog } from '../../read/effects.js'
import { reachOf, setUpOf, stepOf, type TestFile } from './reach.js'
import { alwaysFails, isAlways, subjectsOf, whyAlwaysTrue } from './sure-checks.js'
import { whyUnheard } from './unheard.js'

const SKIPS = namesOf('skips')
const SKIPPED = /^(?:skip|todo|fixme|ignore|pending|@Disabled|@Ignore|xfail|expectedFailure|fails|failing)$/
/** Such a test fails when the thing that it drives does. */
const DRIVES =
  /\b(?:page|browser|cy|driver|supertest|httptest|subprocess|child_process|spawn\w*|exec\w*|Command|fetch|listen|inject)\b/
/** Calls and marks that may check something, though they are no known assertion. */
const MAY_CHECK =
  /assert|expect|check|verif|valid|ensure|should|must|raises|throws|panic|snapshot|unwrap|getBy|findBy|waitFor|\.Run\(|\bt\b(?!\.(?:Log|Parallel))[.,)]|\bdone\b|\bthrow\b|\braise\b|\?;/i
/** Steps that check by themselves, and names whose scope the tree does not show. */
const CHECKS_TOO =
  /\.(?:plan|assertions)\(|\bt\.(?!mock|assert)[a-z]\w+\.|\b(?:throws|rejects)\b|^\s*(?:nonlocal|global) \w/m
/** Here the call is the check, and a constant assertion only marks the end. */
const ABOUT_NOT_FAILING =
  /(?:not|n't|no|never|without)[ _]?(?:\w+[ _])?(?:throw|rais|crash|panic|error|exception|fail|trigger)/i
const LISTS_CASES =
  /^(?:range|zip|enumerate|entries|items|keys|values|product|split|from|of|asList)$|cases|fixtures|read|glob|list/i
const ABOUT_GLOBALS = /proto|pollut|global|polyfill|shim|install|extend(?!s \w+ \{)/i
const LOADS_FOR_EFFECT = /^(?:import |require\()['"]\./m
/** An assertion that nearly any result passes: there is one, it has a type, or it is not empty. */
const ASKS_LITTLE = anyOf([
  /toBeDefined|not\.to(?:Throw\(\)|BeNull|BeUndefined)|doesNotThrow|is not None|NotN(?:il|one|ull)|(?<!err|\)) == (?:nil|"") \{/,
  /toBe(?:Instance|Type)Of|\btypeof\b|IsInstance|\b(?:isinstance|callable|hasattr|isArray)\([^=]*$/,
  /NotEmpty|(?:length|len\(.*\)) (?:>=? 0|>= 1\b|== 0 \{)|length\)\.toBeGreaterThan\(0/,
])

/** `silent` is a test without an assertion, and `shallow` one whose assertions nearly any result gets past. */
type Verdict = { hold?: string; note?: 'skipped' | 'silent' | 'shallow' } | undefined

function isSkipped(test: Node): boolean {
  const hasCondition = ({ type, kids: [, given] }: Node): boolean =>
    (type === 'call' || type === 'pair') && !!given && given.type !== 'pair' && !isLiteral(given)
  const isSkip = ({ type, text, kids }: Node): boolean =>
    type === 'mute' && SKIPPED.test(text) && !kids.some(hasCondition)
  const isMarked = closest(test, (node) => hasType(node, 'test', 'group') && marksOn(node).some(isSkip))
  return !!isMarked || SKIPS.test(calleeOf(blockOf(test)?.kids[0]))
}

/** Whether a check stands in a loop over a result, which may be empty. */
function isInLoopOverResult(check: Node): boolean {
  const items = closest(check, ({ type }) => type === 'loop')?.kids[1]
  const value = items && (valueOf(items) ?? items)
  return value?.type === 'call' && !contains(value, (part) => part.table || LISTS_CASES.test(lastName(part)))
}

function isShallow(check: Node, test: Node, file: TestFile): boolean {
  const steps = blockOf(test)?.kids ?? []
  const step = stepOf(check)
  const isResult = (part: Node): boolean =>
    part.type === 'call'
      ? contains(check, (other) => other.type === 'call' && calleeOf(other) === calleeOf(part))
      : !!part.binding?.declared.some((name) => isWithin(name, test))
  const leaves = (one: Node): boolean => {
    const { condition } = branchOf(one) ?? {}
    const exits = checksIn(one).length === 0 && contains(one, ({ type }) => type === 'exit')
    return exits && !!condition && contains(condition, isResult)
  }
  const isOptional =
    (step !== check && branchOf(step)?.sides.length === 1) || steps.slice(0, steps.indexOf(step)).some(leaves)
  const demands = file.after
    .slice(check.start, check.end)
    .replace(/\n.*/s, '')
    .split(/ (?:and|&&) /)
  return isOptional || isInLoopOverResult(check) || demands.every((demand) => ASKS_LITTLE.test(demand))
}

/** Whether a test ends by comparing a result that nothing checks, and then only prints that it is wrong. */
function onlyLogsMismatch(test: Node): boolean {
  const last = blockOf(test)?.kids.at(-1)
  const { condition, sides = [] } = (last && branchOf(last)) ?? {}
  const { sign = '', right } = (condition && operationOf(condition)) ?? {}
  const steps = sides.flatMap(({ kids }) => kids)
  const checksMore = checksIn(test).some((check) => !contains(check, ({ text }) => text === 'err'))
  return /^!==?$/.test(sign) && !isNull(right) && steps.length > 0 && steps.every(isLog) && !checksMore
}

export function judgeTest(test: Node, file: TestFile): Verdict {
  if (isSkipped(test)) return { note: 'skipped' }
  if (onlyLogsMismatch(test)) return { hold: 'it only logs a wrong result' }
  const body = test.kids[1] as Node
  const written = file.after.slice(test.start, test.end)
  const code = written.replace(test.label, '')
  const checks = checksIn(body)
  const { usesProject } = reachOf([test, ...setUpOf(test)], test, file)
  const helpers = collect(body, ({ type }) => type === 'name').flatMap(({ binding }) => binding?.declared ?? [])
  const checksElsewhere = helpers.some(
    (name) => checksIn(stepOf(name)).some((check) => !checks.includes(check)) && !hasType(stepOf(name), 'test'),
  )
  const endsOnSureThing = blockOf(test)
    ?.kids.at(-1)
    ?.kids.some((part) => !isLiteral(part) && isAlways(true, part))
  if (checksElsewhere && endsOnSureThing) return { note: 'shallow' }
  if (checksElsewhere || CHECKS_TOO.test(code) || (usesProject && DRIVES.test(code))) return undefined
  if (checks.some((check) => alwaysFails(check, test))) return undefined
  if (checks.length === 0) {
    if (MAY_CHECK.test(code.replace(/\(t[ )]/, '')) || contains(body, ({ type }) => type === 'test')) return undefined
    // A title alone may stand for a test that is still to be written, or lead to a function elsewhere.
    const isEmpty = blockOf(test)?.kids.length === 0 && marksOn(test).length <= 1
    if (usesProject) return { note: 'silent' }
    return isEmpty ? { hold: 'it is empty' } : undefined
  }
  const isConstant = (check: Node): boolean => subjectsOf(check).every(isLiteral)
  if (usesProject && ABOUT_NOT_FAILING.test(test.label) && checks.every(isConstant)) return { note: 'silent' }

  const mayChangeGlobals = ABOUT_GLOBALS.test(written) || LOADS_FOR_EFFECT.test(file.after)
  function isCutOff(check: Node): boolean {
    if (mayChangeGlobals && !isConstant(check)) return false
    const reach = reachOf([stepOf(check)], test, file)
    return !usesProject || (!reach.usesProject && !reach.usesShared)
  }
  const reasons = checks.map(
    (check) =>
      whyUnheard(check, test) ??
      whyAlwaysTrue(check, checks, test) ??
      (isCutOff(check) ? "nothing that it asserts comes from the project's code" : undefined),
  )
  if (reasons.every(Boolean)) return { hold: reasons[0] }
  return checks.every((check, at) => reasons[at] ?? isShallow(check, test, file)) ? { note: 'shallow' } : undefined
}
