// With HOLD_PICTURES set to a folder, the first test saves the page there, light and dark, narrow and wide.

import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import type { Folder } from '../../scripts/sandbox/sandbox.js'
import { onTerminal } from '../../scripts/sandbox/terminal.js'
import { maker } from '../secrets/made-up.js'
import { shellSuite } from '../suite/support/suite.js'
import { GUARD } from '../support/project.js'
import { personAllows, shop, tests } from '../support/shop.js'
import { startChromium } from './support/browser.js'

const WEB = [process.execPath, GUARD, 'allow', '--web']
const PICTURES = process.env.HOLD_PICTURES

let browser: Awaited<ReturnType<typeof startChromium>>
beforeAll(async () => void (browser = await startChromium()))
afterAll(() => browser?.close())

/** Stands in for the program that opens the browser, and hands the address on to Chromium. */
function opener(box: Folder) {
  box.write({ 'open.sh': 'printf %s "$1" > "$HOME/address"\n', 'home/address': '' })
  const address = () => vi.waitUntil(() => box.read('home/address'), { timeout: 120_000 })
  return { env: { BROWSER: `sh ${join(box.path, 'open.sh')}` }, address }
}

function heldFindings(work: Folder): { kind: string }[] {
  return JSON.parse(work.guard(['status', '--json']).stdout).holds[0]?.findings ?? []
}

/** A clone whose push is held for so many changed expectations, no two alike. */
function heldPrices(amount: number) {
  const prices = (more: number) =>
    tests(Object.fromEntries(Array.from({ length: amount }, (_, at) => [`fruit ${at}`, at + more])))
  const made = shop()
  made.work.commit('Price the fruit', { 'fruit.test.js': prices(100) })
  made.work.publish()
  const tip = made.work.commit('Weaken', { 'fruit.test.js': prices(200) })
  made.work.push()
  return { ...made, tip }
}

/** Opens the page that `start` serves, and waits until the browser could do without the server. */
async function opened<T>(box: Folder, start: (env: Record<string, string>) => T) {
  const { env, address } = opener(box)
  const session = start(env)
  const page = await browser.newPage()
  await page.goto(await address())
  await page.evaluate('navigator.serviceWorker.ready.then(() => true)')
  const press = (name: string) => page.getByRole('button', { name, exact: true }).click()
  const says = (name: string) => page.getByRole('heading', { name }).waitFor()
  return { page, session, press, says }
}

function allowOnPage({ box, work }: { box: Folder; work: Folder }, more = {}) {
  return opened(box, (env) => onTerminal(work, WEB, { env: { ...env, ...more } }))
}

function pushWithPage({ box, work }: { box: Folder; work: Folder }) {
  work.git('config', 'pushGuard.ask', 'browser')
  return opened(box, (env) => work.start('git', ['push', 'origin', 'HEAD'], { env }))
}

function heldCart() {
  const cases = (due: number, mark: string) => `import assert from 'node:assert'
import { test } from 'node:test'
import { total } from '../cart.mjs'

test('takes the discount off', () => {
  const due = total(200, 10)
  assert.equal(due, ${due})
})

test${mark}('never goes below zero', () => {
  assert.equal(total(0, 10), 0)
})
`
  const files = (due: number, mark: string, tick: string) => ({
    'cart.mjs': `export const total = (price, off) => price - (price * off) / ${due === 180 ? 100 : 200}\n`,
    'test/cart.test.mjs': cases(due, mark),
    'test/__snapshots__/receipt.test.js.snap': Array.from(
      { length: 325 },
      (_, at) => `exports[\`receipt ${at + 1}\`] = \`${tick} order ${at + 1} is paid\`;\n`,
    ).join('\n'),
  })
  const made = shellSuite('node --test test/*.mjs', files(180, '', '✔'), {
    hooks: true,
    settings: { testChanges: 'block' },
  })
  made.work.commit('Halve the discount', files(190, '.skip', '✓'))
  made.work.push()
  return made
}

test('a person reads a hold on the page, and approves one group by keyboard alone', async () => {
  const { box, work } = heldCart()
  const { env, address } = opener(box)
  const session = onTerminal(work, WEB, { env })
  const page = await browser.newPage()
  const problems: string[] = []
  page.on('console', (message: { text(): string }) => problems.push(message.text()))
  await page.goto(await address())
  await page.reload()

  expect(await page.locator('section > details > summary').allInnerTexts()).toEqual([
    expect.stringMatching(/expectation changed +old test fails/),
    expect.stringContaining('skip added'),
    expect.stringMatching(/snapshot changed +× 325/),
  ])
  const [old, now] = [page.locator('del').first(), page.locator('ins').first()]
  expect([await old.innerText(), await now.innerText()]).toEqual(['180', '190'])
  expect((await old.boundingBox()).y).toBe((await now.boundingBox()).y)
  expect(await page.locator('pre.fails').first().innerText()).toContain('fails on the new code: takes the discount off')
  for (const [colorScheme, width] of [
    ['light', 360],
    ['dark', 360],
    ['light', 900],
    ['dark', 1400],
  ] as const) {
    await page.emulateMedia({ colorScheme })
    await page.setViewportSize({ width, height: 740 })
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(width)
    if (PICTURES) await page.screenshot({ path: join(PICTURES, `${colorScheme}-${width}.png`) })
  }

  for (const key of ['Escape', 'Tab', 'Tab', 'Tab', 'Tab', 'Enter']) await page.keyboard.press(key)
  expect(await old.isVisible()).toBe(false)
  for (const key of ['Tab', 'Tab', 'Tab', 'Space', 'Escape', 'Enter']) await page.keyboard.press(key)
  await page.getByText('You approved 325 findings').waitFor()
  const { status, text: said } = await session
  expect([status, problems]).toEqual([1, []])
  expect(said).not.toContain('127.0.0.1')
  expect(heldFindings(work).map(({ kind }) => kind)).toEqual(['expectation changed', 'skip added'])
})

test("under ask browser a push without a terminal waits for the page, which shows the repository's text as text", async () => {
  const hostile = `</td></form><img src=x onerror=alert(1)><script>alert(2)</script><a href="/">&amp;`
  const { box, work, remote } = shop()
  const tip = work.commit('Weaken', {
    'price.test.js': tests({ apple: 1, pear: 2 }).replace(', 1)', `, '${hostile}')`),
  })
  work.git('config', 'pushGuard.ask', 'browser')

  async function pushAndPress(button: string) {
    const { env, address } = opener(box)
    const git = spawn('git', ['push', 'origin', 'HEAD'], { cwd: work.path, env: { ...work.env, ...env } })
    const [said, ended] = [text(git.stderr), once(git, 'close')]
    const [page, stranger] = [await browser.newPage(), await browser.newPage()]
    const requests: string[] = []
    page.on('request', (request: { url(): string }) => requests.push(request.url()))
    await page.goto(await address())
    expect(await page.locator('td.added').innerText()).toContain(hostile)
    expect(await page.locator('img, form script, a').count()).toBe(0)
    expect((await stranger.goto(await address())).status()).toBe(403)
    await page.getByRole('button', { name: button }).click()
    await ended
    const own = await address()
    expect(requests.filter((url) => !url.startsWith(own))).toEqual([])
    return said
  }

  expect(await pushAndPress('Keep it held')).toContain('If you meant this, approve it with')
  expect(remote.tip('main')).not.toBe(tip)
  await pushAndPress('Approve all')
  expect(remote.tip('main')).toBe(tip)
})

test('after a double click, Reload and Back still show the result, though the command has ended', async () => {
  const { page, session, says } = await allowOnPage(heldPrices(2))
  await page.getByRole('button', { name: 'Approve all' }).dblclick()
  expect((await session).status).toBe(0)
  await says('You approved 2 findings')
  await page.reload()
  await says('You approved 2 findings')
  await page.goto('about:blank')
  await page.goBack()
  await says('You approved 2 findings')
  expect(await page.locator('body').innerText()).toContain('Push again')
})

test('the page names its time limit, and says so once it has expired', async () => {
  const made = heldPrices(1)
  // The command's ten minutes pass when this file appears.
  made.box.write({
    'hurry.cjs': `const real = setTimeout
globalThis.setTimeout = (run, ms, ...args) => {
  if (ms !== 600000) return real(run, ms, ...args)
  return setInterval(() => require('fs').existsSync(__dirname + '/late') && run(...args), 100)
}`,
  })
  const { page, session, says } = await allowOnPage(made, { NODE_OPTIONS: `-r ${made.box.at('hurry.cjs').path}` })
  expect(await page.locator('form').innerText()).toMatch(/expires after 10 minutes, at \d\d:\d\d/)
  made.box.write({ late: '' })
  expect((await session).text).toContain('No answer came in 10 minutes')
  await says('This page has expired')
  await page.reload()
  await says('This page has expired')
  expect(await page.locator('body').innerText()).toContain('guard allow --web')
})

test('a page whose push was interrupted takes no answer', async () => {
  const { page, session, says } = await pushWithPage(heldPrices(1))
  process.kill(-session.pid, 'SIGINT')
  await says('This page has expired')
  await page.reload()
  await says('This page has expired')
})

test('with 30 groups no slip sends an answer, ticks last, and the buttons are one key away', async () => {
  const made = heldPrices(30)
  const { page, session, press, says } = await allowOnPage(made)
  const ticked = () => page.locator(':checked').count()
  await press('Approve the ticked groups')
  await page.getByText('Tick at least one group first').waitFor()
  await page.getByRole('checkbox').nth(20).press('Space')
  await page.keyboard.press('Enter')
  await page.reload()
  expect([await ticked(), heldFindings(made.work).length]).toEqual([1, 30])

  await press('Unfold all')
  expect(await page.locator('section > details[open]').count()).toBe(30)
  await press('Tick all')
  expect(await ticked()).toBe(30)
  await page.getByRole('checkbox').nth(15).press('Space')
  for (const key of ['Escape', 'Enter']) await page.keyboard.press(key)
  await says('You approved 29 findings')
  expect((await session).text).toContain('stays held for 1 finding')
})

test('an approval that could not be stored is not announced', async () => {
  const made = heldPrices(1)
  const { session, press, says } = await allowOnPage(made)
  made.work.write({ '.git/push-guard/approvals': 'a file in the way' })
  await press('Approve all')
  await says('Your approval was not stored')
  expect(await session).toMatchObject({ status: 3, text: expect.stringContaining('could not be stored') })
})

test('with two pages open, the older counts what the newer approved, and a waiting push goes on', async () => {
  const made = heldPrices(3)
  const [push, older, newer] = [await pushWithPage(made), await allowOnPage(made), await allowOnPage(made)]
  await newer.page.getByRole('checkbox').first().check()
  await newer.press('Approve the ticked groups')
  await newer.session
  await older.press('Keep it held')
  await older.page.getByText('stays held for 2 findings').waitFor()
  expect((await older.session).text).toContain('stays held for 2 findings')

  await (await allowOnPage(made)).press('Approve all')
  await push.says('This hold was approved elsewhere')
  expect((await push.session).status).toBe(0)
  expect(made.remote.tip('main')).toBe(made.tip)
})

test('a push that asks in a terminal goes on once the hold is approved elsewhere', async () => {
  const { work, remote, tip } = heldPrices(1)
  const before = work.read('.git/push-guard/last.json')
  const session = onTerminal(work, ['git', 'push', 'origin', 'HEAD'])
  await vi.waitUntil(() => work.read('.git/push-guard/last.json') !== before, { timeout: 120_000 })
  personAllows(work)
  expect((await session).text).toContain('approved elsewhere')
  expect(remote.tip('main')).toBe(tip)
})

test('the page names the repository, puts a secret first, and shows code in its order with nothing hidden', async () => {
  const made = shop()
  const words = (word: string) => `test('greets', () => {\n  assert.equal(join('שלום', 1, 'مرحبا'), '${word}')\n})\n`
  made.work.commit('Greet', { 'words.test.js': words('a b') })
  made.work.publish()
  const key = `export const key = '${maker(5).github()}'\n`
  made.work.commit('Weaken', { 'words.test.js': words('a\u00a0b\u200b'), 'price.test.js': tests({}), 'key.js': key })
  made.work.push()
  const { page, session, press } = await allowOnPage(made)

  expect(await page.title()).toContain('work: held for 1 likely secret')
  expect(await page.locator('section').first().innerText()).toContain('key.js')
  expect(await page.locator('section').first().getAttribute('class')).toBe('dangerous')
  expect(await page.locator('.kinds').innerText()).toContain('2 tests deleted')
  const line = page.locator('td.added', { hasText: 'join' })
  expect(await line.innerText()).toContain(String.raw`'a\u00a0b\u200b'`)
  const [hebrew, arabic] = [line.getByText('שלום'), line.getByText('مرحبا')]
  expect((await hebrew.boundingBox()).x).toBeLessThan((await arabic.boundingBox()).x)
  if (PICTURES) await page.screenshot({ path: join(PICTURES, 'secret.png') })
  await press('Keep it held')
  await session
})
