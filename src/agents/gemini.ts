import { type Agent, HOOK_SECONDS } from './agent.js'
import { refusal, turnOutput } from './common.js'

const events = { tool: 'BeforeTool', start: 'BeforeAgent', end: 'AfterAgent' }
const tools = ['run_shell_command', 'write_file', 'replace']
const timeout = HOOK_SECONDS * 1000

export const gemini: Agent = {
  name: 'gemini',
  title: 'Gemini CLI',
  markers: ['GEMINI_CLI'],
  variables: 'GEMINI_CLI_* GEMINI_PROJECT_DIR GEMINI_SESSION_ID GEMINI_CWD GEMINI_PLANS_DIR',
  file: '.gemini/settings.json',
  setup: {
    kind: 'hooks',
    events,
    entry: (command, moment) => ({
      ...(moment === 'tool' && { matcher: `^(${tools.join('|')})$` }),
      hooks: [{ name: 'push-guard', type: 'command', command, timeout }],
    }),
    timeout,
    tools,
    comments: true,
    offSwitch: [['hooksConfig', 'enabled'], false],
    disabledList: ['hooksConfig', 'disabled'],
  },
  next: "Start Gemini CLI in the repository's root and trust the folder: elsewhere it runs neither this hook nor git's.",
  switches: { '.gemini/settings.json': /hooksConfig[^}]*(?:enabled\W+false|push-guard)/ },
  // It empties core.hooksPath in its shell.
  turnsGitHooksOff: true,
  answer(verdict, asDecision) {
    const { allow, text } = verdict
    if (allow) return { exitCode: 0, stdout: text ? { systemMessage: text } : {} }
    return asDecision ? { exitCode: 0, stdout: { decision: 'deny', reason: text } } : refusal(verdict)
  },
  answerTurn: (answer) => turnOutput(answer, events.start),
}
