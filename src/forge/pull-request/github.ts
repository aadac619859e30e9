// The calls that the check makes. Gitea answers them too.

import * as v from 'valibot'
import { GuardError } from '../../core/error.js'
import { clip } from '../../core/text.js'
import { type Answer, type Call, request } from './rest.js'

const MAX_PAGES = 100
const MAX_DESCRIPTION = 140
/** GitHub reports the role "maintain" as write. "owner" is Gitea's. */
const WRITING = ['write', 'maintain', 'admin', 'owner']

export const COMMIT_ID = v.pipe(v.string(), v.regex(/^(?:[\da-f]{40}|[\da-f]{64})$/))
const USER = v.object({ login: v.string(), type: v.optional(v.string()) })
/** The head's repository is never asked for: it is null once a fork is deleted. */
export const PULL = v.object({
  state: v.string(),
  user: v.nullish(USER),
  head: v.object({ ref: v.string(), sha: COMMIT_ID }),
  base: v.object({ ref: v.string(), repo: v.object({ default_branch: v.string() }) }),
  stack: v.nullish(v.object({ base: v.object({ ref: v.string() }) })),
})
const COMMENT = v.object({
  id: v.number(),
  node_id: v.optional(v.string()),
  body: v.nullish(v.string(), ''),
  user: v.nullish(USER),
  created_at: v.string(),
  updated_at: v.string(),
  html_url: v.optional(v.string()),
  performed_via_github_app: v.nullish(v.unknown()),
})
const LAST_EDIT_QUERY = 'query($id: ID!) { node(id: $id) { ... on IssueComment { lastEditedAt } } }'
const LAST_EDIT = v.object({ data: v.object({ node: v.object({ lastEditedAt: v.nullable(v.string()) }) }) })

export type User = v.InferOutput<typeof USER>
export type Pull = v.InferOutput<typeof PULL>
export type Comment = v.InferOutput<typeof COMMENT>

export interface Status {
  state: 'success' | 'pending' | 'failure' | 'error'
  description: string
  target_url?: string
}

function read<Schema extends v.GenericSchema>(what: string, schema: Schema, { json }: Answer): v.InferOutput<Schema> {
  const { success, output, issues } = v.safeParse(schema, json)
  if (success) return output
  throw new GuardError(`the API's ${what} has an unexpected ${v.getDotPath(issues[0]) ?? 'form'}`)
}

export class GitHub {
  readonly #api: string
  readonly #repository: string
  readonly #token: string
  /** Whose token this is, once a status has been set and its answer has said so. */
  account: string | undefined

  constructor(api: string, repository: string, token: string) {
    if (!URL.canParse(api)) throw new GuardError(`GITHUB_API_URL is no address: ${api}`)
    this.#api = api.replace(/\/+$/, '')
    this.#repository = repository
    this.#token = token.trim()
  }

  async pull(number: number): Promise<Pull> {
    return read('pull request', PULL, await this.#call(`pulls/${number}`))
  }

  /** Oldest first. */
  async comments(number: number): Promise<Comment[]> {
    const comments: Comment[] = []
    let answer = await this.#call(`issues/${number}/comments?per_page=100`)
    for (let page = 0; page < MAX_PAGES; page++) {
      comments.push(...read('list of comments', v.array(COMMENT), answer))
      if (!answer.next) return comments
      const next = new URL(answer.next, this.#api)
      if (next.origin !== new URL(this.#api).origin)
        throw new GuardError(`the next page of comments is on ${next.origin}, which does not get the token`)
      answer = await request(next, this.#token)
    }
    throw new GuardError(`the pull request has more than ${MAX_PAGES} pages of comments`, 'Open a new one.')
  }

  async addComment(number: number, body: string): Promise<void> {
    await this.#call(`issues/${number}/comments`, { method: 'POST', body: { body }, isOnce: true })
  }

  async editComment(id: number, body: string): Promise<void> {
    await this.#call(`issues/comments/${id}`, { method: 'PATCH', body: { body } })
  }

  /** On GitHub the two times can differ without an edit, and only GraphQL tells. Gitea has no `node_id`, and no GraphQL. */
  async wasEdited({ node_id: id, created_at, updated_at }: Comment): Promise<boolean> {
    if (created_at === updated_at) return false
    if (!id) return true
    // Enterprise Server has /api/v3 and /api/graphql.
    const url = new URL(`${this.#api.replace(/\/v3$/, '')}/graphql`)
    const answer = await request(url, this.#token, {
      method: 'POST',
      body: { query: LAST_EDIT_QUERY, variables: { id } },
    })
    return read('record of edits', LAST_EDIT, answer).data.node.lastEditedAt !== null
  }

  async mayWrite(login: string): Promise<boolean> {
    const answer = await this.#call(`collaborators/${encodeURIComponent(login)}/permission`, { absent: [404] })
    const found = read('permission', v.optional(v.object({ permission: v.string() })), answer)
    return WRITING.includes(found?.permission ?? 'none')
  }

  async setStatus(commit: string, context: string, status: Status): Promise<void> {
    const body = { ...status, context, description: clip(status.description, MAX_DESCRIPTION) }
    const { json } = await this.#call(`statuses/${commit}`, { method: 'POST', body })
    if (v.is(v.object({ creator: USER }), json)) this.account = json.creator.login
  }

  #call(path: string, call?: Call): Promise<Answer> {
    return request(new URL(`${this.#api}/repos/${this.#repository}/${path}`), this.#token, call)
  }
}

/** The branch that a pull request lands in. GitHub holds every layer of a stack to the rules of the stack's base. */
export function targetOf({ base, stack }: Pull): string {
  return (stack?.base ?? base).ref
}

/** `gitea-actions` is the account of a workflow's token on Gitea. */
export function isBot({ login, type }: User): boolean {
  return type === 'Bot' || login.endsWith('[bot]') || login === 'gitea-actions'
}
