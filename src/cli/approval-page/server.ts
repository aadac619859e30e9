// Serves one form to one browser on loopback, until it is ended.

import { createHash, randomBytes, timingSafeEqual } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { finished } from 'node:stream/promises'
import { PAGE_SCRIPT, workerScript } from './scripts.js'
import { STYLE } from './style.js'

export interface Form {
  /** The page. Its form has to send `secret` back in a field of that name. */
  question: (secret: string) => string
  /** Acts on an answer, and gives the page that says what came of it. Undefined asks again. */
  take: (answer: URLSearchParams) => string | undefined
  /** What the browser shows once the server is gone. */
  expired: string
}

export interface ServedPage {
  /** Holds the token, which opens the page once. */
  address: string
  closed: Promise<unknown>
  wasOpened: () => boolean
  /** Shows this page in every open tab, and closes the server. */
  end: (lastPage: string) => void
}

const LOOPBACK = '127.0.0.1'
const MAX_ANSWER_BYTES = 2 ** 20

function digest(value: string): Buffer {
  return createHash('sha256').update(value).digest()
}

function isSame(given: string | null | undefined, wanted: string): boolean {
  return timingSafeEqual(digest(given ?? ''), digest(wanted))
}

function headersFor(type: string): Record<string, string> {
  const [style, script] = [STYLE, PAGE_SCRIPT].map((source) => `'sha256-${digest(source).toString('base64')}'`)
  const allowed = `style-src ${style}; script-src ${script}; worker-src 'self'; connect-src 'self'; form-action 'self'`
  return {
    'Content-Type': `text/${type}; charset=utf-8`,
    'Content-Security-Policy': `default-src 'none'; ${allowed}; frame-ancestors 'none'; base-uri 'none'`,
    // Under `no-referrer` a browser would send its form with the origin "null".
    'Referrer-Policy': 'same-origin',
    'X-Content-Type-Options': 'nosniff',
    'Cache-Control': 'no-store',
    Connection: 'close',
  }
}

function send(response: ServerResponse, type: string, body: string): void {
  response.writeHead(200, headersFor(type)).end(body)
}

function refuse(response: ServerResponse, why: string): void {
  response.writeHead(403, headersFor('plain')).end(why)
}

export async function servePage({ question, take, expired }: Form): Promise<ServedPage> {
  const server = createServer().listen(0, LOOPBACK)
  await once(server, 'listening')
  const host = `${LOOPBACK}:${(server.address() as AddressInfo).port}`
  // The token shows in the list of processes, so it only fetches the page. The answer needs the secret that came with the page.
  const [path, secret] = [`/${randomBytes(24).toString('hex')}`, randomBytes(24).toString('hex')]
  const tabs: ServerResponse[] = []
  let wasOpened = false
  let ending: string | undefined

  function end(lastPage: string, answered: ServerResponse[] = []): void {
    if (ending) return
    ending = lastPage
    for (const tab of tabs) tab.end(`data: ${JSON.stringify(lastPage)}\n\n`)
    const sent = [...tabs, ...answered].map((response) => finished(response))
    void Promise.allSettled(sent).then(() => server.close().closeAllConnections())
  }

  function hasCookie({ headers }: IncomingMessage): boolean {
    return isSame(/(?:^|; )push-guard=(\w+)/.exec(headers.cookie ?? '')?.[1], secret)
  }

  function show(request: IncomingMessage, response: ServerResponse): void {
    if (wasOpened && !hasCookie(request))
      return refuse(response, 'This address was already used. Run the command again.')
    wasOpened = true
    // The cookie lets this browser load the page again.
    response.setHeader('Set-Cookie', `push-guard=${secret}; Path=${path}; HttpOnly; SameSite=Strict`)
    send(response, 'html', ending ?? question(secret))
  }

  function keepPosted(request: IncomingMessage, response: ServerResponse): void {
    if (!hasCookie(request)) return refuse(response, 'Refused.')
    response.writeHead(200, headersFor('event-stream')).flushHeaders()
    tabs.push(response)
  }

  async function receive(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const fits = Number(request.headers['content-length']) <= MAX_ANSWER_BYTES
    const form = new URLSearchParams(fits ? await text(request) : '')
    if (!isSame(form.get('secret'), secret)) return refuse(response, 'This answer did not come from the page.')
    const result = ending ?? take(form)
    send(response, 'html', result ?? question(secret))
    if (result) end(result, [response])
  }

  server.on('request', (request: IncomingMessage, response: ServerResponse) => {
    const { method, url, headers } = request
    // Another Host is a site whose name was pointed at this machine. Another Origin is a site that sends a form here.
    const isFor = (part: string): boolean => headers.host === host && isSame(url, path + part)
    const isRead = method === 'GET' && !headers.origin
    if (isRead && isFor('')) show(request, response)
    else if (isRead && isFor('/ending')) keepPosted(request, response)
    else if (isRead && isFor('.js')) send(response, 'javascript', workerScript(expired, headersFor('html')))
    else if (method === 'POST' && headers.origin === `http://${host}` && isFor(''))
      receive(request, response).catch(() => response.destroy())
    else refuse(response, 'Refused.')
  })
  return { address: `http://${host}${path}`, closed: once(server, 'close'), wasOpened: () => wasOpened, end }
}
