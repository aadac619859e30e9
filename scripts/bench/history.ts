// The last commits of a real repository, pushed one by one through the guard, and through husky running its test command.

import { existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import { HOOKS_FOLDERS } from '../../src/core/hooks-folder.js'
import { isInherited } from '../sandbox/environment.js'
import { Folder, type Project } from '../sandbox/sandbox.js'
import { addGuard, addHusky, newBox } from './projects.js'
import { beside, ms, type Result, within } from './timing.js'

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
/** The most of husky's wait that a push may take, for the packages that have a target. */
const TARGETS: Readonly<Record<string, number>> = { express: 0.65, hono: 0.4, click: 1.15 }
const LOOP_TARGETS: Readonly<Record<string, number>> = { hono: 0.25, click: 0.6 }

const TESTS_IN_REPORT = /[✓✗–] tests(?: \([^)]*\))?/

/** A clone at `start`, which its remote has too. It keeps the user's HOME and variables, since real installs need them. */
function cloneAt(path: string, start: string): Project {
  const box = newBox()
  const inherited = Object.entries(process.env).filter(([name]) => !isInherited(name) && !/^npm_(?!config_)/.test(name))
  const env = {
    ...(Object.fromEntries(inherited) as Folder['env']),
    PATH: box.env['PATH'] ?? '',
    GIT_CONFIG_GLOBAL: join(box.path, 'home/.gitconfig'),
    XDG_CACHE_HOME: join(box.path, 'cache'),
    // As the guard sets it, so that no runner goes into watch mode.
    CI: 'true',
  }
  const [work, remote] = [new Folder(join(box.path, 'work'), env), box.at('remote.git')]
  box.git('init', '-q', '--bare', remote.path)
  box.git('init', '-q', work.path)
  work.git('fetch', '-q', '--no-tags', '--update-shallow', path, 'HEAD')
  work.git('reset', '-q', '--hard', start)
  work.git('remote', 'add', 'origin', remote.path)
  remote.git('config', 'receive.shallowUpdate', 'true')
  work.publish()
  return { box, work, remote }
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

interface Pushed {
  ms: number
  isStopped: boolean
  /** What the guard said of the tests. Empty under husky. */
  said: string
}

/** Times the push of one commit. What its author would have installed before is installed first, and not timed. */
function pushCommit(
  { work }: Project,
  commit: string,
  install: string,
  isFirst: boolean,
  testFirst?: () => unknown,
): Pushed {
  const changed = work.git('diff', '--name-only', 'HEAD', commit).split('\n')
  work.git('read-tree', '--reset', '-u', commit)
  if (isFirst || changed.some((path) => DEPENDENCY_FILES.includes(basename(path))))
    work.must('sh', ['-c', install], { env: { HUSKY: '0' } })
  const started = performance.now()
  testFirst?.()
  // This stands for the commit, and leaves the files alone as that does.
  work.git('reset', '-q', '--soft', commit)
  const { status, stderr, output } = work.push()
  const took = performance.now() - started
  if (status !== 0) {
    console.error(
      `The push of ${commit} was stopped:\n${(stderr.includes('push-guard') ? stderr : output).slice(-1500)}`,
    )
    work.publish()
  }
  return { ms: took, isStopped: status !== 0, said: TESTS_IN_REPORT.exec(stderr)?.[0] ?? '' }
}

const totalOf = (pushes: readonly Pushed[]): number => pushes.reduce((sum, push) => sum + push.ms, 0)
const stoppedIn = (pushes: readonly Pushed[]): number => pushes.filter(({ isStopped }) => isStopped).length

/** With `isLoop`, each side first tests the uncommitted change in its own way, and that is timed too. */
export function history(path: string, most: number, given: Partial<Commands>, isLoop = false): Result[] {
  const [start, ...commits] = newBox()
    .git('-C', path, 'rev-list', '--first-parent', '--reverse', `--max-count=${most + 1}`, 'HEAD')
    .split('\n') as [string, ...string[]]
  if (commits.length === 0) throw new Error(`${path} has only one commit.`)
  const [guarded, plain] = [cloneAt(path, start), cloneAt(path, start)]
  // A team would have committed the hook files, which the real commits lack.
  guarded.work.write({ '.git/info/exclude': HOOKS_FOLDERS.map((name) => `/${name}\n`).join('') })
  const { install, test } = commandsFor(plain, given)
  const ours = { project: addGuard(guarded), pushes: [] as Pushed[], test: () => guarded.work.guard(['test']) }
  const theirs = {
    project: addHusky(plain, test),
    pushes: [] as Pushed[],
    test: () => plain.work.run('sh', ['-c', test]),
  }
  for (const [at, commit] of commits.entries()) {
    for (const { project, pushes, test: testFirst } of at % 2 ? [theirs, ours] : [ours, theirs])
      pushes.push(pushCommit(project, commit, install, at === 0, isLoop ? testFirst : undefined))
    const [own, other] = [ours.pushes[at], theirs.pushes[at]] as [Pushed, Pushed]
    console.error(`${at + 1}. ${commit.slice(0, 7)}: ${ms(own.ms)}, husky ${ms(other.ms)}   ${own.said}`)
  }
  const work = `${commits.length} commits of ${basename(path)} up to ${commits.at(-1)?.slice(0, 7)}, ${isLoop ? 'tested and ' : ''}pushed one by one`
  const other: [string, number] = [`husky + ${test}`, totalOf(theirs.pushes)]
  const target = isLoop ? LOOP_TARGETS[basename(path)] : TARGETS[packageName(plain) || basename(path)]
  const skipped = ours.pushes.filter(({ said, isStopped }) => !isStopped && said.includes('skipped')).length
  const forOtherRules = stoppedIn(ours.pushes.filter(({ said }) => !said.startsWith('✗')))
  const stopped = `${stoppedIn(ours.pushes)} stopped, ${forOtherRules} of them not by tests`
  const counts = `${skipped} ran no suite; ${stopped}; by husky ${stoppedIn(theirs.pushes)}`
  return [
    target ? within(work, totalOf(ours.pushes), other, target) : beside(work, totalOf(ours.pushes), other),
    { work, measured: counts, target: 'none set' },
  ]
}
