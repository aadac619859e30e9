// A suite is plain data, whether it was found or named. All paths are from the repository's root.

import type { SimpleCommand } from '../test-command/simple-commands.js'
import type { PlannedCommand } from '../test-command/types.js'

/** One entry of the `suites` setting. Its paths are from the guard's folder, and `results` from `dir`. */
export interface NamedSuite {
  dir?: string
  run?: string
  setup?: string
  teardown?: string
  ready?: string
  env?: Record<string, string>
  paths?: string[]
  results?: string
  timeout?: number
}

/** The settings that say which suites a project has. */
export interface SuiteChoice {
  test: string | false | undefined
  testSetup: string | undefined
  suites: Record<string, NamedSuite> | undefined
}

export interface Suite extends Omit<NamedSuite, 'dir' | 'run' | 'results'> {
  name: string
  folder: string
  /** None where the settings name a folder in which nothing is found. */
  steps: PlannedCommand[]
  /** No setting gives its command. */
  isFound: boolean
  /** It is an entry of the `suites` setting. */
  isNamed: boolean
  /** Every program that it starts, in its set-up too, as far as can be told. */
  starts: SimpleCommand[]
}

/** The words that tell where one of a suite's keys is set. */
export function settingFor({ isNamed, name }: Suite, key: 'run' | 'setup' | 'timeout'): string {
  const short = { run: 'test', setup: 'testSetup', timeout: 'testTimeout' }
  return `the ${isNamed ? `suites.${name}.${key}` : short[key]} setting`
}

/** Whether a path is a folder, or lies below it. The root is empty. */
export function isWithin(folder: string, path: string): boolean {
  return folder === '' || `${path}/`.startsWith(`${folder}/`)
}
