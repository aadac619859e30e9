import { type Agent, HOOK_SECONDS } from './agent.js'
import { EVENTS, HOOKS_OR_PLUGIN_OFF, preToolUse, turnOutput } from './common.js'

const tools = ['Bash', 'PowerShell', 'Monitor', 'Edit', 'Write']

export const claude: Agent = {
  name: 'claude',
  title: 'Claude Code',
  markers: ['CLAUDECODE'],
  variables: `CLAUDE_CODE_* CLAUDE_PROJECT_DIR CLAUDE_PLUGIN_* CLAUDE_ENV_FILE CLAUDE_SESSION_ID CLAUDE_PID CLAUDE_EFFORT
    COREPACK_ENABLE_AUTO_PIN NoDefaultCurrentDirectoryInExePath OTEL_EXPORTER_OTLP_METRICS_TEMPORALITY_PREFERENCE`,
  file: '.claude/settings.json',
  setup: {
    kind: 'hooks',
    events: EVENTS,
    entry(command, moment) {
      const hook = { type: 'command', command, timeout: HOOK_SECONDS }
      return moment === 'tool'
        ? { matcher: tools.join('|'), hooks: [{ ...hook, onFailure: 'block' }] }
        : { hooks: [hook] }
    },
    timeout: HOOK_SECONDS,
    tools,
    rootVariable: 'CLAUDE_PROJECT_DIR',
    offSwitch: [['disableAllHooks'], true],
    pluginList: ['enabledPlugins'],
    isShared: true,
  },
  next: 'Restart Claude Code. Whoever has the push-guard plugin does not need this hook.',
  switches: { '.claude/settings.json': HOOKS_OR_PLUGIN_OFF, '.claude/settings.local.json': HOOKS_OR_PLUGIN_OFF },
  program: 'claude',
  answer: preToolUse,
  answerTurn: (answer) => turnOutput(answer, EVENTS.start),
}
