// The guard beside real pre-commit, lefthook, simple-git-hooks and Git LFS, on conda-forge's git.

import { existsSync, renameSync } from 'node:fs'
import { delimiter } from 'node:path'
import { describe, expect, test } from 'vitest'
import type { Folder, Project } from '../../scripts/sandbox/sandbox.js'
import { addHook, expectStopped, SUITE, unguarded } from '../install/support.js'
import { fromCondaForge, fromNpm } from './support/install.js'

function withTools(files = {}) {
  const made = unguarded({ ...SUITE, ...files })
  const programs = [
    fromCondaForge('git', ['git', 'git-lfs', 'pre-commit']),
    fromNpm('hook-managers', ['lefthook@2', 'simple-git-hooks@2']),
  ]
  made.box.env.PATH = [...programs, made.box.env.PATH].join(delimiter)
  return made
}

const HOOKS = ['pre-commit', 'commit-msg', 'pre-push']
const log = (hook: string) => `echo ${hook} >> "$HOME/log"`

const PRE_COMMIT = {
  default_install_hook_types: HOOKS,
  repos: [
    {
      repo: 'local',
      hooks: HOOKS.map((id) => ({
        id,
        name: id,
        entry: `sh -c '${log(id)}'`,
        language: 'system',
        stages: [id],
        always_run: true,
      })),
    },
  ],
}

const MANAGERS = {
  'pre-commit': { files: { '.pre-commit-config.yaml': JSON.stringify(PRE_COMMIT) }, install: ['install'] },
  lefthook: {
    files: { 'lefthook.yml': HOOKS.map((hook) => `${hook}:\n  jobs:\n    - run: ${log(hook)}\n`).join('') },
    install: ['install'],
  },
  'simple-git-hooks': {
    files: {
      'package.json': JSON.stringify({
        'simple-git-hooks': Object.fromEntries(HOOKS.map((hook) => [hook, log(hook)])),
      }),
    },
    install: [],
  },
}

/** One commit and one push, in which each of the tool's hooks and the guard run once. */
function expectBothWork({ box, remote }: Project, work: Folder, branch: string) {
  work.git('switch', '-qc', branch, 'origin/main')
  work.write({ file: branch })
  work.git('add', 'file')
  expect(work.run('git', ['commit', '-m', 'No ticket']).output).toContain(`[${branch}] No ticket`)
  box.write({ 'home/log': '' })
  work.git('commit', '-m', `[${branch}] Good`)
  expect(work.push().output.match(/✓ tests/g)).toHaveLength(1)
  expect(box.read('home/log')).toBe(`${HOOKS.join('\n')}\n`)
  expect(remote.tip(branch)).toBe(work.tip('HEAD'))
  work.commit(`[${branch}] Red`, { broken: '' })
  expectStopped(work, remote, branch)
}

describe.each(Object.entries(MANAGERS))('beside %s', (tool, { files, install }) => {
  function adopt({ work }: Project) {
    expect(work.guard(['init'])).toMatchObject({ status: 0, stdout: expect.stringContaining(`hooks of ${tool}`) })
    work.commit('Adopt')
    work.publish()
  }

  test('both keep working, in a linked worktree, and after the tool is installed again', () => {
    const made = withTools(files)
    const { box, work, remote } = made
    work.must(tool, install)
    adopt(made)
    expectBothWork(made, work, 'ABC-1')
    work.git('worktree', 'add', '-q', '--detach', '../linked')

    work.must(tool, install)
    expect(work.guard(['doctor']).stdout).not.toContain('✗')
    expectStopped(work, remote, 'ABC-1')
    expectBothWork(made, box.at('linked'), 'ABC-2')
  })

  test('the tool can be installed after the guard, and still works when the guard has gone', () => {
    const made = withTools(files)
    const { box, work, remote } = made
    adopt(made)
    work.must(tool, install)
    expectBothWork(made, work, 'ABC-1')
    work.guard(['uninstall'])
    for (const [name, text] of Object.entries(files)) expect(work.read(name)).toBe(text)
    box.write({ 'home/log': '' })
    work.git('commit', '-qam', 'Drop the guard')
    work.push()
    expect([remote.tip('ABC-1'), box.read('home/log')]).toEqual([work.tip('HEAD'), `${HOOKS.join('\n')}\n`])
  })
})

test('a lefthook config that calls guard hook by itself goes on alone', () => {
  const run = 'node node_modules/push-guard/dist/guard.js hook'
  const { work, remote } = withTools({
    'lefthook.yml': `commit-msg:\n  commands:\n    push-guard:\n      run: ${run} commit-msg {0}
pre-push:\n  commands:\n    push-guard:\n      run: ${run} pre-push {0} {files}\n      files: echo lefthook.yml\n      use_stdin: true\n`,
  })
  expect(work.guard(['init']).stderr).toContain('lefthook install')
  work.must('lefthook', ['install'])
  expect(work.guard(['init']).stdout).toContain('already runs through lefthook')
  work.commit('Red', { broken: '' })
  expectStopped(work, remote)
})

describe('Git LFS uploads for a good push, and nothing for a stopped one', () => {
  const SET_UPS: Record<string, (work: Folder) => unknown> = {
    'adopted before the guard': (work) => [work.git('lfs', 'install'), work.guard(['init'])],
    'adopted after the guard': (work) => [work.guard(['init']), work.run('git', ['lfs', 'install'])],
    'installed with --force': (work) => [work.guard(['init']), work.git('lfs', 'install', '--force')],
    'beside pre-commit': (work) => {
      work.write({ '.pre-commit-config.yaml': 'repos: []\n' })
      work.git('lfs', 'install')
      work.guard(['init'])
    },
  }

  test.each(Object.entries(SET_UPS))('%s', (_, setUp) => {
    const { box, work, remote } = withTools()
    work.git('remote', 'set-url', 'origin', `file://${remote.path}`)
    setUp(work)
    work.git('lfs', 'track', '*.bin')
    work.commit('Red', { 'picture.bin': 'pixels', broken: '' })
    expectStopped(work, remote)
    expect(existsSync(`${remote.path}/lfs/objects`)).toBe(false)
    work.commit('Good', { broken: null })
    work.push()
    box.git('clone', '-q', `file://${remote.path}`, 'mate')
    expect(box.read('mate/picture.bin')).toBe('pixels')
  })
})

test('on the newest git too, the hooks outlast a move, a sparse checkout and another core.hooksPath', () => {
  const { box, work, remote } = withTools()
  work.guard(['init'])
  work.commit('Red', { broken: '', 'test/a': '' })
  work.git('sparse-checkout', 'set', 'test')
  addHook(work, 'tools/pre-push', 'true')
  work.git('config', 'core.hooksPath', 'tools')
  renameSync(work.path, box.at('moved').path)
  for (const from of ['moved', 'moved/.git']) expectStopped(box.at(from), remote)
})
