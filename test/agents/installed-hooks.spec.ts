import { describe, expect, test } from 'vitest'
import { findAgent } from '../../src/agents/index.js'
import { hookCommand } from '../../src/project/agents/hook-command.js'
import { bash } from '../gate/support.js'
import { project } from '../support/project.js'

describe.each(['claude', 'codex', 'copilot', 'cursor', 'gemini'])('%s', (name) => {
  test('doctor tries the hook that init adds, which refuses everything once the guard is gone', () => {
    const { work } = project({ 'push-guard.json': '{ "test": false }' })
    const doctor = () => work.guard(['doctor', '--agent', name])
    expect(doctor().output).toContain(`init --agent ${name}`)
    expect(work.guard(['init', '--agent', name]).status).toBe(0)
    expect(doctor().output).toMatch(/passed a harmless command and refused one[^]*saw a turn start and end/)

    const input = bash(work, 'git push')
    const hook = (moment = 'tool') => work.run('sh', ['-c', hookCommand(findAgent(name), moment, '')], { input })
    work.write({ node_modules: null, '.git/push-guard/cli': null, '.git/push-guard-hooks/package': null })
    expect(hook()).toMatchObject({ status: 2, stderr: expect.stringContaining('not installed') })
    // Exit 2 would hold the turn for ever.
    expect(hook('end')).toMatchObject({ status: 1, stderr: expect.stringContaining('not installed') })
    expect(doctor().output).toContain('the hook refuses every command')
    work.write({ githooks: null })
    expect(hook().status).toBe(2)
  })
})

test('doctor sees hooks that are switched off, and a file that the agent cannot read', () => {
  const { work } = project()
  work.guard(['init', '--agent', 'claude'])
  const doctor = () => work.guard(['doctor', '--agent', 'claude']).output
  work.write({ '.claude/settings.local.json': '{ "disableAllHooks": true }' })
  expect(doctor()).toContain('"disableAllHooks" turns all hooks off')
  work.write({ '.claude/settings.json': `// ours\n${work.read('.claude/settings.json')}` })
  expect(doctor()).toContain('cannot read line 1')
})

test("doctor fails on entries that miss a tool or the turn, and init renews them beside the user's own", () => {
  const { work } = project({ 'push-guard.json': '{ "test": false }' })
  const [file, doctor] = ['.claude/settings.json', () => work.guard(['doctor', '--agent', 'claude'])]
  work.guard(['init', '--agent', 'claude'])
  const { PreToolUse } = JSON.parse(work.read(file).replace('PowerShell|', '')).hooks
  work.commit('Guard', {
    [file]: JSON.stringify({ hooks: { PreToolUse, Stop: [{ hooks: [{ command: 'say done' }] }] } }),
  })
  work.publish()
  expect(doctor()).toMatchObject({ status: 1, stdout: expect.stringContaining('does not see PowerShell') })

  expect(work.guard(['init', '--agent', 'claude']).stdout).toContain('without asking')
  expect([doctor().status, work.read(file)]).toEqual([0, expect.stringContaining('say done')])
  work.commit('Renew')
  expect(work.push().status).toBe(0)
})

test('doctor needs no shell on the PATH', () => {
  const { box, work } = project({ 'push-guard.json': '{ "test": false }' })
  work.guard(['init', '--agent', 'cursor'])
  // As Git for Windows does, this git brings the shell along for what it starts.
  box.write({ 'bin/git': `#!/bin/sh\nPATH='${box.env.PATH}' exec git "$@"\n` })
  box.must('chmod', ['+x', 'bin/git'])
  const { stdout } = work.guard(['doctor', '--agent', 'cursor'], { env: { PATH: box.at('bin').path } })
  expect(stdout).toMatch(/✓ the hook passed a harmless command[^]*✓ the hooks saw a turn/)
})

test('uninstall takes the hook out', () => {
  const { work } = project({ '.gemini/settings.json': '{\n  "ui": {}\n}\n' })
  work.guard(['init', '--agent', 'gemini'])
  expect(work.guard(['uninstall']).status).toBe(0)
  expect(work.read('.gemini/settings.json')).toBe('{\n  "ui": {}\n}\n')
})
