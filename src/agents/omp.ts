import type { Agent } from './agent.js'
import { asJson } from './common.js'

export const omp: Agent = {
  name: 'omp',
  title: 'oh-my-pi',
  markers: ['OMPCODE'],
  file: '.omp/settings.json',
  setup: {
    kind: 'extension',
    list: ['extensions'],
    base: '.',
    installed: '.omp/plugins/node_modules/push-guard/package.json',
  },
  next: "Restart omp in the repository's root.",
  program: 'omp',
  hasNoTurnEnd: true,
  answer: asJson,
}
