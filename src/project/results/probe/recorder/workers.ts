// How a runner's main process has its workers load the probe too.

import { preloadFlag } from '../flag.js'
import { leaveEnvironment } from '../report.js'

const VARIABLE = 'PUSH_GUARD_WORKER_OF'

export function recordInWorkers(runner: string): void {
  process.env[VARIABLE] = runner
  process.env['NODE_OPTIONS'] = `${process.env['NODE_OPTIONS'] ?? ''} ${preloadFlag(__filename)}`.trim()
}

/** The runner whose worker this is, if any. Tests then see nothing of us among their variables. */
export function takeWorkerRole(): string | undefined {
  const runner = process.env[VARIABLE]
  if (runner === undefined) return undefined
  delete process.env[VARIABLE]
  leaveEnvironment()
  return runner
}
