import { has } from './lines.js'
import type { Runner } from './runner.js'

const SKIPPED_MODULE = /^\[INFO\] .* SKIPPED$/
const FAILED_PLUGIN = /^\[ERROR\] Failed to execute goal (?!\S*(?:surefire|failsafe))/
const LEAVES_TESTS_OUT = ['-DskipTests', '-DskipTests=true', /^-D(?:test=|maven\.test\.(?:skip|failure\.ignore))/]

export const maven: Runner = {
  name: 'maven',
  language: 'Java',
  calls: ['mvn', 'mvnw'],
  flags: { cosmetic: ['-B', '--batch-mode'], looser: ['-Dskip*=', '-Dmaven.test*='] },
  settingsFiles: [
    {
      path: 'pom.xml',
      format: 'xml',
      about: /(?:surefire|failsafe|jacoco)[^.]*\.(?:executions|configuration)|testsourcedirectory|modules\.module$/,
    },
    {
      path: 'pom.xml',
      format: 'xml',
      about:
        /properties\.(?:.*(?:skip.*test|test.*skip|test\.failure|skipits|(?:surefire|jacoco)\.(?!version))|test$|(?:excluded)?groups$)/,
    },
    { path: '.mvn/maven.config', format: 'arguments', keptIn: '.mvn' },
    { path: 'junit-platform.properties', format: 'ini', keptIn: 'src/test/resources' },
  ],
  usualFiles: ['pom.xml'],
  keys: {
    cosmetic: ['forkcount', 'reuseforks', 'trimstacktrace', 'printsummary'],
    strict: ['failifnotests'],
    lax: ['testfailureignore', 'failure.ignore', 'rerunfailingtestscount', 'excludedgroups'],
    includes: ['module'],
  },
  usualTests: ['*Test.java'],
  filters: ['excludedGroups', '<groups'],
  reports: {
    signs: ['pom.xml'],
    files: '**/target/{surefire,failsafe}-reports/TEST-*.xml',
    // A class whose set-up fails has a case without a name.
    nameOf: (className, name) => (name && name !== className ? `${className}.${name}` : className),
  },
  readOutput: [(lines) => ({ failures: [], stoppedEarly: has(lines, SKIPPED_MODULE) || has(lines, FAILED_PLUGIN) })],
  summary: /(?:\[\w+\] )?Tests run: \d+, (?:Failures: 0, Errors: 0|(Failures: \d+, Errors: \d+)), Skipped: \d+$/,
  optionVariables: { MAVEN_ARGS: LEAVES_TESTS_OUT, MAVEN_OPTS: LEAVES_TESTS_OUT },
}
