import { readFileSync } from 'node:fs'
import { isatty } from 'node:tty'
import type { Store } from '../../core/context.js'
import { EXIT_CODES, type Report } from '../../core/report.js'
import { hookRepo } from '../../git/repo.js'
import type { Repo } from '../../git/types.js'
import { wantsColour } from '../../host/colour.js'
import { ownCommand } from '../../host/own-command.js'
import { contextOf } from '../../judge/context.js'
import { judgePush } from '../../judge/judge.js'
import { requestedSkips } from '../../judge/skip.js'
import { parseHookInput } from '../../push/input.js'
import { renderAdvice, renderResults } from '../../report/render.js'
import { outlastingKills } from '../detach.js'

function print(lines: readonly string[]): void {
  process.stderr.write(lines.map((line) => `${line}\n`).join(''))
}

const LONG_WAIT_MS = 20_000
const TOLD_OF_WAIT = 'told-of-wait.json'

/** Said once in a clone. */
function adviceOnWait({ rules }: Report, store: Store): string[] {
  const { outcome, ms = 0 } = rules.find(({ rule }) => rule === 'tests') ?? {}
  if (outcome !== 'passed' || ms < LONG_WAIT_MS || store.read(TOLD_OF_WAIT) || !store.write(TOLD_OF_WAIT, {})) return []
  const command = `${ownCommand(process.cwd())} test`
  return [`To spare this wait, run your tests with ${command}, whose pass serves the push, or set "testAhead": true.`]
}

async function judgeAndAsk(repo: Repo, remote: string, input: string): Promise<number> {
  const request = { remote, updates: parseHookInput(input) }
  const context = contextOf(repo, outlastingKills(input))
  const { report, title, pusher } = await judgePush(repo, request, {
    source: 'push',
    context,
    skips: requestedSkips(context),
  })
  if (request.updates.length === 0 && report.verdict === 'pass') return 0

  const isAtTerminal = !context.agent && isatty(2)
  const isPerson = isAtTerminal || pusher === 'person'
  const isHeld = report.verdict === 'hold'
  print(renderResults(report, { title, color: wantsColour(2), full: isHeld && isAtTerminal }))
  if (isHeld && isPerson) {
    const { askApproval, inBrowser, onTerminal } = await import('../approval.js')
    const [asker, via] = isAtTerminal ? [onTerminal, 'push'] : [inBrowser, 'push, in the browser']
    const question = { ...report, title, worktree: repo.cwd, isPushWaiting: true }
    const { left } = await askApproval(context.store, question, asker, via)
    // A secret spares the suite and the model, so an approval is not yet a pass.
    if (left === 0) return judgeAndAsk(repo, remote, input)
  }
  if (report.verdict === 'pass') print(adviceOnWait(report, context.store))
  else print(renderAdvice(report, `${ownCommand(process.cwd())} allow`, isPerson))
  return EXIT_CODES[report.verdict]
}

export function prePush(remote: string): Promise<number> {
  return judgeAndAsk(hookRepo(), remote, readFileSync(0, 'utf8'))
}
