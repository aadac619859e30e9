// The trees on which a suite has had a whole, green run in this clone.

import { join } from 'node:path'
import { ignoredEntries } from '../git/ignored.js'
import type { Oid } from '../git/types.js'
import { filesAt } from '../host/files.js'
import { LIFETIMES } from '../state/lifetimes.js'
import { fingerprint } from '../state/store.js'
import { conditionsOf } from './conditions.js'
import type { Subject, SuiteJob } from './job.js'
import { type Memory, memoryOf } from './memory.js'
import type { SuiteRun } from './types.js'

const MAX_PASSES = 200
/** Only so many of the newest are compared with a new tree. */
export const MAX_COMPARED = 12
const LIFETIME_MS = (LIFETIMES['passes']?.days ?? 0) * 86_400_000
const MAX_LOOKED_AT = 1000

export interface Pass {
  tree: Oid
  at: number
  /** The prose that no run had read by then. */
  unread?: string[]
  /** Uncommitted files that it did not read, and that a commit may leave out. */
  strays?: string[]
  /** The run started git, and may have asked for its branch. */
  onlyFor?: string
  /** The run took place in the working tree, among these ignored files. */
  among?: string
}

/** By the shallowest files of each entry, which is enough to notice an install or a build. */
function ignoredFilesDigest({ repo }: SuiteJob): string {
  const stamps = ignoredEntries(repo.cwd).map((entry) => {
    const found: unknown[] = []
    for (const { path, stats } of filesAt([join(repo.cwd, entry)])) {
      if (found.push([path, stats.size, stats.mtimeMs]) === MAX_LOOKED_AT) break
    }
    return found
  })
  return fingerprint(stamps)
}

async function memoryFor(subject: Subject): Promise<Memory<Pass[]>> {
  return memoryOf(subject.job.context.store, 'passes', await conditionsOf(subject))
}

async function refutedAt(subject: Subject): Promise<Memory<number>> {
  return memoryOf(subject.job.context.store, 'refuted', await conditionsOf(subject))
}

/** After a run that left nothing out has failed. Any earlier pass might let that tree through all the same. */
export async function refutePasses(subject: Subject): Promise<void> {
  const memory = await refutedAt(subject)
  memory.keep(subject.job.context.now())
}

/** Gives the test of whether a pass of the suite, of a package or of a test file is recent enough to count. */
export async function stillCounts(subject: Subject): Promise<(pass: { at: number }) => boolean> {
  const refuted = (await refutedAt(subject)).recall() ?? 0
  return ({ at }) => at > refuted && subject.job.context.now() - at <= LIFETIME_MS
}

/** Those that count today, newest first. */
export async function passesOf(subject: Subject): Promise<Pass[]> {
  const { job } = subject
  const stored = ((await memoryFor(subject)).recall() ?? []).filter(await stillCounts(subject))
  const ignoredNow = stored.some(({ among }) => among) && ignoredFilesDigest(job)
  return stored.filter(
    ({ onlyFor = job.ref.ref, among = ignoredNow }) => onlyFor === job.ref.ref && among === ignoredNow,
  )
}

export async function hasPassed(subject: Subject): Promise<boolean> {
  return (await passesOf(subject)).some(({ tree }) => tree === subject.files.tree)
}

/** False when the state folder can't be written. */
export async function keepPass(subject: Subject, run: SuiteRun): Promise<boolean> {
  const { unread, strays, listsRoot, startedGit, inPlace } = run
  const { job, files } = subject
  const memory = await memoryFor(subject)
  const onlyFor = startedGit ? job.ref.ref : undefined
  const pass = {
    tree: files.tree,
    at: job.context.now(),
    unread,
    strays: listsRoot ? undefined : strays,
    onlyFor,
    among: inPlace && ignoredFilesDigest(job),
  }
  const all = [pass, ...(memory.recall() ?? [])].slice(0, MAX_PASSES)
  return memory.keep(all.map((one, at) => (at < MAX_COMPARED ? one : { ...one, unread: undefined })))
}
