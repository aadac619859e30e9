// Playwright adds the reporter that PW_TEST_REPORTER names to those of the project.

import type { ReportedTest } from '../types.js'
import { mainScript, startReport } from './report.js'

interface TestCase {
  location: { file: string }
  expectedStatus: string
  results: { errors: { message?: string }[] }[]
  /** The root, the project and the file come first. */
  titlePath(): string[]
  outcome(): 'skipped' | 'expected' | 'unexpected' | 'flaky'
}

const VARIABLE = 'PW_TEST_REPORTER'

function resultOf(test: TestCase): ReportedTest {
  const [, project, , ...titles] = test.titlePath()
  const named = { file: test.location.file, name: [project, ...titles].filter(Boolean).join(' > ') }
  const outcome = test.outcome()
  if (outcome !== 'unexpected') return { ...named, outcome: outcome === 'skipped' ? 'skipped' : 'passed' }
  return { ...named, outcome: 'failed', error: test.results[0]?.errors[0]?.message ?? '' }
}

export class PlaywrightReporter {
  private readonly finish = startReport('playwright')
  private allTests = (): TestCase[] => []
  private hasOtherError = false

  constructor() {
    delete process.env[VARIABLE]
  }

  printsToStdio(): boolean {
    return false
  }

  onBegin(_config: unknown, suite: { allTests(): TestCase[] }): void {
    this.allTests = () => suite.allTests()
  }

  onError(): void {
    this.hasOtherError = true
  }

  onEnd(): void {
    const didNotRun = (test: TestCase): boolean => test.outcome() === 'skipped' && test.expectedStatus !== 'skipped'
    this.finish(() => ({
      tests: this.allTests().map(resultOf),
      stoppedEarly: this.hasOtherError || this.allTests().some(didNotRun),
    }))
  }
}

export function watchPlaywright(): void {
  const isPlaywright = /\/(?:@playwright\/test|playwright)\/cli\.js$/.test(mainScript())
  if (isPlaywright && process.argv[2] === 'test') process.env[VARIABLE] ??= __filename
}
