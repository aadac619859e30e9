// Gives a checkout the dependencies that its commit asks for.

import { join, posix } from 'node:path'
import { GuardError, NotWaited } from '../../core/error.js'
import { changedFiles } from '../../git/changes.js'
import { emptyTree } from '../../git/objects.js'
import { remove } from '../../host/files.js'
import type { CheckedOut, Dependencies, Ecosystem, Installer } from '../../project/ecosystems/ecosystem.js'
import { isWithin } from '../../project/suites/suite.js'
import { fingerprint } from '../../state/store.js'
import { suiteEnvironment } from '../environment.js'
import { copiesFor, digestOf } from '../ignored-files.js'
import { projectOf } from '../job.js'
import { versionOf } from '../runtime.js'
import { prepare } from '../services.js'
import { runSteps } from '../steps.js'
import type { SuiteRun } from '../types.js'
import { admitCommands } from '../unattended.js'
import { explained, InstallStopped } from './install-failure.js'
import { untrackedOf } from './move.js'
import type { Checkout } from './record.js'
import { isIntact, removeAdded, type Seal, sealOf } from './seal.js'
import { claim, drop, noteOn, putAway, takeOut } from './shelves.js'

/** A short time limit is about the suite, not about the registry. */
const MIN_INSTALL_SECONDS = 600
/** A project's install must not set up hooks in the checkout. */
const NO_HOOKS = { HUSKY: '0' }

interface Note {
  ground: string
  wanted: string
  seal: Seal
  /** The digest of the project's install scripts, if those have changed installed files. Nothing but a new install undoes that. */
  patchedBy?: string
}

export interface Installed {
  project: CheckedOut
  ecosystems: Ecosystem[]
  dependencies: Dependencies[]
  env: NodeJS.ProcessEnv
}

const ownerOf = ({ name }: Dependencies): string => `dependencies: ${name}`

function sealedOf({ root, record }: Checkout, dependencies: Dependencies): Parameters<typeof sealOf>[0] {
  return { root, paths: record.shelves[ownerOf(dependencies)]?.paths ?? [], skipped: dependencies.changesByItself }
}

/** The scripts' words, and the files that those name. */
function scriptsDigest({ subject }: Checkout, { scripts }: Dependencies): string {
  const starts = scripts?.starts ?? []
  const named = starts.flatMap(({ folder, words }) => words.map((word) => posix.join(folder, word)))
  return fingerprint(
    starts.map(({ written }) => written),
    [...subject.files.read(named.filter((path) => /^\w/.test(path)))],
  )
}

function withVariables({ project, ecosystems }: Omit<Installed, 'env' | 'dependencies'>): NodeJS.ProcessEnv {
  let { env } = project
  for (const ecosystem of ecosystems) env = { ...env, ...ecosystem.variables?.({ ...project, env }) }
  return env
}

function installerFor({ root, options }: Checkout, env: NodeJS.ProcessEnv, isUpdate: boolean): Installer {
  const seconds = Math.max(options.seconds, MIN_INSTALL_SECONDS)
  return {
    isUpdate,
    run: (folder, line, more) =>
      runSteps({ root, env: { ...env, ...NO_HOOKS, ...more } }, [{ folder, line }], { ...options, seconds }),
    fail(result, fix) {
      throw new InstallStopped(result, fix)
    },
    failOnLockfile(result, lockfile, command) {
      throw new InstallStopped(result, `Run ${command}, commit ${lockfile}, and push again.`, lockfile)
    },
  }
}

/** `surroundings` is what decides an install besides the commit. */
async function provide(
  checkout: Checkout,
  installed: Installed,
  dependencies: Dependencies,
  surroundings: unknown,
): Promise<void> {
  const { subject, root } = checkout
  const owner = ownerOf(dependencies)
  const ground = fingerprint(dependencies.ground, surroundings)
  const note = noteOn<Note>(checkout, owner)
  const isSameGround =
    note?.ground === ground && (!note.patchedBy || note.patchedBy === scriptsDigest(checkout, dependencies))
  const expected = checkout.record.shelves[owner]?.paths.length
  const made = isSameGround ? takeOut(checkout, owner) : []
  const isUpdate =
    isSameGround && made.length === expected && isIntact(sealedOf(checkout, dependencies), note.seal, true)
  if (isUpdate && note.wanted === fingerprint(dependencies.wanted(made))) return

  if (subject.job.context.unattended) throw new NotWaited('they need an install, which guard test makes')
  const env = withVariables(installed)
  if (subject.isOffline) {
    // What stands in for an install is not kept, and what was kept stays for a run that may install.
    if (!dependencies.installOffline) throw new GuardError('it needs an install, which only the tests rule makes')
    putAway(checkout, owner)
    return dependencies.installOffline(installerFor(checkout, env, false))
  }
  const staying = isUpdate ? made.filter((path) => dependencies.isToolsOwn(path)) : []
  for (const path of made) if (!staying.includes(path)) remove(join(root, path))
  // Until the install has ended, nothing vouches for what is there.
  claim(checkout, owner, [])
  const before = new Set(untrackedOf(checkout))
  await dependencies.install(installerFor(checkout, env, isUpdate))
  const untracked = untrackedOf(checkout)
  // Such as cargo's target, which the tests go on to write in.
  const output = installed.ecosystems.flatMap(({ lasting }) => lasting?.find(installed.project, untracked) ?? [])
  const added = untracked.filter((path) => !before.has(path) && !output.some((kept) => isWithin(path, kept)))
  const paths = [...staying, ...added]
  const seal = sealOf({ root, paths, skipped: dependencies.changesByItself })
  const patchedBy = isUpdate ? note.patchedBy : undefined
  claim(checkout, owner, paths, {
    ground,
    wanted: fingerprint(dependencies.wanted(paths)),
    seal,
    patchedBy,
  } satisfies Note)
}

function checkedOut({ subject, root }: Checkout): Omit<Installed, 'env' | 'dependencies'> {
  const { job, files } = subject
  const { project, ecosystems } = projectOf(subject)
  const digest: CheckedOut['digestOf'] = (counts) => {
    const all = job.context.once(`files of ${files.tree}`, () =>
      changedFiles(job.repo, emptyTree(files.tree), files.tree),
    )
    return fingerprint(all.filter(({ path }) => counts(path)))
  }
  return { project: { ...project, root, env: suiteEnvironment(subject, root), digestOf: digest }, ecosystems }
}

async function provideAll(checkout: Checkout, installed: Installed): Promise<void> {
  const { subject } = checkout
  const copies = await copiesFor(subject)
  const fromUser = digestOf(copies.filter(({ path, isDependency }) => isDependency || path.endsWith('.npmrc')))
  try {
    for (const ecosystem of installed.ecosystems) {
      for (const dependencies of (await ecosystem.dependencies?.(installed.project)) ?? []) {
        if (!checkout.record.shelves[ownerOf(dependencies)]?.isOut)
          await provide(checkout, installed, dependencies, [
            versionOf(subject, ecosystem.runtimeVersion ?? []),
            fromUser,
          ])
        if (!installed.dependencies.some(({ name }) => name === dependencies.name))
          installed.dependencies.push(dependencies)
      }
    }
  } catch (error) {
    throw error instanceof InstallStopped ? await explained(subject, error) : error
  }
}

export async function install(checkout: Checkout): Promise<Installed> {
  const installed: Installed = { ...checkedOut(checkout), dependencies: [], env: {} }
  await provideAll(checkout, installed)
  return { ...installed, env: withVariables(installed) }
}

async function runScriptsOf(
  checkout: Checkout,
  installed: Installed,
  dependencies: Dependencies,
): Promise<SuiteRun | undefined> {
  const { root, options, record } = checkout
  const owner = ownerOf(dependencies)
  const place = { root, env: { ...installed.env, ...NO_HOOKS } }
  const seconds = Math.max(options.seconds, MIN_INSTALL_SECONDS)
  const failed = await prepare(place, dependencies.scripts?.commands ?? [], { ...options, seconds })
  const note = record.shelves[owner]?.isOut ? noteOn<Note>(checkout, owner) : undefined
  // A patch that can't be applied twice fails only here, and would not in a fresh clone.
  if (failed && note?.patchedBy) {
    drop(checkout, owner)
    await provideAll(checkout, installed)
    return runScriptsOf(checkout, installed, dependencies)
  }
  const sealed = sealedOf(checkout, dependencies)
  // What they only add is removed again like all else. What they change, as patch-package does, has to stay.
  if (!failed && note && !isIntact(sealed, note.seal, false))
    claim(checkout, owner, sealed.paths, {
      ...note,
      seal: sealOf(sealed),
      patchedBy: scriptsDigest(checkout, dependencies),
    })
  return failed
}

/** Runs the project's own install scripts on this tree. The failed run, if one fails. */
export async function runInstallScripts(checkout: Checkout, installed: Installed): Promise<SuiteRun | undefined> {
  for (const dependencies of installed.dependencies.filter(({ scripts }) => scripts?.commands.length)) {
    admitCommands(checkout.subject, scriptsDigest(checkout, dependencies))
    const failed = await runScriptsOf(checkout, installed, dependencies)
    if (failed) return failed
  }
  return undefined
}

/** After a run, so that no tool's cache or log rests among the packages. */
export function tidyDependencies(checkout: Checkout, { dependencies: all }: Installed): void {
  for (const dependencies of all) {
    const note = noteOn<Note>(checkout, ownerOf(dependencies))
    if (note) removeAdded(sealedOf(checkout, dependencies), note.seal)
  }
}
