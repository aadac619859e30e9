import type { Runner } from './runner.js'

export const tap: Runner = {
  name: 'tap',
  language: 'JavaScript',
  calls: ['tap'],
  settingsFiles: [{ path: 'package.json', about: /^tap\./ }],
}
