// Writes and removes the foothold. githooks/foothold/start.sh is what it runs.

import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { FOOTHOLD, type Route, ROUTE_KEY } from '../../core/foothold.js'
import { shellWord } from '../../core/text.js'
import type { GitConfig } from '../../git/repo.js'
import { withSlashes } from '../../host/files.js'
import { packageFile } from '../../host/package-files.js'
import { readText } from '../../host/text-file.js'
import {
  BUSY_HOOKS,
  codeLines,
  GIT_HOOKS,
  GUARD_HOOKS,
  HOOKS_FOLDER,
  LAUNCHER,
  launcherText,
} from '../../project/hook-files.js'
import { gitHooksAreOff, hooksIn, type Installation } from '../installation.js'
import { configFiles, removeInclude } from './config.js'
import { addForwarders, removeForwarders } from './hooks-folder.js'
import { isTaken, moveAside, moveBack } from './other-hooks.js'
import { replaceFile } from './replace-file.js'

export function routeOf(config: GitConfig): Route | undefined {
  return config.get(ROUTE_KEY)?.at(-1) as Route | undefined
}

function stub(hook: string): string {
  return `#!/bin/sh
# Written by guard init. Put your own hooks in ${HOOKS_FOLDER}/ or .git/hooks/.
. "\${0%/*}/start.sh"
exec sh "\${0%/*}/${LAUNCHER}" ${hook} "$@"
`
}

/** They serve testAhead, and put back a script that another tool has replaced. */
const AFTER_A_COMMIT = ['post-commit', 'post-merge', 'post-rewrite']

/** The hooks that need a script in .git/hooks. */
function forwardedHooks({ repo, hooks }: Installation, route: Route): string[] {
  if (route !== 'hooks-folder') return []
  return [...new Set([...GUARD_HOOKS, ...AFTER_A_COMMIT, ...hooksIn(join(repo.cwd, hooks))])]
}

function placeScript(installation: Installation, route: Route, hooks: readonly string[]): string {
  const { repo, folder } = installation
  const variables = {
    home: shellWord(withSlashes(repo.commonDir)),
    common: `\${here%/${FOOTHOLD}}`,
    folder: folder && shellWord(`${folder}/`),
    project: shellWord(folder ? `./${folder}` : '.'),
    committed: shellWord(`./${installation.hooks}`),
    // On the other route git has run that folder's script itself.
    git_hooks: route === 'hooks-folder' ? '' : '$common/hooks',
    has_husky: route === 'husky' ? 'yes' : '',
    hooks: `'${hooks.join(' ')}'`,
    forwarded: `'${forwardedHooks(installation, route).join(' ')}'`,
    busy_hooks: `'${BUSY_HOOKS.filter((hook) => !hooks.includes(hook)).join(' ')}'`,
  }
  const lines = Object.entries(variables).map(([name, value]) => `${name}=${value}\n`)
  // A script in .git/hooks starts ours by a path that leads through that folder.
  return `here=\${here%/hooks/../${FOOTHOLD}}\nhere=\${here%/${FOOTHOLD}}/${FOOTHOLD}\n${lines.join('')}`
}

/** Tools that ask git for the hooks folder write into ours. What they wrote moves to where the launcher runs it. */
function rescueOtherHooks({ repo, config }: Installation, route: Route | undefined): void {
  const foothold = join(repo.commonDir, FOOTHOLD)
  const isUsable = route !== 'hooks-folder' && !gitHooksAreOff(config)
  for (const hook of GIT_HOOKS) {
    const path = join(foothold, hook)
    const text = readText(path) ?? ''
    if (readText(`${path}.old`) === stub(hook)) rmSync(`${path}.old`)
    if (!isTaken(path) || text === stub(hook)) continue
    if (text.includes('/start.sh"') && text.includes(LAUNCHER)) {
      const added = text
        .split('\n')
        .filter((line) => !/Written by guard init|\$\{0%\/\*\}\/(?:start|push-guard)\.sh"/.test(line))
      if (codeLines(added.join('\n')).length === 0) continue
      writeFileSync(path, added.join('\n'))
    }
    moveAside(repo, path, hook, isUsable ? join(repo.commonDir, 'hooks') : undefined)
  }
}

function neededHooks({ repo, project, hooks }: Installation): string[] {
  const folders = ['hooks', 'other-hooks'].map((name) => join(repo.commonDir, name))
  const inUse = [...folders, join(repo.cwd, hooks), join(project, '.husky'), join(repo.cwd, '.husky')].flatMap(hooksIn)
  return GIT_HOOKS.filter((hook) => !BUSY_HOOKS.includes(hook) || inUse.includes(hook))
}

/** Can be repeated, and changes nothing outside the git folder, nor git's own config. */
export function writeFoothold(installation: Installation, route: Route): void {
  const { repo } = installation
  const foothold = join(repo.commonDir, FOOTHOLD)
  mkdirSync(foothold, { recursive: true })
  rescueOtherHooks(installation, route)
  const hooks = neededHooks(installation)
  const scripts = packageFile(HOOKS_FOLDER, 'foothold')
  const files = {
    ...Object.fromEntries(readdirSync(scripts).map((name) => [name, readFileSync(join(scripts, name), 'utf8')])),
    [LAUNCHER]: launcherText(),
    'place.sh': placeScript(installation, route, hooks),
    ...Object.fromEntries(hooks.map((hook) => [hook, stub(hook)])),
    ...configFiles(installation, route),
  }
  for (const [name, text] of Object.entries(files)) replaceFile(join(foothold, name), text)
  for (const hook of BUSY_HOOKS) if (!hooks.includes(hook)) rmSync(join(foothold, hook), { force: true })
  if (route === 'hooks-folder') addForwarders(repo, forwardedHooks(installation, route))
  else removeForwarders(repo)
}

/** Returns lines to print about other tools' scripts that could not go back to .git/hooks. */
export function removeFoothold(installation: Installation): string[] {
  const { repo, config } = installation
  const foothold = join(repo.commonDir, FOOTHOLD)
  removeInclude(repo)
  removeForwarders(repo)
  if (existsSync(foothold)) rescueOtherHooks(installation, routeOf(config))
  rmSync(foothold, { recursive: true, force: true })
  return moveBack(repo).map((path) => `${path} no longer runs, since .git/hooks has another script of that name.`)
}
