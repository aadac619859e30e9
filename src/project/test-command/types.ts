import type { SimpleCommand } from './simple-commands.js'

/** One command of a suite. `folder` is from the repository's root. */
export type SuiteCommand = { folder: string } & ({ line: string } | { script: string })

export type PlannedCommand = SuiteCommand & {
  /** What it does as a shell line, with the package scripts that it calls written out. */
  does: string
  /** All the programs that it starts, also through shell files and targets. Absent where `does` shows them all. */
  reaches?: () => SimpleCommand[]
  /** The name of the ecosystem that found it. Absent for the `test` setting. */
  ecosystem?: string
  /** Nobody named it in a setting or a package script, so the team may never have had it green. */
  isNewlyFound?: boolean
  /** A glob, from its folder, of the JUnit XML files that it writes. */
  results?: string
  /** It tests one package of a workspace. */
  isOfPackage?: boolean
  /** What the guard runs in its place, so that each package has a result of its own. */
  eachPackage?: EachPackage
}

/** A root's test script that only runs each package's. */
export interface EachPackage {
  /** The root's pretest and posttest. */
  before?: SuiteCommand
  after?: SuiteCommand
  /** The packages' scripts. A wave starts when the one before it has ended. */
  waves: PlannedCommand[][]
  /** How many scripts of a wave run side by side. */
  atOnce: number
}
