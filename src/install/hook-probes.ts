// What `doctor` asks about git's hooks.

import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { isAbsolute, join } from 'node:path'
import { shellWord } from '../core/text.js'
import { listCheckouts } from '../git/checkouts.js'
import { committedModes } from '../git/configure.js'
import { findRepo } from '../git/repo.js'
import { shellProgram } from '../git/shell.js'
import type { Repo } from '../git/types.js'
import { ownCommand } from '../host/own-command.js'
import { readText } from '../host/text-file.js'
import { callsGuard, codeLines, GUARD_HOOKS, LAUNCHER, launcherText, mayReadRefs } from '../project/hook-files.js'
import { bad, good, type Probe } from './diagnosis.js'
import { isFootholdPath } from './foothold/config.js'
import { routeOf } from './foothold/foothold.js'
import type { Installation } from './installation.js'
import { readLefthook } from './lefthook.js'
import { footholdIsLive, hooksAreLive } from './live.js'
import { installingScript, readManifest } from './manifest.js'
import { otherManager } from './other-managers.js'
import { installGivesNoHooks } from './team-advice.js'

const runInit = (): string => `Run: ${ownCommand(process.cwd())} init`
const hasLauncher = ({ repo, hooks }: Installation): boolean => existsSync(join(repo.cwd, hooks, LAUNCHER))

/** A worktree's own config has the last word, and `init` leaves it alone. */
function mendIn(worktree: Repo): string {
  return /^\s*hookspath\s*=/im.test(readText(join(worktree.gitDir, 'config.worktree')) ?? '')
    ? `Run: git -C ${shellWord(worktree.cwd)} config --worktree --unset-all core.hooksPath`
    : runInit()
}

const gitRunsHooks: Probe = (installation) => {
  const dead = GUARD_HOOKS.filter((hook) => !hooksAreLive(installation.repo, hook, installation.config))
  if (dead.length === 0) return good(`git starts the guard for ${GUARD_HOOKS.join(', ')}`)
  const path = installation.config.get('core.hookspath')?.at(-1) ?? 'not set'
  const other = otherManager(installation, readManifest(installation.project))
  const fix = other?.lines.join('\n') ?? mendIn(installation.repo)
  return bad(`git does not start the guard for ${dead.join(', ')} (core.hooksPath is ${path})`, fix)
}

/** Starts the launcher as husky does, after the user's own start-up file. */
const launcherStarts: Probe = (installation) => {
  if (!hasLauncher(installation)) return undefined
  const { repo, hooks } = installation
  const names = [LAUNCHER, '_/h', ...GUARD_HOOKS.flatMap((hook) => [hook, `_/${hook}`])]
  const withCrlf = names.find((name) => readText(join(repo.cwd, hooks, name))?.includes('\r\n'))
  if (withCrlf) return bad(`${hooks}/${withCrlf} has CRLF line ends, which sh can't run`, runInit())

  const startUp = join(process.env['XDG_CONFIG_HOME'] || join(homedir(), '.config'), 'husky/init.sh')
  const script = '[ -f "$1" ] && . "$1"; [ "${HUSKY-}" = 0 ] && exit 9; sh "$2" cli --version'
  const { status, stdout, stderr } = spawnSync(
    shellProgram(process.env),
    ['-c', script, 'sh', startUp, `${hooks}/${LAUNCHER}`],
    {
      cwd: repo.cwd,
      encoding: 'utf8',
    },
  )
  if (status === null) return undefined
  if (status === 9)
    return bad(
      'husky is switched off, so no hook runs',
      `Remove the HUSKY variable from your environment and from ${startUp}.`,
    )
  const [problem = '', ...fix] = stderr
    .replace(/^push-guard: /, '')
    .trim()
    .split('\n')
  if (status !== 0) return bad(problem, fix.join('\n') || runInit())
  const isCurrent =
    codeLines(readText(join(repo.cwd, hooks, LAUNCHER)) ?? '').join() === codeLines(launcherText()).join()
  return isCurrent
    ? good(`the hooks find node, and push-guard ${stdout.trim()}`)
    : { ...good(`${hooks}/${LAUNCHER} is not this version's`), fix: `${runInit()}, and commit it` }
}

const refsReachGuard: Probe = ({ repo, hooks }) => {
  const lines = codeLines(readText(join(repo.cwd, hooks, 'pre-push')) ?? '')
  const guardAt = lines.findIndex((line) => callsGuard(line))
  const reader = lines.slice(0, Math.max(0, guardAt)).find(mayReadRefs)
  const fix = 'Move that line to .husky/pre-push, which gets its own copy.'
  return reader
    ? bad(`in ${hooks}/pre-push, "${reader}" may use up git's list of refs before the guard reads it`, fix)
    : undefined
}

const footholdHolds: Probe = (installation) => {
  const { repo, config } = installation
  if (!hasLauncher(installation) && !routeOf(config)) return undefined
  const hooksPath = config.get('core.hookspath')?.at(-1) ?? ''
  if (isFootholdPath(hooksPath) && !isAbsolute(hooksPath))
    return { ...good('this clone was moved, so a push from inside .git runs no hook'), fix: runInit() }
  const worktrees = listCheckouts(repo).flatMap(
    ({ path }) => (existsSync(join(path, '.git')) && findRepo({ cwd: path })) || [],
  )
  const loose = worktrees.filter((worktree) => !footholdIsLive(worktree, 'pre-push'))
  const [first] = loose
  if (!first) return good('the hooks run from the git folder, so on every branch and in every worktree')
  const where = loose.map(({ cwd }) => cwd).join(', ')
  const text = `in ${where} the hooks depend on what is checked out, so an old branch or a sparse checkout runs none`
  return loose.every((worktree) => hooksAreLive(worktree, 'pre-push'))
    ? { ...good(text), fix: mendIn(first) }
    : bad(text, mendIn(first))
}

const hookFilesAreCommitted: Probe = (installation) => {
  if (!hasLauncher(installation)) return undefined
  const { repo, config, hooks } = installation
  const unhooked = GUARD_HOOKS.find(
    (hook) => !codeLines(readText(join(repo.cwd, hooks, hook)) ?? '').some((line) => callsGuard(line, hook)),
  )
  if (unhooked) return bad(`${hooks}/${unhooked} does not start the guard`, runInit())
  const modes = committedModes(repo, hooks)
  // Not a failure yet: this clone is guarded, and the files are usually committed next.
  if (!modes.has(`${hooks}/${LAUNCHER}`))
    return { ...good(`${hooks}/ is not committed yet`), fix: 'Commit it, or teammates get no hooks.' }
  const hasStubs =
    modes.has(`${hooks}/_/h`) && GUARD_HOOKS.every((hook) => modes.get(`${hooks}/_/${hook}`) === '100755')
  return hasStubs || (routeOf(config) ?? 'husky') !== 'husky'
    ? good('the hook files are committed')
    : bad(`${hooks}/_ is not committed as executable`, `${runInit()}, and commit ${hooks}/`)
}

const installsAreGuarded: Probe = async (installation) => {
  const manifest = readManifest(installation.project)
  if (!manifest || !hasLauncher(installation)) return undefined
  const script = installingScript(manifest)
  if (!script) return bad("a teammate's install does not make the hooks live", runInit())
  // Those are among the cautions.
  const obstacles = await installGivesNoHooks(installation)
  return obstacles.length > 0 ? undefined : good(`the ${script} script makes the hooks live for teammates`)
}

const outlastsLefthook: Probe = ({ repo, config }) => {
  const lefthook = routeOf(config) && readLefthook(repo)
  return lefthook?.prePush && !lefthook.hasEntry
    ? bad(`${lefthook.file} has a pre-push, so a push straight after lefthook install would not be judged`, runInit())
    : undefined
}

export const HOOK_PROBES = [
  gitRunsHooks,
  launcherStarts,
  refsReachGuard,
  footholdHolds,
  outlastsLefthook,
  hookFilesAreCommitted,
  installsAreGuarded,
]
