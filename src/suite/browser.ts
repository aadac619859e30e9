// Playwright without its browser fails every test in turn, after starting the project's servers. That is seen beforehand.

import { spawnSync } from 'node:child_process'
import { join, posix } from 'node:path'
import { GuardError } from '../core/error.js'
import { runnerCall } from '../project/runners/call.js'
import type { Subject } from './job.js'

/** Settings with which Playwright starts a browser that it did not install. */
const OTHER_BROWSER = /^[^/\n]*\b(?:channel|executablePath|connectOptions)\b/m
const USES_BROWSER = /\(\s*\{[^}]*\b(?:page|browser|context)\b/
const IS_MISSING = 3
const QUESTION = `
  const { existsSync } = require('fs')
  const { chromium, firefox, webkit } = require('@playwright/test')
  const folders = [chromium, firefox, webkit].map((one) => one.executablePath().replace(/(-\\d+)[\\\\/](?!.*-\\d+[\\\\/]).*/, '$1'))
  folders.push(folders[0].replace(/chromium(-\\d+)$/, 'chromium_headless_shell$1'))
  process.exit(folders.some((folder) => existsSync(folder)) ? 0 : ${IS_MISSING})`

export function browserAdvice({ suite }: Subject): string {
  const leaveOut = suite.isNamed
    ? `take "${suite.name}" out of the suites setting, or give it another "run" command`
    : 'name the other tests in the test or the suites setting'
  return `Install the browser (for Playwright: npx playwright install). To leave these tests to CI, ${leaveOut}.`
}

export function requireBrowser(subject: Subject, root: string, env: NodeJS.ProcessEnv): void {
  const { suite, files } = subject
  const call = suite.starts.find(({ words }) => runnerCall(words)?.runner.name === 'playwright')
  const installsIt = suite.starts.some(({ words }) => words.join(' ').includes('playwright install'))
  if (!call || installsIt || env['PW_TEST_CONNECT_WS_ENDPOINT']) return
  const paths = files
    .list(call.folder)
    .filter((path) => /\.(?:spec|test|setup)\.[cm]?[jt]sx?$|playwright[^/]*\.config\./.test(path))
  const texts = [...files.read(paths)]
  const hasOwnBrowser = texts.some(
    ([path, text]) => posix.basename(path).includes('.config.') && OTHER_BROWSER.test(text),
  )
  if (hasOwnBrowser || !texts.some(([, text]) => USES_BROWSER.test(text))) return
  const { status } = spawnSync(process.execPath, ['-e', QUESTION], {
    cwd: join(root, call.folder),
    env,
    stdio: 'ignore',
  })
  if (status === IS_MISSING)
    throw new GuardError("Playwright's browser is not installed on this machine", browserAdvice(subject))
}
