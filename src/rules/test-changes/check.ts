import { NOTHING_NEW, type Finding, type RuleAnswer } from '../../core/report.js'
import type { RuleContext } from '../../core/rule.js'
import { changedFiles } from '../../git/changes.js'
import { type Snapshot, snapshot } from '../../git/objects.js'
import type { FileChange, Oid } from '../../git/types.js'
import type { Push } from '../../push/types.js'
import { isApproved } from '../../state/approvals.js'
import type { JudgedPush, JudgedRef } from '../judged-push.js'
import { testsRule } from '../tests/rule.js'
import { compareTests } from './compare.js'
import { approvalOf, findingOf } from './findings.js'
import { modeFor, type TestChangesValues } from './settings.js'
import { changesSource } from './source-changes.js'
import type { ComparisonResult } from './types.js'

const AHEAD_FILES = 30

type Ref = JudgedRef<TestChangesValues>

/** Changes found against one version of the tests, which the replay puts back. */
interface Found extends ComparisonResult {
  before: Snapshot
}

async function compare(
  push: Push,
  { settings }: Ref,
  before: Snapshot,
  after: Snapshot,
  changes: FileChange[],
): Promise<Found> {
  const testCommand = settings.test
  const { repo, folder } = push
  return {
    before,
    ...(await compareTests({ repo, folder, before, after, changes, testFiles: settings.testFiles, testCommand })),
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

async function compareRef(push: Push, ref: Ref): Promise<Found[]> {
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

function ownChanges(push: Push, ref: Ref, { once }: RuleContext): Promise<Found[]> {
  return once(`test changes of ${ref.ref}`, () => compareRef(push, ref))
}

function isOff({ settings }: Ref, { pusher }: RuleContext): boolean {
  return modeFor(pusher, settings.testChanges) === 'off'
}

/** Compares a small push's tests ahead of their turn. A large one would keep the guard from watching the suite. */
export async function compareAhead(push: JudgedPush<TestChangesValues>, context: RuleContext): Promise<void> {
  const [ref] = push.sent
  if (!ref || isOff(ref, context) || ref.published.changes.length > AHEAD_FILES) return
  await ownChanges(push, ref, context)
}

async function judgeRef(push: Push, ref: Ref, context: RuleContext): Promise<Finding[]> {
  const mode = modeFor(context.pusher, ref.settings.testChanges)
  const mayReplay = mode !== 'warn' && !context.isStopped && !context.skipped.includes(testsRule.name)
  const job = { repo: push.repo, folder: push.folder, ref, context }
  const own = await ownChanges(push, ref, context)
  const findings: Finding[][] = []
  for (const { before, changes: read, suspicions, notes } of own) {
    const changes = [...read, ...suspicions.flatMap(({ change, isPlain }) => (isPlain ? change : []))]
    const open = mayReplay
      ? changes.filter((change) => !change.skipsReplay && !isApproved(context.store, approvalOf(change)))
      : []
    const replays = open.length > 0 ? await (await import('./replay.js')).replayChanges(job, before, open, changes) : []
    const replayOf = new Map(open.map((change, at) => [change, replays[at]]))
    findings.push(
      changes.map((change) => {
        const replay = replayOf.get(change)
        const isCleared = mode === 'masking' && replay?.outcome === 'passes' && !change.weakens && !change.mayNotRun
        return findingOf(change, mode === 'warn' || isCleared ? 'note' : 'hold', { ref: ref.ref, replay })
      }),
      notes.map((message) => ({ rule: 'test-changes', level: 'note', message, ref: ref.ref })),
    )
  }
  if (mode === 'masking' && mayReplay) {
    const { carriedFindings } = await import('./carried.js')
    findings.push(
      await carriedFindings(
        push,
        job,
        own.flatMap(({ changes }) => changes),
      ),
    )
  }
  const all = findings.flat()
  const sourceChanged =
    all.some(({ kind }) => kind) && changesSource(push.folder, ref.settings.testFiles, ref.published.changes)
  return all.map((finding) => (finding.kind ? { ...finding, sourceChanged } : finding))
}

export async function checkTestChanges(push: JudgedPush<TestChangesValues>, context: RuleContext): Promise<RuleAnswer> {
  const refs = [...push.sent, ...push.rewound]
  const judged = refs.filter((ref) => !isOff(ref, context))
  // A loosened guard is held in every mode.
  const findings = refs.flatMap(({ settingsFindings }) => settingsFindings.filter(({ level }) => level === 'hold'))
  if (judged.length === 0 && findings.length === 0)
    return { findings, ...(refs.length > 0 ? { skipped: 'turned off' } : NOTHING_NEW) }
  for (const ref of judged) findings.push(...(await judgeRef(push, ref, context)))
  return { findings }
}
