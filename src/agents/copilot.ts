import { type Agent, HOOK_SECONDS } from './agent.js'
import { blockFor, EVENTS, HOOKS_OR_PLUGIN_OFF, preToolUse } from './common.js'

const tools = ['Bash', 'Edit', 'Write']

export const copilot: Agent = {
  name: 'copilot',
  title: 'Copilot CLI',
  markers: ['COPILOT_CLI', 'COPILOT_AGENT', 'COPILOT_AGENT_SESSION_ID'],
  variables: 'COPILOT_*',
  ownPrograms: /[\\/]copilot[\\/]pkg[\\/]/,
  file: '.github/hooks/push-guard.json',
  setup: {
    kind: 'hooks',
    events: { ...EVENTS, session: 'SessionStart' },
    entry: (command, moment) => ({
      type: 'command',
      ...(moment === 'tool' && { matcher: tools.join('|') }),
      bash: command,
      powershell: command,
      timeoutSec: HOOK_SECONDS,
    }),
    timeout: HOOK_SECONDS,
    tools,
    required: { version: 1 },
    offSwitch: [['disableAllHooks'], true],
  },
  next: 'Restart Copilot CLI, and trust the folder when it asks.',
  switches: {
    '.copilot/config.json': HOOKS_OR_PLUGIN_OFF,
    '.copilot/settings.json': HOOKS_OR_PLUGIN_OFF,
    '.github/copilot/settings.json': HOOKS_OR_PLUGIN_OFF,
    '.github/copilot/settings.local.json': HOOKS_OR_PLUGIN_OFF,
  },
  typesUnseen: true,
  answer: preToolUse,
  answerTurn({ advice, line, sendBack }, moment) {
    if (moment === 'session') return advice ? [{ additionalContext: advice }] : []
    return line ? [{ type: 'progress', message: line }, blockFor(sendBack)] : []
  },
}
