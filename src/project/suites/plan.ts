// The suites that a tree has been asked to run: those that the settings name, or else those of the guard's own folder.

import { posix } from 'node:path'
import { GuardError } from '../../core/error.js'
import type { Snapshot } from '../../git/objects.js'
import { readManifests } from '../manifests.js'
import { commandsOf, packageSteps, planSuite } from '../test-command/plan.js'
import { CommandReader } from '../test-command/reader.js'
import { joinFolders } from '../test-command/simple-commands.js'
import type { PlannedCommand } from '../test-command/types.js'
import { handsOnTo, runsPackage } from './coverage.js'
import type { NamedSuite, Suite, SuiteChoice } from './suite.js'

export interface Suites {
  suites: Suite[]
  /** Why there are none. */
  skipped?: string
}

/** The steps of a suite, and the packages' scripts that those have a package manager run. */
type Commands = { steps: PlannedCommand[]; handedOn?: PlannedCommand[] }

function suiteOf(files: Snapshot, given: Omit<Suite, 'starts'>, handedOn: readonly PlannedCommand[] = []): Suite {
  const reader = new CommandReader(files)
  const around = [given.setup, given.ready, given.teardown].flatMap((line) =>
    line ? reader.reached(reader.line(line, given.folder)) : [],
  )
  return { ...given, starts: [...[...given.steps, ...handedOn].flatMap(commandsOf), ...around] }
}

/** From the root, for a path that the settings give from the guard's folder. Windows users write it with backslashes. */
export function fromRoot(folder: string, path: string): string {
  return joinFolders(folder, path.trim().replaceAll('\\', '/') || '.')
}

/** What is found in a folder, with the tests of each package of its workspace that its own script leaves out. */
async function foundIn(files: Snapshot, folder: string): Promise<Commands | { skipped: string }> {
  const plan = await planSuite(files, folder, undefined)
  if ('skipped' in plan) return plan
  const root = plan.steps.find((step) => step.ecosystem === 'JavaScript' && step.folder === folder)
  if (!root) return plan
  if (root.eachPackage) return { ...plan, handedOn: root.eachPackage.waves.flat() }
  const [commands, packages] = [commandsOf(root), await packageSteps(files, folder)]
  const manifests = readManifests(
    files,
    packages.map((step) => step.folder),
  )
  const nameOf = (step: PlannedCommand): unknown => manifests.get(step.folder)?.['name']
  const leftOut = packages.filter((step) => !runsPackage(commands, step.folder, nameOf(step)))
  return {
    steps: [...plan.steps, ...leftOut.map((step) => ({ ...step, ecosystem: root.ecosystem }))],
    handedOn: packages.filter((step) => commands.some((command) => handsOnTo(command, step.folder, nameOf(step)))),
  }
}

export async function namedSuite(files: Snapshot, home: string, name: string, named: NamedSuite): Promise<Suite> {
  const { dir = '.', run, results, paths, ...rest } = named
  const folder = fromRoot(home, dir)
  if (/^\.\.(?:\/|$)/.test(folder) || posix.isAbsolute(dir))
    throw new GuardError(`"suites.${name}.dir" is "${dir}", which lies outside the repository`, 'Mend it and commit.')
  const isThere = folder === '' || files.has(folder)
  const plan = isThere ? await (run ? planSuite(files, folder, run) : foundIn(files, folder)) : undefined
  const { steps, handedOn }: Commands = plan && 'steps' in plan ? plan : { steps: [] }
  const reached = paths?.map((glob) => fromRoot(home, glob))
  const suite = { ...rest, name, folder, paths: reached, isFound: !run, isNamed: true }
  return suiteOf(files, { ...suite, steps: steps.map((step) => (results ? { ...step, results } : step)) }, handedOn)
}

/** One for each ecosystem of the guard's folder. */
async function foundSuites(files: Snapshot, folder: string, setup: string | undefined): Promise<Suites> {
  const plan = await foundIn(files, folder)
  if ('skipped' in plan) return { suites: [], skipped: plan.skipped }
  const suites = [...new Set(plan.steps.map(({ ecosystem = '' }) => ecosystem))].map((name) => {
    const steps = plan.steps.filter(({ ecosystem }) => ecosystem === name)
    return suiteOf(
      files,
      { name, folder, setup, steps, isFound: true, isNamed: false },
      name === 'JavaScript' ? plan.handedOn : [],
    )
  })
  return { suites }
}

export async function planSuites(files: Snapshot, folder: string, choice: SuiteChoice): Promise<Suites> {
  const { test, testSetup, suites: named } = choice
  if (test === false) return { suites: [], skipped: 'the "test" setting is false' }
  if (!test && !named) return foundSuites(files, folder, testSetup)
  const suites: Suite[] = []
  if (test)
    suites.push({ ...(await namedSuite(files, folder, 'test', { run: test, setup: testSetup })), isNamed: false })
  for (const [name, entry] of Object.entries(named ?? {})) {
    const isAtHome = !test && fromRoot(folder, entry.dir ?? '.') === folder
    suites.push(
      await namedSuite(files, folder, name, { ...entry, setup: entry.setup ?? (isAtHome ? testSetup : undefined) }),
    )
  }
  return suites.length > 0 ? { suites } : { suites, skipped: 'the "suites" setting is empty' }
}
