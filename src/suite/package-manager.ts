import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { foldersUp } from '../core/folders.js'
import { shellWord } from '../core/text.js'
import { managerLine } from '../project/ecosystems/javascript/package-manager.js'
import type { SuiteCommand } from '../project/test-command/types.js'

export async function stepLine(root: string, step: SuiteCommand): Promise<string> {
  if ('script' in step) return managerLine(root, step.folder, 'run', [step.script])
  // Under Plug'n'Play only Yarn can find a package or its program.
  const isMapped = foldersUp(step.folder).some((at) => existsSync(join(root, at, '.pnp.cjs')))
  return isMapped && !step.line.startsWith('yarn ') ? `yarn exec ${shellWord(step.line)}` : step.line
}
