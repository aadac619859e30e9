import { once } from 'node:events'
import { request } from 'node:http'
import { text } from 'node:stream/consumers'
import { expect, onTestFinished, test } from 'vitest'
import { servePage } from '../../src/cli/approval-page/server.js'
import { shop, tests } from '../support/shop.js'

async function served() {
  const take = (form: URLSearchParams) => (form.get('answer') ? `took ${form.get('answer')}` : undefined)
  const page = await servePage({ question: (secret) => secret, take, expired: 'expired' })
  onTestFinished(() => page.end('over'))
  async function visit(headers = {}, body?: string, address = page.address) {
    const [response] = await once(request(address, { method: body ? 'POST' : 'GET', headers }).end(body), 'response')
    return { status: response.statusCode, headers: response.headers, body: await text(response) }
  }
  return { page, visit, origin: new URL(page.address).origin }
}

test('the page opens once, on loopback, for its token and its own host', async () => {
  const { page, visit, origin } = await served()
  expect(origin).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/)
  expect((await visit({}, undefined, `${origin}/`)).status).toBe(403)
  expect((await visit({ host: 'site.invalid' })).status).toBe(403)
  expect((await visit({ origin: 'http://site.invalid' })).status).toBe(403)
  expect((await visit({}, undefined, `${page.address}/ending`)).status).toBe(403)
  expect(page.wasOpened()).toBe(false)
  expect(await visit()).toMatchObject({
    status: 200,
    headers: { 'content-security-policy': expect.stringContaining("default-src 'none'") },
  })
  expect((await visit()).status).toBe(403)
})

test("an answer needs the page's secret and origin, and ends the server", async () => {
  const { page, visit, origin } = await served()
  const form = `secret=${(await visit()).body}&answer=`
  const refused = [
    await visit({ origin }, 'answer=all'),
    await visit({ origin }, `secret=${page.address.split('/').at(-1)}&answer=all`),
    await visit({}, `${form}all`),
    await visit({ origin: 'http://site.invalid' }, `${form}all`),
    await visit({ origin, host: 'site.invalid' }, `${form}all`),
  ]
  expect(refused.map(({ status }) => status)).toEqual([403, 403, 403, 403, 403])
  expect(form).toContain((await visit({ origin }, form)).body)
  expect((await visit({ origin }, `${form}none`)).body).toBe('took none')
  await page.closed
  await expect(visit()).rejects.toThrow('ECONNREFUSED')
})

test('no page opens for an agent, in CI, without the setting or for --web without a terminal; a missing browser leaves the push held', () => {
  const { work, remote } = shop()
  const tip = work.commit('Weaken', { 'price.test.js': tests({ apple: 9, pear: 2 }) })
  const push = (env = {}) => work.push(undefined, { env: { BROWSER: 'false', ...env } }).stderr
  expect(push()).not.toContain('browser')
  work.git('config', 'pushGuard.ask', 'browser')
  for (const env of [{ CLAUDECODE: '1' }, { CI: '1' }]) expect(push(env)).not.toContain('browser')
  expect(work.guard(['allow', '--web'], { env: { BROWSER: 'false' } }).status).toBe(3)
  const said = push()
  expect(said).toContain('No browser could be opened with false')
  expect(said).not.toMatch(/127\.0\.0\.1|person in charge/)
  expect(remote.tip('main')).not.toBe(tip)
})
