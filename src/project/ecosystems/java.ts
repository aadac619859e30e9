import { posix } from 'node:path'
import type { CheckedOut, Ecosystem } from './ecosystem.js'
import { commandsStarting, contentOf, hasAny, namesFolder } from './signs.js'

/** The flags keep a build going after a module's tests fail, and its output free of progress bars. */
const BUILD_TOOLS = [
  { manifests: ['pom.xml'], program: 'mvn', wrapper: 'mvnw', args: '--batch-mode --fail-at-end test' },
  {
    manifests: ['build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts'],
    program: 'gradle',
    wrapper: 'gradlew',
    args: '--console=plain --continue test',
  },
]
const MANIFESTS = BUILD_TOOLS.flatMap(({ manifests }) => manifests)
const WRAPPERS = BUILD_TOOLS.map(({ wrapper }) => wrapper)
const GRADLE_FOLDERS = ['build', '.gradle', '.kotlin']
const WRITTEN_BY_TESTS = ['test-results', 'reports', 'tmp']

/** Gradle tracks the inputs of what it builds. Maven does not: it keeps the classes of a deleted source. */
function gradleOutput(checkout: CheckedOut, untracked: readonly string[]): string[] {
  if (commandsStarting(checkout, /^gradlew?$/).length === 0) return []
  const folders = untracked.filter((path) => GRADLE_FOLDERS.includes(posix.basename(path)))
  return folders.flatMap((folder) => contentOf(checkout.root, folder, WRITTEN_BY_TESTS))
}

export const java: Ecosystem = {
  name: 'Java',
  signs: [...MANIFESTS, ...WRAPPERS],
  manifests: MANIFESTS,
  detect: (project) => hasAny(project, MANIFESTS) || commandsStarting(project, /^(?:mvn|gradle)w?$/).length > 0,
  async testCommands(project) {
    const tools = BUILD_TOOLS.filter(({ manifests }) => hasAny(project, manifests))
    // A project that has both builds runs the same tests with either.
    const wrapped = tools.find(({ wrapper }) => hasAny(project, [wrapper]))
    const tool = wrapped ?? tools[0]
    if (!tool) return { skipped: 'no Maven or Gradle build' }
    return [{ folder: project.folder, line: `${wrapped ? `./${tool.wrapper}` : tool.program} ${tool.args}` }]
  },
  hasTests: ({ files, folder }) => files.list(folder).some((path) => /\/src\/\w*[Tt]est\//.test(path)),
  includes: async (project, inner) => namesFolder(project, MANIFESTS, inner),
  undercuts(_before, { files, folder }, paths) {
    // A new version of a wrapper comes with new settings.
    if (paths.some((path) => path.endsWith('-wrapper.properties'))) return []
    const edited = WRAPPERS.map((name) => posix.join(folder, name)).filter(
      (path) => paths.includes(path) && files.has(path),
    )
    return edited.map((file) => ({ file, why: 'the wrapper that starts the tests changed' }))
  },
  lasting: { find: gradleOutput },
  runtimeVersion: ['java', '--version'],
}
