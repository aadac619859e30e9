// A cargo workspace.

import { posix } from 'node:path'
import { shellWord } from '../../core/text.js'
import { globMatcher } from '../../settings/globs.js'
import type { Project } from '../ecosystems/ecosystem.js'
import { readToml, stringsOf, valueAt } from '../ecosystems/toml.js'
import { objectOf } from '../manifests.js'
import { joinFolders } from '../test-command/simple-commands.js'
import type { Package, WorkspaceKind } from './workspace.js'

const MANIFEST = 'Cargo.toml'
const FLAGS = ['workspace', 'all', 'no-fail-fast', 'locked', 'frozen', 'offline', 'release', 'all-targets']
const PLAIN_CALL = new RegExp(`^cargo test(?: --(?:${FLAGS.join('|')}))*$`)
const WHOLE_WORKSPACE = / --(?:workspace|all)(?= |$)/
const DEPENDENCY_TABLES = ['dependencies', 'dev-dependencies', 'build-dependencies']
/** The rest of the root's folder, such as Cargo.lock and .cargo/, bears on every crate. */
const OF_THE_ROOT_CRATE = ['src', 'tests', 'benches', 'examples', 'build.rs']
/** How --no-fail-fast ends, once every target has run. */
const FAILED_TARGETS = /^error: \d+ targets? failed:\n((?: +`.*`\n?)+)/m

type Table = Record<string, unknown>

interface Crate extends Package {
  /** The names of all that it depends on. */
  uses: string[]
  /** Each feature that it turns on in one of those, as `name/feature`. */
  features: string[]
}

/** Each dependency's name, and what the crate and the workspace say of it. */
function dependenciesOf(manifest: Table, inherited: Table): { name: string; features: string[] }[] {
  const owners = [manifest, ...Object.values(objectOf(manifest['target']))]
  const entries = owners.flatMap((owner) =>
    DEPENDENCY_TABLES.flatMap((table) => Object.entries(objectOf(valueAt(owner, table)))),
  )
  const passedOn = Object.values(objectOf(manifest['features'])).flatMap(stringsOf)
  return entries.map(([key, own]) => {
    const said = [objectOf(own), valueAt(own, 'workspace') ? objectOf(inherited[key]) : {}]
    const features = [
      ...said.flatMap((table) => stringsOf(table['features'])),
      ...(said.some((table) => table['default-features'] === false) ? [] : ['default']),
      ...passedOn.flatMap((feature) => (feature.replace('?', '').startsWith(`${key}/`) ? posix.basename(feature) : [])),
    ]
    return { name: stringsOf(said.map((table) => table['package']))[0] ?? key, features }
  })
}

async function cratesOf({ folder }: Project, texts: ReadonlyMap<string, string>, workspace: Table): Promise<Crate[]> {
  const matcher = (key: string, below = ''): ((path: string) => boolean) =>
    globMatcher(stringsOf(workspace[key]).map((glob) => posix.join(folder, glob, below, MANIFEST)))
  const [isMember, isExcluded] = [matcher('members'), matcher('exclude', '**')]
  const crates: Crate[] = []
  for (const [path, text] of texts) {
    const manifest = await readToml(text)
    const [name] = stringsOf([valueAt(manifest, 'package', 'name')])
    if (!name) continue
    const home = joinFolders(path, '..')
    const dependencies = dependenciesOf(manifest, objectOf(workspace['dependencies']))
    const binaries = Object.values(objectOf(manifest['bin'])).map((binary) => valueAt(binary, 'name'))
    crates.push({
      name,
      folder: home,
      owns: home === folder ? OF_THE_ROOT_CRATE.map((own) => posix.join(folder, own)) : undefined,
      programs: stringsOf(binaries),
      needs: [],
      settingsFiles: [],
      isTested: home === folder || (isMember(path) && !isExcluded(path)),
      uses: dependencies.map((dependency) => dependency.name),
      features: dependencies.flatMap((dependency) =>
        dependency.features.map((feature) => `${dependency.name}/${feature}`),
      ),
    })
  }
  for (const crate of crates)
    crate.needs = crates.filter(({ name }) => crate.uses.includes(name)).map((other) => other.folder)
  return crates
}

/** cargo builds a dependency once, with the features that any crate of the run asks for. Those must stay as in a whole run. */
function addingFeatures(crates: readonly Crate[], chosen: readonly Package[]): Crate[] {
  const built = new Set(crates.filter((crate) => chosen.includes(crate)))
  for (const { needs } of built) for (const other of crates) if (needs.includes(other.folder)) built.add(other)
  const used = new Set([...built].flatMap(({ name, uses }) => [name, ...uses]))
  const asked = new Set([
    ...chosen.map(({ name }) => `${name}/default`),
    ...[...built].flatMap(({ features }) => features),
  ])
  const isNew = (feature: string): boolean => used.has(posix.dirname(feature)) && !asked.has(feature)
  return crates.filter(({ isTested, features }) => isTested && features.some(isNew))
}

export const cargoWorkspace: WorkspaceKind = async (project, [step, another]) => {
  const { files, folder } = project
  if (!step || another || !('line' in step) || !PLAIN_CALL.test(step.line) || !WHOLE_WORKSPACE.test(step.line))
    return undefined
  const texts = files.read(files.list(folder).filter((path) => posix.basename(path) === MANIFEST))
  const { workspace } = await readToml(texts.get(posix.join(folder, MANIFEST)))
  if (!workspace) return undefined
  const crates = await cratesOf(project, texts, objectOf(workspace))
  return {
    packages: crates,
    aliases: [],
    setUp: [],
    // One crate's manifest can change how a dependency is built for all.
    shared: [...texts],
    companionsOf: (chosen) => addingFeatures(crates, chosen),
    stepsFor(chosen) {
      // Leaving crates out, rather than naming the others, keeps a member that the list of members does not show.
      const left = crates.filter((crate) => crate.isTested && !chosen.includes(crate))
      const line = [step.line, ...left.map(({ name }) => `--exclude ${shellWord(name)}`)].join(' ')
      return chosen.length > 0 ? [{ ...step, line, does: line }] : []
    },
    passedIn({ output }, ran) {
      const targets = FAILED_TARGETS.exec(output)?.[1]?.trim().split('\n') ?? []
      const failed = targets.map((target) => /`-p ([\w-]+)/.exec(target)?.[1])
      return failed.length > 0 && !failed.includes(undefined) ? ran.filter(({ name }) => !failed.includes(name)) : []
    },
  }
}
