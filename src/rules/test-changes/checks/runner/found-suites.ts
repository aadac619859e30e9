// A suite that the guard finds by itself is written in no script, so a push can weaken it through what it is found by.

import { posix } from 'node:path'
import { unlessExpected } from '../../../../core/error.js'
import type { Ecosystem, Project } from '../../../../project/ecosystems/ecosystem.js'
import { ecosystemsOf } from '../../../../project/ecosystems/index.js'
import { manifestPath } from '../../../../project/manifests.js'
import { planSuites } from '../../../../project/suites/plan.js'
import { otherProjects, suiteIn } from '../../../../project/suites/projects.js'
import type { Suite } from '../../../../project/suites/suite.js'
import { commandsOf, planSuite } from '../../../../project/test-command/plan.js'
import type { PlannedCommand } from '../../../../project/test-command/types.js'
import { settingsFiles } from '../../../../settings/parse.js'
import { testChange } from '../../change.js'
import type { PushedTests, TestChange } from '../../types.js'
import { changedLinesOf } from '../old-tests/line-rule.js'

async function stepsOf({ files, folder }: Project): Promise<PlannedCommand[] | undefined> {
  // A push that breaks a manifest is stopped for that, and one that mends it must be able to land.
  const plan = await planSuite(files, folder, undefined).catch(unlessExpected)
  return plan && ('steps' in plan ? plan.steps : [])
}

function undercuts(push: PushedTests, ecosystem: Ecosystem): TestChange[] {
  const { before, after, folder, changes } = push
  const paths = changes.filter((change) => change.before?.id !== change.after?.id).map(({ path }) => path)
  const found = ecosystem.undercuts?.({ files: before, folder }, { files: after, folder }, paths) ?? []
  return found.map(({ file, why }) =>
    testChange({ file, kind: 'test command changed', message: why, ...changedLinesOf(push, file) }),
  )
}

async function lostSuite(
  push: PushedTests,
  ecosystem: Ecosystem,
  old: readonly PlannedCommand[],
  now: readonly PlannedCommand[],
): Promise<TestChange[]> {
  const after = { files: push.after, folder: push.folder }
  const isFound = ecosystem.detect(after)
  // The loss of the last test, or of a Makefile's target, is reported for itself.
  if (isFound ? 'skipped' in (await ecosystem.testCommands(after)) : ecosystem.isLastResort) return []
  const started = new Set(now.flatMap(commandsOf).map(({ words }) => words.join(' ')))
  if (old.every((step) => started.has(commandsOf(step)[0]?.words.join(' ') ?? ''))) return []
  const signs = (ecosystem.signs ?? []).map((name) => posix.join(push.folder, name))
  // A suite that is still found has been pushed aside, most often by a new test script.
  const causes = (isFound ? [manifestPath(push.folder)] : signs).filter((path) => push.changeAt.has(path))
  const before = old.map(({ does }) => does)
  return [
    testChange({
      file: causes[0] ?? signs.find((path) => push.before.has(path)) ?? push.folder,
      kind: 'test command removed',
      message: `${before.join('; ')} no longer runs`,
      before,
      after: isFound ? now.map(({ does }) => does) : [],
      replay: { restore: causes, run: [] },
    }),
  ]
}

async function changesIn(push: PushedTests): Promise<TestChange[]> {
  const before = { files: push.before, folder: push.folder }
  const old = (await stepsOf(before))?.filter(({ isNewlyFound }) => isNewlyFound) ?? []
  const now = old.length > 0 ? await stepsOf({ ...before, files: push.after }) : undefined
  if (!now) return []
  const found = ecosystemsOf(before).map(async (ecosystem) => {
    const isItsOwn = (step: PlannedCommand): boolean => step.ecosystem === ecosystem.name
    if (!old.some(isItsOwn)) return []
    return now.some(isItsOwn) ? undercuts(push, ecosystem) : lostSuite(push, ecosystem, old.filter(isItsOwn), now)
  })
  return (await Promise.all(found)).flat()
}

export async function foundSuiteChanges(push: PushedTests, folders: readonly string[]): Promise<TestChange[]> {
  return (await Promise.all(folders.map((folder) => changesIn({ ...push, folder })))).flat()
}

function runsAllOf(found: Suite, named: Suite): boolean {
  const startsOf = ({ starts }: Suite): string[] => starts.map(({ folder, words }) => [folder, ...words].join(' '))
  // A set-up can rewrite any test, and paths can keep a suite from running.
  const isPlain = named.setup === found.setup && !named.env && !named.paths && !named.ready && !named.teardown
  return isPlain && startsOf(found).every((start) => startsOf(named).includes(start))
}

/** The suites that were found before the push, and that its new `suites` setting leaves out or changes. */
export async function suitesLeftOut(push: PushedTests): Promise<TestChange[]> {
  const { before, after, folder, suites } = push
  const none = { test: undefined, testSetup: undefined, suites: undefined }
  const own = (await planSuites(before, folder, none)).suites
  const others = await Promise.all((await otherProjects(before, own)).tested.map((dir) => suiteIn(before, dir)))
  // Planned on the old tree, since a change to what the commands call is judged for itself.
  const named = (await planSuites(before, folder, { ...none, suites })).suites
  const lost = [...own, ...others].filter((found) => !named.some((one) => runsAllOf(found, one)))
  const file = settingsFiles(folder).find((path) => push.changeAt.has(path) && after.has(path)) ?? folder
  return lost.map(({ folder: dir, steps }) =>
    testChange({
      file,
      kind: 'test command changed',
      message: `the suites setting leaves out or changes the tests that were found in ${dir || 'the root folder'}`,
      before: steps.map(({ does }) => does),
      key: JSON.stringify([dir, suites]),
      skipsReplay: true,
    }),
  )
}
