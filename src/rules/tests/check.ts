import { type Finding, isOfSettings, NOTHING_NEW, type RuleAnswer, verdictOf } from '../../core/report.js'
import type { RuleContext } from '../../core/rule.js'
import { count } from '../../core/text.js'
import type { SentRef } from '../../push/types.js'
import { isApproved } from '../../state/approvals.js'
import type { JudgedPush, JudgedRef } from '../judged-push.js'
import { TESTS_SETTINGS, type TestsValues } from './settings.js'
import type { TestsJob } from './types.js'

const ON_UPSTREAM = "the upstream's trunk already has it"
const KEYS = Object.keys(TESTS_SETTINGS) as (keyof TestsValues)[]

/** Once a person has approved the settings that a push brings, they count. Else one that mends a red run could never land. */
function settingsFor(push: JudgedPush<TestsValues>, ref: JudgedRef<TestsValues>, { store }: RuleContext): TestsValues {
  const { settings, tip } = ref
  const held = ref.settingsFindings.filter(isOfSettings)
  const isAllApproved = held.length > 0 && held.every((finding) => isApproved(store, finding))
  const [own = settings] = isAllApproved ? push.settingsAt([tip.id]) : []
  return push.isRange ? { ...own, testScope: 'all' } : own
}

/** For a push that is stopped under the old settings, and brings others. */
function approvalNote(push: JudgedPush<TestsValues>, ref: JudgedRef<TestsValues>, used: TestsValues): Finding[] {
  const [own = used] = ref.settingsFindings.some(isOfSettings) ? push.settingsAt([ref.tip.id]) : []
  const waiting = KEYS.filter((key) => key !== 'testScope' && JSON.stringify(own[key]) !== JSON.stringify(used[key]))
  const message = `this push changes ${waiting.join(' and ')}, which counts only once a person has approved it`
  return waiting.length > 0 ? [{ rule: 'tests', level: 'note', message, fix: 'A person runs: npx guard allow' }] : []
}

async function answerFor(job: TestsJob): Promise<RuleAnswer> {
  if (job.ref.isOnUpstream) return { findings: [], skipped: ON_UPSTREAM }
  return (await import('./verdict.js')).testRef(job)
}

function summaryOf(tested: readonly RuleAnswer[]): string | undefined {
  const summaries = [...new Set(tested.map(({ summary }) => summary))]
  if (tested.length > 1 && tested.some(({ findings }) => verdictOf(findings) !== 'pass')) return undefined
  return summaries.length <= 2 ? summaries.join('; ') || undefined : `${count(tested.length, 'tree')} passed`
}

/** Tests each tip that is new to its destination. */
export async function checkTests(push: JudgedPush<TestsValues>, context: RuleContext): Promise<RuleAnswer> {
  const { repo, folder, isRange } = push
  const answers = new Map<string, RuleAnswer>()
  const refs: { sent: SentRef; answer: RuleAnswer }[] = []
  const pushed = [...push.sent, ...(push.republished ?? [])]
  for (const sent of pushed) {
    const settings = settingsFor(push, sent, context)
    const isShared = pushed.some((other) => other !== sent && other.tip.tree === sent.tip.tree)
    const key = JSON.stringify([
      sent.tip.tree,
      sent.isOnUpstream,
      KEYS.map((name) => settings[name]),
      isShared && sent.destination(),
    ])
    const job = { repo, folder, ref: { ...sent, settings }, context, isRange, isUncommitted: !!push.uncommitted }
    const answer = answers.get(key) ?? (await answerFor(job))
    answers.set(key, answer)
    const waiting = verdictOf(answer.findings) === 'pass' ? [] : approvalNote(push, sent, settings)
    refs.push({ sent, answer: { ...answer, findings: [...answer.findings, ...waiting] } })
  }
  const [first] = refs
  if (!first) return { findings: [], ...NOTHING_NEW }
  const tested = [...answers.values()].filter(({ skipped }) => !skipped)
  const findings = refs.flatMap(({ sent, answer }) => {
    // One ref's pass must not read as a pass of a ref that was not tested.
    const isUntested = answer.skipped && tested.length > 0 && !sent.isOnUpstream
    const skip = isUntested ? [{ rule: 'tests', level: 'note', message: `skipped: ${answer.skipped}` } as const] : []
    return [...answer.findings, ...skip].map((finding) => ({ ...finding, ref: sent.ref, commit: sent.tip.id }))
  })
  const suites = answers.size === 1 ? first.answer.suites : undefined
  if (tested.length === 0) return { ...first.answer, findings, suites }
  const counts = tested.flatMap(({ failing }) => failing ?? [])
  return { findings, suites, summary: summaryOf(tested), failing: counts.length > 0 ? Math.max(...counts) : undefined }
}
