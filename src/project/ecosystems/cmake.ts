import { availableParallelism } from 'node:os'
import type { Ecosystem, Project } from './ecosystem.js'
import { commandsStarting, filesNamed } from './signs.js'

const MANIFEST = 'CMakeLists.txt'
/** Not a name that the project may use itself, since its own folder may be set up in another way. */
const BUILD = 'build-push-guard'
/** CTest finds tests only if the top file turns them on. */
const HAS_TESTS = /^[^#\n]*\b(?:enable_testing\s*\(|include\s*\(\s*CTest\b)/im
/** Visual Studio builds several configurations in one folder. */
const [BUILT_AS, TESTED_AS] = process.platform === 'win32' ? [' --config Debug', ' -C Debug'] : ['', '']

function hasTests(project: Project): boolean {
  return HAS_TESTS.test(filesNamed(project, [MANIFEST]).get(MANIFEST) ?? '')
}

export const cmake: Ecosystem = {
  name: 'CMake',
  signs: [MANIFEST],
  detect: (project) => hasTests(project) || commandsStarting(project, /^ctest$/).length > 0,
  async testCommands({ folder }) {
    const build = `cmake -S . -B ${BUILD} && cmake --build ${BUILD}${BUILT_AS}`
    return [{ folder, line: `${build} && ctest --test-dir ${BUILD}${TESTED_AS} --output-on-failure` }]
  },
  // CMake's cache keeps an option's old default, so the folder starts anew when a build file changes.
  dependencyFiles: async ({ files, folder }) =>
    files.list(folder).filter((path) => /(?:CMakeLists\.txt|\.cmake)$/.test(path)),
  ignored: { installed: [BUILD] },
  runtimeVersion: ['cmake', '--version'],
  variables: ({ env }) => ({
    CMAKE_BUILD_PARALLEL_LEVEL: env['CMAKE_BUILD_PARALLEL_LEVEL'] ?? String(availableParallelism()),
  }),
}
