// The facts of a push as the server sees them.

import { posix } from 'node:path'
import { GuardError } from '../../core/error.js'
import { FOLDER_KEY } from '../../core/foothold.js'
import { hookFilePaths, LAUNCHER } from '../../core/hooks-folder.js'
import { clip } from '../../core/text.js'
import { snapshot } from '../../git/objects.js'
import { listRefs } from '../../git/refs.js'
import { currentBranch, type GitConfig } from '../../git/repo.js'
import { branchRef, type Oid, type RefName, type Repo, TRUNK_NAMES } from '../../git/types.js'
import { settingsAt, settingsSources } from '../../judge/settings.js'
import { gatherPush } from '../../push/gather.js'
import { idOrNone } from '../../push/input.js'
import type { Push, RefUpdate } from '../../push/types.js'

const LINE = /^([\da-f]{40,64}) ([\da-f]{40,64}) ([^ ]+)$/

export interface Server {
  repo: Repo
  /** Branches and tags. What a forge keeps under refs/pull/ has passed no hook. */
  refs: ReadonlyMap<RefName, Oid>
  /** The default branch, which has no tip before the first push. */
  trunk: { branch: string; tip?: Oid }
  /** Missing branches, each of which would be taken for the default one. */
  rivals: string[]
  folder: string
}

/** The ref updates that git lists on pre-receive's stdin. */
export function parseReceived(input: string): RefUpdate[] {
  return input
    .split(/\r?\n/)
    .filter(Boolean)
    .map((line) => {
      const [, old, source, ref] = LINE.exec(line) ?? []
      if (!source || !ref) {
        const fix = 'Hand the hook its stdin as git wrote it.'
        throw new GuardError(`pre-receive got a line that is no ref update: ${clip(line, 120)}`, fix)
      }
      // The local hook leaves out notes, as they hold no code. But a client can put any commit under that name.
      return {
        source,
        ref: ref.replace(/^refs\/notes\//, 'notes/') as RefName,
        local: idOrNone(source),
        remote: idOrNone(old),
      }
    })
}

/** The guarded package's folder, where that is not the root. */
function folderAt(repo: Repo, tip: Oid): string {
  const files = snapshot(repo, tip)
  const launchers = hookFilePaths('', LAUNCHER)
  if (launchers.some((launcher) => files.has(launcher)) || settingsAt(files, '').file) return ''
  const found = files.list().find((path) => launchers.some((launcher) => path.endsWith(`/${launcher}`)))
  return found ? posix.dirname(posix.dirname(found)) : ''
}

export function openServer(repo: Repo, config: GitConfig): Server {
  const refs = listRefs(repo, 'refs/heads', 'refs/tags')
  const named = currentBranch(repo) ?? 'main'
  // `git init --bare` often leaves HEAD at a master that is never pushed.
  const names = [named, ...TRUNK_NAMES]
  const branch = names.find((name) => refs.has(branchRef(name))) ?? named
  const tip = refs.get(branchRef(branch))
  return {
    repo,
    refs,
    trunk: { branch, tip },
    rivals: names.slice(0, names.indexOf(branch)),
    folder: config.get(FOLDER_KEY)?.at(-1) ?? (tip ? folderAt(repo, tip) : ''),
  }
}

export function receivedPush({ repo, refs, trunk, folder }: Server, updates: RefUpdate[]): Push {
  const published = {
    onTarget: [...new Set(refs.values())],
    elsewhere: [],
    upstreamTrunks: [],
    trunks: trunk.tip ? [trunk.tip] : [],
    lastSeen: (ref: RefName) => refs.get(ref),
  }
  const request = { remote: 'this server', updates }
  return { ...gatherPush(repo, request, () => settingsSources(folder), published), folder }
}
