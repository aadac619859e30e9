// Makes an environment for the checkout that has the user's packages, and in which no path leads to the user's files.

import { constants, cpSync, existsSync, lstatSync, readlinkSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join, relative, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { shellWord } from '../../../core/text.js'
import { isInside, namesIn, withSlashes } from '../../../host/files.js'
import { readText } from '../../../host/text-file.js'
import type { CheckedOut, Installer } from '../ecosystem.js'
import { scriptsOf, sitePackagesOf } from './places.js'
import { redirecting } from './redirect.js'
import { addPip, copyScripts } from './scripts.js'

/** What a Python says of itself. */
interface Interpreter {
  executable: string
  /** Its virtualenv, or null for an installation such as the system's or conda's. */
  virtualenv: string | null
  /** Where it finds packages, in the order in which it looks. */
  sites: string[]
  scripts: string[]
}

/** A package that was installed from a folder of the repository. */
interface LocalInstall {
  folder: string
  isEditable: boolean
}

const QUESTION = [
  'import sys; sys.path = [p for p in sys.path if p]',
  'import json, os, site, sysconfig',
  'sites = [p for p in sys.path if p in site.getsitepackages() + [site.getusersitepackages()]]',
  "scripts = [os.path.dirname(sys.executable), sysconfig.get_path('scripts'), os.path.join(site.getuserbase(), 'bin')]",
  'virtualenv = sys.prefix if sys.prefix != sys.base_prefix else None',
  'print(json.dumps(dict(executable=sys.executable, virtualenv=virtualenv, sites=sites, scripts=scripts)))',
].join('; ')
/** The files through which an editable install leads to its sources. */
const POINTER = /\.(?:pth|egg-link)$|editable.*\.py$/
/** Python reads .pth files in the order of their names, and the checkout's own sources must come first. */
const LAST_POINTER = 'zz-push-guard.pth'

function copyVirtualenv(from: string, to: string, redirect: (text: string) => string): void {
  const filter = (source: string, target: string): boolean => {
    if (!lstatSync(source).isSymbolicLink()) return source !== scriptsOf(from)
    const leadsTo = resolve(dirname(source), readlinkSync(source))
    if (redirect(leadsTo) === leadsTo) return existsSync(source)
    if (!lstatSync(target, { throwIfNoEntry: false })) symlinkSync(redirect(leadsTo), target)
    return false
  }
  cpSync(from, to, {
    recursive: true,
    force: false,
    dereference: true,
    preserveTimestamps: true,
    mode: constants.COPYFILE_FICLONE,
    filter,
  })
}

/** The notes of where each package came from. An uninstall deletes what the RECORD beside them lists. */
function originsIn(site: string): string[] {
  return namesIn(site)
    .map((name) => join(site, name, 'direct_url.json'))
    .filter((path) => existsSync(path))
}

function redirectCopies(site: string, redirect: (text: string) => string): void {
  const pointers = namesIn(site).flatMap((name) => (POINTER.test(name) ? join(site, name) : []))
  for (const path of [...pointers, ...originsIn(site).flatMap((origin) => [origin, join(origin, '../RECORD')])]) {
    const text = readText(path)
    if (text !== undefined && redirect(text) !== text) writeFileSync(path, redirect(text))
  }
}

/**
 * An installation's packages are read where they lie, since they are the runtime's and may not work elsewhere. Python
 * follows no pointer in a folder that it reaches this way, so those are copied.
 */
function readInPlace(sites: readonly string[], own: string, redirect: (text: string) => string): void {
  const lines = [...sites]
  for (const site of sites) {
    for (const name of namesIn(site).filter((one) => POINTER.test(one) && !existsSync(join(own, one)))) {
      const text = readText(join(site, name)) ?? ''
      if (redirect(text) !== text) writeFileSync(join(own, name), redirect(text))
      else if (name.endsWith('.pth')) lines.push(text)
    }
  }
  writeFileSync(join(own, LAST_POINTER), `${lines.join('\n')}\n`)
}

export function localInstalls(sites: readonly string[], workingTrees: readonly string[]): LocalInstall[] {
  const innermostFirst = workingTrees.toSorted((a, b) => b.length - a.length)
  return sites.flatMap(originsIn).flatMap((origin) => {
    const { url = '', dir_info: about } = JSON.parse(readText(origin) ?? '{}') as {
      url?: string
      dir_info?: { editable?: boolean }
    }
    const path = about && url.startsWith('file:') ? fileURLToPath(url) : ''
    const workingTree = innermostFirst.find((tree) => path && isInside(tree, path))
    return workingTree ? { folder: withSlashes(relative(workingTree, path)), isEditable: !!about?.editable } : []
  })
}

/** -B keeps Python from writing compiled files among the user's. */
function pythonLine(python: string, ...args: string[]): string {
  return [python, '-B', ...args].map(shellWord).join(' ')
}

export async function makeVirtualenv(
  { folder }: CheckedOut,
  installer: Installer,
  python: string,
  environment: string,
): Promise<void> {
  rmSync(environment, { recursive: true, force: true })
  const made = await installer.run(folder, pythonLine(python, '-I', '-m', 'venv', '--without-pip', environment))
  if (made.end !== 0) installer.fail(made, 'Install Python with its venv module, or put it on the PATH.')
  addPip(environment)
}

/** Makes a virtualenv on the user's Python, with its packages. */
export async function borrowEnvironment(
  checkout: CheckedOut,
  installer: Installer,
  python: string,
  environment: string,
): Promise<void> {
  const { root, folder, workingTrees } = checkout
  const asked = await installer.run(folder, pythonLine(python, '-c', QUESTION))
  const [answer] = /^\{"executable".*/m.exec(asked.output) ?? installer.fail({ ...asked, command: python })
  const { executable, virtualenv, sites, scripts } = JSON.parse(answer) as Interpreter
  await makeVirtualenv(checkout, installer, python, environment)

  const moves = workingTrees.map((tree): [string, string] => [tree, root])
  const redirect = redirecting(virtualenv ? [...moves, [virtualenv, environment]] : moves)
  const own = sitePackagesOf(environment)
  if (virtualenv) {
    copyVirtualenv(virtualenv, environment, redirect)
    redirectCopies(own, redirect)
    copyScripts(scriptsOf(virtualenv), executable, environment, true)
  } else {
    for (const from of new Set(scripts)) copyScripts(from, executable, environment, false)
  }
  const ofInstallation = sites.filter((site) => !virtualenv || !isInside(virtualenv, site))
  readInPlace(ofInstallation, own, redirect)
}
