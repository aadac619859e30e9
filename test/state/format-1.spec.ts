import { expect, test } from 'vitest'
import { shop, tests } from '../support/shop.js'

// Records as format 1 stores them. Users have these on disk: a later release may add a migration, but never edit them here.
// They are a day old, because records lapse.
const AT = new Date(Date.now() - 86_400_000).toISOString()
const HELD = {
  rule: 'test-changes',
  level: 'hold',
  message: 'expectation changed',
  file: 'a.test.js',
  id: 'a'.repeat(32),
}
const REPORT = {
  version: 1,
  verdict: 'hold',
  rules: [{ rule: 'test-changes', outcome: 'held', ms: 9 }],
  findings: [HELD],
}
const APPROVAL = { version: 1, at: AT, rule: 'test-changes', via: 'guard allow' }

function stored(records: Record<string, object>) {
  return Object.fromEntries(
    Object.entries(records).map(([name, record]) => [`.git/push-guard/${name}`, JSON.stringify(record)]),
  )
}

test('the last result, holds and the log open whole', () => {
  const { work } = shop()
  const place = { version: 1, at: AT, title: 'main → origin, 1 commit', worktree: '/work' }
  const last = { ...place, source: 'push', report: REPORT, hold: 'k' }
  const hold = { ...place, key: 'k', findings: [HELD] }
  const entry = {
    version: 1,
    at: AT,
    source: 'push',
    title: place.title,
    verdict: 'hold',
    rules: REPORT.rules,
    findings: [],
  }
  work.write(stored({ 'last.json': last, 'holds/k.json': hold, 'log.jsonl': entry }))
  expect(JSON.parse(work.guard(['status', '--json']).stdout)).toEqual({ version: 1, last, running: [], holds: [hold] })
  expect(JSON.parse(work.guard(['log', '--json']).stdout).entries).toEqual([entry])
})

test('the earliest records get the fields that they lack from their words, and stay as they are on disk', () => {
  const { work } = shop()
  const place = { version: 1, at: AT, source: 'push', title: 'main, topic → origin, 2 commits', worktree: '/work' }
  const rules = [
    { rule: 'tests', outcome: 'skipped', why: 'GUARD_SKIP' },
    { rule: 'review', outcome: 'skipped', why: 'no .acc folder' },
  ]
  const files = stored({
    'last.json': { ...place, report: { ...REPORT, rules } },
    'holds/k.json': {
      ...place,
      title: '4 refs → origin',
      findings: [{ ...HELD, message: 'moved (was in b.test.js)' }],
    },
    'log.jsonl': { ...place, verdict: 'pass', rules, findings: [] },
  })
  work.write(files)
  expect(JSON.parse(work.guard(['status', '--json']).stdout)).toMatchObject({
    last: { report: { refCount: 2, skipCauses: { tests: 'requested', review: 'not-applicable' } } },
    holds: [{ refCount: 4, findings: [{ movedFrom: 'b.test.js' }] }],
  })
  expect(work.guard(['log']).stdout).toContain('tests skipped by GUARD_SKIP')
  expect(Object.keys(files).map((name) => work.read(name))).toEqual(Object.values(files))
})

test('approvals still cover the changes that they were given for', () => {
  const { work, remote } = shop()
  const token = ['ghp', 'q7Lm2Xv9Rt4Kb8Nw1Zc6Hd3Jf5Gy0PsAeUiO'].join('_')
  work.commit('Change', {
    'price.test.js': tests({ apple: 9, pear: 2 }),
    'push-guard.json': '{ "actions": false }',
    'key.txt': token,
  })
  const ids = [
    '19f5744286d84932cb3a729c2ff92d98',
    'e0c186d2dee379fe0cf94acb32899ddf',
    'a2d3ad2b0c2a01de675ee58469d5dec2',
  ]
  expect(JSON.parse(work.guard(['check', '--json']).stdout).findings.map(({ id }: { id: string }) => id)).toEqual(ids)
  work.write(stored(Object.fromEntries(ids.map((id) => [`approvals/${id}.json`, APPROVAL]))))
  work.push()
  expect(remote.tip('main')).toBe(work.tip('HEAD'))
})
