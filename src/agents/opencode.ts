import type { Agent, PluginSetup } from './agent.js'
import { preToolUse } from './common.js'

/** A call is refused when the handler throws. A turn can't be held, so the agent is sent back with a new prompt. */
const text: PluginSetup['text'] = (
  aliasFor,
) => `// Puts OpenCode's commands, edits and turns to push-guard. Written by \`guard init --agent opencode\`, which also updates it.
import { execFile } from 'node:child_process'

const GATE = ${JSON.stringify(aliasFor('tool'))}
const START = ${JSON.stringify(aliasFor('start'))}
const END = ${JSON.stringify(aliasFor('end'))}

export const PushGuard = async ({ client, directory: cwd }) => {
  const ask = (alias, input) =>
    new Promise((resolve, reject) => {
      const guard = execFile('git', ['-c', alias, 'push-guard'], { cwd }, (error, answer, reason) =>
        error ? reject(new Error(reason || error.message)) : resolve(answer),
      )
      guard.stdin.on('error', () => {}).end(JSON.stringify({ cwd, ...input }))
    })
  const turn = (alias, id) => ask(alias, { session_id: id }).then(JSON.parse).catch((error) => ({ line: error.message }))
  const working = new Set()
  let advice
  return {
    'tool.execute.before': async ({ tool }, { args }) => {
      if (/^(?:bash|shell|write|\\w*edit|\\w*patch)$/.test(tool)) await ask(GATE, { tool_name: tool, tool_input: args })
    },
    'chat.message': async ({ sessionID: id }) => {
      if ((await client.session.get({ path: { id } })).data?.parentID) return
      working.add(id)
      advice = (await turn(START, id)).advice ?? advice
    },
    'experimental.chat.system.transform': async (_, { system }) => {
      if (advice) system.push(advice)
    },
    event: async ({ event: { type, properties } }) => {
      const id = properties?.sessionID
      if (type === 'session.error') working.delete(id)
      if (type !== 'session.idle' || !working.delete(id)) return
      const { line, sendBack } = await turn(END, id)
      if (line) await client.tui.showToast({ body: { message: line, variant: 'info' } })
      if (sendBack) await client.session.promptAsync({ path: { id }, body: { parts: [{ type: 'text', text: sendBack }] } })
    },
  }
}
`

export const opencode: Agent = {
  name: 'opencode',
  title: 'OpenCode',
  markers: ['OPENCODE'],
  variables: 'OPENCODE_*',
  file: '.opencode/plugins/push-guard.js',
  setup: { kind: 'plugin', text },
  next: 'Restart OpenCode.',
  answer: (verdict) => preToolUse(verdict, false),
}
