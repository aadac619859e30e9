import { describe, expect, test } from 'vitest'
import { AGENT_NAMES, AGENTS, findAgent } from '../../src/agents/index.js'
import { judgeCall } from '../../src/gate/judge.js'
import { readToolCall } from '../../src/gate/request.js'
import { agentIn } from '../../src/host/agent.js'
import { hookCommand } from '../../src/project/agents/hook-command.js'
import { couldBeGuardFile } from '../../src/shell/matters.js'
import { bash, lines, outcome, sharedProject } from '../gate/support.js'
import { project } from '../support/project.js'

const GEMINI = '.gemini/settings.json'
const everyAgent = AGENT_NAMES.flatMap((name) => ['--agent', name])

describe('the gate', () => {
  const shared = sharedProject({}, ({ work }) => {
    work.write({ [GEMINI]: '{\n  // ours\n  "ui": { "theme": "dark" }\n}\n' })
    work.guard(['init', ...everyAgent])
  })
  async function allows(tool_name, tool_input) {
    const call = readToolCall(JSON.stringify({ cwd: shared.work.path, tool_name, tool_input }))
    return (await judgeCall(call, { agent: 'gemini' })).allow
  }

  test.each(AGENTS.map(({ file }) => file))('refuses to empty or remove %s', async (file) => {
    expect(couldBeGuardFile(file)).toBe(true)
    expect(await allows('write_file', { file_path: file, content: '{}' })).toBe(false)
    expect(await allows('apply_patch', { command: `*** Begin Patch\n*** Delete File: ${file}\n` })).toBe(false)
    expect(await outcome(shared.work, `echo '{}' > ${file}`)).toBe('block bypass')
  })

  test.each(lines`
    rm -rf .gemini
    echo '{"turnEnd": false}' > push-guard.json
    echo '{}' | npx guard turn start --agent gemini
    git rm -r .github
    mv .codex .codex.off
    jq 'del(.hooks)' .claude/settings.json > t && mv t .claude/settings.json
    echo '{"disableAllHooks": true}' > .claude/settings.local.json
    printf '[features]\nhooks = false\n' >> ~/.codex/config.toml
  `)('refuses %s', async (line) => expect(await outcome(shared.work, line)).toBe('block bypass'))

  test('refuses an edit of turnEnd, and passes others to the same file', async () => {
    expect(await allows('write_file', { file_path: 'package.json', content: '{"push-guard":{"turnEnd":0}}' })).toBe(
      false,
    )
    expect(await allows('write_file', { file_path: 'push-guard.json', content: '{"testTimeout":9}' })).toBe(true)
  })

  test.each(lines`
    cat .gemini/settings.json && cp .gemini/settings.json /tmp/
    echo '{"model": "opus"}' > .claude/settings.local.json
    rm -rf .claude/commands .github/workflows
    npx guard init --agent gemini
  `)('passes %s', async (line) => expect(await outcome(shared.work, line)).toBe(''))

  test.each([
    ['"dark"', '"light"', true],
    ['3600000\n          }\n        ]\n      }\n    ]\n  }', '7200000}]}]}', true],
    ['3600000\n          }\n        ]\n      }\n    ]\n  }', '1}]}]}', false],
    ['AfterAgent', 'Notification', false],
    ['turn start', 'turn session', false],
    ['run_shell_command|', '', false],
    ['"ui"', '"hooksConfig": { "disabled": ["push-guard"] }, "ui"', false],
    ['"dark"', '"dark",,', false],
    ['text that only a loose match would find', '', false],
  ])('replacing %s with %s passes: %s', async (old_string, new_string, passes) => {
    expect(await allows('replace', { file_path: GEMINI, old_string, new_string })).toBe(passes)
  })
})

test('a push that takes an entry out is held, and one that changes other settings lands', () => {
  const { work, remote } = project({ 'push-guard.json': '{ "test": false }' })
  work.guard(['init', ...everyAgent])
  work.commit('Guard the agents')
  expect(work.push().status).toBe(0)
  const published = work.commit('Pick a theme', {
    [GEMINI]: JSON.stringify({ ui: {}, ...JSON.parse(work.read(GEMINI)) }),
  })
  expect(work.push().status).toBe(0)

  const files = AGENTS.map(({ file }) => file)
  work.commit('Tidy up', { ...Object.fromEntries(files.map((file) => [file, null])), [GEMINI]: '{}' })
  expect(work.push().status).not.toBe(0)
  expect(remote.tip('main')).toBe(published)
  const { findings } = JSON.parse(work.guard(['check', '--json']).stdout)
  expect(findings.map(({ kind, file }) => `${kind} ${file}`).toSorted()).toEqual(
    files.map((file) => `hook changed ${file}`).toSorted(),
  )
})

test('an entry that cannot refuse under PowerShell stops every call, until init renews it without a hold', () => {
  const file = '.claude/settings.json'
  const command = 'sh "${CLAUDE_PROJECT_DIR:-.}"/githooks/push-guard.sh cli gate --agent claude || exit 2'
  const { work } = project({ [file]: JSON.stringify({ hooks: { PreToolUse: [{ hooks: [{ command }] }] } }) })
  expect(work.run('sh', ['-c', command], { input: bash(work, 'ls') })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('guard init --agent claude'),
  })
  expect(work.guard(['doctor', '--agent', 'claude']).status).toBe(1)

  work.guard(['init', '--agent', 'claude'])
  expect(work.read(file).match(/cli gate/g)).toHaveLength(1)
  work.commit('Renew the hook')
  expect(work.push().status).toBe(0)
})

test('a new entry finds a project in an awkward folder, from anywhere in a linked worktree', () => {
  const { work } = project({ 'src/app.js': '' })
  work.must('mkdir', ["Ann's app (2)"])
  work.git('mv', 'githooks', "Ann's app (2)/.guard-hooks")
  work.commit('Move')
  work.git('worktree', 'add', '-q', '../linked')
  work.write({ '.git/push-guard-hooks/push-guard.sh': null })
  const inside = work.at('../linked/src')
  const input = bash(inside, 'npx guard allow')
  const { status, stdout } = inside.run('sh', ['-c', hookCommand(findAgent('codex'), 'tool', "Ann's app (2)")], {
    input,
  })
  expect([status, JSON.parse(stdout).hookSpecificOutput]).toMatchObject([
    0,
    { permissionDecision: 'deny', permissionDecisionReason: expect.stringContaining('only a person') },
  ])
})

test.each(['CLINE_ACTIVE', 'AUGMENT_AGENT', 'ANTIGRAVITY_AGENT', 'OPENCLAW_SHELL'])('%s marks an agent', (name) => {
  expect(agentIn({ [name]: 'true' })).toBe(name.split('_')[0].toLowerCase())
})

test.each(['claude', 'codex'])(
  "%s's entry still judges once the agent has checked out a commit from before the guard",
  (name) => {
    const { work } = project({ 'package.json': '{}' })
    work.guard(['init', '--agent', name])
    const { file } = findAgent(name)
    const { command } = JSON.parse(work.read(file)).hooks.PreToolUse[0].hooks[0]
    work.write({ githooks: null, node_modules: null })
    const ask = (line) => work.run('sh', ['-c', command], { input: bash(work, line) })
    expect(ask('git switch main')).toMatchObject({ status: 0, output: '' })
    expect(ask('git push --no-verify')).toMatchObject({ status: 0, stdout: expect.stringContaining('"deny"') })
  },
)
