// What comes before the push: `guard test`, and the hooks around an agent's turn.

import { GUARD, type Project } from '../sandbox/sandbox.js'
import { BARE, MESSAGE, pushing } from './everyday.js'
import { guarded, guardedByDefault, sourceFile, suiteRuns, withBareScript } from './projects.js'
import { importCommits } from './scale.js'
import { type Contender, ms, race, type Result, succeed, within } from './timing.js'

const MAX_EXTRA_MS = 400

export function guardTest(runs: number): Result[] {
  const [tested, pushed, idle] = [guardedByDefault(), guardedByDefault(), guardedByDefault()]
  const time = race(runs, {
    test: {
      prepare: (round) => tested.work.write({ 'src/cart.js': sourceFile(round) }),
      run: () => tested.work.guard(['test']),
    },
    suite: { run: () => idle.work.run('npm', ['run', 'test']) },
    push: {
      prepare(round) {
        pushed.work.write({ 'src/cart.js': sourceFile(round) })
        succeed(pushed.work.guard(['test']), 'guard test')
        pushed.work.commit(MESSAGE)
      },
      run: () => pushed.work.push(),
    },
    bare: pushing(withBareScript('pre-push')),
  })
  if (suiteRuns(pushed) !== runs + 1) throw new Error('a push after guard test ran the suite again')
  const extra = time.test - time.suite
  return [
    {
      work: 'guard test, beyond its tests',
      measured: `${ms(time.test)}; npm test ${ms(time.suite)}: ${ms(extra)} more`,
      target: `at most ${ms(MAX_EXTRA_MS)} more`,
      met: extra <= MAX_EXTRA_MS,
    },
    within('push after guard test', time.push, [BARE, time.bare], 3),
  ]
}

/** The start and the end of turns that change nothing. */
function quietTurn({ work }: Project): Record<'start' | 'end', Contender> {
  const hook = (moment: string, session: string) => () => {
    const input = JSON.stringify({ session_id: session, cwd: work.path })
    return work.run(process.execPath, [GUARD, 'turn', moment, '--agent', 'claude'], { input })
  }
  return {
    start: { prepare: hook('end', 'one'), run: hook('start', 'one') },
    end: { prepare: hook('start', 'two'), run: hook('end', 'two') },
  }
}

export function turn(runs: number): Result[] {
  const [clean, dirty, large] = [guarded(), guarded(), guarded()]
  dirty.work.write({ 'src/cart.js': sourceFile(1), 'src/new.js': sourceFile(2) })
  const files = Array.from({ length: 100_000 }, (_, n): [string, string] => [
    `data/${n % 317}/${n}.txt`,
    `${n % 1000}\n`,
  ])
  importCommits(large, [[large.work.git('branch', '--show-current'), files]])
  // As in the other rows, that is a script which asks git one thing.
  const bare = withBareScript('pre-push').work
  return (['start', 'end'] as const).flatMap((moment) => {
    const time = race(runs, {
      clean: quietTurn(clean)[moment],
      dirty: quietTurn(dirty)[moment],
      large: quietTurn(large)[moment],
      bare: { run: () => bare.run(process.execPath, ['bare.js']) },
      status: { run: () => large.work.run('git', ['status', '--porcelain']) },
    })
    const work = `${moment} of a turn that changes nothing`
    return [
      within(work, time.clean, ['bare Node', time.bare], 2),
      within(`${work}, beside uncommitted files`, time.dirty, ['bare Node', time.bare], 2),
      within(
        `${work}, among 100,000 files`,
        time.large,
        ['twice bare Node plus git status', 2 * time.bare + time.status],
        1,
      ),
    ]
  })
}
