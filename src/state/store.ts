import { createHash } from 'node:crypto'
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join, posix } from 'node:path'
import type { Store, Stored } from '../core/context.js'
import type { Repo } from '../git/types.js'
import { LIFETIMES } from './lifetimes.js'
import { FORMAT_VERSION, STATE_FOLDER } from './records.js'
import { findSpareFolder, makeSpareFolder } from './spare-folder.js'

const DAY_MS = 86_400_000

/** A file-name-safe digest of some content. */
export function fingerprint(...parts: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 32)
}

class FolderStore implements Store {
  readonly #root: string
  readonly #clock: () => number
  /** One approval can write thousands of records, and must not list their folder for each. */
  readonly #pruned = new Set<string>()

  constructor(root: string, clock: () => number) {
    this.#root = root
    this.#clock = clock
  }

  path(name = ''): string {
    return join(this.#root, name)
  }

  now(): Date {
    return new Date(this.#clock())
  }

  read<T extends Stored>(name: string): T | undefined {
    try {
      const record = JSON.parse(readFileSync(this.path(name), 'utf8')) as T
      const isKnown = record.version === FORMAT_VERSION && typeof record.at === 'string'
      return isKnown && this.#isCurrent(posix.dirname(name), Date.parse(record.at)) ? record : undefined
    } catch {
      return undefined
    }
  }

  write<T extends Stored>(name: string, content: Omit<T, keyof Stored>): boolean {
    const draft = `${name}.${process.pid}.tmp`
    this.prune(posix.dirname(name))
    try {
      mkdirSync(dirname(this.path(name)), { recursive: true })
      const record = { version: FORMAT_VERSION, at: this.now().toISOString(), ...content }
      writeFileSync(this.path(draft), JSON.stringify(record))
      renameSync(this.path(draft), this.path(name))
      return true
    } catch {
      this.remove(draft)
      return false
    }
  }

  remove(name: string): void {
    try {
      rmSync(this.path(name), { force: true })
    } catch {
      // Left for a run that may write here.
    }
  }

  list<T extends Stored>(folder: string): T[] {
    return this.#names(folder)
      .filter((name) => name.endsWith('.json'))
      .flatMap((name) => this.read<T>(name) ?? [])
      .toSorted((a, b) => b.at.localeCompare(a.at))
  }

  prune(folder: string): void {
    const lifetime = LIFETIMES[folder]
    if (!lifetime || this.#pruned.has(folder)) return
    this.#pruned.add(folder)
    const newestFirst = this.#names(folder)
      .map((name) => ({ name, time: statSync(this.path(name), { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
      .toSorted((a, b) => b.time - a.time)
    for (const [index, { name, time }] of newestFirst.entries()) {
      if (index >= lifetime.most || !this.#isCurrent(folder, time)) this.remove(name)
    }
  }

  #isCurrent(folder: string, time: number): boolean {
    return this.#clock() - time <= (LIFETIMES[folder]?.days ?? Infinity) * DAY_MS
  }

  #names(folder: string): string[] {
    try {
      return readdirSync(this.path(folder)).map((name) => `${folder}/${name}`)
    } catch {
      return []
    }
  }
}

/** A pass that the git folder can't take goes to the spare folder. Nothing else does, and above all no approval. */
class CloneStore extends FolderStore {
  readonly #clock: () => number

  constructor(root: string, clock: () => number) {
    super(root, clock)
    this.#clock = clock
  }

  override read<T extends Stored>(name: string): T | undefined {
    const own = super.read<T>(name)
    const folder = name.startsWith('passes/') && findSpareFolder(this.path())
    const spare = folder ? new FolderStore(folder, this.#clock).read<T>(name) : undefined
    return spare && !(own && own.at >= spare.at) ? spare : own
  }

  override write<T extends Stored>(name: string, content: Omit<T, keyof Stored>): boolean {
    if (super.write(name, content)) return true
    const folder = name.startsWith('passes/') && makeSpareFolder(this.path())
    return folder ? new FolderStore(folder, this.#clock).write(name, content) : false
  }
}

/** The records of a clone, which all its worktrees share. */
export function openStore(repo: Pick<Repo, 'commonDir'>, clock: () => number = Date.now): Store {
  return new CloneStore(join(repo.commonDir, STATE_FOLDER), clock)
}
