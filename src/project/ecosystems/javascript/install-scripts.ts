// A project's own install scripts. They make things from its sources, so they run apart from the install, before every run.

import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join, posix } from 'node:path'
import { shellWord } from '../../../core/text.js'
import {
  INSTALL_SCRIPTS,
  type Manifest,
  manifestPath,
  objectOf,
  readManifests,
  SCRIPTS_ARE_OFF,
  scriptsOf,
} from '../../manifests.js'
import { CommandReader } from '../../test-command/reader.js'
import { type SimpleCommand, simpleCommands } from '../../test-command/simple-commands.js'
import type { SuiteCommand } from '../../test-command/types.js'
import type { CheckedOut, PlannedScripts, Project } from '../ecosystem.js'
import { type Layout, settingsFiles } from './layout.js'
import { inOrderOfNeed } from './scripts.js'

/** These only set up a clone's hooks, or decide whether to. */
const MAKES_NOTHING = /^(?:husky|(?:push-)?guard|simple-git-hooks|lefthook|only-allow|is-ci|exit|true|test|cd|\[|:)$/

function makesSomething({ isSyntax, words }: SimpleCommand): boolean {
  return !isSyntax && !MAKES_NOTHING.test(words[0] ?? '')
}

/** The package manager runs the scripts of the packages before the root's. */
function ownPackages({ files }: Project, { top, manifests, linkedFolders }: Layout): [string, Manifest][] {
  const packages = inOrderOfNeed(new Map([...manifests, ...readManifests(files, linkedFolders)]))
  return [...packages.filter(([folder]) => folder !== top), ...packages.filter(([folder]) => folder === top)]
}

function scriptNames(manifest: Manifest): string[] {
  const scripts = scriptsOf(manifest)
  const names = INSTALL_SCRIPTS.filter((name) => simpleCommands(scripts[name] ?? '').some(makesSomething))
  // Running `install` also runs the two around it.
  return names.includes('install') ? names.filter((name) => !/.install$/.test(name)) : names
}

/** npm compiles an addon where a package has no script for that. */
function isAddon({ files }: Project, folder: string, manifest: Manifest): boolean {
  const { install, preinstall } = scriptsOf(manifest)
  return !install && !preinstall && manifest['gypfile'] !== false && files.has(posix.join(folder, 'binding.gyp'))
}

/** The programs of a package that are not in the commit, and that its install scripts may build. */
function builtPrograms({ files }: Project, { top }: Layout, folder: string, manifest: Manifest): string[] {
  if (folder === top || scriptNames(manifest).length === 0) return []
  const named = typeof manifest['bin'] === 'string' ? [manifest['bin']] : Object.values(objectOf(manifest['bin']))
  const paths = named.map((path) => posix.join(folder, String(path)))
  return paths.filter((path) => path.startsWith(`${folder}/`) && !files.has(path))
}

export function installScripts(project: Project, layout: Layout): PlannedScripts {
  const { files } = project
  const settings = [...files.read(settingsFiles(project, layout)).values()]
  const packages = settings.some((text) => SCRIPTS_ARE_OFF.test(text)) ? [] : ownPackages(project, layout)
  files.read(packages.map(([folder]) => posix.join(folder, 'binding.gyp')))
  const reader = new CommandReader(files)
  const scripts: PlannedScripts = { commands: [], starts: [] }
  for (const [folder, manifest] of packages) {
    const commands: SuiteCommand[] = scriptNames(manifest).map((script) => ({ folder, script }))
    if (isAddon(project, folder, manifest)) commands.unshift({ folder, line: 'npm exec -c "node-gyp rebuild"' })
    if (commands.length === 0) continue
    const programs = builtPrograms(project, layout, folder, manifest).map(shellWord)
    if (programs.length > 0) commands.push({ folder: '', line: `chmod +x ${programs.join(' ')} 2>/dev/null; true` })
    const lines = INSTALL_SCRIPTS.flatMap((name) => scriptsOf(manifest)[name] ?? [])
    scripts.commands.push(...commands)
    scripts.starts.push(...lines.flatMap((line) => reader.reached(reader.line(line, folder), new Set())))
  }
  return scripts
}

/** No package manager has a flag that runs the dependencies' scripts and not the project's, so those are hidden meanwhile. */
export async function withoutInstallScripts<T>(
  checkout: CheckedOut,
  layout: Layout,
  install: () => Promise<T>,
): Promise<T> {
  const originals = new Map<string, Buffer>()
  const standIns: string[] = []
  for (const [folder, manifest] of ownPackages(checkout, layout)) {
    const all = Object.entries(scriptsOf(manifest))
    const others = all.filter(([name]) => !INSTALL_SCRIPTS.includes(name))
    if (others.length === all.length && !isAddon(checkout, folder, manifest)) continue
    const path = join(checkout.root, manifestPath(folder))
    originals.set(path, readFileSync(path))
    writeFileSync(path, JSON.stringify({ ...manifest, scripts: Object.fromEntries(others), gypfile: false }))
    // A program is linked only if it exists, so an empty one stands in until the scripts build it.
    for (const program of builtPrograms(checkout, layout, folder, manifest).map((one) => join(checkout.root, one))) {
      standIns.push(mkdirSync(dirname(program), { recursive: true }) ?? program)
      writeFileSync(program, '#!/usr/bin/env node\n')
    }
  }
  try {
    return await install()
  } finally {
    for (const [path, content] of originals) writeFileSync(path, content)
    for (const path of standIns) rmSync(path, { recursive: true, force: true })
  }
}
