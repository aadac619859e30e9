// Watches all the ways by which code in this process reaches something outside itself.

import childProcess from 'node:child_process'
import dgram from 'node:dgram'
import fs from 'node:fs'
import inspector from 'node:inspector'
import Module from 'node:module'
import net from 'node:net'
import { isAbsolute } from 'node:path'
import { fileURLToPath } from 'node:url'
import workerThreads from 'node:worker_threads'
import type { Access, Recorder } from './recorder.js'

const ACCESSES: Record<string, Access> = {
  ...Object.fromEntries(['access', 'exists', 'lstat', 'stat', 'readlink', 'realpath'].map((name) => [name, 'ask'])),
  ...Object.fromEntries(['readFile', 'open', 'openAsBlob', 'copyFile', 'link', 'rename'].map((name) => [name, 'read'])),
  readdir: 'list',
  opendir: 'list',
}
const THIS_MACHINE = [undefined, 'localhost', '127.0.0.1', '::1', '::', '0.0.0.0']
// Tests may replace it, or count its calls.
const isWholePath = isAbsolute

type Method = (...args: unknown[]) => unknown

/** A proxy keeps the function's name and properties. */
function watch(
  recorder: Recorder,
  owner: object,
  names: readonly string[],
  before: (args: unknown[], self: unknown) => void,
): void {
  const methods = owner as Record<string, Method>
  for (const name of names.filter((one) => typeof methods[one] === 'function')) {
    const proxy = new Proxy(methods[name] as Method, {
      apply(method, self, args) {
        recorder.aside(() => before(args, self))
        return Reflect.apply(method, self, args)
      },
      construct(method, args, target) {
        recorder.aside(() => before(args, undefined))
        return Reflect.construct(method, args, target)
      },
    })
    Object.defineProperty(owner, name, { value: proxy, writable: true, configurable: true })
  }
}

/** Undefined for a descriptor. */
function pathIn(given: unknown): string | undefined {
  if (typeof given === 'string' || Buffer.isBuffer(given)) return given.toString()
  const { href } = Object(given) as { href?: string }
  return href?.startsWith('file:') ? fileURLToPath(href) : undefined
}

function watchTemporaryFolders(recorder: Recorder): void {
  const made = <Path>(path: Path): Path => {
    recorder.aside(() => recorder.madeFolder(String(path)))
    return path
  }
  const [{ mkdtempSync }, { mkdtemp }] = [fs, fs.promises] as unknown as [{ mkdtempSync: Method }, { mkdtemp: Method }]
  Object.assign(fs, { mkdtempSync: (...args: unknown[]) => made(mkdtempSync(...args)) })
  Object.assign(fs.promises, { mkdtemp: async (...args: unknown[]) => made(await mkdtemp(...args)) })
}

function watchFiles(recorder: Recorder): void {
  for (const owner of [fs, fs.promises]) {
    for (const [name, access] of Object.entries(ACCESSES)) {
      watch(recorder, owner, [name, `${name}Sync`], ([given, options]) => {
        const path = pathIn(given)
        if (Object(options).recursive) recorder.doubt('it lists a whole tree')
        else if (path !== undefined) recorder.use(access, path)
      })
    }
    watch(recorder, owner, ['cp', 'cpSync', 'glob', 'globSync'], () => recorder.doubt('it lists a whole tree'))
  }
  watch(recorder, process, ['loadEnvFile'], ([given]) => recorder.use('read', pathIn(given) ?? '.env'))
  watchTemporaryFolders(recorder)
}

function watchConnections(recorder: Recorder): void {
  const servers: { test?: string; server: net.Server }[] = []
  watch(recorder, net.Server.prototype, ['listen'], (_args, server) => {
    servers.push({ test: recorder.currentTest(), server: server as net.Server })
  })
  watch(recorder, net.Socket.prototype, ['connect'], (args) => {
    const [first, second] = args.flat()
    const given =
      typeof first === 'object' ? first : { port: first, host: typeof second === 'string' ? second : undefined }
    const { port, host, path } = given as { port?: unknown; host?: string; path?: string }
    const isOwn = ({ test, server }: (typeof servers)[number]): boolean => {
      const address = test === recorder.currentTest() ? server.address() : null
      if (typeof address === 'string') return address === (path ?? port)
      return address?.port === Number(port) && THIS_MACHINE.includes(host)
    }
    if (!servers.some(isOwn)) recorder.doubt('it connects to something that it did not start')
  })
  watch(recorder, dgram.Socket.prototype, ['bind'], () => recorder.doubt('it sends datagrams'))
}

export function watchProcess(recorder: Recorder): void {
  watchFiles(recorder)
  watchConnections(recorder)
  const starts = (): void => recorder.doubt('it starts a process or a worker')
  watch(recorder, childProcess.ChildProcess.prototype, ['spawn'], starts)
  watch(recorder, childProcess, ['spawnSync', 'execSync', 'execFileSync'], starts)
  watch(recorder, workerThreads, ['Worker'], starts)
  watch(recorder, Module, ['register', 'registerHooks'], () => recorder.doubt('it has a loader of its own'))
  // That is how a test replaces the whole file system, and with it the recorder's log.
  watch(
    recorder,
    process,
    ['binding'],
    ([name]) => name === 'fs' && recorder.currentTest() && recorder.doubt('it mocks files'),
  )
  Module.syncBuiltinESMExports()
}

/** Native code reads files unseen. */
export function watchAddons(recorder: Recorder): void {
  watch(recorder, process, ['dlopen'], () => recorder.currentTest() && recorder.doubt('it loads native code'))
}

/** Records each script that V8 has been given, and is given until the function that it returns is called. */
export function watchScripts(recorder: Recorder): () => void {
  const session = new inspector.Session()
  session.connect()
  session.on('Debugger.scriptParsed', ({ params: { url } }) =>
    recorder.aside(() => {
      const named = url.startsWith('file:') ? fileURLToPath(url) : url
      if (!isWholePath(named)) return
      // Vite's queries, as in `?raw`, are part of a script's name.
      for (const path of new Set([named, named.replace(/\?.*/, '')])) recorder.use('load', path)
    }),
  )
  session.post('Debugger.enable', { maxScriptsCacheSize: 0 })
  session.post('Debugger.setSkipAllPauses', { skip: true })
  return () => session.disconnect()
}
