import type { Runner } from './runner.js'

export const ctest: Runner = {
  name: 'ctest',
  language: 'CMake',
  calls: ['ctest'],
  plainRuns: ['ctest'],
  chores: ['cmake'],
  ownFlags: {
    cosmetic: ['--output-on-failure', '--progress', '--output-junit=', '--parallel=', '--schedule-random'],
    stricter: ['--no-tests=error', '--stop-on-failure'],
    looser: [
      '-R=',
      '-E=',
      '-L=',
      '-LE=',
      '--tests-regex=',
      '--exclude-regex=',
      '--label-*=',
      '--rerun-failed',
      '--repeat=',
    ],
    takesPath: ['--test-dir='],
  },
  reports: { junitFlags: (file) => ['--output-junit', file] },
  summary: /\d+% tests passed, (?:0|(\d+)) tests failed/,
  stopsEarly: ['--stop-on-failure'],
}
