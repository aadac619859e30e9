import { existsSync } from 'node:fs'
import { join, posix } from 'node:path'
import type { Route } from '../core/foothold.js'
import { shellWord } from '../core/text.js'
import { isInside } from '../host/files.js'
import { packageFile } from '../host/package-files.js'
import { readText } from '../host/text-file.js'
import { callsGuard, codeLines, GUARD_HOOKS, LAUNCHER } from '../project/hook-files.js'
import { hooksPathBeneath } from './foothold/config.js'
import { routeOf } from './foothold/foothold.js'
import { hooksIn, type Installation, isAdopted } from './installation.js'
import { activeHooksFolder, hooksAreLive, LEFTHOOK_FILES } from './live.js'
import type { Manifest } from './manifest.js'

export interface OtherManager {
  name: string
  /** What to add to it, so that it runs the guard. */
  lines: string[]
}

export interface Neighbour {
  name: string
  /** Its settings are in one of these, or under its name in package.json. */
  files: readonly string[]
  route: Route
  install: string
}

const NEIGHBOURS: readonly Neighbour[] = [
  { name: 'lefthook', files: LEFTHOOK_FILES, route: 'include', install: 'lefthook install' },
  {
    name: 'simple-git-hooks',
    files: ['json', 'js', 'cjs', 'mjs'].flatMap((end) => [`.simple-git-hooks.${end}`, `simple-git-hooks.${end}`]),
    route: 'include',
    install: 'npx simple-git-hooks',
  },
  {
    name: 'pre-commit',
    files: ['.pre-commit-config.yaml', '.pre-commit-config.yml'],
    route: 'hooks-folder',
    install: 'pre-commit install',
  },
]

function guardCommand({ repo, folder }: Installation): string {
  const installed = [folder, ''].map((at) => posix.join(at, 'node_modules/push-guard/dist/guard.js'))
  return `node ${shellWord(installed.find((path) => existsSync(join(repo.cwd, path))) ?? packageFile('dist/guard.js'))} hook`
}

function scriptLines(where: string, guard: string): string[] {
  const lines = GUARD_HOOKS.map((hook) => `  ${`${hook}:`.padEnd(12)}${guard} ${hook} "$@" || exit`)
  return [`Add these lines to ${where}. pre-push needs git's stdin.`, '', ...lines]
}

function present({ repo, project }: Installation, names: readonly string[]): string | undefined {
  return names.find((name) => [project, repo.cwd].some((at) => existsSync(join(at, name))))
}

/** The tool beside which the guard sets itself up without husky, if the project has one. */
export function neighbourOf(installation: Installation, manifest: Manifest | undefined): Neighbour | undefined {
  const path = hooksPathBeneath(installation.config)
  // Where husky owns the hooks, the other tool is started from husky's scripts, or not at all.
  if (present(installation, ['.husky']) || (path !== undefined && path !== `${installation.hooks}/_`)) return undefined
  return NEIGHBOURS.find(({ name, files }) => typeof manifest?.[name] === 'object' || present(installation, files))
}

/** A tool that a team has told to run `guard hook`. A foothold would make the guard run twice. */
function startedByHand(installation: Installation, manifest: Manifest | undefined): OtherManager | undefined {
  const { repo, config, project } = installation
  const neighbour = neighbourOf(installation, manifest)
  if (!neighbour || hooksPathBeneath(config) !== undefined) return undefined
  const files = [
    ...[project, repo.cwd].flatMap((at) => [...neighbour.files, 'package.json'].map((name) => join(at, name))),
    ...['pre-push', 'pre-push.legacy'].map((name) => join(repo.commonDir, 'hooks', name)),
  ]
  return files.some((file) => codeLines(readText(file) ?? '').some((line) => callsGuard(line, 'pre-push')))
    ? { name: neighbour.name, lines: [`It is set to run the guard. Install its hooks: ${neighbour.install}`] }
    : undefined
}

/** Another tool that owns this repository's hooks, and in which the guard has to be started by hand. */
export function otherManager(installation: Installation, manifest: Manifest | undefined): OtherManager | undefined {
  const { repo, config, folder, hooks } = installation
  const guard = guardCommand(installation)
  const path = hooksPathBeneath(config)
  const isOurs = path === `${hooks}/_` && existsSync(join(repo.cwd, hooks, LAUNCHER))
  if (isOurs || routeOf(config)) return undefined

  const byHand = startedByHand(installation, manifest)
  if (byHand) return byHand
  const inManifest = ['gitHooks', 'husky'].find((key) => typeof manifest?.[key] === 'object')
  const settings = inManifest ?? present(installation, ['.overcommit.yml'])
  if (settings)
    return {
      name: settings,
      lines: scriptLines(`the hooks of these names in ${inManifest ? 'package.json' : settings}`, guard),
    }

  const active = activeHooksFolder(repo, config)
  const chained = [folder, ''].flatMap((at) => ['.husky', '.husky/_'].map((name) => join(repo.cwd, at, name)))
  if (path !== undefined && ![...chained, join(repo.commonDir, 'hooks'), join(repo.cwd, hooks, '_')].includes(active)) {
    // The team has chosen the guard, so a teammate's own hooks folder must not keep it out. The launcher runs that folder too.
    if (isAdopted(installation) && !hooksAreLive(repo, 'pre-push', config)) return undefined
    // Hooks outside the repository serve others too, which may not have the guard.
    const shared = isInside(repo.cwd, active)
      ? guard
      : `[ ! -f ${guard.slice('node '.length, -' hook'.length)} ] || ${guard}`
    return {
      name: `core.hooksPath (${path})`,
      lines: scriptLines(`the scripts of these names in ${path.replace(/\/_$/, '')}`, shared),
    }
  }
  if (existsSync(join(repo.cwd, hooks, LAUNCHER)) || hooksIn(join(repo.cwd, hooks)).length === 0) return undefined
  const activate =
    path === undefined ? ['', `Make them executable, and run: git config core.hooksPath ${shellWord(hooks)}`] : []
  return {
    name: `a ${hooks} folder of its own`,
    lines: [...scriptLines(`the scripts of these names in ${hooks}`, guard), ...activate],
  }
}
