// All that reading a push can tell about its tests. Nothing is run here.

import { groupBy } from '../../core/groups.js'
import { count } from '../../core/text.js'
import type { FileChange } from '../../git/types.js'
import { languageOf } from '../../project/languages/index.js'
import { weakeningOf } from './change.js'
import { runChecks } from './checks/index.js'
import { isRunnerFile } from './checks/runner/files.js'
import { ProjectRunner } from './checks/runner/runner.js'
import { testPathMatcher } from './read/paths.js'
import { findMoves, readTexts } from './read/pushed-files.js'
import type { Comparison, ComparisonResult, PushedTests, TestChange } from './types.js'

function gather(comparison: Comparison): PushedTests {
  const { repo, folder, testFiles, changes } = comparison
  const isNamedTest = testPathMatcher(folder, testFiles)
  const moves = findMoves(changes)
  const runner = new ProjectRunner(comparison, isNamedTest, moves)
  const isTest = (path: string): boolean =>
    !isRunnerFile(path) &&
    !runner.calls(path) &&
    (isNamedTest(path) || runner.setsUpWith(path) || runner.browsesWith(path))
  const candidates = changes.filter(({ path }) => isTest(path) || languageOf(path)?.inlineTests)
  const destinations = new Set(candidates.flatMap(({ path }) => moves.get(path) ?? []))
  const isRead = (change: FileChange): boolean =>
    !!change.before || !!languageOf(change.path) || change.path.endsWith('.snap')
  const ids = [...candidates.filter(isRead), ...destinations].flatMap(({ before, after }) =>
    [before, after].flatMap((side) => side?.id ?? []),
  )
  const texts = readTexts(repo, ids)
  const changeAt = new Map(changes.map((change) => [change.path, change]))
  const textOf: PushedTests['textOf'] = (side, path) => {
    const file = changeAt.get(path)?.[side]
    return file && file.mode.startsWith('100') ? texts.get(file.id) : undefined
  }
  const hasInlineTests = ({ path, before }: FileChange): boolean => {
    const text = textOf(before ? 'before' : 'after', path)
    return text === undefined ? !!before : !!languageOf(path)?.inlineTests?.marker.test(text)
  }
  const tests = candidates.filter((change) => isTest(change.path) || hasInlineTests(change))
  return { ...comparison, runner, isTest, tests, changeAt, moves, textOf }
}

export async function compareTests(comparison: Comparison): Promise<ComparisonResult> {
  const push = comparison.changes.length > 0 ? gather(comparison) : undefined
  const found = push ? await runChecks(push) : []
  const byKey = groupBy(
    found.flatMap((one) => one.changes ?? []),
    ({ key }) => key,
  )
  // A helper's change is found through each test that uses it.
  const changes = [...byKey.values()].map((same) => ({ ...(same.at(-1) as TestChange), ...weakeningOf(same) }))
  const held = new Set(changes.map(({ file }) => file))
  const tidied = push?.tests.filter(({ path, after }) => after && !held.has(path)).length
  return {
    changes,
    notes: [
      ...(tidied ? [`adds to or tidies ${count(tidied, 'test file')}`] : []),
      ...found.flatMap((one) => one.notes ?? []),
    ],
    testFiles: push?.tests.map(({ path }) => path) ?? [],
    newTests: found.flatMap((one) => one.newTests ?? []),
    suspicions: found.flatMap((one) => one.suspicions ?? []),
    sources: found.flatMap((one) => one.sources ?? []),
  }
}
