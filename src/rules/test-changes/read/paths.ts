import { posix } from 'node:path'
import { isTestClass, unparsedLanguageOf } from '../../../project/languages/common.js'
import { languageOf, LANGUAGES } from '../../../project/languages/index.js'
import { anyName } from '../../../project/languages/vocabulary.js'
import { globMatcher } from '../../../settings/globs.js'

const TEST_FOLDER = anyName(
  [
    '{,**/}{test,tests,spec,specs,testdata}/**',
    '{,**/}__{tests,snapshots,mocks,fixtures}__/**',
    '{,**/}src/testFixtures/**',
    /(?:^|\/)src\/\w+Test\//,
    /[^/]-snapshots\//,
  ],
  'i',
)
const TEST_NAME = /(?:^|[._-])(?:test|spec)s?\.[a-z0-9]+$|\.(?:test|spec|cy)\.|\.snap$/i
const SET_UP_NAMES = LANGUAGES.flatMap(({ setUpFiles }) => setUpFiles ?? [])
/** Workflows and editor settings are often named `test.yml`, and installed packages bring their own tests. */
const NEVER = /(?:^|\/)(?:\.github\/workflows|\.circleci|\.vscode|node_modules)\//
const PROSE = anyName(
  [
    '**.{md,mdx,markdown,rst,adoc}',
    '{readme,licence,license,notes,todo,changelog,codeowners,owners}{,.txt}',
    '.{gitkeep,gitignore,editorconfig}',
    '.{eslint,prettier}*{,.*}',
  ],
  'i',
)
const DATA_WORDS =
  'fixtures? snapshots? testdata data golden expected resources cases examples samples inputs? outputs?'
const DATA_FOLDER = new RegExp(`(?:^|[/_.-])(?:${DATA_WORDS.replaceAll(' ', '|')})_*/`, 'i')
const DATA_NAME = /(?:^|[._-])(?:expected|golden|snap|snapshot|approved|input|output|fixture)[._-]/i
/** Outside a test folder, a name such as `openapi.spec.yaml` or `tsconfig.test.json` is no test. */
const SETTINGS_OR_IMAGE = /\.(?:json5?|jsonc|ya?ml|toml|ini|cfg|txt|svg|png|lock)$/i

/** Whether a path lies in a folder of data that tests read, where even source code and prose are only data. */
export function isFixture(path: string): boolean {
  return /(?:^|\/)_*(?:fixtures?|snapshots?|testdata|golden|resources)_*\//i.test(path)
}

function isTestInItsLanguage(path: string): boolean {
  const { hasTestClasses = false, testPaths = [] } = unparsedLanguageOf(path) ?? {}
  return (
    languageOf(path)?.isTestPath?.(path) ??
    ((hasTestClasses && isTestClass(path)) || testPaths.some((one) => one.test(path)))
  )
}

/** Tells the files that belong to the tests: the tests themselves, and their helpers, snapshots and fixtures. */
export function testPathMatcher(folder: string, testFiles: readonly string[]): (path: string) => boolean {
  // As in .gitignore, a glob may start at any folder, and covers what lies under its match.
  const globs = testFiles.map((glob) => glob.replace(/^\.?\/|\/$/g, '')).filter(Boolean)
  const listed = globMatcher(globs.flatMap((glob) => [`**/${glob}`, `**/${glob}/**`]))
  return (path) => {
    if (listed(path)) return true
    // The package's own folder may be called `test` without all of it being tests.
    const inner = folder && path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : path
    const name = posix.basename(inner)
    if (NEVER.test(inner)) return false
    const inFolder = TEST_FOLDER.test(inner.replace(/(?:^|\/)src\/main\/.*/, ''))
    if (PROSE.test(name))
      return inFolder && !/^(?:readme|\.)/i.test(name) && (DATA_FOLDER.test(inner) || DATA_NAME.test(name))
    if (inFolder) return true
    if (SETTINGS_OR_IMAGE.test(name)) return false
    return TEST_NAME.test(name) || isSetUpName(name) || isTestInItsLanguage(inner)
  }
}

/** Whether runners load a file of this name before the tests, unasked or by custom. */
export function isSetUpName(path: string): boolean {
  return SET_UP_NAMES.some((pattern) => pattern.test(posix.basename(path)))
}
