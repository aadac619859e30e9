// The projects of a repository, wherever they lie.

import { posix } from 'node:path'
import { GuardError } from '../../core/error.js'
import { wordsIn } from '../../core/patterns.js'
import type { Snapshot } from '../../git/objects.js'
import { ECOSYSTEMS } from '../ecosystems/index.js'
import { joinFolders } from '../test-command/simple-commands.js'
import { runsProject } from './coverage.js'
import { namedSuite } from './plan.js'
import type { Suite } from './suite.js'

const NO_PROJECTS = new Set(
  wordsIn(`example examples sample samples demo demos playground playgrounds starter starters template templates skeleton
    fixture fixtures testfixtures testdata snapshots mocks vendor vendored thirdparty 3rdparty external extern deps
    nodemodules bowercomponents sitepackages`),
)
const OF_TESTS = /^(?:tests?|spec)$/
const MANIFESTS = new Set(ECOSYSTEMS.flatMap(({ manifests }) => manifests))
const SIGNS = new Set([...MANIFESTS, ...ECOSYSTEMS.flatMap(({ signs }) => signs ?? []), 'pnpm-workspace.yaml'])

/** Whether a file can decide that its folder is a project, or which command tests it. */
export function isSignOfProject(path: string): boolean {
  return SIGNS.has(posix.basename(path))
}

/** Examples, fixtures, templates and other people's code are not the team's projects, and nor is what lies among tests. */
function isOwnProject(manifest: string): boolean {
  const parts = manifest.split('/').slice(0, -1)
  const plain = parts.map((part) => part.toLowerCase().replace(/[-_]/g, ''))
  // A folder of tests may be a package, as end-to-end tests often are. Its requirements.txt makes it none.
  const above = posix.basename(manifest) === 'package.json' ? plain.slice(0, -1) : plain
  const isHiddenOrTemplate = parts.some((part) => /^\.|\{\{|^(?:template|example)s?[-_]/.test(part))
  return (
    !isHiddenOrTemplate && !plain.some((part) => NO_PROJECTS.has(part)) && !above.some((part) => OF_TESTS.test(part))
  )
}

export function isManifestOfProject(path: string): boolean {
  return MANIFESTS.has(path.slice(path.lastIndexOf('/') + 1)) && isOwnProject(path)
}

/** Outer folders first. */
export function projectFolders(files: Snapshot): string[] {
  const manifests = files.list().filter(isManifestOfProject)
  return [...new Set(manifests.map((path) => joinFolders(path, '..')))].toSorted()
}

export interface OtherProjects {
  /** The folders of those that have tests which no suite runs. */
  tested: string[]
  /** The folders of those that have no tests. */
  untested: string[]
}

/** The suite that `guard init` would write for a folder. */
export function suiteIn(files: Snapshot, folder: string): Promise<Suite> {
  return namedSuite(files, '', folder || 'root', { dir: folder })
}

function hasTests(files: Snapshot, { folder, steps }: Suite): boolean {
  const found = ECOSYSTEMS.filter(({ name }) => steps.some(({ ecosystem }) => ecosystem === name))
  return found.some((ecosystem) => ecosystem.hasTests?.({ files, folder }) ?? true)
}

async function isRunBy(suites: readonly Suite[], files: Snapshot, folder: string): Promise<boolean> {
  const kinds = ECOSYSTEMS.filter(
    ({ manifests }) => files.read(manifests.map((name) => posix.join(folder, name))).size > 0,
  )
  const answers = kinds.map(async (kind) =>
    (await Promise.all(suites.map((suite) => runsProject(suite, { files, folder }, kind)))).includes(true),
  )
  return !(await Promise.all(answers)).includes(false)
}

/** The projects of a tree besides those that these suites run. */
export async function otherProjects(files: Snapshot, suites: readonly Suite[]): Promise<OtherProjects> {
  const taken = new Set(suites.flatMap(({ folder, steps }) => [folder, ...steps.map((step) => step.folder)]))
  const folders = projectFolders(files).filter((folder) => !taken.has(folder))
  // One git call for all that is about to be asked.
  files.read(folders.flatMap((folder) => [...SIGNS].map((name) => posix.join(folder, name))))
  const all = [...suites]
  const found: OtherProjects = { tested: [], untested: [] }
  for (const folder of folders) {
    try {
      if (await isRunBy(all, files, folder)) continue
      const suite = await suiteIn(files, folder)
      const isTested = hasTests(files, suite)
      if (isTested) all.push(suite)
      found[isTested ? 'tested' : 'untested'].push(folder)
    } catch (error) {
      // A manifest that does not parse is most likely a template.
      if (!(error instanceof GuardError)) throw error
    }
  }
  return found
}
