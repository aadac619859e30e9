// `/push-guard` and `/acc`.

import { parse } from 'unbash'
import { messageOf } from '../../src/core/error.js'
import { secretIds } from '../../src/core/secret-ids.js'
import { printable } from '../../src/core/text.js'
import { openRepo } from '../../src/git/repo.js'
import { heldWords, shownHold } from '../../src/report/band.js'
import { textsOf } from '../../src/report/lines.js'
import { heldLines } from '../../src/report/render.js'
import { approve } from '../../src/state/approvals.js'
import { readStatus } from '../../src/state/results.js'
import { openStore } from '../../src/state/store.js'
import { type AgentName, runCli } from './cli.js'
import type { Context, Host } from './host.js'

export function say({ hasUI, ui }: Context, text: string): void {
  if (hasUI) ui.notify(text, 'info')
  else process.stderr.write(`${text}\n`)
}

async function allow(agent: AgentName, context: Context): Promise<string> {
  if (context.mode !== 'tui') return `Nothing was approved: only a person in ${agent}'s terminal UI can approve a hold.`
  const repo = openRepo(context.cwd)
  const hold = shownHold(readStatus(openStore(repo)))
  if (!hold) return 'The last result is no hold, so there is nothing to approve.'
  const held = heldWords(hold.findings)
  // In the transcript, which scrolls: a dialog would cut a long list off.
  const evidence = [printable(hold.title), ...textsOf(heldLines(hold, { full: true }))]
  say(context, evidence.join('\n'))
  if (!(await context.ui.confirm('push-guard', `Approve the ${held} shown above?`))) return 'Nothing was approved.'
  approve(openStore(repo), hold.findings, agent)
  const ids = secretIds(hold.findings)
  const sharing =
    ids.length > 0 ? await runCli(agent, ['hook', 'false-alarms', ...ids], { cwd: context.cwd }) : undefined
  return [...evidence, `Approved ${held}. Push again.`, sharing?.stdout].join('\n').trimEnd()
}

/** The words of typed arguments, with quotes read as a shell reads them. Nothing is expanded or run. */
function wordsOf(args: string): string[] {
  const { commands, errors } = parse(`guard ${args}`)
  const command = commands[0]?.command
  if (errors?.length || commands.length > 1 || command?.type !== 'Command' || command.redirects.length > 0) {
    throw new Error('these arguments could not be read; put quotes around any with special characters')
  }
  return command.args.map((word) => ('value' in word && typeof word.value === 'string' ? word.value : word.text))
}

async function output(agent: AgentName, args: string[], { cwd, ui }: Context): Promise<string> {
  ui.setStatus('push-guard', printable(`guard ${args.join(' ')} …`))
  try {
    const { stdout, stderr } = await runCli(agent, args, { cwd })
    return (stderr + stdout).trimEnd()
  } finally {
    ui.setStatus('push-guard', undefined)
  }
}

export function addCommands(pi: Host, agent: AgentName): void {
  const add = (name: string, description: string, run: (args: string, context: Context) => Promise<string>): void =>
    pi.registerCommand(name, {
      description,
      async handler(args, context) {
        say(context, await run(args.trim(), context).catch((error) => `push-guard: ${printable(messageOf(error))}`))
      },
    })

  add('push-guard', 'The last push and what is held; "allow" approves it', async (args, context) => {
    if (args === 'allow') return allow(agent, context)
    return args === '' || args === 'status' ? output(agent, ['status'], context) : 'Usage: /push-guard [allow]'
  })
  add('acc', 'Model checks: init, list, validate, run, grade, promote, doctor, stop', async (args, context) =>
    output(agent, ['review', ...wordsOf(args || '--help')], context),
  )
}
