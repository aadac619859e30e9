// What `init` and `doctor` do and say about the project's other tools. test/hosts/other-hooks.spec.ts runs the real ones.

import { cpSync, mkdirSync, readlinkSync, symlinkSync } from 'node:fs'
import { expect, test } from 'vitest'
import { packageFile } from '../../src/host/package-files.js'
import { addLefthookEntry, removeLefthookEntry } from '../../src/install/lefthook.js'
import { sandbox } from '../support/project.js'
import { addHook, expectStopped, SUITE, unguarded } from './support.js'

const manifest = (more = {}) => ({
  'package.json': JSON.stringify({
    scripts: { test: 'vitest', lint: 'eslint src test', verify: 'npm run lint && npm test' },
    ...more,
  }),
})

test.each([
  ['.husky/pre-push', 'npm test', { '.husky/pre-push': '#!/bin/sh\nnpm run lint\nnpm test\n' }],
  ['.husky/pre-push', 'vitest run', { '.husky/pre-push': 'npx vitest run\r\n' }],
  ['lefthook.yml', 'npm run verify', { 'lefthook.yml': 'pre-push:\n  jobs:\n    - run: npm run verify\n' }],
  [
    '.pre-commit-config.yaml',
    'npm test',
    {
      '.pre-commit-config.yaml':
        'repos: [{ hooks: [{ entry: npm run verify }, { entry: npm test, stages: [pre-push] }] }]',
    },
  ],
  ['package.json', 'pnpm test', manifest({ 'simple-git-hooks': { 'pre-push': 'pnpm test' } })],
])('init and doctor say that %s runs the suite a second time, with %s', (file, command, files) => {
  const { work } = unguarded({ ...manifest(), ...files })
  for (const name of ['init', 'doctor']) {
    expect(work.guard([name])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining(`${file} runs the tests too ("${command}")`),
    })
  }
})

test('doctor warns of jj, and not of a hook that only lints', () => {
  const { work } = unguarded({ ...manifest(), '.husky/pre-push': 'npm run lint\n# npm test\n' })
  work.guard(['init'])
  work.write({ '.jj/repo/type': '' })
  const { status, stdout } = work.guard(['doctor'])
  expect([status, /jj is used here/.test(stdout), /twice/.test(stdout)]).toEqual([0, true, false])
})

test('init warns of a tarball that teammates would not get', () => {
  const { work } = unguarded({ '.gitignore': 'node_modules\n*.tgz\n' })
  const init = (path: string) => {
    work.write(manifest({ devDependencies: { 'push-guard': `file:${path}` } }))
    return work.guard(['init']).stdout
  }
  expect(init('../push-guard.tgz')).toContain('is outside the repository')
  work.write({ 'tools/push-guard.tgz': '' })
  work.must('sh', ['-c', /Run: (.*)/.exec(init('tools/push-guard.tgz'))?.[1] as string])
  expect(init('tools/push-guard.tgz')).not.toContain('Warning')
})

test("beside pre-commit, a person's linked script in our place keeps running, and uninstall puts it back", () => {
  const { box, work, remote } = unguarded({ ...SUITE, '.pre-commit-config.yaml': 'repos: []\n' })
  const config = work.read('.git/config')
  addHook(work, 'scripts/hook', 'echo "${0##*/}" >> "$HOME/log"')
  symlinkSync('../../scripts/hook', work.at('.git/hooks/pre-push').path)
  expect(work.guard(['init']).status).toBe(0)
  expect(work.run('git', ['config', 'core.hooksPath']).stdout).toBe('')
  work.commit('Good')
  work.push()
  expect(box.read('home/log')).toBe('pre-push\n')
  work.commit('Red', { broken: '' })
  work.git('worktree', 'add', '-q', '--detach', '../linked', 'HEAD~2')
  for (const from of [work, work.at('.git'), box.at('linked')]) expectStopped(from, remote)
  addHook(work, '.git/hooks/commit-msg', 'echo written over >> "$HOME/log"')
  work.commit('Puts our script back')
  work.git('switch', '-qc', 'ABC-1')
  expect(work.run('git', ['commit', '--allow-empty', '-m', 'No ticket']).stderr).toContain('[ABC-1] No ticket')
  expect(box.read('home/log')).toBe('pre-push\nwritten over\n')
  work.guard(['uninstall'])
  expect([readlinkSync(work.at('.git/hooks/pre-push').path), work.read('.git/config')]).toEqual([
    '../../scripts/hook',
    config,
  ])
})

function lefthookProject(file: string, text: string) {
  const box = sandbox()
  box.write({ [file]: text })
  return { box, repo: { cwd: box.path, gitDir: '', commonDir: '', bare: false } }
}

test.each([
  [
    'lefthook.yml',
    '# Hooks\npre-push:\n    parallel: true\n    commands:\n        # Ours\n        lint:\n            run: lint  # quick\n\nother: 1',
  ],
  ['.lefthook.yaml', '\ufeffpre-push:\r\n  jobs:\r\n  - run: lint\r\n'],
  ['lefthook.toml', '[pre-push.commands.lint]\nrun = "lint"'],
  [
    'lefthook.json',
    '{\n  "pre-push": {\n    "commands": {\n      "lint": {\n        "run": "lint"\n      }\n    }\n  }\n}\n',
  ],
])('%s gains our command once, and is as it was saved when that is removed', (file, text) => {
  const { box, repo } = lefthookProject(file, text)
  expect([addLefthookEntry(repo), addLefthookEntry(repo)]).toEqual([[expect.stringMatching(/^Added/)], []])
  removeLefthookEntry(repo)
  expect(box.read(file)).toBe(text)
})

test.each([
  ['pre-push: { commands: { lint: { run: lint } } }\n', /^Warning: add this/],
  ['pre-commit:\n  commands: &all\n    lint:\n      run: lint\npre-push:\n  commands: *all\n', /^Warning: add this/],
  ['pre-commit:\n  jobs:\n    - run: lint\n', /^$/],
])('a lefthook config that needs no command, or cannot safely take one, is left alone: %s', (text, said) => {
  const { box, repo } = lefthookProject('lefthook.yml', text)
  expect(addLefthookEntry(repo).join()).toMatch(said)
  expect(box.read('lefthook.yml')).toBe(text)
})

test('a copy that was never built says so, from its bin and from a hook', () => {
  const { box, work, remote } = unguarded()
  work.guard(['init'])
  work.commit('Unchecked')
  work.write({ node_modules: null })
  for (const [copy, fix] of [
    [box.at('source').path, 'npm install in'],
    [work.at('node_modules/push-guard').path, 'npm pack'],
  ]) {
    mkdirSync(copy, { recursive: true })
    cpSync(packageFile('scripts/bin'), `${copy}/scripts/bin`, { recursive: true })
    const { status, stderr } = work.run(process.execPath, [`${copy}/scripts/bin/guard.js`, 'init'])
    expect([status, stderr]).toEqual([3, expect.stringMatching(new RegExp(`without its build.\n.*${fix}`))])
  }
  expect(work.push().stderr).toContain('without its build')
  expect(remote.tip('main')).not.toBe(work.tip('HEAD'))
})

test('init and uninstall change nothing in package.json but their script', () => {
  const rest = '\t"files": ["a", "b"],\r\n\t"config": { "10": 1.0, "2": 12345678901234567890, "s": "\\u00e9" }\r\n}'
  const text = `\ufeff{\r\n\t"scripts": {\r\n\t\t"test": "true"\r\n\t},\r\n${rest}`
  const { work } = unguarded({ 'package.json': text })
  work.guard(['init'])
  expect(work.read('package.json')).toContain(`init --prepare || exit 0"\r\n\t},\r\n${rest}`)
  work.guard(['uninstall'])
  expect(work.read('package.json')).toBe(text)
})

test('uninstall leaves the check on pull requests, and says how to end it', () => {
  const { work } = unguarded()
  work.guard(['init', '--ci', 'github'])
  expect(work.guard(['uninstall']).stdout).toMatch(/stop requiring push-guard .*workflows\/push-guard\.yml/)
  expect(work.read('.github/workflows/push-guard.yml')).toContain('jobs:')
})
