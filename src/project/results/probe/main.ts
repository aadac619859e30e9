// Every Node process of a suite loads this first, through NODE_OPTIONS. It does nothing until it meets a test runner.
// It runs on the project's Node, which may be older than ours, and must never change what the tests do.

import { isMainThread } from 'node:worker_threads'
import { watchJest } from './jest.js'
import { watchMocha } from './mocha.js'
import { watchNodeTest } from './node-test.js'
import { PlaywrightReporter, watchPlaywright } from './playwright.js'
import { recordJestTests } from './recorder/jest.js'
import { recordVitestWorker } from './recorder/vitest.js'
import { takeWorkerRole } from './recorder/workers.js'
import { quietly } from './report.js'
import { watchVitest } from './vitest.js'

const WATCHERS = [watchNodeTest, watchVitest, watchPlaywright, watchJest, watchMocha]

const workerOf = takeWorkerRole()
if (workerOf) quietly(workerOf === 'jest' ? recordJestTests : recordVitestWorker)
else if (isMainThread) for (const watch of WATCHERS) quietly(watch)

export default PlaywrightReporter
