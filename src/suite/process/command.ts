import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import { delimiter, dirname, join } from 'node:path'
import type { Readable } from 'node:stream'
import { GuardError, messageOf } from '../../core/error.js'
import { shellProgram } from '../../git/shell.js'
import { undoIfInterrupted } from '../../host/interruption.js'
import { killTree, signal } from '../../host/process-tree.js'
import { isWaiting } from '../../project/runners/watching.js'
import type { Ended } from '../types.js'
import { Capture } from './capture.js'

const TICK_MS = 250
/** How long a runner that says it waits for changes must stay silent before it is believed. */
const WATCHING_MS = 5000
/** How long processes that a finished command left behind get to end. */
const GRACE_MS = 500
const IS_WINDOWS = process.platform === 'win32'

/** Follows all that the command itself wrote. It has the form of a colour, and is taken out with those. */
const END_MARK = '\u001b[7011;7012;7013m'

// Descriptor 3 is a line to the guard. It closes however the guard dies, and the first job then kills the group.
// The exit status comes back on it, since leftover processes can keep the output open for ever.
// `cat` gives the command a real pipe: Node's are sockets, on which `> /dev/stderr` fails.
const SUPERVISOR = `(trap '' TERM; read -r _; kill -KILL 0) <&3 >/dev/null &
{ /bin/sh -c "$1" 2>&1 3>&-; status=$?; printf %s "$2"; echo $status >&3; } | (trap '' TERM; exec cat)`

export interface Command {
  line: string
  cwd: string
  env: NodeJS.ProcessEnv
  /** On the clock of `performance.now()`. */
  deadline: number
  onTick(): void
  onOutput?: (text: string) => void
  /** Lets what the command leaves running go on, and is given the function that ends it. */
  leaveRunning?: (stop: () => Promise<void>) => void
}

function programFolders(folder: string): string[] {
  return [join(folder, 'node_modules/.bin'), ...(dirname(folder) === folder ? [] : programFolders(dirname(folder)))]
}

export function withPackagePrograms(env: NodeJS.ProcessEnv, cwd: string): NodeJS.ProcessEnv {
  return { ...env, PATH: [...programFolders(cwd), env['PATH']].join(delimiter) }
}

// Not through execa: the group and the time limit are ours anyway, and loading it would cost a fifth of a push.
function start({ line, cwd, env }: Command): ChildProcess {
  const options = { cwd, env: withPackagePrograms(env, cwd), windowsHide: true }
  if (IS_WINDOWS) {
    // Windows hands a program its arguments as one text, which would not keep the line's quotes and backslashes.
    const withLine = { ...options, env: { ...options.env, PUSH_GUARD_LINE: line } }
    return spawn(shellProgram(env), ['-c', 'eval "$PUSH_GUARD_LINE"'], {
      ...withLine,
      stdio: ['ignore', 'pipe', 'pipe'],
    })
  }
  return spawn('/bin/sh', ['-c', SUPERVISOR, 'sh', line, END_MARK], {
    ...options,
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore', 'pipe'],
  })
}

function exitStatus(child: ChildProcess): Promise<number> {
  return new Promise((resolve) => {
    const line = child.stdio[3] as Readable | undefined
    line?.once('data', (status: Buffer) => resolve(Number(status.toString())))
    // A supervisor that was killed reports nothing, and its own status says nothing about the command.
    child.once('exit', (status) => (IS_WINDOWS ? resolve(status ?? 1) : setTimeout(resolve, GRACE_MS, 1).unref()))
  })
}

/** Resolves once all that the command wrote has been read, however far behind a busy machine is. */
function readToMark(stream: Readable): Promise<unknown> {
  let last: Buffer = Buffer.alloc(0)
  return new Promise((resolve) => {
    stream.once('close', resolve).on('data', (chunk: Buffer) => {
      last = Buffer.concat([last.subarray(-END_MARK.length), chunk])
      if (last.includes(END_MARK)) resolve(undefined)
    })
  })
}

/** Runs a shell line with no input, in a process group of its own, of which nothing is left afterwards. */
export async function runCommand(command: Command): Promise<Ended> {
  const child = start(command)
  const { pid } = child
  if (pid === undefined)
    throw new GuardError(`the tests could not be started: ${messageOf((await once(child, 'error'))[0])}`)
  const capture = new Capture()
  let heardAt = performance.now()
  const streams = [child.stdout, child.stderr].filter((stream) => stream !== null)
  const drained = streams.map((stream) => {
    const decoder = new TextDecoder()
    stream.on('data', (chunk: Buffer) => {
      capture.add(chunk)
      command.onOutput?.(decoder.decode(chunk, { stream: true }).replace(END_MARK, ''))
      heardAt = performance.now()
    })
    return new Promise((resolve) => stream.once('close', resolve))
  })

  const isRead = IS_WINDOWS ? undefined : readToMark(child.stdout as Readable)
  const exited = Promise.all([exitStatus(child), isRead]).then(([status]) => status)

  let ticker: NodeJS.Timeout | undefined
  const stopped = new Promise<Ended['end']>((resolve) => {
    ticker = setInterval(() => {
      const now = performance.now()
      if (now > command.deadline) resolve('timeout')
      else if (now - heardAt > WATCHING_MS && isWaiting(capture.recent())) resolve('watching')
      else command.onTick()
    }, TICK_MS)
  })
  const end = await undoIfInterrupted(
    () => killTree(pid),
    () => Promise.race([exited, stopped]),
  )
  clearInterval(ticker)

  const stop = async (): Promise<void> => {
    if (typeof end === 'string') killTree(pid)
    else if (!IS_WINDOWS) signal(-pid, 'SIGTERM')
    await Promise.race([Promise.all(drained), new Promise((resolve) => setTimeout(resolve, GRACE_MS).unref())])
    if (!IS_WINDOWS) signal(-pid, 'SIGKILL')
    for (const stream of child.stdio) stream?.destroy()
  }
  if (command.leaveRunning && end === 0) command.leaveRunning(stop)
  else await stop()
  return { end, ...capture.result() }
}
