import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Agent } from '../../agents/agent.js'
import { asJson } from '../../agents/common.js'
import { AGENT_NAMES } from '../../agents/index.js'
import { GuardError } from '../../core/error.js'
import { failedAnswer, judgeCall } from '../../gate/judge.js'
import { readToolCall } from '../../gate/request.js'
import { nearestFolder } from '../../host/files.js'
import { ownCommand } from '../../host/own-command.js'
import { readText } from '../../host/text-file.js'
import { readArgs } from '../command.js'
import { agentOption, modeOption, printAsciiJson, readInput } from '../hook-io.js'

export const help = `Usage: guard gate --agent ${AGENT_NAMES.join('|')} [--decision] [--json] [--test-changes MODE]

Reads one tool call from an agent's pre-tool hook on stdin, and answers in that agent's protocol.
Where git's hooks will not run, it also runs the commit and push rules. Any failure refuses the call.

  --decision           refuse with the agent's JSON decision and exit 0, instead of exit 2 and stderr
  --json               print one answer object and exit 0, for the mod and the pi extension
  --test-changes MODE  block, masking, warn or off, where the project sets no testChanges
`

/** An entry without --decision lets calls through under PowerShell, so it must not seem to work. */
function refuseOutdatedEntry({ name, file }: Agent): void {
  const root = nearestFolder(process.cwd(), (folder) => existsSync(join(folder, '.git')))
  if (!root || !readText(join(root, file))?.includes(`cli gate --agent ${name} || exit 2`)) return
  const fix = `In a terminal, run ${ownCommand(root)} init --agent ${name}, and restart the agent.`
  throw new GuardError(`the guard's entry in ${file} is out of date`, fix)
}

export async function run(args: string[]): Promise<number> {
  const { values } = readArgs({
    args,
    options: {
      agent: { type: 'string' },
      decision: { type: 'boolean', default: false },
      json: { type: 'boolean' },
      'test-changes': { type: 'string' },
    },
  })
  const agent = agentOption(values.agent)
  const allowCommand = values.json ? '/push-guard allow' : undefined
  const options = { agent: agent.name, allowCommand, testChanges: modeOption(values['test-changes']) }
  const answer = await readInput()
    .then((input) => {
      if (agent.setup.kind === 'hooks' && !values.decision && !values.json) refuseOutdatedEntry(agent)
      return judgeCall(readToolCall(input), options)
    })
    .catch(failedAnswer)
  const { exitCode, stdout, stderr } = values.json ? asJson(answer) : agent.answer(answer, values.decision)
  if (stdout) printAsciiJson(stdout)
  if (stderr) process.stderr.write(`${stderr}\n`)
  return exitCode
}
