// What the guard's files in a project are called, and what they hold.

import { readFileSync } from 'node:fs'
import { HOOKS_FOLDER, LAUNCHER } from '../core/hooks-folder.js'
import { PACKAGE_MANAGER_NAMES } from '../core/package-managers.js'
import { packageFile } from '../host/package-files.js'

export { HOOKS_FOLDER, LAUNCHER }
export const GUARD_HOOKS = ['commit-msg', 'pre-push', 'pre-rebase'] as const
export type GuardHook = (typeof GUARD_HOOKS)[number]

/** Git runs these at every change of a ref or of the index. */
export const BUSY_HOOKS: readonly string[] = ['reference-transaction', 'post-index-change']

/** The hooks that git runs on the client's side. */
export const GIT_HOOKS: readonly string[] = [
  'applypatch-msg',
  'pre-applypatch',
  'post-applypatch',
  'pre-commit',
  'pre-merge-commit',
  'prepare-commit-msg',
  'commit-msg',
  'post-commit',
  'pre-rebase',
  'post-checkout',
  'post-merge',
  'pre-push',
  'pre-auto-gc',
  'post-rewrite',
  'sendemail-validate',
  ...BUSY_HOOKS,
]

/** The git setting that remembers what core.hooksPath was before. */
export const EARLIER_PATH_KEY = 'push-guard.earlierhookspath'

/** A production install has no dev tools, and must succeed all the same. */
export const PREPARE_COMMAND = 'push-guard init --prepare || exit 0'

export function hookLine(hook: string): string {
  return `sh "\${0%/*}/${LAUNCHER}" ${hook} "$@"`
}

export function launcherText(): string {
  return readFileSync(packageFile(HOOKS_FOLDER, LAUNCHER), 'utf8')
}

/** The lines of a script or a YAML file that do something. */
export function codeLines(text: string): string[] {
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line && !line.startsWith('#'))
}

export function callsGuard(line: string, hook = String.raw`(?:${GUARD_HOOKS.join('|')})`): boolean {
  return new RegExp(String.raw`(?:push-guard\.sh['"]?|guard(?:\.js)?['"]?\s+hook)\s+${hook}(?![\w-])`).test(line)
}

/** Whether a line above the guard's in pre-push could use up git's list of refs, leaving the guard nothing to judge. */
export function mayReadRefs(line: string): boolean {
  const [, program = ''] = /^(\w+)\s[^;&|`(]*$/.exec(line) ?? []
  return !/<\s*\/dev\/null$/.test(line) && !['echo', 'printf', 'set', ...PACKAGE_MANAGER_NAMES].includes(program)
}
