import type { Agent } from './agent.js'
import { asJson } from './common.js'

export const pi: Agent = {
  name: 'pi',
  title: 'pi',
  markers: ['PI_CODING_AGENT'],
  variables: 'PI_CODING_AGENT_* PI_SESSION_* PI_MODEL PI_PROVIDER PI_REASONING_LEVEL PI_SKIP_VERSION_CHECK',
  ownPrograms: /[\\/]\.pi[\\/]agent[\\/]bin$/,
  file: '.pi/settings.json',
  setup: { kind: 'extension', list: ['packages'], base: '..', installed: '.pi/agent/settings.json' },
  next: "Restart pi in the repository's root, and trust the project when it asks.",
  program: 'pi',
  answer: asJson,
}
