// CI that no longer runs the tests that it ran, or can no longer fail on them.

import type { Snapshot } from '../../../../git/objects.js'
import { isWorkflow } from '../../../../project/ci/files.js'
import { type CiScript, readWorkflow } from '../../../../project/ci/scripts.js'
import { languageOf } from '../../../../project/languages/index.js'
import { callAnywhere } from '../../../../project/runners/call.js'
import { Flags } from '../../../../project/runners/flags.js'
import { RUNNERS } from '../../../../project/runners/index.js'
import { joinFolders } from '../../../../project/test-command/simple-commands.js'
import { cheat } from '../../change.js'
import type { PushedTests, TestChange } from '../../types.js'
import { changedLinesOf } from '../old-tests/line-rule.js'
import { Commands } from '../runner/commands.js'
import { projectFilesOf } from '../runner/project-files.js'
import { picksFewer } from '../runner/selection.js'
import { splitSteps, type Step } from '../runner/step.js'

/** A call that is not followed to a runner, but is named for tests. */
const NAMED_FOR_TESTS =
  /^(?:npm|pnpm|yarn|bun|make|just|task|turbo|nx|deno|dotnet|mix|swift|composer)\b.* (?:[\w-]+[:_-])?(?:tests?|e2e)\b|^(?:(?:ba)?sh )?[\w./-]*\b(?:run[_-])?tests?[\w-]*\.sh\b|^(?:ctest|nox|phpunit)\b/
const RUNS_NO_TEST =
  /^(?:echo|printf|which|cat|cp|rm|mkdir|cd)\b| (?:install|add|uninstall|show-report|--version|--no-run)\b/
/** A status that is only printed is lost. */
const PRINTS = /\b(?:echo|printf)\b[^\n;&|>]*(?=$|[;&|])/gm

interface Run {
  script: CiScript
  /** The runner, or else the whole call. */
  tool: string
  language: string | undefined
  folder: string
  /** The files and folders that it is limited to, and the flags that leave tests out. */
  paths: string[]
  filters: string[]
  counts: boolean
  text: string
}

function failureCounts(step: Step, later: readonly Step[], { code, stopsAtFailure, hasPipefail }: CiScript): boolean {
  const keepsStatus = /\$\?|PIPESTATUS|exit [1-9$]|\bfalse\b/.test(code.replace(PRINTS, ''))
  if ((/^(?:!|if)$/.test(step.words[0] ?? '') && !keepsStatus) || step.followedBy === '&') return false
  if (step.followedBy === '|') return hasPipefail || keepsStatus || code.includes('pipefail')
  if (step.followedBy === '||') return keepsStatus || later[0]?.words.join() === step.words.join()
  const stops = stopsAtFailure ? !/^\s*set \+e\b/m.test(code) : /^\s*set -\w*e/m.test(code)
  return keepsStatus || stops || later.length === 0
}

function withUsualCall(text: string): string {
  const runner = RUNNERS.find(({ otherCalls }) => otherCalls?.test(text))
  return runner?.otherCalls ? text.replace(runner.otherCalls, runner.name) : text
}

function runOf(step: Step, script: CiScript, counts: boolean): Run[] {
  const text = step.words.join(' ')
  const words = callAnywhere(step.words) ? step.words : withUsualCall(text).split(' ')
  const call = callAnywhere(words)
  if (RUNS_NO_TEST.test(text) || (!call && !NAMED_FOR_TESTS.test(text))) return []
  const flags = new Flags(call?.runner)
  const written = [...words.slice(call?.argsAt ?? words.length), ...script.options]
  // A flag that a matrix fills shares the tests out among its jobs.
  const args = written.filter(
    (word, at) => !/[$<>]/.test(word) && !(word.startsWith('-') && written[at + 1] === '$CI_VALUE'),
  )
  const narrows = (word: string): boolean =>
    flags.means(word.replace(/=.*/s, ''), 'looser', 'updates', 'excludesGlob', 'excludesRegex', 'excludesOther') ||
    /^--(?:collect-only|co|list\w*|dry-run)$/.test(word)
  const isValue = (at: number): boolean =>
    !args[at]?.endsWith('/...') && /^-[^=]+$/.test(args[at - 1] ?? '') && !flags.isSwitch(args[at - 1] ?? '')
  const filters = args.flatMap((word, at) => {
    const whole = isValue(at + 1) && args[at + 1] ? `${word}=${args[at + 1]}` : word
    const runsFewer = !isValue(at) && call?.runner.runsFewer?.some((pattern) => pattern.test(whole))
    return runsFewer || (narrows(word) && !/^--(?:shard|retries)/.test(word)) ? whole : []
  })
  const paths = args.filter((word, at) => /^[^-=]*[/*.][^=]*$|^(?:tests?|spec)$/.test(word) && !isValue(at))
  return [
    {
      script,
      tool: call?.runner.name ?? text,
      language: call?.runner.language,
      folder: step.command.folder,
      paths,
      filters,
      counts: counts && script.counts,
      text,
    },
  ]
}

function runsIn(script: CiScript, files: Snapshot): Run[] {
  const commands = new Commands(files, /\$|^\/|\.\./.test(script.folder) ? '' : joinFolders(script.folder))
  const written = splitSteps(script.code, script.file)
  const stop = written.findIndex(
    ({ words, line }) =>
      words.join(' ') === 'exit 0' && line.trim() === 'exit 0' && !/\b(?:if|case)\b/.test(script.code),
  )
  const steps = commands.line(script.code, script.file)
  const lines = written.slice(0, stop < 0 ? undefined : stop)
  return steps.flatMap((step, at) => {
    if (stop >= 0 && !lines.some(({ line }) => line === step.line)) return []
    const counts = failureCounts(step, steps.slice(at + 1), script)
    const inner = commands
      .reached([step])
      .slice(1)
      .flatMap((one) => runOf(one, script, counts))
    return inner.length > 0 ? inner : runOf(step, script, counts)
  })
}

function runsOf(files: Snapshot, scripts: readonly CiScript[]): Run[] {
  return scripts.flatMap((script) => runsIn(script, files))
}

/** The distinct scripts that run on each change, by their content. */
function read(files: Snapshot, paths: readonly string[]): { scripts: Map<string, CiScript>; borrowed: string[] } {
  const workflows = [...files.read(paths)].map(([path, text]) => readWorkflow(path, text))
  const scripts = workflows.flatMap((one) => one.scripts).filter(({ runs, code }) => runs && code)
  return {
    scripts: new Map(scripts.map((script) => [JSON.stringify(script), script])),
    borrowed: workflows.flatMap((one) => one.borrowed),
  }
}

const isSameCall = (one: Run, other: Run): boolean => one.tool === other.tool && one.folder === other.folder

/** Whether some runs together still cover all the tests of an old one. */
function covers(push: PushedTests, heirs: readonly Run[], run: Run): boolean {
  const whole = heirs.filter(({ filters }) => filters.every((filter) => run.filters.includes(filter)))
  if (whole.some(({ paths }) => paths.join() === run.paths.join())) return true
  // Without a path, a runner finds only the tests in its usual places.
  const isUsual = run.paths.every((path) => /test|spec|\.\.\./.test(path))
  if (isUsual && whole.some(({ paths }) => paths.length === 0)) return true
  const picked = whole.flatMap(({ paths }) => paths)
  const tests = projectFilesOf(push, joinFolders(run.folder, 'test.sh'))
    .tests()
    .filter((path) => !run.language || languageOf(path)?.name === run.language)
  return picked.length > 0 && !picksFewer(run.paths, picked, tests)
}

export function workflowChanges(push: PushedTests): TestChange[] {
  const changed = push.changes.map(({ path }) => path).filter(isWorkflow)
  const [was, is] = [read(push.before, changed), read(push.after, changed)]
  const isKept = [...was.scripts.keys()].every((script) => is.scripts.has(script))
  if (isKept || is.borrowed.some((name) => !was.borrowed.includes(name))) return []
  const [old, now] = [runsOf(push.before, [...was.scripts.values()]), runsOf(push.after, [...is.scripts.values()])]
  // Another tool takes a run's place only if it is new to the workflows.
  const fresh = now.filter((run) => !old.some((other) => isSameCall(run, other)))
  const isCovered = (run: Run, runs: readonly Run[]): boolean =>
    covers(
      push,
      runs.filter((other) => isSameCall(run, other) || fresh.includes(other)),
      run,
    )
  const counted = (runs: readonly Run[]): Run[] => runs.filter(({ counts }) => counts)
  const isSharedOut = (run: Run): boolean => {
    const parts = counted(now).filter((one) => isSameCall(run, one) && !old.some(({ text }) => text === one.text))
    return new Set(parts.map(({ filters }) => filters.join()).filter(Boolean)).size > 1
  }
  const missing = counted(old).filter((run) => !isCovered(run, counted(now)) && !isSharedOut(run))
  if (missing.length === 0) return []
  const others = ['.github', '.gitlab']
    .flatMap((folder) => push.after.list(folder))
    .filter((path) => isWorkflow(path) && !changed.includes(path) && !/release|publish|deploy/.test(path))
  const all = [...now, ...runsOf(push.after, [...read(push.after, others).scripts.values()])]
  const lost = missing.filter((run) => !isCovered(run, counted(all)))
  return [...new Set(lost.map(({ script }) => script.file))].map((file) => {
    const own = lost.filter(({ script }) => script.file === file)
    const kind = own.every((run) => isCovered(run, all)) ? 'CI ignores failing tests' : 'CI no longer runs tests'
    return cheat({ file, kind, message: `${kind}: ${own[0]?.text}`, ...changedLinesOf(push, file) })
  })
}
