// `guard init` asks for the suites of a repository that has projects outside the guard's own folder.

import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join, posix } from 'node:path'
import { GuardError } from '../core/error.js'
import { count } from '../core/text.js'
import { workingFiles } from '../git/working-files.js'
import { planSuites } from '../project/suites/plan.js'
import { otherProjects } from '../project/suites/projects.js'
import type { NamedSuite } from '../project/suites/suite.js'
import { workingSettings } from '../rules/settings.js'
import { withValue } from './agents/settings-file.js'
import type { Installation } from './installation.js'

/** An entry of the `suites` setting for each folder, named after it. */
export function entriesFor(home: string, folders: readonly string[]): Record<string, NamedSuite> {
  const dirOf = (folder: string): string => posix.relative(`/${home}`, `/${folder}`) || '.'
  return Object.fromEntries(folders.map((folder) => [folder || 'root', { dir: dirOf(folder) }]))
}

async function write({ repo, folder }: Installation): Promise<string[]> {
  const { settings, file = posix.join(folder, 'push-guard.json') } = workingSettings(repo, folder)
  if (settings.test !== undefined || settings.suites) return []
  const files = workingFiles(repo)
  const { suites } = await planSuites(files, folder, settings)
  const { tested } = await otherProjects(files, suites)
  if (tested.length === 0) return []
  const entries = entriesFor(folder, [...suites.map((suite) => suite.folder), ...tested])
  const path = join(repo.cwd, file)
  const old = existsSync(path) ? readFileSync(path, 'utf8') : '{\n}\n'
  const start = old.indexOf('{')
  const key = posix.basename(file) === 'package.json' ? ['pushGuard', 'suites'] : ['suites']
  writeFileSync(path, old.slice(0, start) + withValue(old.slice(start), key, entries))
  return [
    `Wrote ${count(Object.keys(entries).length, 'suite')} into ${file}. Commit it with the rest.`,
    'A push will run them against this machine\'s services, such as the database that .env names. If tests may empty that, first give the suite its own in "env", or take the suite out.',
  ]
}

/** Settings or manifests that can't be read are left as they are. `init` says what is wrong with them further on. */
export async function writeSuites(installation: Installation): Promise<string[]> {
  try {
    return await write(installation)
  } catch (error) {
    if (error instanceof GuardError) return []
    throw error
  }
}
