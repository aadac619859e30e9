// What a rule may know of the world around a push. It reads none of this from the process.

export type Environment = Readonly<Record<string, string | undefined>>

/** What every stored record carries. Times are ISO 8601 text. */
export interface Stored {
  version: number
  at: string
}

/** The guard's records of one clone, by names such as `holds/<key>.json`. */
export interface Store {
  path(name?: string): string
  /** The time that a record written now would carry. */
  now(): Date
  /** A record that is missing, cut short, lapsed or from a newer version counts as absent. */
  read<T extends Stored>(name: string): T | undefined
  /** Writes atomically. False when the folder is full or read-only, which must not decide a push. */
  write<T extends Stored>(name: string, content: Omit<T, keyof Stored>): boolean
  remove(name: string): void
  /** The readable records of a folder, newest first. */
  list<T extends Stored>(folder: string): T[]
  /** Deletes what has lapsed in a folder. `write` does so by itself. */
  prune(folder: string): void
}

/** Shows a passing line; undefined clears it. */
export type Progress = (text: string | undefined) => void

export interface Secrets {
  /** Masks these values wherever they stand from now on: a test can quote a password without its name. */
  remember: (values: readonly string[]) => void
  /** The texts are read as consecutive lines, so a key may span several. */
  mask: (texts: readonly string[]) => Promise<string[]>
}

export interface Context {
  /** The folder in which the guard was started. */
  cwd: string
  env: Environment
  /** Milliseconds since 1970. */
  now: () => number
  store: Store
  /** The agent that is at work, if one is. */
  agent: string | undefined
  /** The work is done in the background, while the user goes on editing. */
  isAhead?: boolean
  /** Every test is to run, whatever passed before. */
  isFresh?: boolean
  /** Nobody asked for this run. It installs nothing, and takes only a suite that has run here before, within `seconds`. */
  unattended?: { seconds: number }
  /** Gets the runner's output as it comes. */
  showOutput?: (chunk: string) => void
  /** Is awaited before a suite runs, while no lock is held. */
  beforeRun?: () => Promise<void>
  /** Whether whoever asked has been killed meanwhile. */
  isAbandoned?: () => boolean
  progress: Progress
  secrets: Secrets
}
