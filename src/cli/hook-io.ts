// What an agent's hook reads and prints.

import { readSync } from 'node:fs'
import type { Agent } from '../agents/agent.js'
import { AGENT_NAMES, findAgent } from '../agents/index.js'
import { decode } from '../host/text-file.js'
import type { TestChangesMode } from '../rules/test-changes/settings.js'
import { UsageError } from './command.js'

export function agentOption(name: string | undefined): Agent {
  const agent = findAgent(name)
  if (!agent) throw new UsageError(`--agent must be one of ${AGENT_NAMES.join(', ')}`)
  return agent
}

/** A slip in the option must not open the gate, so what is no mode holds. */
export function modeOption(option: string | undefined): TestChangesMode | undefined {
  if (option === undefined) return undefined
  return (['masking', 'warn', 'off'] as const).find((mode) => mode === option.trim().toLowerCase()) ?? 'block'
}

/** PowerShell reads a program's output in the console's code page, which would garble anything but ASCII. */
export function printAsciiJson(value: unknown): void {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`
  process.stdout.write(`${JSON.stringify(value).replace(/[^ -~]/g, escaped)}\n`)
}

/** process.stdin loads all of Node's streams, so it is only for a pipe that will not wait for its writer. */
export async function readInput(): Promise<string> {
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
