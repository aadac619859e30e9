// What `init` and `doctor` say about the suites that a push will run.

import { posix } from 'node:path'
import { GuardError } from '../core/error.js'
import { clip, count, printable } from '../core/text.js'
import { workingFiles } from '../git/working-files.js'
import { findOnPath } from '../host/find-program.js'
import { planSuites } from '../project/suites/plan.js'
import { otherProjects } from '../project/suites/projects.js'
import type { Suite } from '../project/suites/suite.js'
import type { PlannedCommand } from '../project/test-command/types.js'
import { workingSettings } from '../rules/settings.js'
import type { Installation } from './installation.js'
import { entriesFor } from './write-suites.js'

const MAX_LISTED = 4
const MAX_LENGTH = 120

/** With a `fix` it is a warning. */
export interface SuiteAdvice {
  text: string
  fix?: string
  /** It only offers more. */
  isOffer?: boolean
}

function describe(steps: readonly PlannedCommand[], folder: string): string {
  const listed = steps.slice(0, MAX_LISTED).map((step) => {
    const does = clip(step.does.replace(/\s+/g, ' '), MAX_LENGTH)
    const what = 'script' in step ? `the ${step.script} script (${does})` : does
    return step.folder === folder ? what : `${what} in ${posix.relative(`/${folder}`, `/${step.folder}`)}`
  })
  const more = steps.length - listed.length
  return printable(`${listed.join('; ')}${more > 0 ? `; and ${more} more` : ''}`)
}

function whatIsWrong(suites: readonly Suite[]): string | undefined {
  const empty = suites.find(({ steps }) => steps.length === 0)
  if (empty) return `Give suites.${printable(empty.name)} the right "dir" or a "run" command. Until then a push stops.`
  const found = suites.flatMap(({ steps }) => steps).filter(({ isNewlyFound }) => isNewlyFound)
  const programs = new Set(found.flatMap(({ does }) => /^\w+/.exec(does) ?? []))
  const missing = [...programs].filter((program) => !findOnPath(program, process.env)).join(' and ')
  return missing
    ? `Install ${missing}, or put it on the PATH. Until then a push that needs those tests stops.`
    : undefined
}

function whatRuns(suites: readonly Suite[], folder: string): SuiteAdvice {
  const lines = suites.map(
    ({ name, steps }) => `\n    ${printable(name)}: ${describe(steps, folder) || 'no tests were found'}`,
  )
  const text = suites.some(({ isNamed }) => isNamed)
    ? `a push runs ${count(suites.length, 'suite')}:${lines.join('')}`
    : `a push runs ${describe(
        suites.flatMap(({ steps }) => steps),
        folder,
      )}`
  return { text, fix: whatIsWrong(suites) }
}

async function adviceFor({ repo, folder }: Installation): Promise<SuiteAdvice[]> {
  const { settings, file = posix.join(folder, 'push-guard.json') } = workingSettings(repo, folder)
  const files = workingFiles(repo)
  const { suites, skipped } = await planSuites(files, folder, settings)
  if (settings.test === false)
    return [{ text: `a push runs no tests: ${skipped}`, fix: 'Remove that setting to have them run.' }]
  const advice = suites.length > 0 ? [whatRuns(suites, folder)] : []
  const { tested } = await otherProjects(files, suites)
  const isChosen = settings.test !== undefined || settings.suites !== undefined
  const text = `no suite runs the tests in ${printable(tested.map((path) => path || 'the root folder').join(', '))}`
  if (tested.length > 0 && isChosen) advice.push({ text, fix: `To have them run, add them to "suites" in ${file}.` })
  else if (tested.length > 0) advice.push({ text, fix: 'Run guard init. Until then a push that reaches them stops.' })
  else if (suites.length === 0)
    advice.push({
      text: `a push runs no tests: ${skipped}`,
      fix: 'Name the command in push-guard.json: { "test": "COMMAND" }',
    })

  const checks = (await import('./ci-checks.js')).checksOnlyInCi(files, folder, suites)
  if (Object.keys(checks).length === 0) return advice
  const present =
    settings.suites ?? (settings.test ? {} : entriesFor(folder, [...suites.map((suite) => suite.folder), ...tested]))
  const all = Object.entries({ ...checks, ...present }).map(
    ([name, entry]) => `  ${JSON.stringify(name)}: ${JSON.stringify(entry)}`,
  )
  const fix = `To run them too, put this in ${file}:\n"suites": {\n${all.map(printable).join(',\n')}\n}`
  return [
    ...advice,
    { text: `CI runs checks that a push does not: ${printable(Object.keys(checks).join(', '))}`, fix, isOffer: true },
  ]
}

export async function suiteAdvice(installation: Installation): Promise<SuiteAdvice[]> {
  try {
    return await adviceFor(installation)
  } catch (error) {
    if (!(error instanceof GuardError)) throw error
    return [{ text: 'the test command is not known', fix: `First mend this: ${error.message}` }]
  }
}
