// A test command as the flat list of steps that the hold compares.

import { packageManager } from '../../../../core/package-managers.js'
import { shellWord } from '../../../../core/text.js'
import type { Snapshot } from '../../../../git/objects.js'
import { type Callee, calleeId, programFile } from '../../../../project/test-command/callees.js'
import { CommandReader } from '../../../../project/test-command/reader.js'
import { runsScriptList, scriptCall, scriptsNamed } from '../../../../project/test-command/script-call.js'
import type { SimpleCommand } from '../../../../project/test-command/simple-commands.js'
import { VARIABLE } from '../../../../project/test-command/wrappers.js'
import { isTool } from './compare-steps.js'
import { type Step, stepOf } from './step.js'

export interface Called {
  callee: Callee
  steps: Step[]
}

const NO_ARGUMENT = ['-s', '--silent', '--']
const PLAIN_NAME = /^\w[\w:.*-]*$/
const MAX_STEPS = 2000

/** A step's words, less those that don't change what it calls. */
function callOf({ words }: Step): string[] {
  return words.filter((word) => !NO_ARGUMENT.includes(word))
}

/** The script that a package manager is asked for, with no option before the name. */
function plainScriptCall(step: Step): { name: string; args: string[] } | undefined {
  const words = callOf(step)
  const call = scriptCall(words)
  const hasOption = words.slice(0, call?.nameAt).some((word) => word.startsWith('-'))
  return call && !hasOption ? { name: call.name, args: words.slice(call.nameAt + 1) } : undefined
}

/** A linter or compiler calls no script, whatever its arguments are named. What is printed into a pipe may be run. */
function callingCommands(steps: readonly Step[]): SimpleCommand[] {
  const mayCall = (step: Step): boolean => !isTool({ ...step, words: step.command.words }) || step.followedBy === '|'
  return [...new Set(steps.flatMap((step) => [...(step.callers ?? []), ...(mayCall(step) ? [step.command] : [])]))]
}

/**
 * The commands of one folder in one version of the project. A call that nothing wraps is replaced by the steps that it
 * leads to, so that they may move between scripts. Any other call stays a step, and `behind` tells what it leads to.
 */
export class Commands {
  private budget = MAX_STEPS

  constructor(
    files: Snapshot,
    private readonly folder: string,
    readonly reader = new CommandReader(files),
  ) {}

  script(name: string): Step[] | undefined {
    return this.stepsOf({ kind: 'script', name, folder: this.folder })
  }

  target(name: string): Step[] | undefined {
    return this.stepsOf({ kind: 'target', name, folder: this.folder })
  }

  /** The steps of a command that stands in no script, such as the `test` setting. */
  line(code: string, file = ''): Step[] {
    return this.expand(this.reader.line(code, this.folder, file).map(stepOf), this.folder, [])
  }

  stepsOf(callee: Callee, callers: readonly Callee[] = []): Step[] | undefined {
    if (callers.some((caller) => calleeId(caller) === calleeId(callee))) return undefined
    const isInMake = callers.some(({ kind }) => kind === 'target')
    const commands = this.reader.commandsOf(callee, !isInMake)
    return commands && this.expand(commands.map(stepOf), callee.folder, [...callers, callee])
  }

  /** What the steps still call, however deep, by its id. */
  behind(steps: readonly Step[], found = new Map<string, Called>()): Map<string, Called> {
    const callees = callingCommands(steps).flatMap((command) => this.reader.calleesOf(command))
    for (const callee of callees) {
      // The arguments are compared in the step that gives them.
      const inner = found.has(calleeId(callee)) ? undefined : this.stepsOf({ ...callee, args: [] })
      if (inner) this.behind(inner, found.set(calleeId(callee), { callee, steps: inner }))
    }
    return found
  }

  /** The steps, and all that is behind them. */
  reached(steps: readonly Step[]): Step[] {
    return [...steps, ...[...this.behind(steps).values()].flatMap((called) => called.steps)]
  }

  /** The names that the steps may call, perhaps in other packages. */
  doubtfulNames(steps: readonly Step[]): string[] {
    return callingCommands(steps).flatMap((command) => this.reader.doubtfulNames(command))
  }

  /** Whether a step calls a script, target or file that this version does not have, and so can have run no test. */
  lacks(step: Step): boolean {
    const { reader } = this
    const { folder } = step.command
    const [program = '', ...args] = callOf(step)
    if (args.some((arg) => arg.startsWith('-'))) return false
    const manager = packageManager(program)
    if (manager) {
      const name = scriptCall(callOf(step))?.name ?? args[0] ?? ''
      const manifest = reader.read(this.folder, 'package.json')?.[1] ?? ''
      const mayBeProgram = name === 'test' ? !manager.runsBare(name) : manager.runsPrograms && manifest.includes(name)
      return !mayBeProgram && ![this.folder, folder].some((one) => Object.hasOwn(reader.scriptsIn(one), name))
    }
    if (program === 'make') {
      const { isOpen, targets } = reader.makefileIn(folder)
      return !isOpen && !!args[0] && !targets.has(args[0])
    }
    const file = programFile(step.words.filter((word) => !VARIABLE.test(word)))
    return !!file && !reader.read(folder, file)
  }

  private expand(steps: readonly Step[], folder: string, callers: readonly Callee[]): Step[] {
    return steps.flatMap((step) => {
      const inner = this.budget-- > 0 && !step.command.isSyntax ? this.called(step, folder, callers) : undefined
      if (!inner) return step
      // What follows the call follows each of its steps: `|| true` forgives them all.
      const { followedBy, file, line } = step
      return followedBy === '&&' ? inner : inner.map((one) => ({ ...one, followedBy, file, line }))
    })
  }

  private called(step: Step, folder: string, callers: readonly Callee[]): Step[] | undefined {
    const [program = '', ...args] = callOf(step)
    const call = plainScriptCall(step)
    const home = call || runsScriptList(program) ? this.reader.packageOf(step.command.folder) : step.command.folder
    if (home !== folder) return undefined
    if (call) {
      const callee: Callee = { kind: 'script', name: call.name, folder, args: call.args.map(shellWord) }
      const inner = call.name.includes('*') ? undefined : this.stepsOf(callee, callers)
      if (scriptCall(step.command.words)?.isPlain) return inner
      return inner?.map((one) => ({ ...one, callers: [step.command, ...(one.callers ?? [])] }))
    }
    const kind = program === 'make' ? 'target' : runsScriptList(program) ? 'script' : undefined
    if (kind && args.length > 0 && args.every((arg) => PLAIN_NAME.test(arg))) {
      const scripts = Object.keys(this.reader.scriptsIn(folder))
      const names = args.flatMap((arg) => (arg.includes('*') ? scriptsNamed(arg, scripts) : arg))
      return names.flatMap(
        (name) => this.stepsOf({ kind, name, folder }, callers) ?? { ...step, words: [program, name] },
      )
    }
    const name = programFile(step.words.filter((word) => !VARIABLE.test(word)))
    const own = name && this.stepsOf({ kind: 'file', name, folder }, callers)
    if (!own) return undefined
    const setsVariables = VARIABLE.test(step.words[0] ?? '')
    const inner = own.map((one) =>
      setsVariables ? { ...one, variablesFrom: [step, ...(one.variablesFrom ?? [])] } : one,
    )
    const given = step.words.slice(step.words.indexOf(name) + 1)
    return given.length > 0 ? [{ ...step, words: ['sh', ...given], followedBy: '&&' }, ...inner] : inner
  }
}
