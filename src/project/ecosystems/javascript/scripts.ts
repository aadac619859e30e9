// The package scripts that test and build a project.

import type { Snapshot } from '../../../git/objects.js'
import { type Manifest, readManifests, scriptsOf, workspaceFolders } from '../../manifests.js'
import type { SuiteCommand } from '../../test-command/types.js'
import { declaredNeeds } from '../../workspaces/declared.js'
import type { Project } from '../ecosystem.js'

const PLACEHOLDER = /^echo\s+\\?["']?Error: no test specified\\?["']?\s*&&\s*exit 1$/

function testScript(folder: string, manifest: Manifest | undefined): SuiteCommand[] {
  const script = scriptsOf(manifest)['test']?.trim()
  return !script || PLACEHOLDER.test(script) ? [] : [{ folder, script: 'test' }]
}

/** The test scripts of the packages of the workspace in `folder`. */
export async function packageTestScripts(files: Snapshot, folder: string): Promise<SuiteCommand[]> {
  const packages = readManifests(files, await workspaceFolders(files, folder))
  return [...packages].flatMap(([path, manifest]) => testScript(path, manifest))
}

export async function testScripts({ files, folder }: Project): Promise<SuiteCommand[] | { skipped: string }> {
  const manifest = readManifests(files, [folder]).get(folder)
  const own = testScript(folder, manifest)
  const commands = own.length > 0 ? own : await packageTestScripts(files, folder)
  if (commands.length > 0) return commands
  return { skipped: scriptsOf(manifest)['test']?.trim() ? "the test script is npm's placeholder" : 'no test script' }
}

/** The `wanted` packages and those that they depend on, which come first. */
export function inOrderOfNeed(
  manifests: ReadonlyMap<string, Manifest>,
  wanted = [...manifests.keys()],
): [folder: string, manifest: Manifest][] {
  const needs = declaredNeeds(manifests)
  const seen = new Set<string>()
  const withNeeded = (folder: string): string[] => {
    if (seen.has(folder)) return []
    seen.add(folder)
    return [...(needs.get(folder) ?? []).flatMap(withNeeded), folder]
  }
  return wanted.flatMap(withNeeded).map((folder) => [folder, manifests.get(folder) as Manifest])
}

/** The project's own `build` script, which knows the order of its packages, or else that of each package which the tests need. */
export async function buildScripts({ files, folder, starts = [] }: Project): Promise<SuiteCommand[]> {
  const own = readManifests(files, [folder]).get(folder)
  if (scriptsOf(own)['build']) return [{ folder, script: 'build' }]
  const manifests = readManifests(files, await workspaceFolders(files, folder))
  const tested = [...manifests.keys()].filter((path) => starts.some((command) => command.folder === path))
  const packages = inOrderOfNeed(manifests, tested.length > 0 ? tested : undefined)
  return packages.flatMap(([path, manifest]) => (scriptsOf(manifest)['build'] ? { folder: path, script: 'build' } : []))
}
