// The whole wait of a push, beside husky running the project's own test command.

import type { Status } from '../../src/state/records.js'
import type { Files, Project } from '../sandbox/sandbox.js'
import { BARE, MESSAGE, pushing } from './everyday.js'
import { addGuard, addHusky, sourceFile, suiteRuns, unhooked, withBareScript } from './projects.js'
import { beside, type Contender, race, type Result, succeed, within } from './timing.js'

export const OWN_COMMAND = 'husky + npm test'
/** For rows in which one round takes several seconds. */
export const FEW_RUNS = 3
const INSTALLED_FILES = 5000
const PATIENCE_MS = 60_000

/** A project whose test waits for so long, and leaves a line for each run. */
export function withSuiteOf(ms: number, files: Files = {}): Project {
  const test = `import { appendFileSync } from 'node:fs'
import { test } from 'node:test'
import { setTimeout } from 'node:timers/promises'
import { total } from './cart.js'

test('adds', async () => {
  appendFileSync(process.env.HOME + '/suite-runs', total([1, 2]) + '\\n')
  await setTimeout(${ms})
})
`
  const manifest = { name: 'shop', private: true, type: 'module', scripts: { test: 'node --test' } }
  return unhooked({ 'package.json': JSON.stringify(manifest), 'src/cart.test.js': test, 'README.md': '', ...files })
}

/** Commits what a tool's set-up wrote, and pushes it through that tool. */
export function afterFirstPush(project: Project): Project {
  project.work.commit(MESSAGE, { 'CHANGELOG.md': '# Changes\n' })
  succeed(project.work.push(), 'the first push')
  return project
}

/** Installs and commits a packed dependency of many files. */
export function addDependency({ box, work }: Project): void {
  const files = Array.from({ length: INSTALLED_FILES }, (_, n) => [`package/part${n % 100}/${n}.js`, ''])
  box.write({ ...(Object.fromEntries(files) as Files), 'package/package.json': '{"name":"dep","version":"1.0.0"}' })
  box.must('tar', ['czf', 'work/dep.tgz', 'package'])
  work.must('npm', ['install', './dep.tgz', '--offline', '--no-audit', '--no-fund'])
  work.commit(MESSAGE)
}

export function dirtyPush(runs: number): Result[] {
  const project = withSuiteOf(5000, { '.gitignore': 'node_modules\n.env\n', '.env': 'MODE=test\n' })
  const { work } = addGuard(project)
  addDependency(project)
  const time = race(Math.min(runs, FEW_RUNS), {
    ours: {
      prepare(round) {
        work.commit(MESSAGE, { 'src/cart.js': sourceFile(round), 'untracked.txt': null })
        work.write({ 'src/cart.js': sourceFile(-round - 1), 'untracked.txt': '' })
      },
      run: () => work.push(),
    },
    suite: { run: () => work.run('npm', ['test']) },
  })
  return [within('dirty push, from the second on', time.ours, ['npm test', time.suite], 1.15)]
}

/** Races pushes that need no suite. `project` is the guard's, and `contender` makes each tool's commits. */
function spared(work: string, runs: number, project: Project, contender: (of: Project) => Contender): Result[] {
  const time = race(runs, {
    ours: contender(project),
    bare: contender(afterFirstPush(withBareScript('pre-push'))),
    whole: contender(afterFirstPush(addHusky(withSuiteOf(500), 'npm test'))),
  })
  return [within(work, time.ours, [BARE, time.bare], 3), beside(work, time.ours, [OWN_COMMAND, time.whole])]
}

export function unreadProse(runs: number): Result[] {
  return spared('push of unread prose', runs, afterFirstPush(addGuard(withSuiteOf(500))), ({ work }) => ({
    prepare: (round) => void work.commit(MESSAGE, { 'README.md': `# Shop\n\nRound ${round}.\n` }),
    run: () => work.push(),
  }))
}

function waitForRunAhead({ work }: Project): void {
  const started = performance.now()
  const ahead = (): Status['ahead'] => (JSON.parse(work.guard(['status', '--json']).stdout) as Status).ahead
  while (!ahead()?.[0]?.outcome) {
    if (performance.now() - started > PATIENCE_MS) throw new Error('no run ahead finished')
  }
}

export function runAhead(runs: number): Result[] {
  const project = afterFirstPush(addGuard(withSuiteOf(500)))
  project.work.git('config', 'pushGuard.testAhead', 'true')
  const results = spared('push whose run ahead has finished', runs, project, (of) => {
    const plain = pushing(of)
    const prepare = (round: number): void => {
      plain.prepare?.(round)
      if (of === project) waitForRunAhead(project)
    }
    return { ...plain, prepare }
  })
  if (suiteRuns(project) !== runs + 2) throw new Error('the suite did not run once for each commit')
  return results
}
