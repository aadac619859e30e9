// What `init` does and says, so that teammates get the hooks too.

import { join } from 'node:path'
import { detect } from 'package-manager-detector/detect'
import { shellWord } from '../core/text.js'
import { committedModes, listedFiles } from '../git/configure.js'
import { ownCommand } from '../host/own-command.js'
import { readText } from '../host/text-file.js'
import { LAUNCHER } from '../project/hook-files.js'
import type { Caution } from './diagnosis.js'
import type { Installation } from './installation.js'
import { addInstallScript, type Manifest, readManifest } from './manifest.js'

function withoutManifest({ repo }: Installation): string[] {
  const tarball = listedFiles(repo, '*push-guard*.tgz').at(-1)
  if (!tarball) return ['There is no package.json, so each teammate runs guard init once in their clone.']
  return [
    `There is no package.json, so commit ${tarball}, and have each teammate run this once in their clone:`,
    `  npx --yes --package ${shellWord(`./${tarball}`)} push-guard init`,
  ]
}

function withManifest({ project }: Installation, manifest: Manifest): string[] {
  const script = addInstallScript(project, manifest)
  return script ? [`Added the guard to the ${script} script, which makes the hooks live after an install.`] : []
}

/** The settings under which an install runs none of the project's scripts. Yarn 2 and later always run them. */
const SCRIPTS_OFF = [
  { file: '.npmrc', managers: ['npm', 'pnpm', 'bun'], setting: /^\s*ignore-scripts\s*(?:=\s*["']?true\b|$)/m },
  { file: 'pnpm-workspace.yaml', managers: ['pnpm'], setting: /^ignoreScripts:\s*true\b/m },
  { file: '.yarnrc', managers: ['yarn'], setting: /^"?(?:--(?:install\.)?)?ignore-scripts"?\s+"?true\b/m },
  { file: 'bunfig.toml', managers: ['bun'], setting: /^\s*(?:install\.)?ignoreScripts\s*=\s*true\b/m },
]

export async function installGivesNoHooks({ repo, project }: Installation): Promise<Caution[]> {
  const manifest = readManifest(project)
  if (!manifest) return []
  if (manifest.name !== 'push-guard' && !('push-guard' in { ...manifest.dependencies, ...manifest.devDependencies }))
    return [
      { text: 'package.json does not list push-guard', fix: 'Add it as a dev dependency, or teammates get no hooks.' },
    ]
  const manager = (await detect({ cwd: project, stopDir: repo.cwd }))?.name ?? 'npm'
  const off = SCRIPTS_OFF.find(
    ({ file, managers, setting }) =>
      managers.includes(manager) && [project, repo.cwd].some((at) => setting.test(readText(join(at, file)) ?? '')),
  )
  if (!off) return []
  const text = `${off.file} turns install scripts off, so a teammate's install does not make the hooks live`
  return [
    { text, fix: `Have each teammate run this once in their clone, after installing: ${ownCommand(project)} init` },
  ]
}

/** Returns lines to print. */
export function reachTeammates(installation: Installation, manifest: Manifest | undefined): string[] {
  const { repo, hooks } = installation
  const lines = manifest ? withManifest(installation, manifest) : withoutManifest(installation)
  if (committedModes(repo, hooks).has(`${hooks}/${LAUNCHER}`)) return lines
  return [
    ...lines,
    `Commit ${hooks}/ whole${manifest ? ', and package.json' : ''}: teammates get the hooks from there.`,
  ]
}
