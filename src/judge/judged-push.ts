// Adds to the facts of a push the settings that each of its refs is judged under.

import { snapshot, snapshots } from '../git/objects.js'
import type { Oid, Repo } from '../git/types.js'
import { gatherPush } from '../push/gather.js'
import { type LocalTip, pushOfCommit, pushOfHead, pushOfRange } from '../push/local.js'
import type { Push, PushRequest, SentRef } from '../push/types.js'
import type { JudgedPush, JudgedRef } from '../rules/judged-push.js'
import { ACC_FOLDER } from '../rules/review/acc-folder.js'
import { DEFAULT_SETTINGS, type Settings } from '../rules/settings.js'
import { readingSnapshots } from '../state/snapshot-objects.js'
import { judgingSettings, settingsAt, settingsSources } from './settings.js'

/** What is going to be read from every tree, so that one git call can fetch it all. */
function readAhead(folder: string): string[] {
  return [...settingsSources(folder), ACC_FOLDER]
}

/** `fallbacks` stand in for the defaults of the keys that the project does not write itself. */
export function withSettings(push: Push, fallbacks: Partial<Settings> = {}): JudgedPush<Settings> {
  const { repo, folder, trunks } = push
  function judged(sent: SentRef): JudgedRef<Settings> {
    const { ref, published, files } = sent
    const filesOf = (tree: Oid): ReturnType<typeof snapshot> => snapshot(repo, tree)
    const { settings, findings, adoptsGuard } = judgingSettings({
      repo,
      folder,
      published,
      files,
      filesOf,
      trunk: trunks[0],
    })
    const isWritten = (key: string): boolean =>
      [published.files, files].some((side) => settingsAt(side, folder).written.includes(key))
    const unwritten = Object.entries(fallbacks).filter(([key, value]) => value !== undefined && !isWritten(key))
    return {
      ...sent,
      adoptsGuard,
      settings: { ...settings, ...Object.fromEntries(unwritten) },
      settingsFindings: findings.map((finding) => ({ ...finding, ref })),
    }
  }
  return {
    ...push,
    sent: push.sent.map(judged),
    rewound: push.rewound.map(judged),
    republished: push.republished?.map(judged),
    defaults: DEFAULT_SETTINGS,
    settingsAt(commits) {
      const filesOf = snapshots(repo, commits, settingsSources(folder))
      return commits.map((commit) => settingsAt(filesOf(commit), folder).settings)
    },
  }
}

export function requestedPush(repo: Repo, request: PushRequest, fallbacks?: Partial<Settings>): JudgedPush<Settings> {
  return withSettings(gatherPush(readingSnapshots(repo), request, readAhead), fallbacks)
}

/** What a push of HEAD would send, or a range of commits. */
export function rehearsedPush(repo: Repo, range?: string): JudgedPush<Settings> {
  return withSettings(
    range === undefined ? pushOfHead(readingSnapshots(repo), readAhead) : pushOfRange(repo, range, readAhead),
  )
}

/** What a push of a branch would send, when that is at this commit. */
export function rehearsedCommit(repo: Repo, tip: LocalTip): JudgedPush<Settings> {
  return withSettings(pushOfCommit(readingSnapshots(repo), tip, readAhead))
}
