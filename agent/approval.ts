// The person's yes. The mod writes it itself, because no flag of the CLI may stand in for the person.

import type { CommandRunResult, EngineInterface, PromptOrigin } from 'claude-code'
import { messageOf } from '../src/core/error.js'
import { EXIT_CODES } from '../src/core/report.js'
import { secretIds } from '../src/core/secret-ids.js'
import { printable } from '../src/core/text.js'
import { heldWords, shownHold } from '../src/report/band.js'
import { textsOf } from '../src/report/lines.js'
import { heldLines } from '../src/report/render.js'
import { approvalsFor } from '../src/state/records.js'
import { runCli } from './cli.js'
import { view } from './view.js'
import { refresh } from './watch.js'

export const ALLOW_COMMAND = '/push-guard allow'

/** Typed at the prompt, or sent from the app. A script, another plugin or another session is none of these. */
const PERSON: readonly PromptOrigin['kind'][] = ['composer', 'bridge']

/** A command's output is drawn as Markdown, which would turn a diff's `+` into a bullet. */
function fenced(text: string): string {
  const fence = (text.match(/`+/g) ?? []).reduce((longest, run) => (run.length > longest.length ? run : longest), '``')
  return `${fence}\`\n${text}\n${fence}\``
}

/** How to make approved false alarms count for the team. The approval stands also if the CLI can't say. */
async function sharingLines($: EngineInterface, cwd: string | undefined, ids: string[]): Promise<string[]> {
  if (!cwd || ids.length === 0) return []
  const answer = await runCli($, { cwd, args: ['hook', 'false-alarms', ...ids] }).catch(() => undefined)
  return answer?.stdout ? ['', answer.stdout.trimEnd()] : []
}

export async function allow($: EngineInterface, origin: PromptOrigin): Promise<CommandRunResult> {
  if (!PERSON.includes(origin.kind)) {
    const text = `Nothing was approved: only a person can do that, by typing ${ALLOW_COMMAND} at the prompt.`
    return { text, exitCode: EXIT_CODES.error }
  }
  // Not read afresh: a hold that came after the band was drawn is not one that the person saw.
  const { status, stateFolder, cwd } = view().verdicts
  const hold = status && status.running.length === 0 ? shownHold(status) : undefined
  if (!hold) {
    await refresh($, { force: true })
    return { text: 'Nothing was approved: the band showed no held push.' }
  }
  try {
    for (const [name, approval] of approvalsFor(hold.findings, ALLOW_COMMAND, new Date(await $.clock.now()))) {
      const path = `${stateFolder}/${name}`
      const draft = `${path}.${crypto.randomUUID()}.tmp`
      await $.fs.write(draft, JSON.stringify(approval))
      await $.fs.rename(draft, path)
    }
  } catch (error) {
    return { text: `The approval could not be stored in ${stateFolder}: ${messageOf(error)}` }
  }
  await refresh($, { force: true })
  const head = `Approved ${heldWords(hold.findings)}. The push may go ahead; anything new or different is held again.`
  const sharing = await sharingLines($, cwd, secretIds(hold.findings))
  const lines = [printable(hold.title), ...textsOf(heldLines(hold)), ...sharing]
  return { text: `${head}\n${fenced(lines.join('\n'))}` }
}
