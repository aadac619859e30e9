import { dirname, relative, sep } from 'node:path'
import { GuardError } from '../../core/error.js'
import { findRepo, openRepo, readConfig } from '../../git/repo.js'
import { withSlashes } from '../../host/files.js'
import { ownCommand } from '../../host/own-command.js'
import { addAgentHook, SETUP_AGENTS } from '../../install/agents/setup.js'
import { activateHooks, stageStubs, writeHookFiles } from '../../install/install.js'
import { existingHooks, openInstallation, type Installation } from '../../install/installation.js'
import { hooksAreLive } from '../../install/live.js'
import { readManifest } from '../../install/manifest.js'
import { neighbourOf, otherManager } from '../../install/other-managers.js'
import { keepOutOfPackage } from '../../install/publishing.js'
import { suiteAdvice } from '../../install/suite-advice.js'
import { reachTeammates } from '../../install/team-advice.js'
import { writeSuites } from '../../install/write-suites.js'
import { workingSettings } from '../../rules/settings.js'
import { SettingsError } from '../../settings/parse.js'
import { printLines, readArgs, readNames, UsageError } from '../command.js'

export const help = `Usage: guard init [--agent NAME | --ci github | --server]

Sets up githooks/ through husky, and adds a prepare script so that every teammate's install makes the hooks live.
Where the repository has projects in other folders, it writes them into the suites setting.
It asks nothing, can be repeated, and keeps the hooks that you already have. It exits 0 only if the hooks are live.

  --agent NAME   also add the command guard to that agent's project settings: ${SETUP_AGENTS.join(', ')}
  --ci github    instead, write the workflows that check pull requests
  --server       instead, in a bare repository, install the hook that judges every push to it
  --prepare      what the prepare script runs: make the committed hooks live, and change no tracked file
`

function isLive({ repo }: Installation): boolean {
  return hooksAreLive(repo, 'pre-push') && hooksAreLive(repo, 'commit-msg')
}

function settingsWarning({ repo, folder }: Installation): string[] {
  try {
    workingSettings(repo, folder)
    return []
  } catch (error) {
    if (error instanceof SettingsError)
      return [`Warning: ${error.message}. Commits and pushes stop until this is mended.`]
    throw error
  }
}

async function suiteLines(installation: Installation): Promise<string[]> {
  const written = await writeSuites(installation)
  const advice = await suiteAdvice(installation)
  return [
    ...advice.map(({ text, fix, isOffer }) =>
      fix ? `${isOffer ? 'Note' : 'Warning'}: ${text}. ${fix}` : `From now on ${text}`,
    ),
    ...written,
  ].flatMap((text) => text.split('\n'))
}

async function warnings(installation: Installation): Promise<string[]> {
  const { cautions } = await import('../../install/cautions.js')
  const found = await cautions({ ...installation, config: readConfig(installation.repo) })
  return found.map(({ text, fix }) => `Warning: ${text}. ${fix}`)
}

/** Installs also run where the project is someone's dependency, or a copy without git, and must succeed there. */
function isWorkingCopy(): boolean {
  const cwd = process.cwd()
  const repo = cwd.split(sep).includes('node_modules') ? undefined : findRepo({ cwd })
  return repo !== undefined && existingHooks(repo, withSlashes(relative(repo.cwd, cwd))) !== undefined
}

async function install(installation: Installation, isAutomatic: boolean): Promise<string[]> {
  const manifest = readManifest(installation.project)
  const other = otherManager(installation, manifest)
  if (other) {
    if (isLive(installation))
      return [`The guard already runs through ${other.name}.`, ...(isAutomatic ? [] : await suiteLines(installation))]
    throw new GuardError(
      `this repository's hooks are managed by ${other.name}, so nothing was changed`,
      other.lines.join('\n'),
    )
  }
  if (!isAutomatic) writeHookFiles(installation)
  const neighbour = neighbourOf(installation, manifest)
  await activateHooks(installation, neighbour?.route ?? 'husky')
  if (!isLive(installation))
    throw new GuardError(
      'the hooks were written, but git will not run them',
      `To see why: ${ownCommand(process.cwd())} doctor`,
    )
  if (isAutomatic) return []
  return [
    `The hooks are live in ${installation.hooks}/${installation.folder && `, and run the tests of ${installation.folder}/`}.`,
    ...(neighbour ? [`The hooks of ${neighbour.name} keep running beside them.`] : []),
    ...stageStubs(installation),
    ...(await suiteLines(installation)),
    ...(await import('../../install/lefthook.js')).addLefthookEntry(installation.repo),
    ...keepOutOfPackage(installation, manifest),
    ...reachTeammates(installation, manifest),
    ...(await warnings(installation)),
  ]
}

async function setUpForge(ci: string | undefined): Promise<string[]> {
  if (ci === undefined) return (await import('../../install/server.js')).installServerHook(openRepo())
  readNames('CI system', [ci], ['github'])
  return (await import('../../install/workflows.js')).writeWorkflows(openInstallation())
}

export async function run(args: string[]): Promise<number> {
  const { values } = readArgs({
    args,
    options: {
      agent: { type: 'string', multiple: true },
      prepare: { type: 'boolean' },
      ci: { type: 'string' },
      server: { type: 'boolean' },
    },
  })
  if (values.server || values.ci !== undefined) {
    if (Object.keys(values).length > 1) throw new UsageError('--ci and --server each go with no other option')
    printLines(await setUpForge(values.ci))
    return 0
  }
  const agents = readNames('agent', values.agent ?? [], SETUP_AGENTS)
  // Windows' shell has no subshells, so there an earlier `cd` in the script lasts.
  const manifest = process.env['npm_package_json']
  if (values.prepare && manifest) process.chdir(dirname(manifest))
  const isOff = process.env['HUSKY'] === '0'
  if (values.prepare && (isOff || !isWorkingCopy())) return 0
  if (isOff)
    throw new GuardError(
      'husky is switched off in this environment, so no hook would run',
      'Run this again without the HUSKY variable.',
    )

  const installation = openInstallation()
  printLines(await install(installation, values.prepare ?? false))
  printLines([
    ...agents.flatMap((agent) => addAgentHook(installation.repo, installation.folder, agent)),
    ...settingsWarning(installation),
  ])
  return 0
}
