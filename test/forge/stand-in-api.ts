// The API's calls of one pull request, number 7, on loopback. The shapes follow GitHub's docs. Any other call fails the test.

import { createServer, type IncomingMessage } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { expect, onTestFinished } from 'vitest'

export const TOKEN = 'made-up-token'
const PERMISSIONS: Record<string, string> = {
  author: 'write',
  maintainer: 'write',
  reader: 'read',
  'helper[bot]': 'write',
}
const TIME = '2030-01-01T00:00:00Z'

export type Reply = [status: number, body?: unknown, headers?: Record<string, string>]

export class StandInApi {
  url = ''
  pull = {
    number: 7,
    state: 'open',
    user: { login: 'author', type: 'User' },
    head: { ref: 'topic', sha: '', repo: null },
    base: { ref: 'main', repo: { default_branch: 'main' } },
    stack: null as { base: { ref: string } } | null,
  }
  comments: { id: number; body: string; user: object; created_at: string; updated_at: string; html_url: string }[] = []
  statuses: { sha: string; context: string; state: string; description: string; target_url?: string }[] = []
  calls: string[] = []
  /** When a comment was last edited, by its `node_id`. Its `updated_at` moves for other reasons too. */
  edits: Record<string, string> = {}
  private unlisted: string[] = []
  /** Whose token it is. */
  account = { login: 'github-actions[bot]', type: 'Bot' }
  /** May answer a call, such as `GET pulls/7`, in the API's place. */
  intercept: (call: string) => Reply | void = () => undefined

  say(login: string, body: string, more: object = {}) {
    const id = this.comments.length + 100
    const comment = {
      id,
      node_id: `IC_${id}`,
      body,
      user: { login, type: 'User' },
      created_at: TIME,
      updated_at: TIME,
      html_url: `${this.url}/c/${id}`,
      ...more,
    }
    this.comments.push(comment)
    return comment
  }

  /** The guard's comments. */
  get reports() {
    return this.comments.filter(({ user }) => user === this.account).map(({ body }) => body)
  }

  get line() {
    return /^\/push-guard allow \w+$/m.exec(this.reports[0] ?? '')?.[0] as string
  }

  get state() {
    return this.statuses.findLast(({ sha, context }) => sha === this.pull.head.sha && context === 'push-guard')?.state
  }

  async start() {
    const server = createServer((request, response) => {
      void this.answer(request).then(([status, body, headers]) =>
        response.writeHead(status, headers).end(JSON.stringify(body)),
      )
    })
    // Like any real server it drops idle connections, only sooner, and unannounced.
    server.keepAliveTimeout = 0
    server.on('request', ({ socket }, response) => response.on('finish', () => socket.setTimeout(100)))
    await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve))
    onTestFinished(() => {
      server.close()
      expect(this.unlisted).toEqual([])
    })
    this.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
    return this
  }

  private async answer(request: IncomingMessage): Promise<Reply> {
    const url = new URL(request.url as string, this.url)
    const call = `${request.method} ${decodeURIComponent(url.pathname).replace('/repos/acme/shop/', '')}`
    const sent = JSON.parse((await text(request)) || '{}')
    this.calls.push(call)
    if (request.headers.authorization !== `Bearer ${TOKEN}`) return [401, { message: 'Bad credentials' }]
    const intercepted = this.intercept(call)
    if (intercepted) return intercepted
    if (sent.body?.length > 65_536 || sent.description?.length > 140) return [422, { message: 'Validation Failed' }]
    const [, kind, name = ''] = /^(\w+ (?:statuses|collaborators|issues\/comments))\/([^/]+)/.exec(call) ?? []
    if (call === 'POST /graphql' && sent.query.includes('on IssueComment { lastEditedAt }'))
      return [200, { data: { node: { lastEditedAt: this.edits[sent.variables.id] ?? null } } }]
    if (call === 'GET pulls/7') return [200, this.pull]
    if (call === 'GET issues/7/comments') return this.page(url)
    if (call === 'POST issues/7/comments') return [201, this.say('', sent.body, { user: this.account })]
    if (kind === 'PATCH issues/comments')
      return [200, Object.assign(this.comments.find(({ id }) => id === +name) as object, sent)]
    if (kind === 'POST statuses')
      return [201, { id: this.statuses.push({ sha: name, ...sent }), creator: this.account }]
    if (kind === 'GET collaborators' && PERMISSIONS[name]) return [200, { permission: PERMISSIONS[name] }]
    if (kind !== 'GET collaborators') this.unlisted.push(call)
    return [404, { message: 'Not Found' }]
  }

  private page(url: URL): Reply {
    const [page, size] = [Number(url.searchParams.get('page') ?? 1), Number(url.searchParams.get('per_page') ?? 30)]
    url.searchParams.set('page', String(page + 1))
    const hasMore = this.comments.length > page * size
    return [
      200,
      this.comments.slice((page - 1) * size, page * size),
      hasMore ? { link: `<${url.href}>; rel="next"` } : {},
    ]
  }
}
