import type { Runner } from './runner.js'

export const rspec: Runner = {
  name: 'rspec',
  language: 'Ruby',
  calls: ['rspec'],
  plainRuns: ['rspec'],
  flags: { cosmetic: ['--format=', '-f=', '--order=', '--out='], stricter: ['--warnings'], looser: ['--tag='] },
  settingsFiles: [{ path: '.rspec', format: 'arguments' }],
  usualFiles: ['.rspec'],
  keys: { excludes: ['exclude_pattern'] },
  searchesEverywhere: true,
  filters: ['--tag', 'filter_run*'],
  filterFiles: ['spec/spec_helper.rb'],
  runtime: 'ruby',
}
