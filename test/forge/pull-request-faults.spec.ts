import { expect, test } from 'vitest'
import type { Reply } from './stand-in-api.js'
import { pullRequest, WEAKENED } from './support.js'

test('it marks the head that it read, and never a newer one', async () => {
  const { api, update, run } = await pullRequest()
  const read = update('Add a file', { a: '1' })
  const newer = update('Weaken', WEAKENED)
  api.pull.head.sha = read
  api.intercept = (call) => {
    if (call.startsWith('POST statuses')) api.pull.head.sha = newer
  }
  await run()
  expect(api.statuses.map(({ sha, state }) => [sha, state])).toEqual([
    [read, 'pending'],
    [read, 'success'],
  ])
})

test('another base gets another context, and a changed base is judged again', async () => {
  const { api, work, update, state } = await pullRequest({ protectedBranches: ['release/*'] })
  update('Weaken', WEAKENED)
  work.git('push', '-q', 'origin', 'HEAD:refs/heads/lower', 'HEAD:refs/heads/release/1')
  update('Add a file', { a: '1' })
  api.pull.base.ref = 'lower'
  expect(await state()).toBeUndefined()
  expect(api.statuses.at(-1)).toMatchObject({ context: 'push-guard/other-base', state: 'success' })

  api.pull.base.ref = 'release/1'
  expect(await state('pull_request_target')).toBe('success')
  api.statuses = []
  api.intercept = (call) => {
    if (call === 'GET issues/7/comments') api.pull.base.ref = 'main'
  }
  expect(await state()).toBe('pending')
  expect(api.statuses.map((status) => status.state)).not.toContain('success')
})

test('it waits out a rate limit and a passing fault', async () => {
  const { api, update, state } = await pullRequest()
  update('Add a file', { a: '1' })
  const reset = String(Math.floor(Date.now() / 1000))
  const replies: Reply[] = [
    [429, {}, { 'retry-after': '1' }],
    [403, {}, { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': reset }],
    [502],
  ]
  const times: number[] = []
  api.intercept = () => (times.push(Date.now()), replies.shift())
  expect(await state()).toBe('success')
  expect((times[1] as number) - (times[0] as number)).toBeGreaterThanOrEqual(990)
})

test('no failure leaves a green status', async () => {
  const { api, work, update, run, state } = await pullRequest()
  update('Weaken', WEAKENED)
  await state()
  api.say('maintainer', api.line)
  const faults: [string, Reply, string][] = [
    ['GET pulls/7', [200, { state: 'open' }], 'unexpected head'],
    ['GET issues/7/comments', [403, {}, { 'retry-after': '3600' }], 'rate limit'],
    [
      'GET issues/7/comments',
      [200, [], { link: `<${api.url.replace('http', 'https')}/2>; rel="next"` }],
      'does not get the token',
    ],
    ['GET collaborators/maintainer/permission', [403, {}], 'statuses: write'],
  ]
  for (const [failing, reply, words] of faults) {
    api.statuses = [{ sha: api.pull.head.sha, context: 'push-guard', state: 'success', description: '' }]
    api.intercept = (call) => (call === failing ? reply : undefined)
    expect(await run()).toMatchObject({ status: 3, stderr: expect.stringContaining(words) })
    expect(api.state).toBe('error')
  }
  api.intercept = () => undefined
  api.pull.head.sha = work.commit('Never pushed')
  expect([(await run()).stderr, api.state]).toEqual([expect.stringContaining('could not be fetched'), 'error'])
})

test("in a merge queue the group's commit gets the pull request's verdict", async () => {
  const { api, work, update, run, state } = await pullRequest()
  update('Weaken', WEAKENED)
  await state()
  const queued = work.commit('The group')
  const event = {
    merge_group: { head_sha: queued, head_ref: `refs/heads/gh-readonly-queue/main/pr-7-${work.tip('main')}` },
  }
  await run('merge_group', event)
  expect(api.statuses.at(-1)).toMatchObject({ sha: queued, context: 'push-guard', state: 'pending' })
  api.say('maintainer', api.line)
  await run('merge_group', event)
  expect(api.statuses.at(-1)).toMatchObject({ sha: queued, state: 'success' })
})

test('a closed pull request and an issue are left alone, and a wrong set-up is named', async () => {
  const { api, update, run } = await pullRequest()
  update('Weaken', WEAKENED)
  api.pull.state = 'closed'
  expect(await run()).toMatchObject({ status: 0, stdout: expect.stringContaining('closed') })
  expect((await run('issue_comment', { issue: { number: 7 } })).status).toBe(0)
  expect(await run('pull_request')).toMatchObject({ status: 3, stderr: expect.stringContaining('not on pull_request') })
  const misnamed = { workflow_run: { display_title: '7 fixes', head_sha: api.pull.head.sha } }
  expect((await run(undefined, misnamed)).stderr).toContain('run-name')
  expect((await run(undefined, {})).stderr).toContain('does not hold the event')
  expect((await run(undefined, undefined, { GITHUB_TOKEN: '' })).stderr).toContain('GITHUB_TOKEN is not set')
  expect(api.calls).toEqual(['GET pulls/7'])
})
