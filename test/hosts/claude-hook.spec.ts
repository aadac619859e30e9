import { expect, onTestFinished, test } from 'vitest'
import { project } from '../support/project.js'
import { ADDING } from './support/agent-project.js'
import { newInput, oneLineEachStop, startAnthropicApi } from './support/anthropic-api.js'
import { setUpClaudeCode } from './support/claude-code.js'
import { expectSentBackTwice } from './support/turn-end.js'

test('without the plugin, the hook from guard init refuses a way round and lets a push land', async () => {
  const { box, work, remote } = project({ 'push-guard.json': '{ "test": false }' })
  const api = await startAnthropicApi()
  onTestFinished(() => api.close())
  setUpClaudeCode(box, api.url, [work.path])
  expect(work.guard(['init', '--agent', 'claude']).status).toBe(0)
  work.commit('Guard Claude Code')
  const run = async (line: string) => {
    await work.start('claude', ['-p', `Run: ${line}`, '--permission-mode', 'manual'])
    return newInput(api.requests.findLast(({ tools }) => tools?.length)!)
  }

  expect(await run('git push --no-verify origin HEAD')).toContain('bypass')
  expect(remote.tip('main')).not.toBe(work.tip('HEAD'))
  await run('git push origin HEAD')
  expect(remote.tip('main')).toBe(work.tip('HEAD'))
})

test('an agent that breaks the code and then weakens the test is sent back twice', async () => {
  const made = project(ADDING)
  const { box, work } = made
  work.guard(['init', '--agent', 'claude'])
  await expectSentBackTwice(made, async (lines) => {
    const api = await startAnthropicApi(oneLineEachStop(lines))
    onTestFinished(() => api.close())
    setUpClaudeCode(box, api.url, [work.path])
    const args = ['-p', 'Go on.', '--permission-mode', 'manual', '--output-format', 'stream-json', '--verbose']
    expect((await work.start('claude', args)).stdout).toContain('push-guard: all tests passing')
    return JSON.stringify(api.requests)
  })
})
