import { GuardError, messageOf } from '../core/error.js'
import { gitVersion } from '../git/summaries.js'
import { workingSettings } from '../rules/settings.js'
import { readStacks } from '../stacks/read.js'
import { openStore } from '../state/store.js'
import { cautions } from './cautions.js'
import { checkoutsCanBeMade } from './checkouts.js'
import { bad, type Diagnosis, good, type Probe } from './diagnosis.js'
import { HOOK_PROBES } from './hook-probes.js'
import type { Installation } from './installation.js'
import { suiteAdvice } from './suite-advice.js'
import { commitsStartTests } from './test-ahead.js'

const OLDEST_GIT = [2, 33] as const

const gitIsNewEnough: Probe = async ({ repo }) => {
  const { major, minor, patch } = await gitVersion(repo)
  const version = `${major}.${minor}.${patch}`
  const isOld = major < OLDEST_GIT[0] || (major === OLDEST_GIT[0] && minor < OLDEST_GIT[1])
  return isOld
    ? bad(`git ${version} is too old`, `Install git ${OLDEST_GIT.join('.')} or later.`)
    : good(`git ${version}`)
}

const settingsAreValid: Probe = ({ repo, folder }) => {
  const { file } = workingSettings(repo, folder)
  return good(file ? `the settings in ${file} are valid` : 'default settings')
}

const testsAreFound: Probe = async (installation) =>
  (await suiteAdvice(installation)).map((advice) => ({ ok: true, ...advice }))

const stacksAreReadable: Probe = ({ repo }) => {
  const { unreadable } = readStacks(repo)
  return unreadable
    ? bad(unreadable.why, 'Mend that file. Until then no branch can be rewritten or deleted.')
    : undefined
}

const stateIsWritable: Probe = ({ repo }) => {
  const isWritten = openStore(repo).write('probe.json', {})
  openStore(repo).remove('probe.json')
  return isWritten
    ? undefined
    : bad(
        `${openStore(repo).path()} can't be written, so no pass or approval is kept`,
        'Make it writable, or free some space.',
      )
}

const PROBES = [
  gitIsNewEnough,
  ...HOOK_PROBES,
  settingsAreValid,
  testsAreFound,
  checkoutsCanBeMade,
  commitsStartTests,
  stacksAreReadable,
  stateIsWritable,
]

export async function diagnose(installation: Installation): Promise<Diagnosis[]> {
  const answers = PROBES.map(async (probe) => {
    try {
      return await probe(installation)
    } catch (error) {
      return { ok: false, text: messageOf(error), fix: error instanceof GuardError ? error.fix : undefined }
    }
  })
  const notes = (await cautions(installation)).map((caution) => ({ ok: true, ...caution }))
  return [...(await Promise.all(answers)).flatMap((answer) => answer ?? []), ...notes]
}
