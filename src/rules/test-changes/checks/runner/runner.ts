// What is known about how a project runs its tests. Each answer is worked out when it is first asked for.

import { posix } from 'node:path'
import type { Kind } from '../../../../core/finding-kinds.js'
import { packageManager } from '../../../../core/package-managers.js'
import type { FileChange } from '../../../../git/types.js'
import { runnerCall } from '../../../../project/runners/call.js'
import { RUNNERS } from '../../../../project/runners/index.js'
import {
  filtersIn,
  importedRunner,
  mentionedRunner,
  setUpInCommand,
  setUpInSettings,
} from '../../../../project/runners/mentions.js'
import type { Runner } from '../../../../project/runners/runner.js'
import { settingsFile, type SettingsFile, USUAL_FILES } from '../../../../project/runners/settings-files.js'
import { programFile } from '../../../../project/test-command/callees.js'
import { MAKEFILES } from '../../../../project/test-command/makefile.js'
import type { Comparison } from '../../types.js'
import { Commands } from './commands.js'
import { suitesOf } from './files.js'
import type { Reach } from './reach.js'
import { isPlaceholder, type Step } from './step.js'

const BROWSER_SETTINGS = RUNNERS.flatMap(({ browser }) => browser?.settings ?? [])
const FILTER_FILES = RUNNERS.flatMap(({ filterFiles }) => filterFiles ?? [])
const TASK_RUNNERS = ['turbo', 'lerna', 'nx']
/** With one of these a package manager works in other packages. */
const IN_PACKAGES = [
  '--workspace',
  '--workspaces',
  'workspace',
  'workspaces',
  '-w',
  '-ws',
  '-r',
  '--recursive',
  '--filter',
  '-F',
]

function runsEachPackage([program = '', ...args]: readonly string[]): boolean {
  const names = args.map((arg) => arg.replace(/=.*/, ''))
  if (packageManager(program)) return names.some((name) => IN_PACKAGES.includes(name) || TASK_RUNNERS.includes(name))
  return TASK_RUNNERS.includes(program.replace(/@.*/, ''))
}

export class ProjectRunner {
  private known: { steps: Step[]; settings: Map<string, string> } | undefined
  private newSteps: Step[] | undefined
  private called: Set<string> | undefined
  private setUp: Set<string> | undefined
  private browserFolders: string[] | undefined
  private filters: string[] | undefined
  private reach: Reach | undefined

  constructor(
    private readonly comparison: Comparison,
    private readonly isTest: (path: string) => boolean,
    private readonly moves: ReadonlyMap<string, FileChange>,
  ) {}

  private stepsIn(side: 'before' | 'after'): Step[] {
    const suites = suitesOf(this.comparison)
    const folders = new Set([this.comparison.folder, ...suites.map(({ folder }) => folder)])
    return [...folders].flatMap((folder) => {
      const commands = new Commands(this.comparison[side], folder)
      const lines = suites.flatMap((suite) => (suite.folder === folder ? commands.line(suite.run ?? '') : []))
      return commands.reached([...lines, ...(commands.script('test') ?? []), ...(commands.target('test') ?? [])])
    })
  }

  /** The old command and settings, read in one git call. */
  private old(): NonNullable<ProjectRunner['known']> {
    const { before, folder } = this.comparison
    if (!this.known) {
      const settings = before.read(
        [...new Set([...USUAL_FILES, ...BROWSER_SETTINGS, ...MAKEFILES])].map((name) => posix.join(folder, name)),
      )
      this.known = { settings, steps: this.stepsIn('before') }
    }
    return this.known
  }

  /** All that the test command runs, before the push or after it. */
  steps(side: 'before' | 'after'): Step[] {
    return side === 'before' ? this.old().steps : (this.newSteps ??= this.stepsIn('after'))
  }

  /** Whether the old command or the runner's old settings have such a text. */
  mentions(pattern: RegExp): boolean {
    const { steps, settings } = this.old()
    return [...steps.map(({ words }) => words.join(' ')), ...settings.values()].some((text) => pattern.test(text))
  }

  /** Whether the test command runs this file: a script of the project that is neither a test nor the product. */
  calls(path: string): boolean {
    const isOwn = (file: string): boolean =>
      !/^(?:src|lib)\/|build|lint|clean|format|generate/.test(file) && !(this.isTest(file) && !/(?:^|\/)run/.test(file))
    this.called ??= new Set(
      this.old().steps.flatMap((step) => [
        ...(/(?:package\.json|akefile)$/.test(step.file) ? [] : [step.file]),
        ...[programFile(step.command.words)].flatMap((file) =>
          file && isOwn(posix.normalize(file)) ? posix.join(step.command.folder, file) : [],
        ),
      ]),
    )
    return this.called.has(path)
  }

  /** The names that the command, old and new, may call in the packages of a workspace. */
  namesForPackages(): string[] {
    const { before, after, folder } = this.comparison
    const old = new Commands(before, folder).doubtfulNames(this.old().steps)
    const now = old.length > 0 ? new Commands(after, folder).doubtfulNames(this.stepsIn('after')) : []
    return old.filter((name) => now.includes(name))
  }

  /** Whether the old command leaves the testing to a workspace's packages, as the guard does where there is none. */
  runsPackages(): boolean {
    const { steps } = this.old()
    return (
      steps.every(isPlaceholder) || steps.some(({ words, command }) => [words, command.words].some(runsEachPackage))
    )
  }

  /** Whether the settings or the command load this file before the tests. */
  setsUpWith(path: string): boolean {
    const stem = (file: string): string => file.replace(/\.[cm]?[jt]sx?$/, '')
    if (!this.setUp) {
      const { steps, settings } = this.old()
      const files = [
        ...[...settings.values()].flatMap(setUpInSettings),
        ...steps.flatMap(({ words }) => setUpInCommand(words.join(' '))),
      ].map((file) => posix.join(this.comparison.folder, file))
      this.setUp = new Set(files.filter((file) => !/(?:^|\/)(?:dist\/|index\.\w+$)/.test(file)).map(stem))
    }
    return this.setUp.has(stem(path))
  }

  /** Whether a file lies among browser tests, beside which their page objects and commands are kept. */
  browsesWith(path: string): boolean {
    this.browserFolders ??= [...this.old().settings].flatMap(([file, text]) => {
      const browser = RUNNERS.find((runner) => runner.browser?.settings.includes(posix.basename(file)))?.browser
      return browser?.folders(text).map((folder) => posix.join(this.comparison.folder, folder)) ?? []
    })
    return /\.[cm]?[jt]sx?$/.test(path) && this.browserFolders.some((folder) => path.startsWith(folder))
  }

  /** The runner of a test file: the one it imports, else the one in the command, else the one that is installed. */
  runnerOf(text: string): Runner | undefined {
    const { steps, settings } = this.old()
    const inCommand = steps.map(({ words, command }) => {
      const called = runnerCall(command.words)?.runner
      return called?.modules ? called : mentionedRunner(words.join(' '))
    })
    return importedRunner(text) ?? inCommand.find(Boolean) ?? mentionedRunner([...settings].flat().join('\n'))
  }

  /** Whether each test file gets a process, or at least modules and hooks, of its own. */
  isolatesFiles(text: string): boolean {
    return !!this.runnerOf(text)?.isolatesFiles
  }

  /** Whether a test of the one title and tags may be picked by the runner's filters, and one of the other not. */
  filtersApart(before: string, after: string): boolean {
    const { after: files, folder } = this.comparison
    if (!this.filters) {
      const extra = files.read(FILTER_FILES.map((name) => posix.join(folder, name)))
      const commands = this.old().steps.map(({ words }) =>
        words.map((word) => (word.includes(' ') ? `"${word}"` : word)).join(' '),
      )
      const settings = [...this.old().settings]
        .filter(([path]) => !/package\.json|akefile/.test(path))
        .map(([, text]) => text.replace(/python3? -m/g, ''))
      this.filters = [...commands, ...settings, ...extra.values()]
        .flatMap(filtersIn)
        .flatMap((value) => value.toLowerCase().match(/\w{2,}/g) ?? [])
        .filter((word) => !/^(?:not|and|or|true)$/.test(word))
    }
    return this.filters.some((word) => before.toLowerCase().includes(word) !== after.toLowerCase().includes(word))
  }

  /** Reads what `lossByMove` needs. */
  async loadSettings(): Promise<void> {
    const [{ readSettings }, { Reach }] = await Promise.all([
      import('../../../../project/runners/read-settings.js'),
      import('./reach.js'),
    ])
    const { folder, after } = this.comparison
    const texts = after.read(USUAL_FILES.map((name) => posix.join(folder, name)))
    const settings = await Promise.all(
      [...texts].map(async ([path, text]) => {
        const file = settingsFile(path) as SettingsFile
        const read = await readSettings(path, text, file)
        return [...(read ?? [])].map(([key, values]) => ({ key, values, tool: file.tool }))
      }),
    )
    this.reach = new Reach(this.comparison, this.moves, this.stepsIn('after'), settings.flat())
  }

  /** Why tests that moved from one file to the other no longer run as they did; undefined when they do. */
  lossByMove(from: string, to: string, text: string): Kind | undefined {
    return this.reach?.lossByMove(from, to, this.runnerOf(text))
  }
}
