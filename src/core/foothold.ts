// The foothold: the hooks that each clone keeps in its git folder, where no checkout can take them away.

/** Its folder, from the common git folder. It stands apart from the guard's state, which may be deleted or damaged. */
export const FOOTHOLD = 'push-guard-hooks'

/** The one setting in the clone's own config. It includes FOOTHOLD_CONFIG, and holds wherever the clone is moved. */
export const INCLUDE_KEY = 'includeif.gitdir:**.path'
export const FOOTHOLD_CONFIG = `${FOOTHOLD}/config`

/** Set in that file: the project's folder from the root, the name of its hooks folder, and how git reaches the foothold. */
export const FOLDER_KEY = 'push-guard.folder'
export const HOOKS_KEY = 'push-guard.hooks'
export const ROUTE_KEY = 'push-guard.route'

/**
 * `husky`: core.hooksPath leads to the foothold, over husky's value.
 * `include`: the same without husky, for tools that object to a core.hooksPath in the clone's own config.
 * `hooks-folder`: scripts in .git/hooks lead there, for pre-commit, which objects to any core.hooksPath.
 */
export type Route = 'husky' | 'include' | 'hooks-folder'
