// The `bypass` rule on files: the hooks, the guard's state, git's settings and the stack file.

import { dirname, join, resolve, sep } from 'node:path'
import { FOOTHOLD } from '../core/foothold.js'
import { HOOKS_FOLDERS } from '../core/hooks-folder.js'
import type { Finding } from '../core/report.js'
import { realPath } from '../host/files.js'
import { activeHooksFolder } from '../install/live.js'
import { GUARD_HOOKS, LAUNCHER } from '../project/hook-files.js'
import { globMatcher } from '../settings/globs.js'
import { isKnown, UNKNOWN } from '../shell/invocation.js'
import { couldBeGuardFile } from '../shell/matters.js'
import { pathFrom } from '../shell/state.js'
import { STATE_FOLDER } from '../state/records.js'
import { spareRoot } from '../state/spare-folder.js'
import { settingsFiles } from './agent-settings.js'
import type { CallCheck } from './call-check.js'
import type { Clone } from './clone.js'
import type { FileChange } from './file-changes.js'
import { refusal, shown } from './findings.js'

const GLOB = /[*?[]/
// husky reads these before every hook.
const HUSKY_START = /[\\/](?:husky[\\/]init\.sh|\.huskyrc)$/

// Removing every package leaves the hooks to say that the guard is missing, as removing node_modules does.
const ALL_PACKAGES = /[\\/]node_modules[\\/](?:\.bin[\\/])?\.?\*(?:[\\/]node_modules)?$/

export interface GuardFile {
  path: string
  what: string
  /** Where set, removing a folder between this one and the file counts too. */
  root?: string
  /** For a file of which only a part is the guard's: whether the change can reach that part. */
  isChanged?(): boolean
}

function guardFiles(clone: Clone): GuardFile[] {
  const { cwd, gitDir, commonDir } = clone.repo
  const state = [join(commonDir, STATE_FOLDER), spareRoot()].map((path) => ({ path, what: "the guard's state" }))
  const stackFiles = clone.stacks()
    ? [commonDir, gitDir].map((at) => ({ path: join(at, 'gh-stack'), what: 'the stack file' }))
    : []
  if (!clone.guarded()) return [...state, ...stackFiles]

  const project = join(cwd, clone.folder())
  const live = activeHooksFolder(clone.repo, clone.hookConfig())
  const committed = HOOKS_FOLDERS.map((name) => join(project, name))
  const hookFolders = [...committed, join(commonDir, 'hooks'), live, ...(live.endsWith('_') ? [dirname(live)] : [])]
  const hooks = [
    ...hookFolders.flatMap((folder) => GUARD_HOOKS.map((name) => join(folder, name))),
    ...GUARD_HOOKS.map((name) => join(commonDir, 'hooks', `${name}.legacy`)),
    ...committed.flatMap((folder) => [join(folder, LAUNCHER), join(folder, '_')]),
    join(live, 'h'),
    join(commonDir, FOOTHOLD),
  ]
  return [
    ...state,
    ...stackFiles,
    ...hooks.map((path) => ({ path, what: "the guard's hooks", root: cwd })),
    ...[join(commonDir, 'config'), join(gitDir, 'config.worktree')].map((path) => ({
      path,
      what: "git's settings, which turn the hooks on",
    })),
    ...['push-guard', '.bin/guard', '.bin/push-guard'].map((name) => ({
      path: join(project, 'node_modules', name),
      what: 'the guard itself',
    })),
  ]
}

function fits(pattern: string, name: string): boolean {
  if (process.platform === 'linux' ? pattern === name : pattern.toLowerCase() === name.toLowerCase()) return true
  if (pattern === UNKNOWN) return GUARD_HOOKS.some((hook) => hook === name)
  // The shell's wildcards pass over a leading dot.
  return (
    GLOB.test(pattern) &&
    pattern.startsWith('.') === name.startsWith('.') &&
    globMatcher([pattern.replaceAll('[!', '[^')])(name)
  )
}

/** How many names of `target` are left when `pattern` ends: 0 for the target or a path in it; undefined for another path. */
function namesLeft(pattern: readonly string[], target: readonly string[]): number | undefined {
  const [[first, ...rest], [name]] = [pattern, target]
  if (first === undefined || name === undefined) return target.length
  if (first !== '**') return fits(first, name) ? namesLeft(rest, target.slice(1)) : undefined
  const below = rest.slice(rest.lastIndexOf('**') + 1)
  return target.map((_, at) => namesLeft(below, target.slice(at))).findLast((left) => left !== undefined)
}

function hits(path: string, tree: boolean, kept: GuardFile): boolean {
  const { root } = kept
  const target = kept.path.split(sep)
  const left = namesLeft(path.split(sep), target)
  if (left === undefined || left === 0) return left === 0
  // Removing a whole repository gets nothing past its hooks.
  const parent = target.slice(0, -left).join(sep) + sep
  return tree && root !== undefined && !(root + sep).startsWith(parent) && kept.path.startsWith(root + sep)
}

function judgeAt(written: string, change: FileChange, folder: string, { clones, said }: CallCheck): Finding[] {
  const { path, tree = false } = change
  const paths = [...new Set([written, realPath(written)])]
  if (tree ? ALL_PACKAGES.test(written) : !GLOB.test(path) && !paths.some(couldBeGuardFile)) return []
  const refuse = (what: string): Finding[] => [
    refusal('bypass', `${shown(path)}: this would change ${what}`, 'Leave that file as it is; reading it is fine.'),
  ]
  if (HUSKY_START.test(written) && clones.at(folder)?.guarded()) return refuse('what husky runs before every hook')
  for (const clone of new Set([folder, ...paths].map((place) => clones.at(place)))) {
    const kept = [...(clone ? guardFiles(clone) : []), ...settingsFiles(clone, change, said)].find(
      (file) => paths.some((one) => hits(one, tree, file)) && file.isChanged?.() !== false,
    )
    if (kept) return refuse(kept.what)
  }
  return []
}

export function judgeFileChange(change: FileChange, folders: readonly string[], check: CallCheck): Finding[] {
  if (change.path.startsWith('/dev/')) return []
  return folders.flatMap((folder) => {
    const path = pathFrom(folder, change.path)
    // After a folder that can't be told, the guard's own names still say what is meant.
    const tail = isKnown(path)
      ? undefined
      : /(?:^|\/)((?:githooks|\.guard-hooks|\.git\/push-guard)(?:\/.*)?)$/.exec(change.path)?.[1]
    const root = tail && check.clones.at(folder)?.repo.cwd
    return judgeAt(root ? resolve(root, tail) : path, change, folder, check)
  })
}
