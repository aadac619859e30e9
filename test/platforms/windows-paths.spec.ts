// The logic of paths, with Node's rules for Windows. Nothing here shows that the guard runs there.

import { afterAll, expect, test, vi } from 'vitest'
import { isInside, nearestBelow } from '../../src/host/files.js'
import { configFiles } from '../../src/install/foothold/config.js'
import type { Installation } from '../../src/install/installation.js'
import { redirecting } from '../../src/project/ecosystems/python/redirect.js'

vi.mock('node:path', async (original) => (await original<typeof import('node:path')>()).win32)
const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32')
afterAll(() => platform.mockRestore())

const SHOP = String.raw`C:\Users\Ida\shop`

test.each([
  [String.raw`c:\users\ida\SHOP\src`, true],
  ['C:/Users/Ida/shop', true],
  [String.raw`C:\Users\Ida\shop-2`, false],
  [String.raw`D:\Users\Ida\shop\src`, false],
  [String.raw`\\server\share\shop`, false],
])('%s is inside the clone: %s', (path, isIn) => {
  expect(isInside(SHOP, path)).toBe(isIn)
})

test("a project's folder is named as git names it, whatever the case of the drive", () => {
  const from = String.raw`c:\Users\Ida\shop\apps\web\src`
  expect(nearestBelow(SHOP, from, (folder) => folder.endsWith('web'))).toBe('apps/web')
  expect(nearestBelow(SHOP, from, (folder) => folder.endsWith('Ida'))).toBe('')
})

test("git's settings get the foothold's path with slashes", () => {
  const installation = { repo: { commonDir: `${SHOP}\\.git` }, folder: '', hooks: 'githooks' } as Installation
  const files = configFiles(installation, 'husky')
  expect(files['here.config']).toContain('"C:/Users/Ida/shop/.git/push-guard-hooks"')
  expect(files['config']).toContain('"gitdir:C:/Users/Ida/shop/.git/"')
})

test.each([
  [
    String.raw`MAPPING = {'cart': 'C:\\Users\\Ida\\shop\\cart'}`,
    String.raw`MAPPING = {'cart': 'D:\\Cache\\shop\\cart'}`,
  ],
  [String.raw`c:\users\ida\shop\src`, String.raw`D:\Cache\shop\src`],
  ['{"url": "file:///C:/Users/Ida/shop"}', '{"url": "file:///D:/Cache/shop"}'],
  [String.raw`C:\Users\Ida\shop-tools`, String.raw`C:\Users\Ida\shop-tools`],
])('an editable install that says %s leads to the checkout', (text, redirected) => {
  expect(redirecting([[SHOP, String.raw`D:\Cache\shop`]])(text)).toBe(redirected)
})
