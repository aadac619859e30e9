import { readFileSync } from 'node:fs'
import { McpServer, type ServerContext } from '@modelcontextprotocol/server'
import { serveStdio } from '@modelcontextprotocol/server/stdio'
import type { Progress } from '../core/context.js'
import { packageFile } from '../host/package-files.js'
import { callTool, schemaOf } from './call.js'
import { SERVER_TOOLS, TOOL_INSTRUCTIONS } from './tools.js'

/** A grade takes minutes; progress also keeps a client from giving up on it. */
function progressTo({ mcpReq }: ServerContext): Progress {
  const progressToken = mcpReq._meta?.progressToken
  let progress = 0
  return (message) => {
    if (progressToken === undefined || message === undefined) return
    const params = { progressToken, progress: ++progress, message }
    mcpReq.notify({ method: 'notifications/progress', params }).catch(() => undefined)
  }
}

/** Serves the tools until stdin closes. */
export function serve(agent: string | undefined): void {
  const { name, version } = JSON.parse(readFileSync(packageFile('package.json'), 'utf8')) as Record<
    'name' | 'version',
    string
  >
  serveStdio(() => {
    const server = new McpServer({ name, version }, { instructions: TOOL_INSTRUCTIONS })
    for (const tool of SERVER_TOOLS) {
      const about = { description: tool.description, inputSchema: schemaOf(tool) }
      server.registerTool(tool.name, about, async (input, context) => {
        const { text, isError } = await callTool(tool.name, input, { agent, progress: progressTo(context) })
        return { content: [{ type: 'text', text }], isError }
      })
    }
    return server
  })
}
