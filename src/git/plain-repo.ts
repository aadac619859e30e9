// The usual clone with husky's hooks, recognised without starting git: two git calls are a fifth of the gate's time.

import { join } from 'node:path'
import { FOLDER_KEY, FOOTHOLD, FOOTHOLD_CONFIG } from '../core/foothold.js'
import { readText } from '../host/text-file.js'
import type { GitConfig } from './repo.js'
import type { Repo } from './types.js'

// What can move the working tree, or overrule the clone's own settings file.
const UNUSUAL_SETTING = /include|worktree|\bbare(?! = false$)|\\/im
const UNUSUAL_VARIABLE = /^GIT_(?:CONFIG_(?:COUNT|PARAMETERS)|DIR|COMMON_DIR|WORK_TREE)$/
const HOOKS_PATH = /^\[core\]\n(?:\t.*\n)*?\thooksPath = ([\w./-]+)$/m
const INCLUDE = `[includeif "gitdir:**"]\n\tpath = ${FOOTHOLD_CONFIG}\n`
const FOOTHOLD_FACTS = /^\[push-guard\]\n\tfolder = "([^"\\]*)"\n(?:\t.*\n)*?\troute = husky\n/

export interface PlainRepo {
  repo: Repo
  /** Holds core.hooksPath and the project's folder, and nothing else. */
  hookConfig: GitConfig
}

/** Undefined, so that git is asked, unless `root` has a `.git` folder whose settings are plainly as git writes them. */
export function plainRepo(root: string): PlainRepo | undefined {
  const gitDir = join(root, '.git')
  const [above = '', ...below] = (readText(join(gitDir, 'config')) ?? '').split(INCLUDE)
  const text = [above, ...below].join('')
  const path = HOOKS_PATH.exec(above)?.[1]
  if (!path || text.match(/hookspath/gi)?.length !== 1 || UNUSUAL_SETTING.test(text)) return undefined
  if (Object.keys(process.env).some((name) => UNUSUAL_VARIABLE.test(name))) return undefined
  const repo = { cwd: root, gitDir, commonDir: gitDir, bare: false }
  if (below.length === 0) return { repo, hookConfig: new Map([['core.hookspath', [path]]]) }
  const folder = FOOTHOLD_FACTS.exec(readText(join(gitDir, FOOTHOLD_CONFIG)) ?? '')?.[1]
  if (folder === undefined) return undefined
  return {
    repo,
    hookConfig: new Map([
      ['core.hookspath', [path, join(gitDir, FOOTHOLD)]],
      [FOLDER_KEY, [folder]],
    ]),
  }
}
