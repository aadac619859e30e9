// Which comment, if any, approves a pull request's hold.

import { APPROVING_WORDS } from '../../core/approving-line.js'
import type { Finding } from '../../core/report.js'
import { fingerprint } from '../../state/store.js'
import { type Comment, type GitHub, isBot } from './github.js'

export interface Approval {
  login: string
  url?: string
}

/** What the check's own comment starts with. */
export const MARKER = '<!-- push-guard -->'

const FENCE = /^\s*(`{3,}|~{3,})/
const CODE_SPAN = /(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g
/** What HTML hides or shows as a quotation, to the end of the comment if it is not closed. */
const QUOTING_HTML = /<!--[^]*?(?:-->|$)|<(blockquote|pre|code|details)\b[^]*?(?:<\/\1>|$)/gi

/** A finding's id has no commit or line number in it, so the code survives a rebase. It is too long for anyone to craft a twin. */
export function approvingLine(findings: readonly Finding[]): string {
  const holds = findings
    .filter(({ level }) => level === 'hold')
    .map(({ id, edition, file }) => JSON.stringify([id, edition, file]))
  return `${APPROVING_WORDS} ${fingerprint(holds.toSorted())}`
}

/** Code goes first, since a tag in it is only text, and must not end a quotation. */
function withoutCode(body: string): string {
  const lines: string[] = []
  let fence: string | undefined
  for (const line of body.split(/\r\n?|\n/)) {
    const mark = FENCE.exec(line)?.[1]
    if (fence) fence = mark?.startsWith(fence) && line.trim() === mark ? undefined : fence
    else if (mark) fence = mark
    else lines.push(line.replace(CODE_SPAN, '<>'))
  }
  return lines.join('\n')
}

/** The lines that a comment's writer says themselves: none in a quotation or in a block of code. */
function ownLines(body: string): string[] {
  const own: string[] = []
  let isQuote = false
  for (const line of withoutCode(body).replace(QUOTING_HTML, '<>').split('\n')) {
    // In Markdown a quotation runs on to the next empty line.
    isQuote = line.trim() !== '' && (isQuote || line.trimStart().startsWith('>'))
    if (!isQuote && !/^(?: {4}| *\t)/.test(line)) own.push(line.trim().replace(/\s+/g, ' ').toLowerCase())
  }
  return own
}

/** A report is nobody's word, whoever's token posted it. */
function personBehind({ user, body, performed_via_github_app: app }: Comment): string | undefined {
  return user && !isBot(user) && !app && !body.startsWith(MARKER) ? user.login : undefined
}

/** The first comment with `line` from a person with write access who is not `excluded`. */
export async function findApproval(
  github: GitHub,
  comments: readonly Comment[],
  line: string,
  excluded: string | undefined,
): Promise<Approval | undefined> {
  const refused = new Set([excluded?.toLowerCase()])
  for (const comment of comments) {
    const login = personBehind(comment)
    if (!login || refused.has(login.toLowerCase()) || !ownLines(comment.body).includes(line)) continue
    if (!(await github.mayWrite(login))) refused.add(login.toLowerCase())
    // Anyone with write access can edit another's comment.
    else if (!(await github.wasEdited(comment))) return { login, url: comment.html_url }
  }
  return undefined
}
