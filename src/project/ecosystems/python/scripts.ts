// The programs in an environment's bin/. Each names its Python in its first line, so a plain copy would run the user's.

import {
  closeSync,
  constants,
  copyFileSync,
  existsSync,
  openSync,
  readFileSync,
  readSync,
  realpathSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { shellWord } from '../../../core/text.js'
import { namesIn } from '../../../host/files.js'
import { pythonOf, scriptsOf } from './places.js'

/** Installers write the second form where the path is long or has spaces. sh runs it, and Python reads it as a string. */
const LAUNCHER =
  /^#!(\/.*\/(?:python|pypy)[\d.]*)(?: -\w+)?\n|^#!\/bin\/sh\n'''exec' ["']?(\/.*?)["']? "\$0" "\$@"\n' '''.*\n/
/** A zip's header, which is 30 bytes long, and the name that follows it. */
const ZIPPED_SCRIPT = /PK.{28}__main__\.py/s
const MAX_HEAD = 2048

function headOf(path: string): string {
  const head = Buffer.alloc(MAX_HEAD)
  const file = openSync(path, 'r')
  try {
    return head.toString('utf8', 0, readSync(file, head))
  } finally {
    closeSync(file)
  }
}

function isReadableFile(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false })
  return !!stats?.isFile() && (stats.uid === process.getuid?.() || (stats.mode & constants.S_IROTH) !== 0)
}

/** A link may lead to the folder, as /bin does to /usr/bin. */
function isBeside(program: string | undefined, python: string): boolean {
  return !!program && existsSync(program) && realpathSync(dirname(program)) === realpathSync(dirname(python))
}

function addProgram(environment: string, name: string, text: string): void {
  const path = join(scriptsOf(environment), name)
  if (!existsSync(path)) writeFileSync(path, text, { mode: 0o755 })
}

/** Without a pip of its own, `pip install` would find the user's on the PATH. Fetching one is slow, so it waits for a need. */
export function addPip(environment: string): void {
  const python = shellWord(pythonOf(environment))
  const text = `#!/bin/sh\n${python} -c 'import pip' 2>/dev/null || ${python} -m ensurepip >&2\nexec ${python} -m pip "$@"\n`
  for (const name of ['pip', 'pip3']) addProgram(environment, name, text)
}

/**
 * On Windows such a program is an .exe that names its Python, and ends in a zip of its script. Python runs that zip
 * directly, so a copy of it is started by one script for sh and one for cmd.exe, which runs package scripts.
 */
function copyWindowsProgram(from: string, environment: string, withOthers: boolean): void {
  const name = basename(from, '.exe')
  const to = join(scriptsOf(environment), name)
  if (!from.endsWith('.exe') || existsSync(`${to}.exe`) || existsSync(to)) return
  if (!ZIPPED_SCRIPT.test(readFileSync(from, 'latin1'))) {
    if (withOthers) copyFileSync(from, `${to}.exe`)
    return
  }
  copyFileSync(from, `${to}.pyz`)
  addProgram(
    environment,
    name,
    `#!/bin/sh\nexec ${[pythonOf(environment), `${to}.pyz`].map(shellWord).join(' ')} "$@"\n`,
  )
  addProgram(environment, `${name}.cmd`, '@"%~dp0python.exe" "%~dpn0.pyz" %*\r\n')
}

/** Gives an environment the programs of `folder` that run on `python`, and with `withOthers` the rest too, such as ruff. */
export function copyScripts(folder: string, python: string, environment: string, withOthers: boolean): void {
  if (process.platform === 'win32') {
    for (const name of namesIn(folder)) copyWindowsProgram(join(folder, name), environment, withOthers)
    return
  }
  const ownHead = `#!/bin/sh\n'''exec' "${pythonOf(environment).replace(/["$`\\]/g, '\\$&')}" "$0" "$@"\n' '''\n`
  for (const name of namesIn(folder)) {
    const [from, to] = [join(folder, name), join(scriptsOf(environment), name)]
    if (existsSync(to) || !isReadableFile(from)) continue
    const [head, plain, quoted] = LAUNCHER.exec(headOf(from)) ?? []
    const runsOnIt = withOthers || isBeside(plain ?? quoted, python)
    if (head && runsOnIt) addProgram(environment, name, ownHead + readFileSync(from, 'utf8').slice(head.length))
    else if (withOthers && !/^(?:de)?activate/i.test(name)) copyFileSync(from, to, constants.COPYFILE_FICLONE)
  }
}
