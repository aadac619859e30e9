// What works, but not as the team would wish. Both `init` and `doctor` print these.

import { existsSync } from 'node:fs'
import { join, relative } from 'node:path'
import { GuardError } from '../core/error.js'
import { printable, shellWord } from '../core/text.js'
import { isIgnored } from '../git/configure.js'
import { ownCommand } from '../host/own-command.js'
import type { Caution } from './diagnosis.js'
import { imagesLackTarball } from './dockerfile.js'
import type { Installation } from './installation.js'
import { ownTarball } from './own-tarball.js'
import { scriptIsPublished } from './publishing.js'
import { secondRun } from './second-run.js'
import { installGivesNoHooks } from './team-advice.js'

type Question = (installation: Installation) => Caution[] | Promise<Caution[]>

const suiteRunsTwice: Question = async (installation) => {
  const found = await secondRun(installation)
  if (!found) return []
  const text = `${found.file} runs the tests too ("${printable(found.command)}"), so every push runs them twice`
  return [{ text, fix: 'Take that command out. The guard runs the suite on the commit that is pushed.' }]
}

const jujutsuIsUsed: Question = ({ repo }) => {
  if (!existsSync(join(repo.cwd, '.jj'))) return []
  const fix = `Push with git push, or first run: ${ownCommand(process.cwd())} check --range 'TRUNK..BOOKMARK'`
  return [{ text: 'jj is used here, and it runs no git hook, so nothing judges jj git push', fix }]
}

const tarballIsOutOfReach: Question = (installation) => {
  const { repo } = installation
  const tarball = ownTarball(installation)
  if (tarball?.startsWith('../')) {
    const fix = 'Copy it into the repository, install it from there, and commit it.'
    return [{ text: `${tarball} is outside the repository, so a teammate's install fails`, fix }]
  }
  if (!tarball || !isIgnored(repo, tarball)) return []
  const fix = `Run: git add -f ${shellWord(relative(process.cwd(), join(repo.cwd, tarball)))}`
  return [{ text: `git ignores ${tarball}, and a teammate's install fails without it`, fix }]
}

const QUESTIONS: Question[] = [
  suiteRunsTwice,
  jujutsuIsUsed,
  tarballIsOutOfReach,
  installGivesNoHooks,
  imagesLackTarball,
  scriptIsPublished,
]

export async function cautions(installation: Installation): Promise<Caution[]> {
  const answers = QUESTIONS.map(async (question) => {
    try {
      return await question(installation)
    } catch (error) {
      // A file that can't be read is reported by whatever needs it.
      if (error instanceof GuardError) return []
      throw error
    }
  })
  return (await Promise.all(answers)).flat()
}
