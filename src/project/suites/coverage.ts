// Whether the commands of one suite already run the tests of another project. In doubt they don't: a second run only costs time.

import { posix } from 'node:path'
import type { Ecosystem, Project } from '../ecosystems/ecosystem.js'
import { manifestPath } from '../manifests.js'
import { runnerCall } from '../runners/call.js'
import { joinFolders, type SimpleCommand } from '../test-command/simple-commands.js'
import { isWithin, type Suite } from './suite.js'

const TASK_RUNNER = /^(?:turbo|nx|lerna|lage|wireit|moon|rush|ultra|wsrun|vp)$/
const FOR_EVERY_PACKAGE = /^(?:-r|(?:--)?recursive|-?-ws|(?:--)?workspaces)$/
const CHOOSES_PACKAGES = /^(?:--filter|-F|-w|(?:--)?workspace|--scope)(?:=(.*))?$/
/** A choice of packages that is more than a name or a folder. */
const PATTERN = /[*!{[^$]|\.\.\./

/** Paths as they are from the root, without what follows a wildcard. */
function fromFolderOf({ folder }: SimpleCommand, words: readonly string[]): string[] {
  const given = words.flatMap((word) => /^(?:--[\w-]+=)?([\w./*][^\s=]*)$/.exec(word)?.[1] ?? [])
  return given.map((path) => joinFolders(folder, path.replace(/[^/]*\*.*|\.\.\.$/, '') || '.'))
}

function testsIn(command: SimpleCommand, folder: string): boolean {
  const places = [command.folder, ...fromFolderOf(command, command.words)]
  const isItsScript = command.line.startsWith('"test') && command.file === manifestPath(folder)
  const runsTests = !!runnerCall(command.words) || command.words.some((word) => /test/i.test(posix.basename(word)))
  return isItsScript || (runsTests && places.some((path) => isWithin(folder, path)))
}

/** A runner collects below the paths that it is given, and some collect everywhere when they are given none. */
function collectsIn(command: SimpleCommand, folder: string): boolean {
  const call = runnerCall(command.words)
  if (!call) return false
  const isPath = (word: string): boolean => !word.startsWith('-') && /[/*]|^(?:tests?|spec|src)$/.test(word)
  const paths = fromFolderOf(command, command.words.slice(call.argsAt).filter(isPath))
  const starts = paths.length === 0 && call.runner.searchesEverywhere ? [command.folder] : paths
  return starts.some((start) => isWithin(start, folder))
}

/** Whether a command has a package manager or a task runner run the package's tests. Undefined for any other command. */
export function handsOnTo({ words }: SimpleCommand, folder: string, name: unknown): boolean | undefined {
  const chosen = words.flatMap((word, at) =>
    CHOOSES_PACKAGES.test(word) ? (CHOOSES_PACKAGES.exec(word)?.[1] ?? words[at + 1] ?? '') : [],
  )
  const isForAll = TASK_RUNNER.test(words[0] ?? '') || words.some((word) => FOR_EVERY_PACKAGE.test(word))
  if (runnerCall(words) || (!isForAll && chosen.length === 0) || !words.some((word) => /test|^t$/.test(word)))
    return undefined
  return (
    chosen.length === 0 ||
    chosen.some((choice) => choice === name || PATTERN.test(choice) || isWithin(joinFolders(choice), folder))
  )
}

/** For a package of the workspace whose root has these commands. A script that shows no way of testing is taken to run them all. */
export function runsPackage(commands: readonly SimpleCommand[], folder: string, name: unknown): boolean {
  const handedOn = commands.map((command) => handsOnTo(command, folder, name))
  const isOpaque = handedOn.every((answer) => answer === undefined) && !commands.some(({ words }) => runnerCall(words))
  return (
    isOpaque ||
    handedOn.includes(true) ||
    commands.some((command) => testsIn(command, folder) || collectsIn(command, folder))
  )
}

/** For a project of this ecosystem in another folder than the suite's. */
export async function runsProject(suite: Suite, project: Project, ecosystem: Ecosystem): Promise<boolean> {
  if (suite.starts.some((command) => testsIn(command, project.folder))) return true
  const isOfItsKind = suite.steps.some((step) => step.ecosystem === ecosystem.name)
  if (!isOfItsKind || !isWithin(suite.folder, project.folder)) return false
  const inner = posix.relative(`/${suite.folder}`, `/${project.folder}`)
  return (await ecosystem.includes?.({ ...project, folder: suite.folder }, inner)) ?? false
}
