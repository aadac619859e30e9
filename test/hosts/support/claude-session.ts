// The plugin, installed from a fresh clone as a user would, and sessions of Claude Code that have it.

import { cpSync, existsSync, symlinkSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
import { expect, onTestFinished } from 'vitest'
import { registryEnvironment } from '../../../scripts/sandbox/environment.js'
import { Folder, type Sandbox } from '../../../scripts/sandbox/sandbox.js'
import { packageFile } from '../../../src/host/package-files.js'
import { newInput, startAnthropicApi } from './anthropic-api.js'
import { setUpClaudeCode } from './claude-code.js'
import { openScreen } from './screen.js'

const SETTINGS = 'home/.claude/settings.json'
const ASK_FOR_NOTHING_ELSE = ['--permission-mode', 'manual']

/** What a commit of this working tree would hold, as a repository in `box`. */
export function copyOfRepository(box: Sandbox) {
  const copy = box.at('push-guard.git')
  const listed = ['-c', 'safe.directory=*', 'ls-files', '-z', '--cached', '--others', '--exclude-standard']
  for (const file of new Folder(packageFile(), box.env).git(...listed).split('\0')) {
    if (file && existsSync(packageFile(file))) cpSync(packageFile(file), copy.at(file).path)
  }
  copy.git('init', '-q')
  copy.commit('All of it')
  return copy
}

export async function installPlugin(box: Sandbox, from: 'url' | 'folder' = 'url') {
  const api = await startAnthropicApi()
  setUpClaudeCode(box, api.url)
  const { path } = copyOfRepository(box)
  // Claude Code takes no file: URL, so git is told where this one leads.
  const url = `${api.url}/push-guard.git`
  box.git('config', '--global', `url.${pathToFileURL(path).href}.insteadOf`, url)
  const ran = await box.start(
    'claude',
    ['plugin', 'install', 'push-guard', '--marketplace', from === 'url' ? url : path],
    {
      env: registryEnvironment(),
    },
  )
  api.close()
  expect(ran.status, ran.output).toBe(0)
}

/** Claude Code in `folder` of `box`, with the plugin that was installed in `installed`. */
export async function claudeSession(
  installed: Sandbox,
  box: Sandbox,
  folder: Folder,
  options: object = {},
  script?: Parameters<typeof startAnthropicApi>[0],
) {
  const api = await startAnthropicApi(script)
  onTestFinished(() => api.close())
  setUpClaudeCode(box, api.url, [folder.path, box.at('work').path])
  symlinkSync(installed.at('home/.claude/plugins').path, box.at('home/.claude/plugins').path)
  const pluginConfigs = { 'push-guard@push-guard': { options: { lowMemoryGb: 0, lowDiskGb: 0, ...options } } }
  box.write({ [SETTINGS]: JSON.stringify({ ...JSON.parse(installed.read(SETTINGS)), pluginConfigs }) })

  const turns = () => api.requests.filter(({ tools }) => tools?.length)
  const lastTold = () => newInput(turns().at(-1)!)
  const headless = (prompt: string, ...more: string[]) =>
    folder.start('claude', ['-p', prompt, ...ASK_FOR_NOTHING_ELSE, ...more])
  return {
    turns,
    headless,
    /** Has the model make one tool call in `claude -p`, and returns what it was told in answer. */
    async order(prompt: string, ...more: string[]) {
      expect(await headless(prompt, ...more)).toMatchObject({ status: 0 })
      return lastTold()
    },
    async open(size?: { columns: number; rows: number }) {
      const screen = openScreen(box, folder, ['claude', ...ASK_FOR_NOTHING_ELSE], size)
      await screen.shows('manual mode on')
      /** The same on the screen, for a shell line. */
      const run = async (line: string) => {
        const before = turns().length
        await screen.type(`Run: ${line}`)
        await expect.poll(() => turns().length, { timeout: 180_000 }).toBe(before + 2)
        await screen.hides('esc to interrupt')
        return lastTold()
      }
      return { ...screen, run }
    },
  }
}
