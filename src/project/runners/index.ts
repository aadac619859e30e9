import { ava } from './ava.js'
import { bunTest } from './bun-test.js'
import { cargo } from './cargo.js'
import { common } from './common.js'
import { COVERAGE_TOOLS } from './coverage.js'
import { ctest } from './ctest.js'
import { cypress } from './cypress.js'
import { go } from './go.js'
import { gradle } from './gradle.js'
import { jasmine } from './jasmine.js'
import { jest } from './jest.js'
import { karma } from './karma.js'
import { maven } from './maven.js'
import { mocha } from './mocha.js'
import { nodeTest } from './node-test.js'
import { playwright } from './playwright.js'
import { pytest } from './pytest.js'
import { rake } from './rake.js'
import { rspec } from './rspec.js'
import type { Runner, Tool } from './runner.js'
import { tap } from './tap.js'
import { tox } from './tox.js'
import { unittest } from './unittest.js'
import { vitest } from './vitest.js'

/** Where a project has the settings of several, the first is taken for its runner. */
export const RUNNERS: readonly Runner[] = [
  vitest,
  jest,
  nodeTest,
  bunTest,
  playwright,
  ava,
  mocha,
  tap,
  jasmine,
  karma,
  cypress,
  pytest,
  unittest,
  tox,
  go,
  cargo,
  rspec,
  rake,
  maven,
  gradle,
  ctest,
]

/** All that has flags or settings. */
export const TOOLS: readonly Tool[] = [...RUNNERS, ...COVERAGE_TOOLS, common]
