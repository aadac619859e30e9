// Installs the programs that the host tests drive, each once, into the ignored .hosts/ folder.

import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { packageFile } from '../../../src/host/package-files.js'
import { type Lock, tryLock } from '../../../src/suite/checkout/lock.js'

/** Spec files run side by side, and several may want the same program. */
function waitForLock(path: string): Lock {
  for (;;) {
    const lock = tryLock(path, 'an install')
    if (lock) return lock
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 200)
  }
}

function once(name: string, wanted: string[], install: (folder: string) => void) {
  const folder = packageFile('.hosts', name)
  const stamp = join(folder, 'installed.txt')
  const lock = waitForLock(`${folder}.lock`)
  try {
    if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted.join('\n')) return folder
    rmSync(folder, { recursive: true, force: true })
    install(folder)
    writeFileSync(stamp, wanted.join('\n'))
    return folder
  } finally {
    lock.release()
  }
}

/** Installs npm packages and returns the folder of their programs. `path` goes first on PATH, for a newer Node. */
export function fromNpm(name: string, packages: string[], { scripts = false, path = '' } = {}) {
  const installed = once(name, packages, (folder) => {
    mkdirSync(folder)
    writeFileSync(join(folder, 'package.json'), '{ "private": true }\n')
    const env = { ...process.env, PATH: [path, process.env.PATH].filter(Boolean).join(delimiter) }
    const args = ['install', '--prefix', folder, '--no-audit', '--no-fund', `--ignore-scripts=${!scripts}`, ...packages]
    execFileSync('npm', args, { cwd: folder, env, stdio: ['ignore', 'ignore', 'inherit'] })
  })
  return join(installed, 'node_modules/.bin')
}

/** Installs conda-forge packages with micromamba and returns the folder of their programs. */
export function fromCondaForge(name: string, packages: string[]) {
  const installed = once(name, packages, (folder) => {
    const args = [
      'create',
      '--yes',
      '--quiet',
      '--prefix',
      folder,
      '--override-channels',
      '-c',
      'conda-forge',
      ...packages,
    ]
    execFileSync('micromamba', args, { stdio: ['ignore', 'ignore', 'inherit'] })
  })
  return join(installed, 'bin')
}
