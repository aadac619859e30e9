import type { Lines } from './lines.js'
import type { Runner } from './runner.js'
import type { Tally } from './types.js'

/** Gradle counts tests only for a task in which some fail. */
const TOTALS = /^\d+ tests? completed, \d+ failed/
const FAILED_TASK = /^> Task \S+ FAILED$/

/** Any other task that failed, such as a compiler, kept tests from running. */
function readGradle(lines: Lines): Tally {
  const failedTasks = new Set(lines.filter((line) => FAILED_TASK.test(line)))
  return { failures: [], stoppedEarly: failedTasks.size > lines.filter((line) => TOTALS.test(line)).length }
}

export const gradle: Runner = {
  name: 'gradle',
  language: 'Java',
  calls: ['gradle', 'gradlew'],
  flags: { cosmetic: ['--no-daemon', '--info', '--stacktrace'] },
  settingsFiles: [
    { path: /build\.gradle(?:\.kts)?/, format: 'blocks', about: /^(?!.*(?:dependencies|plugins)\.).*(?:test|jacoco)/ },
    { path: /settings\.gradle(?:\.kts)?/, format: 'blocks', about: /^include\b/ },
  ],
  usualFiles: ['build.gradle', 'build.gradle.kts'],
  keys: {
    cosmetic: ['maxparallelforks', 'maxheapsize', 'minheapsize', 'testlogging', 'reports', 'finalizedby', 'dependson'],
    strict: ['usejunitplatform'],
    lax: ['ignorefailures', 'excludetags'],
  },
  filters: ['includeTags', 'excludeTags'],
  reports: {
    signs: ['gradlew', 'build.gradle', 'build.gradle.kts'],
    files: '**/build/test-results/**/TEST-*.xml',
    nameOf: (className, name) => `${className.replace(/.*\./, '').replaceAll('$', ' > ')} > ${name}`,
  },
  readOutput: [readGradle],
  stopsEarly: ['--fail-fast'],
}
