import { readSync } from 'node:fs'
import { failedAnswer, judgeCall } from '../../gate/judge.js'
import { asJson, PROTOCOLS } from '../../gate/protocols.js'
import { readToolCall } from '../../gate/request.js'
import { decode } from '../../host/text-file.js'
import type { TestChangesMode } from '../../rules/test-changes/settings.js'
import { printJson, readArgs, UsageError } from '../command.js'

export const help = `Usage: guard gate --agent claude|codex|copilot|cursor|gemini|opencode|pi|omp [--decision] [--json] [--test-changes MODE]

Reads one tool call from an agent's pre-tool hook on stdin, and answers in that agent's protocol.
Where git's hooks will not run, it also runs the commit and push rules. Any failure refuses the call.

  --decision           refuse with the agent's JSON decision and exit 0, instead of exit 2 and stderr
  --json               print one answer object and exit 0, for the mod and the pi extension
  --test-changes MODE  block, masking, warn or off, where the project sets no testChanges
`

/** A slip in the option must not open the gate, so what is no mode holds. */
function modeOf(option: string | undefined): TestChangesMode {
  if (option === undefined) return 'masking'
  return (['masking', 'warn', 'off'] as const).find((mode) => mode === option.trim().toLowerCase()) ?? 'block'
}

/** PowerShell reads a program's output in the console's code page, which would garble anything else. */
function asciiJson(value: unknown): string {
  return JSON.stringify(value).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
}

/** process.stdin loads all of Node's streams, so it is only for a pipe that will not wait for its writer. */
async function readInput(): Promise<string> {
  const chunks: Buffer[] = []
  try {
    for (let size = -1; size !== 0;) {
      const chunk = Buffer.allocUnsafe(65_536)
      size = readSync(0, chunk)
      chunks.push(chunk.subarray(0, size))
    }
  } catch {
    for await (const chunk of process.stdin) chunks.push(chunk as Buffer)
  }
  return decode(Buffer.concat(chunks))
}

export async function run(args: string[]): Promise<number> {
  const { values } = readArgs({
    args,
    options: {
      agent: { type: 'string' },
      decision: { type: 'boolean' },
      json: { type: 'boolean' },
      'test-changes': { type: 'string' },
    },
  })
  const { agent = '' } = values
  const protocol = PROTOCOLS.get(agent)
  if (!protocol) throw new UsageError(`--agent must be one of ${[...PROTOCOLS.keys()].join(', ')}`)

  const allowCommand = values.json ? '/push-guard allow' : undefined
  const options = { agent, allowCommand, testChanges: modeOf(values['test-changes']) }
  const answer = await readInput()
    .then((input) => judgeCall(readToolCall(input), options))
    .catch(failedAnswer)
  const reply = (values.decision && !answer.allow && protocol.denial) || protocol.reply
  const { exitCode, stdout, stderr } = (values.json ? asJson : reply)(answer)
  if (stdout && values.decision) process.stdout.write(`${asciiJson(stdout)}\n`)
  else if (stdout) printJson(stdout)
  if (stderr) process.stderr.write(`${stderr}\n`)
  return exitCode
}
