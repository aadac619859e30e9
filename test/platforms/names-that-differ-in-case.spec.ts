// On macOS and Windows, `cart` and `Cart` are one file. CASE_BLIND_FOLDER may name such a file system on Linux.

import { mkdtempSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { project } from '../support/project.js'
import { settings } from '../support/shop.js'

const LISTING = "find lib -type f | sort | xargs grep -H ''"

test('the checkout has the names and the content of a fresh clone', () => {
  const { box, work } = project(settings({ test: `${LISTING} > "$HOME/seen"` }))
  const disk = mkdtempSync(join(process.env.CASE_BLIND_FOLDER ?? box.path, 'disk-'))
  onTestFinished(() => rmSync(disk, { recursive: true, force: true }))
  work.git('config', 'core.ignorecase', 'true')
  work.git('config', 'core.filemode', 'false')

  // Through the index, since the working tree may be unable to hold these.
  function expectFresh(files: Record<string, string>) {
    work.git('rm', '-rqf', '--cached', '--ignore-unmatch', 'lib')
    for (const [path, input] of Object.entries(files)) {
      const blob = work.must('git', ['hash-object', '-w', '--stdin'], { input: `${input}\n` })
      work.git('-c', 'core.ignorecase=false', 'update-index', '--add', '--cacheinfo', `100644,${blob},${path}`)
    }
    work.git('commit', '--no-verify', '-qm', 'Change')
    box.write({ 'home/seen': null })
    const { status, output } = work.push(undefined, { env: { XDG_CACHE_HOME: disk } })
    expect(status, output).toBe(0)
    const fresh = mkdtempSync(join(disk, 'fresh-'))
    box.git('clone', '-q', 'remote.git', fresh)
    expect(box.read('home/seen').trim()).toBe(box.must('sh', ['-c', `cd "$0" && ${LISTING}`, fresh]))
  }

  expectFresh({ 'lib/cart.js': '1', 'lib/tax/rate.js': '1', 'lib/tax/zone.js': '1' })
  expectFresh({ 'lib/Cart.js': '1', 'lib/tax/rate.js': '1', 'lib/tax/zone.js': '1' })
  expectFresh({ 'lib/Cart.js': '1', 'lib/Tax/rate.js': '1', 'lib/Tax/zone.js': '1' })
  expectFresh({ 'lib/Cart.js': '1', 'lib/cart.js': 'other', 'lib/a.js': '1' })
  expectFresh({ 'lib/Cart.js': '1', 'lib/cart.js': 'other', 'lib/a.js': '2' })
  expectFresh({ 'lib/Cart.js': '3', 'lib/cart.js': 'other', 'lib/a.js': '2' })
  expectFresh({ 'lib/Cart.js': '3', 'lib/a.js': '2' })
})
