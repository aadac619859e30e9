import { scryptSync } from 'node:crypto'
import type { Context } from '../../core/context.js'
import { NOTHING_NEW, type Finding, type RuleAnswer } from '../../core/report.js'
import { count, shellWord, shortId, shortRef } from '../../core/text.js'
import { fingerprint } from '../../state/store.js'
import type { JudgedPush } from '../judged-push.js'
import { withoutAllowed } from './allowed.js'
import { MAX_SCANNED_MB, TooMuchToScan } from './blobs.js'
import { type Leak, leaksInFiles, type Scanned } from './leaks.js'
import { MASK } from './mask.js'
import { annotatedTags, leaksInMessages, leaksInTags } from './messages.js'
import type { SecretsValues } from './settings.js'

const MAX_LISTED = 50
const GOOGLE_PREFIX = 'AIza'
const WHY_FIREBASE =
  "A Firebase web key is public, but has the same form as a secret Google key. Allow it only if it is restricted to Firebase's APIs."
const IF_REAL = 'If it is real and has left this machine, revoke it.'

/** Ids are stored and printed. A slow hash makes it costly to find a short password by trying candidates against one. */
function idOf(value: string): string {
  return scryptSync(value, 'push-guard secret', 16, { N: 2 ** 13 }).toString('hex')
}

function fixOf({ ref, commit, file }: Leak, uncommitted?: string): string {
  if (commit && commit === uncommitted) return `Take it out before you commit, or have git ignore the file. ${IF_REAL}`
  if (!commit)
    return `Make the tag again with another message: git tag -f -a ${shellWord(shortRef(ref))} ${shellWord(`${shortRef(ref)}^{}`)}. ${IF_REAL}`
  const what = file === undefined ? 'its message' : 'it'
  return (
    `Rewrite commit ${shortId(commit)} so that ${what} never holds the secret (git commit --amend, or git rebase -i); ` +
    `a further commit that removes it would still publish it. ${IF_REAL}`
  )
}

function holdOf(leak: Leak, id: string, uncommitted?: string): Finding {
  const { kind, prefix = '', ref, commit, file, line } = leak
  const where = file === undefined ? ` in line ${line} of the ${commit ? 'commit' : 'tag'} message` : ''
  return {
    rule: 'secrets',
    level: 'hold',
    message: `likely secret${where}: ${kind} (${prefix}${MASK})`,
    ref,
    ...(commit && { commit }),
    ...(file !== undefined && { file, line }),
    ...(prefix === GOOGLE_PREFIX && { details: [WHY_FIREBASE] }),
    fix: fixOf(leak, uncommitted),
    id,
  }
}

function holdsOf(leaks: readonly Leak[], uncommitted?: string): Finding[] {
  const rest = leaks.slice(MAX_LISTED)
  const listed = leaks.slice(0, MAX_LISTED)
  const ids = new Map([...new Set(listed.map(({ value }) => value))].map((value) => [value, idOf(value)]))
  const holds = listed.map((leak) => holdOf(leak, ids.get(leak.value) as string, uncommitted))
  if (rest.length === 0) return holds
  const files = [...new Set(rest.map(({ file }) => file ?? 'a message'))]
  return holds.concat({
    rule: 'secrets',
    level: 'hold',
    message: `${count(rest.length, 'more likely secret')}, in ${count(files.length, 'place')}`,
    details: files.slice(0, MAX_LISTED),
    fix: 'Rewrite the commits that add them.',
    id: idOf([...new Set(rest.map(({ value }) => value))].toSorted().join('\n')),
  })
}

function tooMuch(refs: readonly Scanned[]): Finding {
  return {
    rule: 'secrets',
    level: 'hold',
    message: `the files of this push were not scanned for secrets: together they pass ${MAX_SCANNED_MB} MB`,
    fix: 'Push fewer commits at a time, or keep large files in Git LFS.',
    id: fingerprint(
      'secrets',
      'unscanned',
      refs.flatMap(({ commits }) => commits.map(({ tree }) => tree)),
    ),
  }
}

async function scanPush(push: JudgedPush<SecretsValues>, { secrets }: Context): Promise<RuleAnswer> {
  const { repo, sent } = push
  const own = sent.filter(({ settings }) => settings.secrets)
  const copied = push.copied && own.length > 0 ? [{ ...push.copied, parents: [], changes: [] }] : []
  const refs: Scanned[] = [...copied, ...own]
  const inMessages = [...(await leaksInMessages(refs)), ...(await leaksInTags(push))]
  if (refs.length === 0 && inMessages.length === 0) {
    if (sent.length > 0) return { findings: [], skipped: 'turned off' }
    if (annotatedTags(push).length === 0) return { findings: [], ...NOTHING_NEW }
  }
  if (sent.length > 0 && refs.every(({ commits }) => commits.length === 0) && inMessages.length === 0) {
    return { findings: [], skipped: 'no commits of its own' }
  }
  try {
    return { findings: holdsOf([...(await leaksInFiles(repo, refs, secrets)), ...inMessages], push.uncommitted) }
  } catch (error) {
    if (!(error instanceof TooMuchToScan)) throw error
    return { findings: [tooMuch(refs), ...holdsOf(inMessages)] }
  }
}

export async function checkSecrets(push: JudgedPush<SecretsValues>, context: Context): Promise<RuleAnswer> {
  const answer = await scanPush(push, context)
  if (answer.findings.length === 0) return answer
  // Each ref's list holds only what is already published, so it may serve the others.
  const settings = push.sent.length > 0 ? push.sent.map((ref) => ref.settings) : push.settingsAt(push.trunks)
  const listed = settings.flatMap(({ allowedSecrets }) => allowedSecrets)
  return { ...answer, findings: withoutAllowed(answer.findings, listed) }
}
