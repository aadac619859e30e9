// Brings a checkout to a commit, and leaves it with nothing but that commit's files.

import { mkdirSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { GuardError } from '../../core/error.js'
import { changedFiles } from '../../git/changes.js'
import { checkOut, restorePaths, touchedIn, untrackedIn } from '../../git/checkout.js'
import { type GitConfig, isTrue, readConfig } from '../../git/repo.js'
import { branchOf } from '../../git/types.js'
import { namesIn, remove, statsOf } from '../../host/files.js'
import { fingerprint } from '../../state/store.js'
import type { Copy } from '../ignored-files.js'
import { runOptionsOf, type Subject } from '../job.js'
import { removeCopies } from './copies.js'
import { rootIn } from './location.js'
import { type Checkout, readRecord, writeRecord } from './record.js'
import { putAway } from './shelves.js'
import { recover, scratchIn } from './upkeep.js'

/** After a change to these, files that git takes for unchanged would be written differently. */
const DECIDES_HOW_FILES_ARE_WRITTEN = {
  files: ['.gitattributes', '.gitmodules'],
  settings: /^filter\.|^core\.(?:autocrlf|eol|symlinks)$/,
}
/** Git matches each named path against every tracked file, so for more than these it is quicker to name none. */
const MAX_NAMED = 20

/** What lies in the checkout that git does not track, from the root. A folder stands for all that is in it. */
export function untrackedOf({ subject, slot, root, record }: Checkout): string[] {
  return ['', ...record.submodules].flatMap((folder) => untrackedIn(subject.job.repo, { root, indexes: slot }, folder))
}

/** Removes all that git does not track, in the checkout and beside it. */
function sweep(checkout: Checkout, untracked = untrackedOf(checkout)): void {
  const { slot, root } = checkout
  for (const path of untracked) remove(join(root, path))
  for (let own = root; own !== join(slot, 'files'); own = dirname(own)) {
    for (const name of namesIn(dirname(own))) if (name !== basename(own)) remove(join(dirname(own), name))
  }
}

function write(checkout: Checkout, config: GitConfig, outdated?: readonly string[]): void {
  const { subject, slot, root, record } = checkout
  const { job, files, head, restored } = subject
  const place = { root, indexes: slot }
  const commit = { head, branch: branchOf(job.ref.ref), tree: files.tree, outdated }
  record.submodules = checkOut(job.repo, config, commit, place)
  if (restored?.paths.length) restorePaths(job.repo, place, restored.tree, restored.paths)
}

/** Where case is ignored, two such names are one file, and the order in which a fresh clone writes them decides its content. */
function differOnlyInCase(paths: readonly string[]): boolean {
  return new Set(paths.map((path) => path.toLowerCase())).size < new Set(paths).size
}

/** Rewrites only the files that differ. False when the checkout has to be made anew. */
async function update(checkout: Checkout, config: GitConfig): Promise<boolean> {
  const { subject, slot, root, record, movedFrom } = checkout
  const { job, files, restored } = subject
  if (!movedFrom || !statsOf(root)?.isDirectory()) return false
  const changes = movedFrom === files.tree ? [] : changedFiles(job.repo, movedFrom, files.tree)
  if (changes.some(({ path }) => DECIDES_HOW_FILES_ARE_WRITTEN.files.includes(basename(path)))) return false
  const ignoresCase = isTrue(config.get('core.ignorecase')?.at(-1) ?? 'false')
  if (ignoresCase && differOnlyInCase([...files.list(), ...changes.map(({ path }) => path)])) return false
  const isReshaped =
    !!restored || record.isMixed || changes.some(({ before, after }) => !before || !after || before.mode !== after.mode)
  const looking = isReshaped ? undefined : touchedIn(job.repo, { root, indexes: slot })
  // A daemon may have written here since the last run.
  if (!isReshaped) sweep(checkout)
  const touched = await looking
  const outdated = touched && [...new Set([...touched, ...changes.map(({ path }) => path)])]
  write(checkout, config, outdated && outdated.length <= MAX_NAMED ? outdated : undefined)
  // What was tracked may be untracked now, as is the folder of a submodule that is gone.
  if (isReshaped) sweep(checkout)
  return true
}

function isOfTheCheckout(error: unknown): boolean {
  return error instanceof GuardError || (error as NodeJS.ErrnoException).syscall !== undefined
}

export async function moveCheckout(subject: Subject, slot: string, copies: readonly Copy[]): Promise<Checkout> {
  const { job, files, restored } = subject
  recover(slot)
  const root = rootIn(
    slot,
    job.repo,
    copies.map(({ path }) => path),
  )
  const found = readRecord(slot)
  // What was installed names the checkout's path.
  if (found?.root !== root) remove(slot)
  const record = found?.root === root ? found : { root, submodules: [], shelves: {}, copies: [] }
  // While this folder is there the checkout is in use, or its run was killed.
  mkdirSync(scratchIn(slot), { recursive: true })
  const options = { ...runOptionsOf(subject), scratch: scratchIn(slot) }
  const checkout = { subject, slot, root, record, options, movedFrom: record.tree }
  const config = readConfig(job.repo)
  const filters = fingerprint([...config].filter(([key]) => DECIDES_HOW_FILES_ARE_WRITTEN.settings.test(key)))
  const isUpdated =
    record.filters === filters &&
    (await update(checkout, config).catch((error: unknown) => (isOfTheCheckout(error) ? false : Promise.reject(error))))
  if (!isUpdated) {
    checkout.movedFrom = undefined
    options.progress(`${options.label}: making the guard's checkout`)
    for (const name of namesIn(slot)) if (/^(?:files|index-.*)$/.test(name)) remove(join(slot, name))
    mkdirSync(root, { recursive: true })
    write(checkout, config)
  }
  Object.assign(record, { tree: files.tree, isMixed: !!restored, filters })
  writeRecord(checkout)
  return checkout
}

/** Takes the copies away, and all that the run wrote but for what lasts. Where that fails, the checkout is made anew. */
export function closeCheckout(checkout: Checkout): void {
  try {
    removeCopies(checkout)
    putAway(checkout)
    sweep(checkout, checkout.leftByRun)
    writeRecord(checkout)
    remove(scratchIn(checkout.slot))
  } catch (error) {
    if (!isOfTheCheckout(error)) throw error
    recover(checkout.slot)
  }
}
