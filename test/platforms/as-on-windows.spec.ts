// The branches for Windows, taken on this system. Nothing here shows that the guard runs there.

import { chmodSync, existsSync } from 'node:fs'
import { afterAll, expect, test, vi } from 'vitest'
import { addPip, copyScripts } from '../../src/project/ecosystems/python/scripts.js'
import { runCommand } from '../../src/suite/process/command.js'
import { sandbox } from '../support/project.js'

const platform = vi.hoisted(() => vi.spyOn(process, 'platform', 'get').mockReturnValue('win32'))
afterAll(() => platform.mockRestore())

test('a command is run as the sh that it was read as', async () => {
  const { path, env } = sandbox()
  const line = String.raw`A='%PATH% "b" c\d'; printf %s "$A"; exit 4`
  const ended = await runCommand({ line, cwd: path, env, deadline: Infinity, onTick() {} })
  expect(ended).toMatchObject({ end: 4, output: String.raw`%PATH% "b" c\d` })
})

test("pytest and pip start the checkout's Python, and no launcher of the user's is copied as it is", () => {
  const box = sandbox()
  box.write({
    'user/Scripts/pytest.exe': `MZ #!C:\\user\\Scripts\\python.exe\nPK${'\0'.repeat(28)}__main__.py`,
    'user/Scripts/ruff.exe': 'MZ knows the name __main__.py',
    'own env/Scripts/python.exe': '#!/bin/sh\necho "own Python: $*"\n',
  })
  const scripts = box.at('own env/Scripts')
  chmodSync(scripts.at('python.exe').path, 0o755)
  addPip(box.at('own env').path)
  copyScripts(box.at('user/Scripts').path, box.at('user/Scripts/python.exe').path, box.at('own env').path, true)
  expect(scripts.must('sh', ['./pytest', '-q'])).toBe(`own Python: ${scripts.path}/pytest.pyz -q`)
  expect(scripts.must('sh', ['./pip', 'list'])).toContain('own Python: -m pip list')
  const has = (name: string) => existsSync(scripts.at(name).path)
  expect(['pytest.exe', 'pytest.cmd', 'ruff.exe'].map(has)).toEqual([false, true, true])
})
