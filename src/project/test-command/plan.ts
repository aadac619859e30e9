import { posix } from 'node:path'
import type { Snapshot } from '../../git/objects.js'
import type { Ecosystem, Project } from '../ecosystems/ecosystem.js'
import { ecosystemsOf } from '../ecosystems/index.js'
import { packageTestScripts } from '../ecosystems/javascript/scripts.js'
import { readManifests, scriptsOf } from '../manifests.js'
import { runnerCall } from '../runners/call.js'
import { runOnce } from '../runners/watching.js'
import { calleeId } from './callees.js'
import { CommandReader } from './reader.js'
import { commandText, rewriteLine, type SimpleCommand, simpleCommands } from './simple-commands.js'
import type { PlannedCommand, SuiteCommand } from './types.js'
import { writeOutLine, writeOutScript } from './write-out.js'

export type Plan = { steps: PlannedCommand[] } | { skipped: string }

function withoutWatching(command: SimpleCommand): string | undefined {
  const once = runOnce(command.words)
  return once.join('\0') === command.words.join('\0') ? undefined : commandText(command, once)
}

/** Spells out that a call of tsc only checks, where its settings say so. A run of some test files can then do without it. */
function withNoEmit(files: Snapshot, folder: string, command: SimpleCommand): string | undefined {
  const project = /^(?:tsc|tsgo|vue-tsc)(?: (?:-p|--project) (\S+\.json))?$/.exec(command.words.join(' '))
  if (!project || command.folder !== '') return undefined
  const [settings = ''] = files.read([posix.join(folder, project[1] ?? 'tsconfig.json')]).values()
  return /^\s*"noEmit":\s*true/m.test(settings) ? commandText(command, [...command.words, '--noEmit']) : undefined
}

function planned(files: Snapshot, command: SuiteCommand): PlannedCommand {
  const { folder } = command
  const scripts = scriptsOf(readManifests(files, [folder]).get(folder))
  const does = 'line' in command ? writeOutLine(command.line, scripts) : writeOutScript(command.script, scripts)
  const once = rewriteLine(does, withoutWatching, { isScript: (name) => Object.hasOwn(scripts, name) })
  const reaches = (): SimpleCommand[] => {
    const reader = new CommandReader(files)
    // As in `turbo run test`, the script's own name is no second run of it.
    const started = 'script' in command ? [calleeId({ kind: 'script', name: command.script, folder })] : []
    return reader.reached(reader.line(once, folder), new Set(started))
  }
  const spelled = rewriteLine(once, (call) => withNoEmit(files, folder, call))
  return { ...(once === does ? command : { folder, line: once }), does: spelled, reaches }
}

/** Every program that a command starts, as far as can be told. */
export function commandsOf({ does, reaches }: PlannedCommand): SimpleCommand[] {
  return reaches?.() ?? simpleCommands(does)
}

/** The test scripts of the packages of the workspace in `folder`. */
export async function packageSteps(files: Snapshot, folder: string): Promise<PlannedCommand[]> {
  return (await packageTestScripts(files, folder)).map((command) => planned(files, command))
}

const MAY_RUN_PACKAGES = /\s(?:--workspaces|-?-ws|-r|(?:--)?recursive|workspaces)\b/

async function withEachPackage({ files, folder }: Project, step: PlannedCommand): Promise<PlannedCommand> {
  if (step.folder !== folder) return { ...step, isOfPackage: true }
  if (!('script' in step) || !MAY_RUN_PACKAGES.test(step.does)) return step
  const { eachPackageOf } = await import('../workspaces/each-package.js')
  return { ...step, eachPackage: await eachPackageOf(files, folder, (command) => planned(files, command)) }
}

async function planOf(ecosystem: Ecosystem, project: Project): Promise<Plan> {
  const commands = await ecosystem.testCommands(project)
  if ('skipped' in commands) return commands
  const mark = (command: SuiteCommand): PlannedCommand => ({
    ...planned(project.files, command),
    ecosystem: ecosystem.name,
    isNewlyFound: 'line' in command,
  })
  return { steps: await Promise.all(commands.map((command) => withEachPackage(project, mark(command)))) }
}

/** A package script that starts a language's runner has chosen how those tests run. */
function isLeftToOthers({ name, isLastResort }: Ecosystem, steps: readonly PlannedCommand[], home: string): boolean {
  if (isLastResort) return steps.length > 0
  return steps
    .flatMap(commandsOf)
    .some(({ words, folder }) => folder === home && runnerCall(words)?.runner.language === name)
}

/** What runs the tests of one tree, given the `test` setting. */
export async function planSuite(files: Snapshot, folder: string, setting: string | false | undefined): Promise<Plan> {
  if (setting === false) return { skipped: 'the "test" setting is false' }
  if (setting) return { steps: [planned(files, { folder, line: setting })] }
  const project = { files, folder }
  const steps: PlannedCommand[] = []
  const reasons: string[] = []
  for (const ecosystem of ecosystemsOf(project)) {
    if (isLeftToOthers(ecosystem, steps, folder)) continue
    const plan = await planOf(ecosystem, project)
    if ('skipped' in plan) reasons.push(plan.skipped)
    else steps.push(...plan.steps)
  }
  return steps.length > 0
    ? { steps }
    : { skipped: reasons.join(', and ') || 'no package.json, no other known project and no "test" setting' }
}
