// A scripted stand-in for Anthropic's Messages API, on loopback.

import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'

interface Block {
  type: string
  text?: string
  content?: string | Block[]
}

export interface MessagesRequest {
  model: string
  stream?: boolean
  system?: string | Block[]
  tools?: { name: string }[]
  messages: { role: string; content: string | Block[] }[]
}

/** What the model does next: say something, call a tool, or fail with an HTTP status. */
export type Reply = { text: string } | { tool: string; input: object } | { status: number }

/** The model's last word after a tool has answered. */
const TURN_OVER = 'Finished.'

function textOf(content: string | Block[] = ''): string {
  return typeof content === 'string' ? content : content.map((block) => block.text ?? textOf(block.content)).join('\n')
}

/** All that the model was told since it last spoke: prompts, tool results and notes. */
export function newInput({ messages }: MessagesRequest) {
  const spoke = messages.findLastIndex(({ role }) => role === 'assistant')
  return messages
    .slice(spoke + 1)
    .map(({ content }) => textOf(content))
    .join('\n')
}

/** Does as the prompt says: `Run: <shell line>` calls Bash, and `Call <Tool>: <JSON input>` any tool. */
function obeyPrompt(request: MessagesRequest): Reply {
  const order = [...newInput(request).matchAll(/^(?:Run|Call (\S+)): (.+)$/gm)].at(-1)
  if (!order || !request.tools?.length) return { text: TURN_OVER }
  const [, tool, rest = ''] = order
  return tool ? { tool, input: JSON.parse(rest) } : { tool: 'Bash', input: { command: rest } }
}

/** Runs the next of `lines` before each stop. */
export function oneLineEachStop(lines: string[]) {
  return ({ tools, messages }: MessagesRequest): Reply => {
    const spoke = messages.findLast(({ role }) => role === 'assistant')
    const hasCalled = Array.isArray(spoke?.content) && spoke.content.some(({ type }) => type === 'tool_use')
    const command = tools?.length && !hasCalled && lines.shift()
    return command ? { tool: 'Bash', input: { command } } : { text: TURN_OVER }
  }
}

function send(response: ServerResponse, status: number, body: object) {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))
}

function answer(response: ServerResponse, request: MessagesRequest, reply: Reply) {
  if ('status' in reply) {
    const type = reply.status === 401 ? 'authentication_error' : 'api_error'
    return send(response, reply.status, { type: 'error', error: { type, message: 'scripted failure' } })
  }
  const id = randomUUID().replaceAll('-', '')
  const usage = { input_tokens: 1, output_tokens: 1 }
  const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model: request.model, usage }
  const { whole, empty, delta, stop_reason } =
    'tool' in reply
      ? {
          whole: { type: 'tool_use', id: `toolu_${id}`, name: reply.tool, input: reply.input },
          empty: { input: {} },
          delta: { type: 'input_json_delta', partial_json: JSON.stringify(reply.input) },
          stop_reason: 'tool_use',
        }
      : {
          whole: { type: 'text', text: reply.text },
          empty: { text: '' },
          delta: { type: 'text_delta', text: reply.text },
          stop_reason: 'end_turn',
        }
  if (!request.stream) return send(response, 200, { ...message, content: [whole], stop_reason })
  const events = [
    { type: 'message_start', message: { ...message, content: [], stop_reason: null } },
    { type: 'content_block_start', index: 0, content_block: { ...whole, ...empty } },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason }, usage },
    { type: 'message_stop' },
  ]
  response
    .writeHead(200, { 'content-type': 'text/event-stream' })
    .end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''))
}

/** The server runs in this process, so start its clients with `Folder.start`, never with the blocking `run`. */
export async function startAnthropicApi(script: (request: MessagesRequest) => Reply | Promise<Reply> = obeyPrompt) {
  const requests: MessagesRequest[] = []
  const server = createServer(async (incoming, response) => {
    if (incoming.method !== 'POST' || incoming.url?.split('?')[0] !== '/v1/messages') return send(response, 404, {})
    const request = (await json(incoming)) as MessagesRequest
    requests.push(request)
    answer(response, request, await script(request))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    close() {
      server.close().closeAllConnections()
    },
  }
}

export type AnthropicApi = Awaited<ReturnType<typeof startAnthropicApi>>
