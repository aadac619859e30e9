// Which versions of their runtimes the tests get. A program is asked once, and after that only its file is looked at.

import { spawnSync } from 'node:child_process'
import { existsSync, realpathSync, statSync } from 'node:fs'
import { basename, join } from 'node:path'
import { findOnPath } from '../host/find-program.js'
import type { Ecosystem } from '../project/ecosystems/ecosystem.js'
import { runnerCall } from '../project/runners/call.js'
import type { Subject } from './job.js'
import { memoryOf } from './memory.js'

const RUNTIMES = ['node', 'bun', 'deno', 'python', 'python3', 'ruby', 'php', 'dotnet']
const ASK_MS = 20_000
/** Where version managers and macOS keep files that stay the same while the version behind them changes. */
const SHIMS = /[\\/](?:shims|\.volta[\\/]bin|\.cargo[\\/]bin)[\\/]|(?:rustup|mise|snap|-shim)(?:\.exe)?$/
const APPLE_STUBS = process.platform === 'darwin' ? '/usr/bin/' : undefined

function stampOf(path: string): [path: string, ...rest: number[]] {
  const real = realpathSync(path)
  const { size, mtimeMs, ctimeMs } = statSync(real)
  return [real, size, mtimeMs, ctimeMs]
}

function ask({ job: { repo, context }, suite: { folder } }: Subject, program: string, args: readonly string[]): string {
  const cwd = [join(repo.cwd, folder), repo.cwd].find((path) => existsSync(path))
  const { stdout, stderr } = spawnSync(program, args, { cwd, env: context.env, encoding: 'utf8', timeout: ASK_MS })
  return (stdout || stderr || '').trim()
}

function findVersion(subject: Subject, program: string, args: readonly string[]): string {
  const { job } = subject
  const path = findOnPath(program, job.context.env)
  if (!path) return ''
  const stamp = stampOf(path)
  const [real] = stamp
  if (real === process.execPath) return process.version
  if (SHIMS.test(real) || real === `${APPLE_STUBS}${basename(path)}`) return ask(subject, path, args)
  const memory = memoryOf<string>(job.context.store, 'version', stamp, args)
  const known = memory.recall()
  if (known) return known
  const version = ask(subject, path, args)
  memory.keep(version)
  return version
}

/** What a program prints for its version, given as its name and arguments. Empty where the PATH lacks it. */
export function versionOf(subject: Subject, [program, ...args]: readonly string[]): string {
  const key = `version of ${program} in ${subject.suite.folder}`
  return program ? subject.job.context.once(key, () => findVersion(subject, program, args)) : ''
}

/** The versions of the ecosystems' runtimes, and of the others that the suite starts. */
export function versionsFor(subject: Subject, ecosystems: readonly Ecosystem[]): string[] {
  const started = new Set(subject.suite.starts.map(({ words }) => runnerCall(words)?.runner.runtime ?? words[0]))
  const others = RUNTIMES.filter((program) => started.has(program)).map((program) => [program, '--version'])
  return [...ecosystems.map(({ runtimeVersion = [] }) => runtimeVersion), ...others].map((call) =>
    versionOf(subject, call),
  )
}
