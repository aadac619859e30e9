// The scripts, targets and shell files that run the tests, before and after a push.

import { posix } from 'node:path'
import { textAt } from '../../../../git/objects.js'
import { VARIABLE } from '../../../../project/test-command/wrappers.js'
import { testChange } from '../../change.js'
import type { PushedTests, TestChange } from '../../types.js'
import { keepsArguments } from './arguments.js'
import { behindWrappers, calledFromRoot, type Versions } from './behind-wrappers.js'
import { Commands } from './commands.js'
import { compareSteps } from './compare-steps.js'
import { suitesOf } from './files.js'
import { projectFilesOf } from './project-files.js'
import { isPlaceholder, type Step } from './step.js'

/** The changes to commands that are watched for their name, and to those that are found through a wrapper. */
interface Changes {
  named: TestChange[]
  behind: TestChange[]
}

function commandChange(push: PushedTests, { name, old, now }: Versions): TestChange[] {
  if (!old?.length || old.some(isPlaceholder)) return []
  const home = (old[0] as Step).file
  const { lost, gained } = compareSteps(
    old,
    now ?? [],
    projectFilesOf(push, home.endsWith('.sh') ? posix.join(push.folder, 'test.sh') : home),
  )
  if (lost.length + gained.length === 0) return []
  const written = (steps: readonly Step[]): string[] => [...new Set(steps.map(({ line }) => line))]
  const [was, is] = [written(old), written(now ?? [])]
  const differing = [
    ...(now ?? []).filter(({ line }) => !was.includes(line)),
    ...old.filter(({ line }) => !is.includes(line)),
    ...gained,
    ...lost,
  ]
  const file = differing.find((step) => push.changeAt.has(step.file))?.file ?? home
  const after = is.filter((line) => !was.includes(line))
  const text = textAt(push.after, file)
  const at = after[0] ? text.indexOf(after[0].replace(/(?<=^"[^"]*"):.*/, '')) : -1
  const files = [...new Set(differing.map((step) => step.file))].filter((path) => push.changeAt.has(path))
  return [
    testChange({
      file,
      ...(at >= 0 ? { line: text.slice(0, at).split('\n').length } : {}),
      kind: now ? 'test command changed' : 'test command removed',
      message: `${name} ${now ? 'changed' : 'removed'}`,
      before: was.filter((line) => !is.includes(line)),
      after,
      replay: { restore: files, run: [] },
    }),
  ]
}

/** The variables that a command sets for the shell files that it calls, which the files' own steps don't show. */
function variableChange(push: PushedTests, { name, old = [], now = [] }: Versions): TestChange[] {
  const callsOf = (steps: readonly Step[]): Step[] => [...new Set(steps.flatMap((step) => step.variablesFrom ?? []))]
  const variablesOf = (steps: readonly Step[]): string[] =>
    [...steps, ...callsOf(steps)].flatMap(({ command }) => command.front.filter((word) => VARIABLE.test(word)))
  const [was, is] = [callsOf(old), callsOf(now)]
  const file = (is[0] ?? was[0])?.file
  if (!file || old.length === 0 || now.length === 0 || old.some(isPlaceholder)) return []
  if (keepsArguments(variablesOf(old), variablesOf(now), projectFilesOf(push, file))) return []
  const [before, after] = [was, is].map((calls) => calls.map(({ line }) => line))
  const message = `${name} gives a shell file other variables`
  return [testChange({ file, kind: 'test command changed', message, before, after, key: 'variables' })]
}

function changesIn(push: PushedTests, folder: string, namedByRoot: readonly string[]): Changes {
  const [was, is] = [new Commands(push.before, folder), new Commands(push.after, folder)]
  const changes: Changes = { named: [], behind: [] }
  const compare = (name: string, read: (commands: Commands) => Step[] | undefined, isRun: boolean): void => {
    // A call that led nowhere loses nothing when the push supplies what it calls.
    const versions = { name, old: read(was)?.filter((step) => !was.lacks(step) || is.lacks(step)), now: read(is) }
    const found = commandChange(push, versions)
    const called = isRun ? behindWrappers([was, is], versions, found.length > 0) : []
    changes.named.push(...found, ...variableChange(push, versions))
    changes.behind.push(...called.flatMap((one) => [...commandChange(push, one), ...variableChange(push, one)]))
  }
  const manifest = posix.join(folder, 'package.json')
  const [old, now] = [was.reader.scriptsIn(folder), is.reader.scriptsIn(folder)]
  const isGone =
    !!push.changeAt.get(manifest) && !push.changeAt.get(manifest)?.after && push.after.list(folder).length === 0
  const run = ['test', ...calledFromRoot(was, Object.keys(old), namedByRoot)]
  // Other scripts for tests are watched too, but they may go, as long as `test` does not need them.
  const others = Object.keys(old).filter(
    (name) =>
      /^(?:test[:_-]|coverage$)/.test(name) &&
      !/watch|debug|update|ui|dev/.test(name) &&
      (name in now || !('test' in old)),
  )
  for (const name of new Set(isGone ? [] : ['test', ...others, ...run])) {
    compare(`the ${name} script`, (commands) => commands.script(name), run.includes(name))
  }
  for (const name of ['test', 'tests', 'check']) {
    compare(`the ${name} target`, (commands) => commands.target(name), name === 'test')
  }
  for (const { folder: home, run: line } of suitesOf(push)) {
    if (home === folder && line)
      compare('what the test command calls', (commands) => commands.line(line, manifest), true)
  }
  return changes
}

/** The changes to the commands of these folders. What several wrappers lead to is reported once. */
export function commandChanges(push: PushedTests, folders: readonly string[]): TestChange[] {
  const namedByRoot = folders.some((folder) => folder !== push.folder) ? push.runner.namesForPackages() : []
  const all = folders.map((folder) => changesIn(push, folder, folder === push.folder ? [] : namedByRoot))
  const found = all.flatMap(({ named }) => named)
  for (const change of all.flatMap(({ behind }) => behind)) {
    if (!found.some(({ key }) => key === change.key)) found.push(change)
  }
  return found
}
