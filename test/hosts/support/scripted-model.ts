// A model on loopback, in OpenAI's two and Gemini's streaming protocols. It makes one tool call, then says "done".

import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'

function openAiTurn(request, call) {
  const last = request.messages.at(-1)
  const result = last.role === 'tool' ? JSON.stringify(last.content) : undefined
  const asks = result === undefined && call && request.tools
  const tool_calls = [
    {
      index: 0,
      id: `call_${Date.now()}`,
      type: 'function',
      function: { name: call?.name, arguments: JSON.stringify(call?.args) },
    },
  ]
  const events = [
    {
      choices: [
        { index: 0, delta: { role: 'assistant', ...(asks ? { tool_calls } : { content: call?.say ?? 'done' }) } },
      ],
    },
    { choices: [{ index: 0, delta: {}, finish_reason: asks ? 'tool_calls' : 'stop' }] },
  ]
  return { result, events: [...events.map((event) => JSON.stringify(event)), '[DONE]'] }
}

/** A call with `input` is to a tool that takes plain text. */
function responsesTurn(request, call) {
  const last = request.input.findLast(({ type, role }) => type?.endsWith('_call_output') || role === 'user')
  const answered = last?.role ? undefined : last
  const named = { name: call?.name, call_id: `call_${Date.now()}` }
  const asking = call?.input
    ? { type: 'custom_tool_call', ...named, input: call.input }
    : { type: 'function_call', ...named, arguments: JSON.stringify(call?.args) }
  const item = answered
    ? { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'done' }] }
    : asking
  const events = [
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id: 'response' } },
  ]
  return { result: answered && JSON.stringify(answered.output), events: events.map((event) => JSON.stringify(event)) }
}

const TURNS = { ':streamGenerateContent': geminiTurn, '/chat/completions': openAiTurn, '/responses': responsesTurn }

function geminiTurn(request, call) {
  const answered = request.contents.at(-1).parts.find((part) => part.functionResponse)
  const part = answered || !request.tools ? { text: 'done' } : { functionCall: call }
  const event = { candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }
  return { result: answered && JSON.stringify(answered.functionResponse.response), events: [JSON.stringify(event)] }
}

export async function scriptedModel() {
  const model = {
    /** The tool call to make next, as `{ name, args }`, or `{ say }` for a reply without one. */
    call: undefined,
    /** What the agent last gave back as a tool's result. */
    result: '',
    /** Calls to make first, one before each stop. */
    calls: [] as object[],
    /** The bodies of all requests that offered tools. */
    told: '',
    /** What the agent last printed for the person. */
    shown: '',
    url: '',
    close: () => server.close().closeAllConnections(),
  }
  const server = createServer(async (request, response) => {
    const turn = Object.entries(TURNS).find(([path]) => request.url.includes(path))?.[1]
    if (!turn) return response.writeHead(404).end()
    const body = await text(request)
    const { result, events } = turn(JSON.parse(body), model.calls[0] ?? model.call)
    if (result !== undefined) model.calls.shift()
    if (JSON.parse(body).tools) model.told += body
    model.result = result ?? model.result
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    response.end(events.map((event) => `data: ${event}\n\n`).join(''))
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  model.url = `http://127.0.0.1:${server.address().port}`
  return model
}
