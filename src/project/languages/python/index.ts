import { posix } from 'node:path'
import type { Kind } from '../../../core/finding-kinds.js'
import type { Language, PushedPaths } from '../language.js'
import type { Vocabulary } from '../vocabulary.js'

// A name that starts with a dot is a member of `self`.
const vocabulary: Vocabulary = {
  assertions: [
    '.{,_}{assert,refute}**',
    /^\.fail\b/,
    'pytest.{raises,warns,fail,deprecated_call}**',
    /\.assert_\w+(?:\.|$)/,
  ],
  exits: ['{sys,os,pytest}.{exit,_exit,abort}'],
  catchableExits: ['sys.exit'],
  skips: [
    '{,.,pytest.,unittest.}{skip,Skip,skipTest,SkipTest,importorskip,xfail}',
    '.{todo,pending,omit,fixme,retries,recover}',
  ],
  mocks: ['{,**.}patch{,.*}', '{,**.}{setattr,delattr,setitem,delitem,setenv,freeze_time}'],
  memberPatches: ['setattr'],
  logs: ['pprint'],
  outputReaders: [/capsys|capfd/],
  globalSetUp: ['atexit.register'],
  processSettings: [/^os\.environ\b/, /^sys\.(?:argv|path)\b/],
  assertionImports: ['pytest{,/**}'],
  expectedFailures: ['xfail**'],
  timeLimits: ['pytest.mark.timeout'],
  idleCalls: ['time.{time,monotonic,perf_counter}', '{,mock.,mocker.}{Mock,MagicMock,AsyncMock}'],
  tableFunctions: ['enumerate', 'sorted'],
  tableMethods: ['items'],
  indexFiles: ['__init__'],
  runnerControls: [
    /\b(?:collect_ignore|pytest_(?:runtest|collection|ignore|pyfunc|report|session)|__test__|pytest\.skip\(|marks?[.=].*\b(?:skip|xfail)\b)/,
    /\bdel [tT]est|\bdef (?:assert[A-Z]|fail\()|\.assert[A-Z]\w* = /,
  ],
  skipLines: [/\.xfail\b/],
}

const CONFTEST = 'conftest.py'

/** A test has to keep the conftest.py files above it, and may gain only those that do nothing unasked. */
function lossByMove(from: string, to: string, { before, after, moves }: PushedPaths): Kind | undefined {
  const conftestsOver = (path: string): string[] => {
    const folders = posix.dirname(path).split('/')
    return folders.map((_, depth) => posix.join(...folders.slice(0, depth + 1), CONFTEST))
  }
  const was = [...before.read(conftestsOver(from)).keys()].map((path) => moves.get(path)?.path ?? path)
  const is = after.read(conftestsOver(to))
  const acts = (text: string): boolean => /autouse|pytest_|collect_ignore/.test(text)
  const isSame = was.every((path) => is.has(path)) && [...is].every(([path, text]) => was.includes(path) || !acts(text))
  return isSame ? undefined : 'moved under another conftest.py'
}

/** pytest puts a test's folder first among those that are searched for modules. */
function hides(path: string, folder: string): string[] {
  const name = posix.basename(path)
  if (/^(?:__init__|conftest|setup)\.py$|^test/.test(name)) return []
  const modules = [name, name.replace(/\.py$/, '/__init__.py')]
  return ['', 'src'].flatMap((root) => modules.map((module) => posix.join(folder, root, module)))
}

export const python: Language = {
  name: 'Python',
  dialects: [{ extensions: ['.py'], load: () => import('./syntax.js') }],
  vocabulary,
  loadIdioms: () => import('./idioms.js'),
  collects: (path) => /(?:^|\/)(?:test_[^/]*|[^/]*_test|tests?)\.py$/.test(path),
  isTestPath: (path) => /^test_/i.test(posix.basename(path)),
  setUpFiles: [/^conftest\.py$/i],
  runsAmongFixtures: (path) => path.includes('conftest'),
  docTests: {
    // An example is checked by the output below it.
    assertionsIn: (text) => text.match(/>>> .*(?:\n[ \t]*\.\.\. .*)*(?:\n[ \t]*(?!>>>|\.\.\. |"""|''')\S.*)+/g) ?? [],
    askedForBy: ['doctest-modules', '-m doctest', 'testmod(', 'DocTestSuite(', 'xdoctest'],
  },
  lossByMove,
  hides,
  // Python looks in the project's own folder first, even for its runner.
  runnerModules: /^(?:sitecustomize|usercustomize|_?pytest|unittest)(?:\/__(?:init|main)__)?\.py$/,
  seesNamesOf: (path, other) => posix.basename(other) === CONFTEST && path.startsWith(other.slice(0, -CONFTEST.length)),
  wildcardsReplaceNames: true,
  fixtures: {
    file: CONFTEST,
    builtIn: /^(?:tmp_path|tmpdir|capsys|capfd|caplog|monkeypatch|mocker|request|recwarn)$/,
    definedIn: (text) => text.match(/(?<=^(?:async )?def )\w+/gm) ?? [],
  },
  loadsOnlyCollected: true,
  setsUpFolder: (path) => path.endsWith('/__init__.py'),
  // pytest's hooks, and an exit, are for the whole run.
  staysInFolder: (path, text) => /(?:conftest|__init__)\.py$/.test(path) && !/pytest_\w+|exit/.test(text),
  isLoadedUnnamed: (path) => path.endsWith(CONFTEST),
}
