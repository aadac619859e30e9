import type { Runner } from './runner.js'

export const rake: Runner = {
  name: 'rake',
  language: 'Ruby',
  calls: ['rake'],
  settingsFiles: [{ path: 'Rakefile', format: 'blocks', about: /test|spec/ }],
  usualFiles: ['Rakefile'],
  keys: { cosmetic: ['warning'], includes: ['pattern', 'test_files'] },
  runtime: 'ruby',
}
