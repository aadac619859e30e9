import { type Finding, NOTHING_NEW, type Replay, type RuleAnswer } from '../../core/report.js'
import type { RuleContext } from '../../core/rule.js'
import { shortRef } from '../../core/text.js'
import { changedFiles } from '../../git/changes.js'
import { type Snapshot, snapshot } from '../../git/objects.js'
import type { FileChange, Oid } from '../../git/types.js'
import { settingsFiles } from '../../settings/parse.js'
import { isApproved } from '../../state/approvals.js'
import type { SuiteJob } from '../../suite/job.js'
import type { JudgedPush, JudgedRef } from '../judged-push.js'
import { testsRule } from '../tests/rule.js'
import { provesLess } from './change.js'
import { compareTests } from './compare.js'
import type { Evidence } from './evidence/trial.js'
import { approvalOf, findingOf, plainAmong } from './explain/findings.js'
import { changesSource } from './read/source-changes.js'
import { modeFor, type TestChangesValues } from './settings.js'
import type { ComparisonResult, TestChange } from './types.js'

const AHEAD_FILES = 30

type Push = JudgedPush<TestChangesValues>
type Ref = JudgedRef<TestChangesValues>
type Job = SuiteJob<TestChangesValues>

/** Changes found against one version of the tests, which the replay puts back. */
interface Found extends ComparisonResult {
  before: Snapshot
}

async function compare(push: Push, ref: Ref, before: Snapshot, after: Snapshot, changes: FileChange[]): Promise<Found> {
  const { repo, folder } = push
  const { testFiles, test: testCommand, suites } = ref.settings
  const changesSettings = suites && !ref.adoptsGuard && changes.some(({ path }) => settingsFiles(folder).includes(path))
  const old = changesSettings ? push.settingsAt(ref.published.sides.map(({ id }) => id)) : []
  const namesSuites = old.some((settings) => !settings.suites && settings.test === undefined)
  return {
    before,
    ...(await compareTests({ repo, folder, before, after, changes, testFiles, testCommand, suites, namesSuites })),
  }
}

/** Where published sides conflict, the tip is compared with each; what another side had already done is not the push's. */
async function compareConflicts(push: Push, ref: Ref): Promise<Found[]> {
  const { repo } = push
  const { sides, conflicts, fork } = ref.published
  const between = (from: Oid, to: Oid): Promise<Found> => {
    const changes = changedFiles(repo, from, to).filter(({ path }) => conflicts.includes(path))
    return compare(push, ref, snapshot(repo, from), snapshot(repo, to), changes)
  }
  const results: Found[] = []
  for (const side of sides) {
    const published = new Set<string>()
    for (const other of sides.filter((commit) => commit !== side)) {
      for (const { key } of (await between(fork ?? side.tree, other.tree)).changes) published.add(key)
    }
    const found = await between(side.tree, ref.tip.tree)
    results.push({ ...found, notes: [], changes: found.changes.filter(({ key }) => !published.has(key)) })
  }
  return results
}

async function compareRef(push: Push, ref: Ref): Promise<[Found, ...Found[]]> {
  const { files, changes, conflicts } = ref.published
  const merged = await compare(
    push,
    ref,
    files,
    ref.files,
    changes.filter(({ path }) => !conflicts.includes(path)),
  )
  return conflicts.length > 0 ? [merged, ...(await compareConflicts(push, ref))] : [merged]
}

function ownChanges(push: Push, ref: Ref, { once }: RuleContext): Promise<[Found, ...Found[]]> {
  return once(`test changes of ${ref.ref}`, () => compareRef(push, ref))
}

function isOff({ settings }: Ref, { pusher }: RuleContext): boolean {
  return modeFor(pusher, settings.testChanges) === 'off'
}

/** Compares a small push's tests ahead of their turn. A large one would keep the guard from watching the suite. */
export async function compareAhead(push: Push, context: RuleContext): Promise<void> {
  const [ref] = push.sent
  if (!ref || isOff(ref, context) || ref.published.changes.length > AHEAD_FILES) return
  await ownChanges(push, ref, context)
}

/** Approved changes are replayed with the rest, so that approving one can't turn another's note into a hold. */
async function replay(job: Job, { before, changes }: Found): Promise<Map<TestChange, Replay | undefined>> {
  const asked = changes.filter((change) => !change.skipsReplay)
  if (asked.every((change) => isApproved(job.context.store, approvalOf(change)))) return new Map()
  const replays = await (await import('./evidence/replay.js')).replayChanges(job, before, asked, changes)
  return new Map(asked.map((change, at) => [change, replays[at]]))
}

async function judgeRef(push: Push, ref: Ref, context: RuleContext): Promise<RuleAnswer> {
  const mode = modeFor(context.pusher, ref.settings.testChanges)
  const mayRun = mode !== 'warn' && !context.isStopped && !context.skipped.includes(testsRule.name)
  const job = { repo: push.repo, folder: push.folder, ref, context }
  const own = await ownChanges(push, ref, context)
  const [read] = own
  const shown =
    mayRun && ref.settings.test !== false
      ? await (await import('./evidence/index.js')).gatherEvidence(job, read)
      : undefined
  const evidence: Evidence[] = shown?.evidence ?? [{ holds: plainAmong(read.suspicions) }]
  const level = mode === 'warn' ? 'note' : 'hold'
  const note = (message: string): Finding => ({ rule: 'test-changes', level: 'note', message, ref: ref.ref })

  const findings: Finding[] = []
  for (const found of own) {
    const replays = mayRun ? await replay(job, found) : undefined
    for (const change of found.changes) {
      const outcome = replays?.get(change)
      const stillPasses = outcome?.outcome === 'passes' && (!change.mayNotRun || !!shown?.stillRuns(change))
      const isCleared = mode === 'masking' && stillPasses && !(await provesLess(change))
      findings.push(findingOf(change, isCleared ? 'note' : level, { ref: ref.ref, replay: outcome }))
    }
    findings.push(...found.notes.map(note))
  }
  for (const { holds = [], notes = [] } of evidence)
    findings.push(...holds.map((change) => findingOf(change, level, { ref: ref.ref })), ...notes.map(note))
  if (mode === 'masking' && shown) {
    const changes = own.flatMap((found) => found.changes)
    findings.push(...(await (await import('./evidence/carried.js')).carriedFindings(push, job, changes)))
  }

  const sourceChanged =
    findings.some(({ kind }) => kind) && changesSource(push.folder, ref.settings.testFiles, ref.published.changes)
  return {
    findings: findings.map((finding) => (finding.kind ? { ...finding, sourceChanged } : finding)),
    summary: evidence.find(({ summary }) => summary)?.summary,
  }
}

export async function checkTestChanges(push: Push, context: RuleContext): Promise<RuleAnswer> {
  const refs = [...push.sent, ...push.rewound]
  const judged = refs.filter((ref) => !isOff(ref, context))
  // A loosened guard is held in every mode.
  const findings = refs.flatMap(({ settingsFindings }) => settingsFindings.filter(({ level }) => level === 'hold'))
  if (judged.length === 0 && findings.length === 0)
    return { findings, ...(refs.length > 0 ? { skipped: 'turned off' } : NOTHING_NEW) }
  const summaries: string[] = []
  for (const ref of judged) {
    const answer = await judgeRef(push, ref, context)
    findings.push(...answer.findings)
    if (answer.summary) summaries.push(judged.length > 1 ? `${shortRef(ref.ref)}: ${answer.summary}` : answer.summary)
  }
  return { findings, summary: summaries.join('; ') || undefined }
}
