// Jest's command line, and the tools that wrap it, get their results from `runCLI`.

import type { Report, ReportedTest } from '../types.js'
import { onJestConfigs, type ProjectConfig } from './jest-configs.js'
import { onRequire, withExport } from './loading.js'
import { recordJest } from './recorder/jest.js'
import { REQUEST } from './recorder/log.js'
import { quietly, startReport } from './report.js'

interface FileResult {
  testFilePath: string
  testExecError?: unknown
  failureMessage?: string
  testResults: { ancestorTitles: string[]; title: string; status: string; failureMessages: string[] }[]
}

interface Results {
  testResults: FileResult[]
  numTotalTestSuites: number
}

interface Core {
  runCLI(...args: unknown[]): Promise<{ results: Results }>
}

function testsOf({ testFilePath: file, testExecError, failureMessage, testResults }: FileResult): ReportedTest[] {
  const tests = testResults.map(({ ancestorTitles, title, status, failureMessages }): ReportedTest => {
    const name = [...ancestorTitles, title].join(' > ')
    if (status === 'failed') return { file, name, outcome: 'failed', error: failureMessages.join('\n') }
    return { file, name, outcome: status === 'passed' ? 'passed' : 'skipped' }
  })
  if (!testExecError) return tests
  const error = failureMessage?.replace(/^[^]*?Test suite failed to run.*/, '') ?? ''
  return [...tests, { file, name: file, outcome: 'failed', error, isWholeFile: true }]
}

function reportOf({ testResults, numTotalTestSuites }: Results): Report {
  return { tests: testResults.flatMap(testsOf), stoppedEarly: testResults.length < numTotalTestSuites }
}

/** ts-jest checks types as it compiles, and its cache does not notice every change to those that a file uses. */
function withoutStaleTypes(config: ProjectConfig): ProjectConfig {
  const checksTypes = config.transform.some(([, path]) => /[\\/]ts-jest[\\/]/.test(path))
  return checksTypes ? Object.freeze({ ...config, cache: false }) : config
}

export function watchJest(): void {
  onJestConfigs((read) => ({ ...read, configs: read.configs.map(withoutStaleTypes) }))
  if (REQUEST) quietly(recordJest)
  onRequire((exports, request) => {
    if (request !== '@jest/core') return undefined
    const core = exports as Core
    const runCLI: Core['runCLI'] = async (...args) => {
      const finish = startReport('jest')
      const ended = await core.runCLI(...args)
      finish(() => reportOf(ended.results))
      return ended
    }
    return withExport(core, 'runCLI', runCLI)
  })
}
