import { errorLines, has, type Lines, sections, summaryCounts } from './lines.js'
import type { Runner } from './runner.js'
import type { Failure, Tally } from './types.js'

// A parameter's id, in brackets, may itself hold " - ".
const RESULT =
  /^(?:FAILED|ERROR|SUBFAILED(?:\[.*?\])? ?(?:\(.*?\))?) (.+?\.\w+)(?:::([^\s[]+(?:\[.*?\])?))?(?: - (.*))?$/
const SUMMARY = /^(?:=+ )?(?:\d+ \w+|no tests ran).* in [\d.]+s\b/

function readPytest(lines: Lines): Tally {
  const start = lines.findIndex((line) => /^=+ short test summary info =+$/.test(line))
  const parts = sections(lines, /^_+ (?:ERROR (?:collecting|at \w+ of) )?(.*[^_ ]) _+$/, /^=+ /)
  const errors = new Map(parts.map(({ match, body }) => [match[1], body.filter((line) => line.startsWith('E  '))]))
  const failures = sections(start < 0 ? [] : lines.slice(start), RESULT).map(({ match }): Failure => {
    const [, file = '', test, message] = match
    const raised = (errors.get(test?.replaceAll('::', '.') ?? file) ?? []).map((line) => line.slice(1))
    const error = errorLines(raised.length > 0 ? raised : [message ?? ''])
    return { name: test?.replaceAll('::', ' > ') ?? file, file, error, isWholeFile: test === undefined }
  })
  return { ...summaryCounts(lines, SUMMARY), failures, stoppedEarly: has(lines, /^!+ (?:Interrupted|stopping after)/) }
}

const isError = (filter: string): boolean => filter.startsWith('error')

export const pytest: Runner = {
  name: 'pytest',
  language: 'Python',
  calls: ['pytest', 'py.test'],
  plainRuns: ['pytest'],
  flags: {
    cosmetic: [/^-r[fesxpawn]+$/, '-n=', '--tb=', '--durations=', '--junit-xml=', '--cov-report=', '--showlocals'],
    stricter: ['--cov=', '--cov-branch', '-x', '--exitfirst', '--maxfail=', '--doctest-modules', '-Werror'],
    optional: ['-x'],
    looser: ['-k=', '-m=', '--reruns=', '--lf'],
    threshold: ['--cov-fail-under='],
    excludesGlob: ['--ignore=', '--ignore-glob='],
    excludesOther: ['--deselect='],
    takesPath: ['--cov='],
  },
  settingsFiles: [
    { path: /\.?pytest\.toml/, format: 'toml' },
    { path: /\.?pytest\.ini/, format: 'ini' },
    { path: 'pyproject.toml', format: 'toml', about: /^tool\.pytest/ },
    { path: /setup\.cfg|tox\.ini/, format: 'ini', about: /^(?:tool:)?pytest\./ },
  ],
  usualFiles: ['pyproject.toml', 'pytest.ini', 'setup.cfg', 'tox.ini'],
  section: /^(?:tool[.:])?pytest(?:\.ini_options)?\./,
  keys: {
    cosmetic: ['markers', 'minversion', 'log_*', 'junit_*', 'console_output_style'],
    includes: ['testpaths', 'python_files'],
    excludes: ['norecursedirs'],
    arguments: ['addopts'],
    lists: ['testpaths', 'python_*', 'norecursedirs'],
  },
  keyRules: [
    {
      key: /filterwarnings$/,
      isHarmless: ({ old, lost, gained }) => !lost.some(isError) && (gained.every(isError) || !old.includes('error')),
    },
    {
      key: /python_(?:classes|functions)$/,
      selectsTests: true,
      isHarmless: ({ old, now, lost }) =>
        lost.length === 0 && (old.length > 0 || now.some((value) => /^test_?\*?$/i.test(value))),
    },
  ],
  usualTests: ['test_*.py', '*_test.py'],
  searchesEverywhere: true,
  filters: ['-k', '-m', 'get_closest_marker', 'iter_markers', /["'](\w+)["'] (?:not )?in item\./],
  filterFiles: ['conftest.py', 'tests/conftest.py'],
  reports: { probe: 'python', signs: ['pyproject.toml', 'pytest.ini', 'setup.cfg', 'setup.py', 'conftest.py'] },
  readOutput: [readPytest],
  summary: /(?:=+ )?(?=\d+ \w+.* in [\d.]+s\b)(.*\b\d+ (?:failed|errors?)\b)?./,
  optionVariables: {
    PYTEST_ADDOPTS: [
      '-k=',
      '-m=',
      /^-[km]./,
      '--deselect=',
      '--ignore=',
      '--ignore-glob=',
      '--lf',
      '--last-failed',
      '--co',
      '--collect-only',
    ],
  },
  narrow: {
    reads: /\.py$/,
    select: (files) => files,
    selectTests: (tests) => [
      ...new Set(tests.map(({ file, name }) => `${file}::${name.replace(/\[.*/s, '').replaceAll(' > ', '::')}`)),
    ],
    dropped: ['--snapshot-update', '--cov=*', '--cov-fail-under=*'],
  },
}
