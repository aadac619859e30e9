// The rules on a pull request, under settings that it can't choose.

import type { Finding, Report } from '../../core/report.js'
import { snapshot } from '../../git/objects.js'
import { branchRef, type Oid, type Repo } from '../../git/types.js'
import { withSettings } from '../../judge/judged-push.js'
import { settingsAt, settingsSources } from '../../judge/settings.js'
import { CHECK_WORKFLOW, START_WORKFLOW, TESTS_WORKFLOW } from '../../project/workflows.js'
import { pushOfRange } from '../../push/local.js'
import type { SentRef } from '../../push/types.js'
import { type FoundSettings, SETTINGS, type Settings } from '../../rules/settings.js'
import { projectFolder } from '../../settings/project-folder.js'
import { stricterValues } from '../../settings/setting.js'
import { fingerprint } from '../../state/store.js'
import { judgeObjects } from '../judge-objects.js'
import type { Branches } from './commits.js'

export function settingsOf(repo: Repo, commit: Oid): FoundSettings {
  return settingsAt(snapshot(repo, commit), projectFolder(repo))
}

/** Today's settings of the default branch and of the base. Those where the branch started may be older, and looser. */
export function trustedSettings(repo: Repo, { trunk, base }: Branches): Settings {
  const { settings } = settingsOf(repo, trunk)
  const ofBase = base === trunk ? undefined : settingsOf(repo, base)
  return ofBase?.file ? noLooserThan(settings, ofBase.settings) : settings
}

/** A false alarm that the default branch allows is one on an older branch too. */
function noLooserThan(trusted: Settings, other: Settings): Settings {
  return { ...stricterValues(SETTINGS, trusted, other), allowedSecrets: trusted.allowedSecrets }
}

/** Once merged, the workflows and the tarball that they unpack judge every later pull request. */
function changesToCheck({ ref, changes }: SentRef, workflow: string): Finding[] {
  const isOfCheck = (path: string): boolean =>
    [START_WORKFLOW, CHECK_WORKFLOW, TESTS_WORKFLOW].includes(path) ||
    (path.endsWith('.tgz') && workflow.includes(path))
  return changes
    .filter(({ path, before }) => before && isOfCheck(path))
    .map(({ path: file, after }) => ({
      rule: 'test-changes',
      level: 'hold',
      kind: 'hook changed',
      message: 'this changes the check of pull requests itself',
      ref,
      file,
      id: fingerprint('check changed', file, after),
    }))
}

export function judgePull(
  repo: Repo,
  { trunk, base, below }: Branches,
  head: { id: Oid; branch: string },
  trusted: Settings,
): Promise<Report> {
  const range = pushOfRange(repo, `${base}..${head.id}`, settingsSources)
  const named = range.sent.map((sent) => ({ ...sent, ref: branchRef(head.branch) }))
  const push = withSettings({ ...range, sent: named, trunks: [base, trunk, below] })
  const workflow = snapshot(repo, trunk).read([CHECK_WORKFLOW]).get(CHECK_WORKFLOW) ?? ''
  const sent = push.sent.map((ref) => ({
    ...ref,
    settings: noLooserThan(trusted, ref.settings),
    settingsFindings: [...ref.settingsFindings, ...changesToCheck(ref, workflow)],
  }))
  return judgeObjects({ ...push, sent })
}
