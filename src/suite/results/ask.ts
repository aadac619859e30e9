// Asks the runners of a command for structured reports, and leaves the project's own reporters as they are.

import { closeSync, existsSync, fstatSync, openSync, readFileSync, readSync } from 'node:fs'
import { join } from 'node:path'
import { shellWord } from '../../core/text.js'
import { followGoEvents, readGoEvents } from '../../project/results/go-events.js'
import type { Report } from '../../project/results/types.js'
import { runnerCall } from '../../project/runners/call.js'
import { RUNNERS } from '../../project/runners/index.js'
import type { Runner } from '../../project/runners/runner.js'
import { rewriteLine, type SimpleCommand, simpleCommands } from '../../project/test-command/simple-commands.js'
import type { Command } from '../process/command.js'
import { PROBES, probeReports } from './probes.js'
import { watchReportFiles } from './report-files.js'

/** Node refuses to load a probe under these. */
const IS_CONFINED = /^--(?:experimental-)?permission/
/** With one of these the project has asked for a report of its own. */
const HAS_REPORT = /^--?(?:json|output-junit)/

/** What one runner reported, in how many of its runs. */
export interface Answer {
  reports: Report[]
  runs: number
  /** The reports may not have every test. */
  isPartial?: boolean
}

export interface Asked {
  command: Command
  /** After the command. `printed` is what `go test` would have printed, where it gave its events in place of that. */
  collect(): Promise<{ answers: Map<Runner, Answer>; printed: string }>
}

/** Those that the commands call, and those that a program among them which we can't follow may start. */
function runnersAtWork(commands: readonly SimpleCommand[], cwd: string): Runner[] {
  const called = commands.filter(({ isSyntax }) => !isSyntax).map(({ words }) => runnerCall(words)?.runner)
  const mayBeStarted = ({ reports }: Runner): boolean =>
    called.includes(undefined) && !!reports?.signs?.some((name) => existsSync(join(cwd, name)))
  return RUNNERS.filter((runner) => called.includes(runner) || mayBeStarted(runner))
}

interface FlaggedCall {
  runner: Runner
  file: string
  isVerbose: boolean
}

/** The line with each call that takes a flag for its report given one, and where those reports go. */
function withReportFlags(line: string, folder: string): { line: string; calls: FlaggedCall[] } {
  const calls: FlaggedCall[] = []
  const isAlone = simpleCommands(line).length === 1
  const flagged = rewriteLine(line, (command) => {
    const { words, front, redirects } = command
    const call = runnerCall(words)
    const { junitFlags, eventsFlag } = call?.runner.reports ?? {}
    if (!call || words.some((word) => HAS_REPORT.test(word))) return undefined
    const file = join(folder, `${calls.length}.out`)
    // Another command of the line may read what it prints. Go's -C has to be the first flag.
    const givesEvents = eventsFlag && isAlone && redirects.length === 0 && !words.includes('-C')
    const flags = givesEvents ? [eventsFlag] : junitFlags?.(file)
    if (!flags) return undefined
    calls.push({ runner: call.runner, file, isVerbose: words.includes('-v') })
    const written = command.written.toSpliced(front.length + call.argsAt, 0, ...flags.map(shellWord))
    return [...written, ...(givesEvents ? ['>', shellWord(file)] : redirects.map(({ text }) => text))].join(' ')
  })
  return { line: flagged, calls }
}

async function readFlagged({ runner, file, isVerbose }: FlaggedCall): Promise<Report & { printed?: string }> {
  if (!existsSync(file)) return {}
  const text = readFileSync(file, 'utf8')
  return runner.reports?.eventsFlag
    ? readGoEvents(text, isVerbose)
    : (await import('../../project/results/junit.js')).readJUnit(text, runner.reports?.nameOf)
}

/** Gives the function that shows what a call has added to its file of events. */
function eventsShower({ file, isVerbose }: FlaggedCall, show: (text: string) => void): () => void {
  const printedFor = followGoEvents(isVerbose)
  let shown = 0
  return () => {
    const descriptor = openSync(file, 'a+')
    const added = Buffer.alloc(Math.max(fstatSync(descriptor).size - shown, 0))
    readSync(descriptor, added, { position: shown })
    closeSync(descriptor)
    const wholeLines = added.subarray(0, added.lastIndexOf('\n') + 1)
    shown += wholeLines.length
    show(wholeLines.toString().split('\n').map(printedFor).join(''))
  }
}

/** `commands` are the programs that `command` starts, and `folder` is a private one for the reports. */
export function askForReports(command: Command, commands: readonly SimpleCommand[], folder: string): Asked {
  const { cwd } = command
  const runners = runnersAtWork(commands, cwd)
  const probes = new Set(runners.flatMap(({ reports }) => reports?.probe ?? []))
  if (commands.some(({ written }) => written.some((word) => IS_CONFINED.test(word)))) probes.delete('node')
  const env = { ...command.env }
  for (const probe of probes) Object.assign(env, PROBES[probe](folder, env))
  for (const runner of runners) Object.assign(env, runner.uncached?.(env, cwd))
  const { line, calls } = withReportFlags(command.line, folder)
  const watched = runners.flatMap((runner) => {
    const { files, nameOf } = runner.reports ?? {}
    return files ? [{ runner, read: watchReportFiles(cwd, files, nameOf) }] : []
  })
  const withEvents = calls.find(({ runner }) => runner.reports?.eventsFlag)
  const showEvents = withEvents && command.onOutput && eventsShower(withEvents, command.onOutput)
  const onTick = (): void => {
    showEvents?.()
    command.onTick()
  }

  const collect: Asked['collect'] = async () => {
    showEvents?.()
    const answers = new Map<Runner, Answer>()
    const probed = probeReports(folder)
    const flagged = await Promise.all(
      calls.map(async (call) => ({ runner: call.runner.name, run: call.file, ...(await readFlagged(call)) })),
    )
    for (const runner of RUNNERS) {
      const reports = [...probed, ...flagged].filter((report) => report.runner === runner.name)
      const isPartial = probed.some((report) => !report.runner)
      if (reports.length > 0)
        answers.set(runner, { reports, runs: new Set(reports.map(({ run }) => run)).size, isPartial })
    }
    for (const { runner, read } of watched) {
      const { reports, leftSomeOut } = await read()
      if (reports.length > 0) answers.set(runner, { reports, runs: 1, isPartial: leftSomeOut })
    }
    return { answers, printed: flagged.map(({ printed = '' }) => printed).join('') }
  }
  return { command: { ...command, line, env, onTick }, collect }
}
