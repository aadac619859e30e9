// Large pushes against a tenth of their size, and a small push from a large repository.

import type { Project } from '../sandbox/sandbox.js'
import { pushing } from './everyday.js'
import { observePush } from './observe.js'
import { BRANCH, guarded, sourceFile, testFile, unpublish } from './projects.js'
import { type Contender, ms, race, type Result, within } from './timing.js'

const MAX_RUNS = 3
const MAX_MEGABYTES = 400
/** Git itself starts other helpers for a large pack than for a small one. */
const SPARE_PROCESSES = 3
const EVERY_BRANCH = ['origin', 'refs/heads/feature/*:refs/heads/feature/*']

type Written = [branch: string, files: [path: string, text: string][]]

const times = <T>(length: number, make: (n: number) => T): T[] => Array.from({ length }, (_, n) => make(n))
const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`

/** Makes commits with one git process, and checks BRANCH out. Each branch starts at main. */
export function importCommits({ work }: Project, commits: Written[]): void {
  const main = work.git('rev-parse', 'main')
  const input = commits.map(([branch, files], n) => {
    const head = `commit refs/heads/${branch}\ncommitter Test <test@example.com> now\n${data(`[ABC-12] Step ${n}`)}`
    const from = commits[n - 1]?.[0] === branch ? '' : `from ${main}\n`
    return head + from + files.map(([path, text]) => `M 100644 inline ${path}\n${data(text)}`).join('')
  })
  work.must('git', ['fast-import', '--quiet', '--date-format=now'], { input: input.join('') })
  work.git('reset', '-q', '--hard', BRANCH)
}

export function publishOnMain(project: Project, files: Written[1]): void {
  importCommits(project, [[BRANCH, files]])
  project.work.git('branch', '-f', 'main', BRANCH)
  project.work.publish('main')
}

function afresh(project: Project): Required<Contender> {
  return {
    prepare() {
      unpublish(project)
      project.work.write({ '.git/push-guard': null })
    },
    run: () => project.work.push(EVERY_BRANCH),
  }
}

function againstATenth(
  runs: number,
  [size, unit]: [number, string],
  fill: (project: Project, size: number) => void,
): Result[] {
  const work = `push of ${size.toLocaleString('en')} ${unit}`
  const [large, small] = [size, size / 10].map((amount) => {
    const project = guarded()
    fill(project, amount)
    return { ...afresh(project), ...observePush(project, EVERY_BRANCH) }
  }) as [Contender & ReturnType<typeof observePush>, Contender & ReturnType<typeof observePush>]
  const { whole, tenth } = race(Math.min(runs, MAX_RUNS), { whole: large, tenth: small })
  // Each ref has a tree of its own, on which the suite has to run.
  const steady =
    unit === 'refs'
      ? { target: 'none set' }
      : {
          target: `at most ${SPARE_PROCESSES} more than for a tenth`,
          met: large.processes <= small.processes + SPARE_PROCESSES,
        }
  return [
    within(work, whole, ['a tenth', tenth], 10),
    {
      work,
      measured: `${large.megabytes.toFixed(0)} MB`,
      target: `under ${MAX_MEGABYTES} MB`,
      met: large.megabytes < MAX_MEGABYTES,
    },
    { work, measured: `${large.processes} git processes; a tenth ${small.processes}`, ...steady },
  ]
}

export function manyFiles(runs: number): Result[] {
  return againstATenth(runs, [2000, 'changed test files'], (project, size) => {
    const tests = (cases: number): Written[1] =>
      times(size, (n) => [`src/part${n}.test.js`, testFile(cases).replaceAll('adds', `part ${n} adds`)])
    publishOnMain(project, tests(5))
    importCommits(project, [[BRANCH, tests(6)]])
  })
}

export function manyCommits(runs: number): Result[] {
  return againstATenth(runs, [1000, 'commits'], (project, size) =>
    importCommits(
      project,
      times(size, (n) => [BRANCH, [[`src/part${n % 50}.js`, sourceFile(n)]]]),
    ),
  )
}

export function manyRefs(runs: number): Result[] {
  return againstATenth(runs, [100, 'refs'], (project, size) =>
    importCommits(
      project,
      times(size, (n) => [n === 0 ? BRANCH : `${BRANCH}-${n}`, [['src/cart.js', sourceFile(n)]]]),
    ),
  )
}

export function largeRepository(runs: number): Result[] {
  const [large, small] = [guarded(), guarded()]
  publishOnMain(
    large,
    times(100_000, (n) => [`data/${n % 317}/${n}.txt`, `${n % 1000}\n`]),
  )
  const unchecked = { flags: ['--no-verify'] }
  const time = race(runs, {
    large: pushing(large),
    largeTransfer: pushing(large, unchecked),
    small: pushing(small),
    smallTransfer: pushing(small, unchecked),
    status: { run: () => large.work.run('git', ['status', '--porcelain']) },
  })
  const [inLarge, inSmall] = [time.large - time.largeTransfer, time.small - time.smallTransfer]
  const work = 'small push among 100,000 files, beyond the transfer'
  return [within(work, inLarge, [`a small repository (${ms(inSmall)}) plus git status`, inSmall + time.status], 1.2)]
}
