// Whether the commands of one suite already run the tests of another project.

import { posix } from 'node:path'
import type { Ecosystem, Project } from '../ecosystems/ecosystem.js'
import { runnerCall } from '../runners/call.js'
import { joinFolders, type SimpleCommand } from '../test-command/simple-commands.js'
import { isWithin, type Suite } from './suite.js'

const RUNS_NO_TESTS = /^(?:eslint|prettier|standard|xo|biome|oxlint|oxfmt|stylelint|tsc|tsd|echo|cd)$/

/** The paths among a command's arguments, without what follows a wildcard. */
function pathsGiven({ words, folder }: SimpleCommand, from = 1): string[] {
  const given = words.slice(from).flatMap((word) => /^(?:--[\w-]+=)?([\w./*][^\s=]*)$/.exec(word)?.[1] ?? [])
  return given.map((path) => joinFolders(folder, path.replace(/[^/]*\*.*|\.\.\.$/, '') || '.'))
}

function isNamedBy(command: SimpleCommand, folder: string): boolean {
  if (RUNS_NO_TESTS.test(command.words[0] ?? '')) return false
  return [command.folder, ...pathsGiven(command)].some((path) => isWithin(folder, path))
}

/** A runner collects below the paths that it is given, and some collect everywhere when they are given none. */
function collectsIn(command: SimpleCommand, folder: string): boolean {
  const call = runnerCall(command.words)
  if (!call) return false
  const isPath = (word: string): boolean => !word.startsWith('-') && /[/*]|^(?:tests?|spec|src)$/.test(word)
  const words = command.words.slice(call.argsAt).filter(isPath)
  const starts =
    words.length > 0 ? pathsGiven({ ...command, words }, 0) : call.runner.searchesEverywhere ? [command.folder] : []
  return starts.some((start) => isWithin(start, folder))
}

/** For a package of the workspace whose root has these commands. A program that is not known may well run every package. */
export function runsPackage(commands: readonly SimpleCommand[], folder: string): boolean {
  const calledScripts = commands.filter(
    ({ words }) => /^(?:npm|pnpm|yarn|bun)$/.test(words[0] ?? '') && words.length <= 3,
  )
  const isUnknown = (command: SimpleCommand): boolean =>
    !command.isSyntax &&
    !runnerCall(command.words) &&
    !RUNS_NO_TESTS.test(command.words[0] ?? '') &&
    !(calledScripts.includes(command) && command.words.every((word) => !word.startsWith('-')))
  return commands.some((command) => isUnknown(command) || isNamedBy(command, folder) || collectsIn(command, folder))
}

/** For a project of this ecosystem in another folder than the suite's. */
export async function runsProject(suite: Suite, project: Project, ecosystem: Ecosystem): Promise<boolean> {
  if (suite.starts.some((command) => isNamedBy(command, project.folder))) return true
  const isOfItsKind = suite.steps.some((step) => step.ecosystem === ecosystem.name)
  if (!isOfItsKind || !isWithin(suite.folder, project.folder)) return false
  const inner = posix.relative(`/${suite.folder}`, `/${project.folder}`)
  return (await ecosystem.includes?.({ ...project, folder: suite.folder }, inner)) ?? false
}
