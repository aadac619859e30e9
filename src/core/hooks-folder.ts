// The folder of hook files that a project commits.

export const HOOKS_FOLDER = 'githooks'
/** Its name in a Python project whose build would take `githooks` for a package. */
export const HIDDEN_HOOKS_FOLDER = '.guard-hooks'
export const HOOKS_FOLDERS = [HOOKS_FOLDER, HIDDEN_HOOKS_FOLDER] as const
export const LAUNCHER = 'push-guard.sh'

/** Where a hook file of the project in `folder` may be, from the repository's root. */
export function hookFilePaths(folder: string, name: string): string[] {
  return HOOKS_FOLDERS.map((hooks) => [folder, hooks, name].filter(Boolean).join('/'))
}
