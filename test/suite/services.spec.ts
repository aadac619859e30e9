import { expect, it, vi } from 'vitest'
import { isAlive } from '../../src/host/processes.js'
import { project } from '../support/project.js'
import { settings } from '../support/shop.js'
import { check } from './support/suite.js'

const PATIENT = { timeout: 60_000, interval: 50 }
const says = (word: string) => `echo ${word} $MODE $(basename $PWD) >> "$HOME/log"`

function served(suite: object, options = { hooks: false }) {
  const api = {
    dir: 'api',
    env: { MODE: 'test' },
    setup: says('setup'),
    run: says('run'),
    teardown: says('teardown'),
    ...suite,
  }
  const made = project({ 'api/a': '', ...settings({ suites: { api } }) }, options)
  made.work.commit('Change', { 'api/a': '1' })
  return { ...made, log: () => made.box.read('home/log').trim().split('\n') }
}

it('sets up, waits until ready, runs and tears down, in its folder and with its variables', async () => {
  const setup = `${says('setup')}; (sleep 1; touch up; exec sleep 300) & echo $! > "$HOME/server"`
  const { box, work, log } = served({
    setup,
    ready: 'test -e up',
    run: `${says('run')}; kill -0 $(cat "$HOME/server")`,
  })
  expect([check(work).findings, log()]).toEqual([[], ['setup test api', 'run test api', 'teardown test api']])
  await vi.waitFor(() => expect(isAlive(Number(box.read('home/server')))).toBe(false), PATIENT)
})

it.each([
  ['a red run', { run: 'exit 1' }, 'block'],
  ['a failed set-up', { setup: `${says('setup')}; exit 1` }, 'block'],
  ['its time limit', { run: 'sleep 300', timeout: 2 }, 'error'],
])('tears down after %s', (_, suite, verdict) => {
  const { work, log } = served(suite)
  expect([check(work).verdict, log()]).toEqual([verdict, ['setup test api', 'teardown test api']])
})

it.each(['SIGINT', 'SIGKILL'])('tears down after %s', async (signal) => {
  const { work, log } = served({ run: `${says('run')}; sleep 300` }, { hooks: true })
  const push = work.start('git', ['push'])
  await vi.waitFor(() => expect(log()).toHaveLength(2), PATIENT)
  process.kill(-push.pid, signal)
  await push
  await vi.waitFor(() => expect(log().slice(2)).toEqual(['teardown test api']), PATIENT)
})

it('says that a teardown failed, and lets the push through', () => {
  const { work } = served({ teardown: 'echo still up; exit 1' })
  expect(check(work)).toMatchObject({
    verdict: 'pass',
    findings: [{ level: 'note', message: expect.stringContaining('failed (still up)') }],
  })
})

it('names the tests of any runner from the JUnit XML that it writes', () => {
  const xml = '<testsuite><testcase name="adds" file="a.php"><failure message="no"/></testcase></testsuite>'
  const { work } = served({ run: `echo '${xml}' > junit.xml; exit 1`, results: '*.xml' })
  expect(check(work).findings[0]?.details?.[0]).toBe('api/a.php > adds')
})
