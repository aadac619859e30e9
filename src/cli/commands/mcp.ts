import { text } from 'node:stream/consumers'
import { GuardError } from '../../core/error.js'
import { EXIT_CODES } from '../../core/report.js'
import { agentIn } from '../../host/agent.js'
import { callTool } from '../../mcp/call.js'
import { readArgs } from '../command.js'

export const help = `Usage: guard mcp [--agent NAME] [--call TOOL]

Serves guard test as run_tests, and the tools that list, run, write, grade and promote model checks, over MCP on stdin and stdout.

  --agent NAME   use this agent's backend
  --call TOOL    call one tool and end: its arguments are JSON on stdin, and its result is text on stdout.
                 Exit 3 when the tool refuses or fails.
`

function parseArguments(json: string): unknown {
  try {
    return JSON.parse(json.trim() || '{}')
  } catch {
    throw new GuardError("the tool's arguments on stdin are not valid JSON")
  }
}

export async function run(args: string[]): Promise<number> {
  const { values } = readArgs({ args, options: { agent: { type: 'string' }, call: { type: 'string' } } })
  const agent = values.agent ?? agentIn(process.env)
  if (values.call === undefined) {
    const { serve } = await import('../../mcp/server.js')
    serve(agent)
    return 0
  }
  const input = parseArguments(process.stdin.isTTY ? '' : await text(process.stdin))
  const result = await callTool(values.call, input, { agent, progress: () => undefined })
  process.stdout.write(`${result.text}\n`)
  return result.isError ? EXIT_CODES.error : 0
}
