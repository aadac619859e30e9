// A suite that nobody asked for does not run, since it may empty a database. Nor may it be passed over in silence.

import type { Finding } from '../../core/report.js'
import { changedFiles } from '../../git/changes.js'
import type { FileChange, Oid } from '../../git/types.js'
import { SCRIPT } from '../../project/runners/scripts.js'
import {
  isManifestOfProject,
  isSignOfProject,
  type OtherProjects,
  otherProjects,
  suiteIn,
} from '../../project/suites/projects.js'
import { isWithin, type Suite } from '../../project/suites/suite.js'
import { joinFolders } from '../../project/test-command/simple-commands.js'
import { memoryOf } from '../../suite/memory.js'
import { isAsOnDestination, type Reach } from './left-out.js'
import type { SuiteAnswer, TestsJob, Tip } from './types.js'

interface Found extends OtherProjects {
  tree: Oid
}

function stillHolds({ repo, ref }: TestsJob, { tree, tested, untested }: Found): boolean {
  const mayMatter = ({ path, before, after }: FileChange): boolean =>
    isSignOfProject(path) ||
    path.endsWith('.sh') ||
    // An edit may put a test into Rust or a doctest into Python, but gives no package a test script.
    (!(before && after && SCRIPT.test(path)) && untested.some((folder) => isWithin(folder, path))) ||
    ((!before || !after) && tested.some((folder) => isWithin(folder, path)))
  try {
    return tree === ref.files.tree || !changedFiles(repo, tree, ref.files.tree).some(mayMatter)
  } catch {
    // Git has pruned that tree.
    return false
  }
}

/** Looking for projects means listing the whole tree, so the last answer serves while no change can bear on it. */
async function projectsBeside(job: TestsJob, suites: readonly Suite[]): Promise<OtherProjects> {
  const { files } = job.ref
  const memory = memoryOf<Found>(
    job.context.store,
    'projects',
    suites.map(({ name, folder }) => [name, folder]),
  )
  const last = memory.recall()
  const found = last && stillHolds(job, last) ? last : await otherProjects(files, suites)
  if (last?.tree !== files.tree) memory.keep({ ...found, tree: files.tree })
  return found
}

/** The projects with tests that lie outside the guard's folder and its workspaces, while no setting says which suites there are. */
export async function unaskedSuites(job: TestsJob, suites: readonly Suite[]): Promise<Suite[]> {
  const { settings, files } = job.ref
  if (settings.test !== undefined || settings.suites) return []
  return Promise.all((await projectsBeside(job, suites)).tested.map((folder) => suiteIn(files, folder)))
}

export async function unaskedAnswer(tip: Tip, reach: Reach): Promise<SuiteAnswer> {
  if (await isAsOnDestination(tip, reach)) return { findings: [], skipped: 'the change does not reach it' }
  const message = `${tip.suite.folder || 'the root folder'} has tests that no setting names, so they were not run`
  const fix =
    "Run npx guard init, which writes every project into the suites setting. They will then run against this machine's services. Commit that, and push again."
  return { findings: [{ rule: 'tests', level: 'error', message, fix }] }
}

/** For each project with tests that the push adds, and that the settings leave out. */
export async function unlistedNotes({ ref }: TestsJob, suites: readonly Suite[]): Promise<Finding[]> {
  const added = ref.changes.filter(({ path, before }) => !before && isManifestOfProject(path))
  if (added.length === 0 || !(ref.settings.test || ref.settings.suites) || ref.settings.test === false) return []
  const folders = new Set(added.map(({ path }) => joinFolders(path, '..')))
  const { tested } = await otherProjects(ref.files, suites)
  return tested
    .filter((folder) => folders.has(folder))
    .map((folder) => ({
      rule: 'tests',
      level: 'note',
      message: `this push adds a project in ${folder || 'the root folder'}, whose tests no suite runs`,
      fix: 'Add it to the suites setting to have them run.',
    }))
}
