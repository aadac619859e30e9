// Commands are read as sh, so sh runs them on every system. Git for Windows brings one, which only its hooks have on the PATH.

import { join } from 'node:path'
import type { Environment } from '../core/context.js'
import { findOnPath } from '../host/find-program.js'
import { git } from './run.js'

export function shellProgram(env: Environment): string {
  if (process.platform !== 'win32') return '/bin/sh'
  // From Git/mingw64/libexec/git-core.
  return (
    findOnPath('sh', env) ?? join(git({ cwd: process.cwd(), env: {} }, ['--exec-path']).trim(), '../../../bin/sh.exe')
  )
}
