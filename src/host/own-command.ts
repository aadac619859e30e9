import { existsSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import { shellWord } from '../core/text.js'
import { nearestFolder } from './files.js'
import { packageFile } from './package-files.js'

/** How to start this CLI from `folder`. On the npm registry `guard` is a stranger's, so `npx` must find ours locally. */
export function ownCommand(folder: string): string {
  const hasOurs = (at: string): boolean =>
    ['.bin/guard', 'push-guard'].every((name) => existsSync(join(at, 'node_modules', name)))
  if (nearestFolder(folder, hasOurs)) return 'npx guard'
  if (process.versions['pnp']) return 'yarn guard'
  return `node ${shellWord(realpathSync(packageFile('dist/guard.js')))}`
}
