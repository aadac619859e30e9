// Installs a commit's packages with the project's own package manager.

import { posix } from 'node:path'
import { type Manifest, objectOf } from '../../manifests.js'
import { dependenciesOf as declaredIn } from '../../workspaces/declared.js'
import type { CheckedOut, Dependencies, Installer } from '../ecosystem.js'
import { installScripts, withoutInstallScripts } from './install-scripts.js'
import { type Layout, layoutsOf, settingsFiles } from './layout.js'
import { managerLine } from './package-manager.js'

const FOR_AN_INSTALL = {
  // A production setting would leave the test runner out, and under CI pnpm and Yarn insist on having a lockfile.
  NODE_ENV: undefined,
  CI: undefined,
  YARN_NM_MODE: 'classic',
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  npm_config_prefer_offline: 'true',
}

/** By default these make hard links to a store, through which a write in the checkout would change the user's packages too. */
const WITHOUT_HARD_LINKS: Readonly<Record<string, string>> = {
  // Not `clone-or-copy`, under which pnpm 10 was seen to make hard links all the same.
  pnpm: '--package-import-method=copy',
  bun: process.platform === 'darwin' ? '--backend=clonefile' : '--backend=copyfile',
}
/** `npm ci` would throw every package away. Its dry run checks the lockfile, which a plain install then follows. */
const NPM_UPDATE = 'npm ci --dry-run --ignore-scripts && npm install --no-save'
/** Without a lockfile, this chooses every version as if nothing were installed, and then writes only what differs. */
const NPM_CHOOSE_ANEW = 'npm update --no-save'
/** What npm, pnpm, Yarn 1, later Yarns and bun say of a lockfile that is behind package.json. */
const LOCK_IS_BEHIND =
  /are in sync|OUTDATED_LOCKFILE|LOCKFILE_CONFIG_MISMATCH|lockfile (?:needs to be updated|would have been modified|had changes)/
/** No suite runs on these. */
const OURS = ['push-guard', 'husky']
/** The fields of a package.json that no install reads. */
const NOT_INSTALLED = ['version', 'description', 'scripts', 'keywords', 'exports', 'files', 'pushGuard']

function installedPart(manifest: Manifest): unknown {
  return Object.entries(manifest).filter(([field]) => !NOT_INSTALLED.includes(field))
}

async function runInstall(checkout: CheckedOut, layout: Layout, line: string, installer: Installer): Promise<void> {
  const { top, lock } = layout
  const [program = ''] = line.split(' ')
  const update = lock ? NPM_UPDATE : NPM_CHOOSE_ANEW
  const whole = installer.isUpdate && program === 'npm' ? update : `${line} ${WITHOUT_HARD_LINKS[program] ?? ''}`
  const result = await withoutInstallScripts(checkout, layout, () => installer.run(top, whole.trim(), FOR_AN_INSTALL))
  if (result.end === 0) return
  const shown = { ...result, command: line }
  if (lock && LOCK_IS_BEHIND.test(result.output)) installer.failOnLockfile(shown, lock.path, `${program} install`)
  installer.fail(shown)
}

/** The files that the package manager copies into node_modules, and the schemas that Prisma's own install script reads. */
function copiedSources(checkout: CheckedOut, { manifests, packedFolders }: Layout, hasScripts: boolean): string {
  const usesPrisma = [...manifests.values()].some((manifest) => '@prisma/client' in objectOf(manifest['dependencies']))
  const readsSchemas = usesPrisma && !hasScripts
  if (packedFolders.length === 0 && !readsSchemas) return ''
  const isPacked = (path: string): boolean => packedFolders.some((folder) => `${path}/`.startsWith(`${folder}/`))
  return checkout.digestOf((path) => isPacked(path) || (readsSchemas && path.endsWith('.prisma')))
}

/** Yarn 2 and later run no script before an install, even where there is nothing to install. */
function usesLaterYarn({ top, lock, manifests }: Layout): boolean {
  const pinned = String(manifests.get(top)?.['packageManager'])
  return /^yarn@(?!1\.)/.test(pinned) || /^__metadata:/m.test(lock?.text ?? '')
}

async function dependenciesAt(checkout: CheckedOut, layout: Layout): Promise<Dependencies> {
  const { top, lock, manifests, linkedFolders } = layout
  const line = await managerLine(checkout.root, top, lock ? 'frozen' : 'install')
  const scripts = installScripts(checkout, layout)
  const hasScripts = scripts.commands.length > 0
  const names = [...manifests.values()].flatMap(declaredIn).map(([name]) => name)
  const needsInstall =
    manifests.size > 1 || usesLaterYarn(layout) || names.some((name) => hasScripts || !OURS.includes(name))
  const own = new Set([...manifests.values()].map(({ name }) => name))
  const fetchesNothing = !needsInstall || names.every((name) => own.has(name))
  const install: Dependencies['install'] = async (installer) =>
    needsInstall ? runInstall(checkout, layout, line, installer) : undefined
  const linked = checkout.files.read(linkedFolders.map((folder) => posix.join(folder, 'package.json')))
  // The packages of a workspace ask for each other by version.
  const versions = manifests.size > 1 && [...manifests].map(([folder, { version }]) => folder !== top && version)
  const asked = [[...manifests.values()].map(installedPart), versions, [...linked]]
  return {
    name: `packages of ${top}`,
    ground: [
      line,
      needsInstall,
      [...manifests.keys()],
      manifests.get(top)?.['packageManager'],
      [...checkout.files.read(settingsFiles(checkout, layout))],
      copiedSources(checkout, layout, hasScripts),
      // Without a lockfile, what is there already would decide which versions any tool but npm takes.
      lock?.path ?? (line.startsWith('npm ') || asked),
    ],
    // The text of a binary lockfile does not show every change.
    wanted: () => [asked, lock?.path.endsWith('.lockb') ? checkout.digestOf((path) => path === lock.path) : lock?.text],
    isToolsOwn: (path) => /(?:^|\/)(?:node_modules|\.yarn|\.pnp\.[\w.]+)(?:\/|$)/.test(path),
    changesByItself: /^(?:\.package-lock\.json|install-state\.gz|\.pnpm-workspace-state.*)$/,
    install,
    installOffline: fetchesNothing ? install : undefined,
    scripts,
  }
}

export async function dependenciesOf(checkout: CheckedOut): Promise<Dependencies[]> {
  return Promise.all((await layoutsOf(checkout)).map((layout) => dependenciesAt(checkout, layout)))
}
