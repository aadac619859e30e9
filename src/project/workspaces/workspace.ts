// What the guard needs to know of a workspace to test only some of its packages.

import type { Project } from '../ecosystems/ecosystem.js'
import type { PlannedCommand } from '../test-command/types.js'

/** All paths are from the repository's root. */
export interface Package {
  name: string
  folder: string
  /** The files and folders that are its own, where that is not all of `folder`. */
  owns?: string[]
  /** The programs that it gives the other packages. */
  programs: string[]
  /** The folders of the packages that it declares. */
  needs: string[]
  /** Files outside every package that its runner finds by itself, by looking upwards. */
  settingsFiles: string[]
  /** The shell lines that test it, where its own files do not hold them. */
  commands?: string[]
  isTested: boolean
  /** Its test script also builds what other packages import. */
  buildsInItsTests?: boolean
}

/** Another name for a path, as in a tsconfig.json. A `*` in both stands for the same text. */
export interface Alias {
  name: string
  path: string
}

export interface Packages {
  packages: Package[]
  aliases: Alias[]
  /** The shell lines that may run at the root before the packages' tests. */
  setUp: string[]
}

export interface Workspace extends Packages {
  /** What lies inside packages and bears on all of them, such as the dependencies that they share. */
  shared: unknown
  /** The suite for these packages alone, which may be no step at all. */
  stepsFor(packages: readonly Package[]): PlannedCommand[]
  /** Packages that have to run beside these, although nothing that they read has changed. */
  companionsOf?(packages: readonly Package[]): Package[]
  /** Those of the packages that passed in a run that failed. */
  passedIn(run: { output: string; greenPackages?: string[] }, packages: readonly Package[]): Package[]
}

/** Undefined unless the steps test a workspace of this kind package by package. */
export type WorkspaceKind = (project: Project, steps: readonly PlannedCommand[]) => Promise<Workspace | undefined>
