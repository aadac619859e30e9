import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'jsonc-parser'
import { describe, expect, test } from 'vitest'
import { findAgent } from '../../src/agents/index.js'
import { openRepo } from '../../src/git/repo.js'
import { addAgentHook, removeAgentHooks, SETUP_AGENTS } from '../../src/install/agents/setup.js'
import { sandbox } from '../support/project.js'

const GEMINI = '.gemini/settings.json'
const theirs = { matcher: 'run_shell_command', hooks: [{ type: 'command', command: './audit.sh' }] }
const settings = { ui: { theme: 'dark' }, hooks: { BeforeTool: [theirs] } }

function repository(files = {}) {
  const work = sandbox()
  work.git('init', '-q')
  work.write(files)
  return { work, repo: openRepo(work.path) }
}

test.each(SETUP_AGENTS)('%s: adding twice adds once, and removing leaves nothing behind', (agent) => {
  const { work, repo } = repository({ 'node_modules/push-guard/package.json': '{}' })
  const { file } = findAgent(agent)
  expect(addAgentHook(repo, 'web app', agent).join()).toContain(`added the guard to ${file}`)
  const once = work.read(file)
  expect(file.endsWith('.json') ? JSON.stringify(JSON.parse(once)) : once).not.toContain('npx')
  expect(addAgentHook(repo, 'web app', agent).join()).toContain('already')
  expect(work.read(file)).toBe(once)
  expect(removeAgentHooks(repo)).toHaveLength(1)
  expect(existsSync(join(work.path, file.split('/')[0]))).toBe(false)
})

describe('a settings file as users save it', () => {
  const pretty = `${JSON.stringify(settings, null, 2)}\n`
  test.each([
    ['two spaces', pretty],
    ['tabs', JSON.stringify(settings, null, '\t')],
    ['four spaces and CRLF', JSON.stringify(settings, null, 4).replaceAll('\n', '\r\n')],
    ['comments', pretty.replace('  "hooks"', '  // our audit\n  "hooks"').replace('"dark"', '"dark" /* at night */')],
    ['no hooks yet', '{\n  "ui": {\n    "theme": "dark"\n  }\n}\n'],
  ])('%s: is the same again after the removal', (_, text) => {
    const { work, repo } = repository({ [GEMINI]: text })
    addAgentHook(repo, '', 'gemini')
    const added = work.read(GEMINI)
    expect(parse(added).hooks.BeforeTool.at(-1).hooks[0].command).toContain('gate --agent gemini')
    expect(/(?<!\r)\n/.test(added)).toBe(!text.includes('\r'))
    removeAgentHooks(repo)
    expect(work.read(GEMINI)).toBe(text)
  })

  test.each([
    ['one line', JSON.stringify(settings)],
    ['a byte-order mark', `\ufeff${pretty}`],
    ['a trailing comma', pretty.replace('}\n    ]', '},\n    ]')],
    ['a comment at the end of the list', pretty.replace('}\n    ]', '} // keep, "always"\n    ]')],
  ])('%s: keeps its content', (_, text) => {
    const { work, repo } = repository({ [GEMINI]: text })
    addAgentHook(repo, '', 'gemini')
    expect(parse(work.read(GEMINI)).hooks.BeforeTool).toEqual([theirs, expect.anything()])
    removeAgentHooks(repo)
    const errors = []
    expect(parse(work.read(GEMINI), errors, { allowTrailingComma: true })).toEqual(settings)
    expect(errors).toEqual([])
    expect(work.read(GEMINI).includes('// keep')).toBe(text.includes('// keep'))
  })

  test.each([
    ['{\n  "ui": {\n  "x" 1 }\n}', 'line 3 is not valid JSON'],
    ['[]', 'its content must be an object'],
    ['{ "hooks": null }', '"hooks" must be an object'],
    ['{ "hooks": { "BeforeTool": {} } }', '"hooks.BeforeTool" must be a list'],
  ])('%j is named and left alone', (text, problem) => {
    const { work, repo } = repository({ [GEMINI]: text })
    expect(() => addAgentHook(repo, '', 'gemini')).toThrow(`${GEMINI}: ${problem}`)
    expect(work.read(GEMINI)).toBe(text)
  })
})

test("a hook that was moved into the user's group goes without taking theirs", () => {
  const own = { type: 'command', command: 'sh githooks/push-guard.sh cli gate --agent gemini || exit 2' }
  const shared = { hooks: { BeforeTool: [{ ...theirs, hooks: [own, ...theirs.hooks] }] } }
  const { work, repo } = repository({ [GEMINI]: JSON.stringify(shared) })
  removeAgentHooks(repo)
  expect(JSON.parse(work.read(GEMINI))).toEqual({ hooks: settings.hooks })
})

test('after the package moved, the old hook is replaced', () => {
  const { work, repo } = repository()
  addAgentHook(repo, '', 'cursor')
  addAgentHook(repo, 'client', 'cursor')
  const moved = [expect.objectContaining({ command: expect.stringContaining('client/githooks') })]
  expect(JSON.parse(work.read('.cursor/hooks.json'))).toEqual({
    version: 1,
    hooks: { beforeShellExecution: moved, sessionStart: moved, beforeSubmitPrompt: moved, stop: moved },
  })
})

test('a mistyped agent gets the nearest name', () => {
  expect(() => addAgentHook(repository().repo, '', 'gemni')).toThrow('the nearest is "gemini"')
})
