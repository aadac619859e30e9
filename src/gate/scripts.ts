// Commits and pushes that a package manager makes on the line's behalf.

import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { listedFiles } from '../git/configure.js'
import { nearestFolder } from '../host/files.js'
import { readText } from '../host/text-file.js'
import { isPackageManager, type Launch, type Invocation, programName } from '../shell/invocation.js'
import { type Arguments, readOptions } from '../shell/options.js'
import { pathFrom } from '../shell/state.js'
import { judgeMarkers, turnsHooksOff } from './bypass.js'
import type { CallCheck } from './call-check.js'
import { type Clones } from './clones.js'

const OPTIONS =
  'git-tag-version commit-hooks C,cwd,prefix,dir= F,filter= workspace= loglevel= run= r,recursive ws,workspaces ignore-scripts'
const RUNS = /^(?:run|run-script|rum|urn)$/
// The names of the scripts being followed, so that one which runs itself ends.
const FOLLOWED = 'npm_lifecycle_event'

interface Package {
  folder: string
  name?: string
  scripts?: Record<string, unknown>
}

function packageIn(folder: string): Package {
  try {
    return { ...(JSON.parse(readText(join(folder, 'package.json')) ?? '') as object), folder }
  } catch {
    return { folder }
  }
}

/** The packages whose scripts the command runs. A selector that is no folder or name, such as a glob, may mean any. */
function chosenPackages(from: string, selectors: readonly string[], clones: Clones): Package[] {
  const hasManifest = (at: string): boolean => existsSync(join(at, 'package.json'))
  const folders =
    selectors.length > 0 ? selectors.map((path) => pathFrom(from, path)) : [nearestFolder(from, hasManifest) ?? from]
  const repo = selectors.length > 0 && !folders.every(hasManifest) && clones.at(from)?.repo
  if (!repo) return folders.map(packageIn)
  const all = listedFiles(repo, '*package.json').map((path) => packageIn(join(repo.cwd, dirname(path))))
  const named = all.filter(({ name = '' }) => selectors.includes(name))
  return named.length >= selectors.length ? named : all
}

/** The script's name and then its arguments. npm keeps the options before `--` for itself; the others hand on all after the name. */
function scriptCall(program: string, words: string[], args: Arguments): (string | undefined)[] {
  if (program === 'node') return [args.value('run'), ...args.operands]
  if (program === 'npm') return args.operands.slice(RUNS.test(args.operands[0] ?? '') ? 1 : 0)
  const leading = (all: string[]): string[] => readOptions(all, OPTIONS, { exact: true, ordered: true }).operands
  const named = leading(words)
  const [name, ...rest] = RUNS.test(named[0] ?? '') ? leading(named.slice(1)) : named
  return [name, ...rest.slice(rest[0] === '--' ? 1 : 0)]
}

/**
 * A project's scripts are its own business. One is followed to see where the line's arguments or hook variables end up,
 * and where no hook would judge its push.
 */
export function scriptLaunches(invocation: Invocation, { hooksAreOff, clones }: CallCheck): Launch[] {
  const [program = '', ...all] = invocation.words
  const manager = programName(program)
  if (!isPackageManager(program) && manager !== 'node') return []
  const yarnWorkspace = manager === 'yarn' && all[0] === 'workspace' ? all.slice(1, 2) : []
  const words = all.slice(yarnWorkspace.length * 2)
  const args = readOptions(words, `${OPTIONS} ${manager === 'npm' ? 'w,workspace=' : ''}`, { exact: true })
  const [verb, operand] = args.operands
  const isOff = (name: string): boolean => args.last(name)?.negated === true || args.value(name) === 'false'
  const isVersion = verb === 'version' && manager !== 'node'
  if (isVersion && !operand) return []
  const [name, ...rest] = isVersion ? [verb] : (scriptCall(manager, words, args) as [string | undefined, ...string[]])
  const commits =
    isVersion && !isOff('git-tag-version') ? [{ line: `git commit ${isOff('commit-hooks') ? '-n' : ''}` }] : []
  const followed = invocation.env[FOLLOWED]?.split('\n') ?? []
  const matters = rest.length > 0 || hooksAreOff || turnsHooksOff(invocation) || judgeMarkers(invocation).length > 0
  if (!name || !matters || followed.includes(name)) return commits

  const from = pathFrom(invocation.folders[0] ?? '', args.value('dir') ?? '.')
  const everyOne = args.has('recursive', 'workspaces') ? ['*'] : []
  const selectors = [...yarnWorkspace, ...args.values('workspace'), ...args.values('filter')]
  const packages = chosenPackages(from, selectors.length > 0 ? selectors : everyOne, clones)
  const env = { [FOLLOWED]: [...followed, name].join('\n') }
  const launchesOf = (script: string, given: string[] = []): Launch[] => {
    // A large workspace repeats a few lines many times.
    const folders = new Map(packages.map(({ scripts, folder }) => [scripts?.[script], folder]))
    return [...folders].flatMap(([line, folder]) =>
      typeof line === 'string' ? [{ line: given.length > 0 ? `${line} "$@"` : line, args: given, folder, env }] : [],
    )
  }
  // These get the line's variables, and none of its arguments.
  const around = (when: string): Launch[] =>
    manager === 'node' || args.has('ignore-scripts') ? [] : launchesOf(when + name)
  return [...around('pre'), ...launchesOf(name, rest), ...commits, ...around('post')]
}
