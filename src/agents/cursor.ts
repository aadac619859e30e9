import { type Agent, HOOK_SECONDS } from './agent.js'

export const cursor: Agent = {
  name: 'cursor',
  title: 'Cursor',
  markers: ['CURSOR_AGENT'],
  variables: 'CURSOR_*',
  file: '.cursor/hooks.json',
  setup: {
    kind: 'hooks',
    events: { tool: 'beforeShellExecution', session: 'sessionStart', start: 'beforeSubmitPrompt', end: 'stop' },
    entry: (command, moment) => ({ command, timeout: HOOK_SECONDS, ...(moment === 'tool' && { failClosed: true }) }),
    timeout: HOOK_SECONDS,
    tools: ['Shell'],
    required: { version: 1 },
    comments: true,
  },
  next: 'Restart Cursor.',
  // With `failClosed`, Cursor takes empty output for a failure; and only `user_message` is sure to reach its model.
  answer({ allow, text }) {
    const messages = text ? { user_message: text, agent_message: text } : {}
    return { exitCode: 0, stdout: { permission: allow ? 'allow' : 'deny', ...messages } }
  },
  // It has no place for the person's line, but it shows them the follow-up.
  answerTurn({ advice, sendBack }, moment) {
    return [
      { session: { additional_context: advice }, start: { continue: true }, end: { followup_message: sendBack } }[
        moment
      ],
    ]
  },
}
