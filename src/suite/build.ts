// Whether a found suite needs its package's `build` script first. No commit shows that, so the clone finds out once.

import { posix } from 'node:path'
import type { PlannedCommand, SuiteCommand } from '../project/test-command/types.js'
import { commandsDigest } from './conditions.js'
import { projectOf, type Subject } from './job.js'
import { type Memory, memoryOf } from './memory.js'

interface Seen {
  needsBuild: boolean
  /** The folders whose tests were green without it. */
  greenWithout: string[]
}

function memoryFor(subject: Subject): Memory<Seen> {
  return memoryOf(subject.job.context.store, 'build', commandsDigest(subject))
}

function foldersOf(steps: readonly PlannedCommand[]): string[] {
  return steps.flatMap((step) => step.eachPackage?.waves.flat() ?? step).map(({ folder }) => folder)
}

/** None where the suite has a set-up or a command of the team's, or runs the script by itself. */
export async function buildCommandsOf(subject: Subject): Promise<SuiteCommand[]> {
  const { isFound, setup, steps, starts } = subject.suite
  if (!isFound || setup || starts.some(({ line }) => line.startsWith('"build": '))) return []
  const { project, ecosystems } = projectOf(subject)
  const own = ecosystems.filter(({ name }) => steps.some(({ ecosystem }) => ecosystem === name))
  const commands = await Promise.all(own.map(async (ecosystem) => (await ecosystem.buildCommands?.(project)) ?? []))
  return commands.flat()
}

/** What the commands of a build stand for in their manifests. */
export function buildScriptsOf({ files }: Subject, commands: readonly SuiteCommand[]): unknown {
  const manifests = files.read(commands.map(({ folder }) => posix.join(folder, 'package.json')))
  return [...manifests.values()].map((text) => text.match(/"(?:pre|post)?build[^"]*"\s*:\s*"(?:[^"\\]|\\.)*"/g))
}

export function needsBuild(subject: Subject): boolean {
  return subject.builds ?? memoryFor(subject).recall()?.needsBuild ?? false
}

/** Whether a red run of these steps is to be followed by a build and one more run. */
export async function mayTryBuild(subject: Subject, steps: readonly PlannedCommand[]): Promise<boolean> {
  const { needsBuild: isKnown = false, greenWithout = [] } = memoryFor(subject).recall() ?? {}
  const isUnseen = foldersOf(steps).some((folder) => !greenWithout.includes(folder))
  return !isKnown && isUnseen && (await buildCommandsOf(subject)).length > 0
}

export function rememberGreen(subject: Subject, steps: readonly PlannedCommand[]): void {
  const memory = memoryFor(subject)
  const greenWithout = [...new Set([...(memory.recall()?.greenWithout ?? []), ...foldersOf(steps)])]
  memory.keep({ needsBuild: needsBuild(subject), greenWithout })
}
