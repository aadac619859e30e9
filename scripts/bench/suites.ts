// What several suites cost a push that reaches one, and what looking for them costs.

import type { Files, Project } from '../sandbox/sandbox.js'
import { MESSAGE } from './everyday.js'
import { addGuard, sourceFile, suiteRuns, unhooked } from './projects.js'
import { publishOnMain } from './scale.js'
import { type Contender, ms, race, type Result, within } from './timing.js'
import { afterFirstPush, FEW_RUNS } from './waiting.js'

const SOURCES = 300
const FILES = 100_000
const MANIFESTS = 500

function projectIn(folder: string): Files {
  const test = 'echo ran >> "$HOME/suite-runs"; sleep 5'
  const sources = Array.from({ length: SOURCES }, (_, n) => [`${folder}/src/part${n}.js`, sourceFile(n)])
  return {
    ...(Object.fromEntries(sources) as Files),
    [`${folder}/package.json`]: JSON.stringify({ name: folder, scripts: { test } }),
  }
}

export function oneOfTwoSuites(runs: number): Result[] {
  const project = afterFirstPush(addGuard(unhooked({ ...projectIn('backend'), ...projectIn('frontend') })))
  const { work } = project
  const [rounds, before] = [Math.min(runs, FEW_RUNS), suiteRuns(project)]
  const time = race(rounds, {
    ours: {
      prepare: (round) => void work.commit(MESSAGE, { 'frontend/src/cart.js': sourceFile(round) }),
      run: () => work.push(),
    },
    alone: { run: () => work.at('frontend').run('npm', ['test']) },
  })
  if (suiteRuns(project) - before !== 2 * (rounds + 1)) throw new Error('a push did not run exactly one suite')
  return [within('push that reaches one of two suites', time.ours, ['that suite alone', time.alone], 1.15)]
}

/** With the `test` setting, nothing is looked for. */
function hugeProject(settings: object): Project {
  const manifest = { name: 'shop', scripts: { test: 'true' } }
  const project = unhooked({ 'package.json': JSON.stringify(manifest), 'push-guard.json': JSON.stringify(settings) })
  const files = Array.from({ length: FILES }, (_, n): [string, string] =>
    n < MANIFESTS ? [`parts/${n}/package.json`, `{"name":"part-${n}"}`] : [`parts/${n % MANIFESTS}/${n}.js`, ''],
  )
  publishOnMain(project, files)
  return afterFirstPush(addGuard(project))
}

export function findingSuites(runs: number): Result[] {
  const pushing = ({ work }: Project): Contender => ({
    prepare: (round) => void work.commit(MESSAGE, { 'parts/1/cart.js': sourceFile(round) }),
    run: () => work.push(),
  })
  const time = race(Math.min(runs, 2 * FEW_RUNS), {
    found: pushing(hugeProject({})),
    named: pushing(hugeProject({ test: 'npm run test' })),
  })
  const measured = `${ms(time.found)}; with the test setting ${ms(time.named)}`
  const work = 'later push that looks for suites among 100,000 files and 500 manifests'
  return [{ work, measured, target: 'under 100 ms more', met: time.found - time.named < 100 }]
}
