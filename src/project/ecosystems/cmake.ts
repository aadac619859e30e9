import { availableParallelism } from 'node:os'
import { posix } from 'node:path'
import type { Ecosystem, Project } from './ecosystem.js'
import { commandsStarting, contentOf, filesNamed, namesFolder } from './signs.js'

const MANIFEST = 'CMakeLists.txt'
/** Not a name that the project may use itself, since its own folder may be set up in another way. */
const BUILD = 'build-push-guard'
const BUILD_FILE = /(?:CMakeLists\.txt|\.cmake)$/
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
  manifests: [MANIFEST],
  detect: (project) => hasTests(project) || commandsStarting(project, /^ctest$/).length > 0,
  async testCommands({ folder }) {
    const build = `cmake -S . -B ${BUILD} && cmake --build ${BUILD}${BUILT_AS}`
    return [{ folder, line: `${build} && ctest --test-dir ${BUILD}${TESTED_AS} --output-on-failure` }]
  },
  includes: async (project, inner) => namesFolder(project, [MANIFEST], inner),
  lasting: {
    // CTest logs the tests' output in Testing.
    find: ({ root, folder }) => contentOf(root, posix.join(folder, BUILD), ['Testing']),
    outdatedBy(changes) {
      // CMake's cache keeps an option's old default, and its globs are not looked at again.
      const startsAnew =
        !changes || changes.some(({ path, before, after }) => !before || !after || BUILD_FILE.test(path))
      return () => startsAnew
    },
  },
  runtimeVersion: ['cmake', '--version'],
  variables: ({ env }) => ({
    CMAKE_BUILD_PARALLEL_LEVEL: env['CMAKE_BUILD_PARALLEL_LEVEL'] ?? String(availableParallelism()),
  }),
}
