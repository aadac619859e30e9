// The last commits of a real repository, pushed one by one through the guard, and through husky running its test command.

import { existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import { packageFile } from '../../src/host/package-files.js'
import type { LogEntry } from '../../src/state/log.js'
import { GUARD, type Project, type Ran } from '../sandbox/sandbox.js'
import { cloneAt, guardedCloneAt } from './clones.js'
import { addHusky, newBox } from './projects.js'
import type { Result } from './timing.js'

interface Commands {
  install: string
  test: string
}

/** By a file at the root. The first that the repository has counts. */
const COMMANDS: Readonly<Record<string, Commands>> = {
  'pnpm-lock.yaml': { install: 'pnpm install', test: 'pnpm test' },
  'bun.lock': { install: 'bun install', test: 'bun run test' },
  'yarn.lock': { install: 'yarn install', test: 'yarn test' },
  'package.json': { install: 'npm install --no-audit --no-fund', test: 'npm test' },
  'uv.lock': { install: 'uv sync', test: 'uv run pytest' },
  'Cargo.toml': { install: 'cargo fetch', test: 'cargo test' },
  'go.mod': { install: 'go mod download', test: 'go test ./...' },
}
const DEPENDENCY_FILES = [...Object.keys(COMMANDS), 'package-lock.json', 'pyproject.toml', 'Cargo.lock']

/** The most of husky's time that pushes and the loop may take, and the most that evidence may add. */
interface Targets {
  /** The wall time of a runner with workers says more about the machine's cores than about the work. */
  clock: keyof Cost
  pushes?: number
  loop?: number
  evidence?: number
}

const TARGETS: Readonly<Record<string, Targets>> = {
  express: { clock: 'wall', pushes: 0.65 },
  hono: { clock: 'cpu', pushes: 0.4, loop: 0.25 },
  click: { clock: 'wall', pushes: 1.15, loop: 0.6, evidence: 0.15 },
}
/** Husky's loop runs the tests twice. The second run finds nothing changed, so a sample of those stands for all. */
const REPEAT_EVERY = 5

const saidOfTests = ({ output }: Ran): string => /[✓✗–] tests(?: \([^)]*\))?/.exec(output)?.[0] ?? ''
const seconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`

/** A copy of the commits, in each of which the guard's settings name the command that husky is given. */
function withTestSetting(path: string, originals: string[], test: string): { path: string; commits: string[] } {
  const { work } = cloneAt(path, originals[0] as string)
  const commits = originals.map((commit) => {
    work.git('read-tree', '--reset', '-u', commit)
    const settings = JSON.stringify({ test, testTimeout: 3600 })
    return work.commit(work.git('log', '-1', '--format=%B', commit), { 'push-guard.json': settings })
  })
  return { path: work.path, commits }
}

function commandsFor({ work }: Project, given: Partial<Commands>): Commands {
  const [, found] = Object.entries(COMMANDS).find(([file]) => existsSync(join(work.path, file))) ?? []
  const { install = found?.install, test = found?.test } = given
  if (!install || !test) throw new Error('Name the commands of this repository with --install and --test.')
  return { install, test }
}

function packageName({ work }: Project): string {
  if (!existsSync(join(work.path, 'package.json'))) return ''
  return (JSON.parse(work.read('package.json')) as { name?: string }).name ?? ''
}

/** In ms. The CPU time includes what the command left running. */
interface Cost {
  wall: number
  cpu: number
}

const totalOf = (costs: readonly Cost[]): Cost => ({
  wall: costs.reduce((sum, { wall }) => sum + wall, 0),
  cpu: costs.reduce((sum, { cpu }) => sum + cpu, 0),
})

function timed({ box, work }: Project, command: string[]): Ran & Cost {
  box.write({ cost: null })
  const ran = work.run('python3', [packageFile('scripts/bench/cpu_time.py'), join(box.path, 'cost'), ...command])
  if (!existsSync(join(box.path, 'cost'))) throw new Error(ran.stderr.slice(-1500))
  return { ...ran, ...(JSON.parse(box.read('cost')) as Cost) }
}

/** Makes the commit's change in the working tree, and installs what its author would have. */
function edit({ work }: Project, commit: string, install: string, isFirst: boolean): void {
  const changed = work.git('diff', '--name-only', 'HEAD', commit).split('\n')
  work.git('read-tree', '--reset', '-u', commit)
  if (isFirst || changed.some((path) => DEPENDENCY_FILES.includes(basename(path))))
    work.must('sh', ['-c', install], { env: { HUSKY: '0' } })
}

function commitAndPush(project: Project, commit: string): Ran & Cost {
  // This stands for the commit, and leaves the files alone as that does.
  project.work.git('reset', '-q', '--soft', commit)
  const pushed = timed(project, ['git', 'push', 'origin', 'HEAD'])
  if (pushed.status !== 0) {
    const { stderr, output } = pushed
    console.error(
      `The push of ${commit} was stopped:\n${(stderr.includes('push-guard') ? stderr : output).slice(-1500)}`,
    )
    project.work.publish()
  }
  return pushed
}

/** The time that the test-changes rule has taken in a clone. It reads the tests and makes every run for evidence. */
function evidenceTime({ work }: Project): number {
  const { entries } = JSON.parse(work.guard(['log', '--json', '-n', '100000']).stdout) as { entries: LogEntry[] }
  const results = entries.flatMap(({ rules }) => rules).filter(({ rule }) => rule === 'test-changes')
  return results.reduce((sum, result) => sum + (result.ms ?? 0), 0)
}

function compared(
  work: string,
  ours: Cost[],
  [peer, theirs]: [string, Cost[]],
  [judged, target]: [keyof Cost, number?],
): Result {
  const [own, other] = [totalOf(ours), totalOf(theirs)]
  const ratio = (clock: keyof Cost): string =>
    `${seconds(own[clock])} against ${seconds(other[clock])}: ${(own[clock] / other[clock]).toFixed(2)}×`
  const measured = `CPU time ${ratio('cpu')} ${peer}; wall time ${ratio('wall')}`
  if (!target) return { work, measured, target: 'none set' }
  return {
    work,
    measured,
    target: `at most ${target}× in ${judged === 'cpu' ? 'CPU' : 'wall'} time`,
    met: own[judged] / other[judged] <= target,
  }
}

function outcomes(pushes: readonly Ran[], theirs: readonly Ran[]): string {
  const stopped = pushes.filter(({ status }) => status !== 0)
  const skipped = pushes.filter((push) => saidOfTests(push).startsWith('–'))
  const forOtherRules = stopped.filter((push) => !saidOfTests(push).startsWith('✗'))
  // One run may stand in for several.
  const byHusky = [...new Set(theirs)].filter(({ status }) => status !== 0)
  return `${skipped.length} ran no suite; ${stopped.length} stopped, ${forOtherRules.length} of them not by tests; by husky ${byHusky.length}`
}

export interface HistoryOptions extends Partial<Commands> {
  commits: number
  /** Each side tests the change before it commits it. */
  isLoop: boolean
  /** Husky pushes only one commit in so many. */
  sample: number
}

/** Husky's pushes, and runs of its command with nothing changed. One of those stands in for a push outside the sample. */
function underHusky(project: Project, { install, test }: Commands, { isLoop, sample }: HistoryOptions) {
  const [pushes, repeats]: [(Ran & Cost)[], (Ran & Cost)[]] = [[], []]
  const repeatEvery = sample > 1 ? sample : REPEAT_EVERY
  const take = (commit: string, at: number): void => {
    const last = repeats.at(-1) as Ran & Cost
    if (at % sample === 0) edit(project, commit, install, at === 0)
    pushes.push(at % sample === 0 ? commitAndPush(project, commit) : last)
    if (isLoop || sample > 1) repeats.push(at % repeatEvery === 0 ? timed(project, ['sh', '-c', test]) : last)
  }
  return { pushes, repeats, take }
}

export function history(path: string, options: HistoryOptions): Result[] {
  const walk = ['rev-list', '--first-parent', '--reverse', `--max-count=${options.commits + 1}`, 'HEAD']
  const originals = newBox()
    .git('-C', path, ...walk)
    .split('\n')
  if (originals.length === 1) throw new Error(`${path} has only one commit.`)
  const source = options.test ? withTestSetting(path, originals, options.test) : { path, commits: originals }
  const [start, ...commits] = source.commits as [string, ...string[]]
  const [guarded, plain] = [guardedCloneAt(source.path, start), cloneAt(source.path, start)]
  const { install, test } = commandsFor(plain, options)
  const husky = underHusky(addHusky(plain, test), { install, test }, options)
  const [pushes, ours]: [Ran[], Cost[]] = [[], []]
  for (const [at, commit] of commits.entries()) {
    if (at % 2) husky.take(commit, at)
    edit(guarded, commit, install, at === 0)
    const tested = options.isLoop ? [timed(guarded, [process.execPath, GUARD, 'test'])] : []
    const pushed = commitAndPush(guarded, commit)
    pushes.push(pushed)
    ours.push(totalOf([...tested, pushed]))
    if (at % 2 === 0) husky.take(commit, at)
    const own = [...tested, pushed].map((ran) => `${seconds(ran.cpu)} ${saidOfTests(ran)}`).join(', ')
    console.error(`${at + 1}. ${originals[at + 1]?.slice(0, 7)}: husky ${seconds(husky.pushes[at]?.cpu ?? 0)}; ${own}`)
  }

  const name = packageName(plain) || basename(path)
  const work = `${commits.length} commits of ${name} up to ${originals.at(-1)?.slice(0, 7)}`
  const peer = `husky + ${test}`
  const targets: Targets = TARGETS[name] ?? { clock: 'wall' }
  const evidence = evidenceTime(guarded)
  const share = evidence / (totalOf(ours).wall - evidence)
  // The loop does all that a push alone would, so it is an upper bound for that.
  const pushedAlone = options.isLoop ? 'that loop, against pushes alone' : `${work}, pushed one by one`
  const theirLoop = [...husky.pushes, ...husky.repeats]
  return [
    ...(options.isLoop
      ? [compared(`${work}, tested and pushed`, ours, [peer, theirLoop], [targets.clock, targets.loop])]
      : []),
    compared(pushedAlone, ours, [peer, husky.pushes], [targets.clock, targets.pushes]),
    { work: 'those pushes', measured: outcomes(pushes, husky.pushes), target: 'none set' },
    {
      work: 'test changes and their evidence',
      measured: `${seconds(evidence)}: adds ${(100 * share).toFixed(0)}% to the wait`,
      target: targets.evidence ? `at most ${100 * targets.evidence}%` : 'none set',
      met: targets.evidence ? share <= targets.evidence : undefined,
    },
  ]
}
