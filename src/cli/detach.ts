// An agent kills a command that outlasts its time limit, and tries again. So its run goes on in a process of its own.

import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { openSync, readSync, rmSync, writeSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Context } from '../core/context.js'
import { EXIT_CODES } from '../core/report.js'
import { agentIn } from '../host/agent.js'
import { isAlive } from '../host/processes.js'

/** Holds the id of the process that waits for this one. */
const ASKER = 'PUSH_GUARD_ASKER'
const RELAY_MS = 500

/** A file with no name. Unlike a pipe, it outlasts its reader and keeps nobody waiting. */
function namelessFile(content = ''): number {
  const path = join(tmpdir(), `push-guard-${randomUUID()}`)
  const file = openSync(path, 'wx+', 0o600)
  rmSync(path)
  writeSync(file, content, 0)
  return file
}

/** Gives the function that copies what is new in a file to a stream. */
function relay(file: number, stream: NodeJS.WriteStream): () => Promise<unknown> {
  let copied = 0
  return () => {
    for (let size = -1; size !== 0; copied += size) {
      const chunk = Buffer.allocUnsafe(65_536)
      size = readSync(file, chunk, 0, chunk.length, copied)
      stream.write(chunk.subarray(0, size))
    }
    return new Promise((flushed) => stream.write('', flushed))
  }
}

/** Starts this command again, and ends as that does. It returns only if that can't be started. */
async function handOver(input: string): Promise<void> {
  const [stdin, stdout, stderr] = [namelessFile(input), namelessFile(), namelessFile()]
  const child = spawn(process.execPath, [...process.execArgv, ...process.argv.slice(1)], {
    env: { ...process.env, [ASKER]: String(process.pid) },
    stdio: [stdin, stdout, stderr],
    detached: true,
    windowsHide: true,
  })
  const ended = new Promise<number | null>((resolve, reject) => child.on('error', reject).on('exit', resolve))
  const relays = [relay(stderr, process.stderr), relay(stdout, process.stdout)]
  const relayAll = (): Promise<unknown> => Promise.all(relays.map((copy) => copy()))
  setInterval(() => void relayAll(), RELAY_MS).unref()
  const code = await ended
  await relayAll()
  process.exit(code ?? EXIT_CODES.error)
}

/** For the context of a command that was given `input`. A person's stays in this process, so that Ctrl-C stops it all. */
export function outlastingKills(input = ''): Pick<Context, 'beforeRun' | 'isAbandoned'> {
  const asker = Number(process.env[ASKER])
  if (asker) return { isAbandoned: () => !isAlive(asker) }
  // Where no such process can be had, the run takes place here.
  return agentIn(process.env) ? { beforeRun: () => handOver(input).catch(() => undefined) } : {}
}
