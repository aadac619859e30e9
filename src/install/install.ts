import { chmodSync, existsSync, mkdirSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { GuardError } from '../core/error.js'
import type { Route } from '../core/foothold.js'
import { HOOKS_FOLDERS } from '../core/hooks-folder.js'
import { committedModes, isIgnored, setConfig, stageAsExecutable } from '../git/configure.js'
import { isTrue, readConfig } from '../git/repo.js'
import { nearestFolder, withSlashes } from '../host/files.js'
import { packageFile } from '../host/package-files.js'
import { readText } from '../host/text-file.js'
import {
  callsGuard,
  codeLines,
  EARLIER_PATH_KEY,
  GUARD_HOOKS,
  hookLine,
  LAUNCHER,
  launcherText,
} from '../project/hook-files.js'
import { openStore } from '../state/store.js'
import { addInclude, hooksPathBeneath } from './foothold/config.js'
import { routeOf, writeFoothold } from './foothold/foothold.js'
import { keepPackage } from './foothold/package-copy.js'
import { hooksIn, type Installation, isAdopted } from './installation.js'

export const ATTRIBUTES = '# sh cannot run a script with CRLF line ends.\n* text eol=lf\n'

/** Writes the files that the project commits. A line of the user's in a hook is kept. */
export function writeHookFiles({ repo, hooks }: Installation): void {
  const folder = join(repo.cwd, hooks)
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, LAUNCHER), launcherText())
  if (!existsSync(join(folder, '.gitattributes'))) writeFileSync(join(folder, '.gitattributes'), ATTRIBUTES)
  for (const hook of GUARD_HOOKS) {
    const text = readText(join(folder, hook))?.replaceAll('\r\n', '\n') ?? ''
    const hasGuard = codeLines(text).some((line) => callsGuard(line, hook))
    writeFileSync(join(folder, hook), hasGuard ? text : `${hookLine(hook)}\n${text}`)
  }
}

async function runHusky({ repo, hooks }: Installation): Promise<void> {
  const { default: husky } = await import('husky')
  const stubs = join(repo.cwd, hooks, '_')
  const mode = statSync(join(stubs, 'h'), { throwIfNoEntry: false })?.mode
  const here = process.cwd()
  // Husky works only from the root, and returns its failures as text.
  process.chdir(repo.cwd)
  const failure = husky(hooks)
  process.chdir(here)
  if (failure) throw new GuardError(`husky could not install the hooks: ${failure.trim()}`)
  // Its stubs are committed, for the linked worktrees of a clone that has moved or has no foothold yet.
  rmSync(join(stubs, '.gitignore'))
  for (const hook of hooksIn(stubs)) chmodSync(join(stubs, hook), 0o755)
  // Husky copies this file with the mode that it has in node_modules, which git would show as a change.
  if (mode !== undefined) chmodSync(join(stubs, 'h'), mode)
}

/** Where no node_modules leads to this package, as with Yarn's Plug'n'Play, the launcher needs to be told. */
function recordOwnPlace({ repo, project }: Installation): void {
  if (nearestFolder(project, (at) => existsSync(join(at, 'node_modules/push-guard')))) return
  const cli = withSlashes(realpathSync(packageFile('dist/guard.js')))
  // npx's cache does not last, and the clone's own copy serves instead.
  if (cli.includes('/_npx/')) return openStore(repo).remove('cli')
  mkdirSync(openStore(repo).path(), { recursive: true })
  writeFileSync(openStore(repo).path('cli'), `${cli}\n`)
}

/** Sets the clone's own core.hooksPath. The foothold's value overrides it, and it applies again if the foothold is deleted. */
async function setHooksPath(installation: Installation, route: Route): Promise<void> {
  const { repo, config, hooks } = installation
  const path = hooksPathBeneath(config)
  const isOurs = path === `${hooks}/_`
  if (route !== 'husky') {
    if (isOurs) setConfig(repo, 'core.hooksPath', undefined)
    return
  }
  const isInstalled = routeOf(config) !== undefined
  // Another tool or a teammate keeps their path, and the launcher runs their hooks from there.
  const isForeign =
    path !== undefined && !HOOKS_FOLDERS.some((name) => path.endsWith(`${name}/_`)) && !path.includes('.husky')
  const isAnotherTools = isForeign && (isInstalled || isAdopted(installation))
  // A sparse checkout may leave the folder out.
  if (isAnotherTools || !existsSync(join(repo.cwd, hooks, LAUNCHER))) return
  await runHusky(installation)
  if (path && !isOurs && !isInstalled) setConfig(repo, EARLIER_PATH_KEY, path)
}

/** Makes the hooks live in this clone. It changes no tracked file, since every install runs it. */
export async function activateHooks(installation: Installation, route: Route): Promise<void> {
  const { repo } = installation
  await setHooksPath(installation, route)
  keepPackage(repo)
  writeFoothold({ ...installation, config: readConfig(repo) }, route)
  addInclude(repo, route)
  recordOwnPlace(installation)
}

/** Stages husky's stubs where a plain `git add` would lose their execute bit or leave them out. Returns lines to print. */
export function stageStubs({ repo, config, hooks }: Installation): string[] {
  const modes = committedModes(repo, hooks)
  const stubs = hooksIn(join(repo.cwd, hooks, '_')).map((hook) => `${hooks}/_/${hook}`)
  const wanting = stubs.filter((stub) => modes.get(stub) !== '100755')
  if (wanting.length === 0) return []
  const keepsModes = isTrue(config.get('core.filemode')?.at(-1) ?? 'true')
  if (keepsModes && !isIgnored(repo, `${hooks}/_/pre-push`)) return []
  stageAsExecutable(repo, [...wanting, `${hooks}/_/h`])
  return [`Staged ${hooks}/_ as executable, which a plain git add would not do here.`]
}
