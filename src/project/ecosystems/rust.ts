import { join, posix } from 'node:path'
import type { Ecosystem, Project } from './ecosystem.js'
import { commandsStarting, contentOf, filesNamed, hasAny, leadingOut } from './signs.js'
import { readToml, stringsOf, valueAt } from './toml.js'

const MANIFEST = 'Cargo.toml'
const LOCKFILE = 'Cargo.lock'
const CARGO = /^(?:cargo|maturin|wasm-pack|napi)$/
const DEFAULT_MEMBERS = /^[^#\n]*default-members/m
/** An attribute such as `#[tokio::test]`, or an example in a doc comment. */
const A_TEST = /#\[[\w:]*test\b|^\s*\/\/[/!] ```/m
const PATH_KEY = /\bpath\s*=\s*["']([^"']+)["']/g

/** The folder in which the suite starts cargo. */
function homeOf(project: Project): string {
  return hasAny(project, [MANIFEST]) ? project.folder : (commandsStarting(project, CARGO)[0]?.folder ?? project.folder)
}

export const rust: Ecosystem = {
  name: 'Rust',
  signs: [MANIFEST, LOCKFILE],
  manifests: [MANIFEST],
  detect: (project) => hasAny(project, [MANIFEST]) || commandsStarting(project, CARGO).length > 0,
  async testCommands(project) {
    const text = filesNamed(project, [MANIFEST]).get(MANIFEST)
    if (text === undefined) return { skipped: `no ${MANIFEST}` }
    const workspace = (await readToml(text))['workspace']
    // Left alone, cargo tests only the root's own package. A team that lists default members has chosen already.
    const scope = workspace && !valueAt(workspace, 'default-members') ? ' --workspace' : ''
    const frozen = hasAny(project, [LOCKFILE]) ? ' --locked' : ''
    return [{ folder: project.folder, line: `cargo test${scope} --no-fail-fast${frozen}` }]
  },
  hasTests({ files, folder }) {
    const sources = files.read(files.list(folder).filter((path) => path.endsWith('.rs')))
    return [...sources.values()].some((text) => A_TEST.test(text))
  },
  async includes(project, inner) {
    const texts = filesNamed(project, [MANIFEST, posix.join(inner, MANIFEST)])
    const { workspace } = await readToml(texts.get(MANIFEST))
    const isExcluded = stringsOf(valueAt(workspace, 'exclude')).some((path) =>
      `${inner}/`.startsWith(posix.join(path, '/')),
    )
    return !!workspace && !isExcluded && !texts.get(posix.join(inner, MANIFEST))?.includes('[workspace')
  },
  undercuts(before, after) {
    const [hadChosen, hasChosen] = [before, after].map((project) =>
      DEFAULT_MEMBERS.test(filesNamed(project, [MANIFEST]).get(MANIFEST) ?? ''),
    )
    const why = "only the workspace's default members are tested now"
    return hasChosen && !hadChosen ? [{ file: posix.join(after.folder, MANIFEST), why }] : []
  },
  async outsidePaths({ files, folder }) {
    const manifests = files.read(files.list(folder).filter((path) => posix.basename(path) === MANIFEST))
    return [...manifests].flatMap(([file, text]) => {
      const paths = [...text.matchAll(PATH_KEY)].map(([, path = '']) => path)
      return leadingOut(posix.dirname(file), paths)
    })
  },
  lasting: {
    find: (checkout, untracked) => [
      // Tests are given target/tmp to write in.
      ...contentOf(checkout.root, posix.join(homeOf(checkout), 'target'), ['tmp']),
      ...untracked.filter((path) => posix.basename(path) === LOCKFILE),
    ],
    outdatedBy(changes) {
      const mayResolveAnew = !changes || changes.some(({ path }) => posix.basename(path) === MANIFEST)
      return (path) => mayResolveAnew && posix.basename(path) === LOCKFILE
    },
  },
  runtimeVersion: ['rustc', '--version'],
  variables(checkout) {
    // A variable or cargo's own settings may name a folder that the working tree builds into. These two outrank both.
    const target = join(checkout.root, homeOf(checkout), 'target')
    return { CARGO_TARGET_DIR: target, CARGO_BUILD_BUILD_DIR: target }
  },
}
