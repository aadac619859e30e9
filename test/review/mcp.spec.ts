import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { expect, onTestFinished, test } from 'vitest'
import type { Folder } from '../../scripts/sandbox/sandbox.js'
import { SERVER_TOOLS } from '../../src/mcp/tools.js'
import { GUARD } from '../support/project.js'
import { addHistory, CHECK, checkText, DEBUG_CODE, reviewedProject } from './support.js'

const SPEC = {
  id: 'mine',
  title: 'No stray logs',
  question: { type: 'bool', instructions: 'Is a "stray" log\nleft in?' },
  verdict: { block_at: 0.8 },
}

async function connect(work: Folder) {
  const client = new Client({ name: 'test', version: '1' })
  const args = [GUARD, 'mcp', '--agent', 'claude']
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd: work.path, env: work.env }))
  onTestFinished(() => client.close())
  const progress: unknown[] = []
  async function call(name: string, input: Record<string, unknown> = {}) {
    const options = { onprogress: ({ message }: { message?: string }) => progress.push(message) }
    const { content, isError } = await client.callTool({ name, arguments: input }, options)
    return `${isError ? 'refused: ' : ''}${(content[0] as { text: string }).text}`
  }
  return { client, call, progress }
}

test('an agent drafts, saves, grades, promotes and edits a check through a real MCP client', async () => {
  const { work } = await reviewedProject({ hooks: false })
  addHistory(work, 10)
  work.publish()
  work.git('switch', '-qc', 'topic')
  work.commit('Add a log', DEBUG_CODE)
  const { client, call, progress } = await connect(work)
  expect((await client.listTools()).tools).toMatchObject(SERVER_TOOLS)

  expect(await call('run_checks')).toMatch(/^Review: block[^]*app\.js:2 {2}no-debug/)
  expect(await call('test_check', { spec: SPEC, range: 'main~1..main' })).toMatch(/^Review: pass/)
  expect(work.git('status', '--porcelain')).toBe('')

  await call('add_check', { spec: { ...SPEC, status: 'active', author: 'user' } })
  expect(await call('get_check', { id: 'mine' })).toMatch(/status = "proposed"\nauthor = "agent"/)
  expect(await call('promote_check', { id: 'mine' })).toMatch(/^refused: .*no grade/)
  const commits = work.git('rev-list', '-10', 'main').split('\n')
  expect(await call('grade_check', { id: 'mine', commits })).toContain('Grade of mine: pass')
  expect(await call('promote_check', { id: 'mine' })).toMatch(/^refused: .*chosen commits/)
  await call('grade_check', { id: 'mine' })
  expect(progress).toContain('grading mine: 5 of 11 answered by local')
  expect(await call('promote_check', { id: 'mine', to: 'active' })).toContain('proposed → active')

  await call('update_check', { id: 'mine', spec: checkText('active', { id: 'mine' }) })
  expect(await call('list_checks', { status: 'advisory' })).toMatch(/^mine +advisory +bool +agent +grade: stale/)
})

test("an agent can't touch a person's check, or a file outside the folder", async () => {
  const { work } = await reviewedProject({ hooks: false })
  const { call } = await connect(work)
  const spec = { ...SPEC, id: 'no-debug' }
  expect(await call('update_check', { id: 'no-debug', spec })).toMatch(/^refused: a person wrote/)
  expect(await call('promote_check', { id: 'no-debug', to: 'advisory' })).toMatch(/^refused: a person wrote/)
  expect(await call('add_check', { spec })).toMatch(/^refused: .*exists/)
  expect(await call('add_check', { spec: { ...SPEC, id: '../config' } })).toMatch(/^refused: .*"id"/)
  expect(await call('get_check', { id: '../config' })).toMatch(/^refused: no check is named/)
  expect(await call('promote_check', { id: 'no-debug', force: true })).toMatch(/^refused: /)
  expect(work.git('status', '--porcelain')).toBe('')
})

test('--call runs one tool, and exits 3 on bad arguments', async () => {
  const { work } = await reviewedProject({ hooks: false })
  const call = (input: string) => work.guard(['mcp', '--call', 'get_check'], { input })
  expect(call('{"id":"no-debug"}')).toMatchObject({ status: 0, stdout: `${work.read(CHECK)}\n` })
  expect(call('')).toMatchObject({ status: 3, stdout: expect.stringContaining('get_check takes: id') })
})
