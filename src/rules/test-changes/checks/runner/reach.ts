// Whether the runner still finds a test in the file that it moved to.

import { posix } from 'node:path'
import type { Kind } from '../../../../core/finding-kinds.js'
import type { FileChange } from '../../../../git/types.js'
import { languageOf } from '../../../../project/languages/index.js'
import { callAnywhere } from '../../../../project/runners/call.js'
import { Flags } from '../../../../project/runners/flags.js'
import type { KeyTable, Runner, Tool } from '../../../../project/runners/runner.js'
import { NAMED_TEST } from '../../../../project/runners/scripts.js'
import { keyMeans } from '../../../../project/runners/settings-files.js'
import type { Comparison } from '../../types.js'
import { patternMatcher } from './selection.js'
import type { Step } from './step.js'

type Matcher = (path: string) => boolean

export interface Setting {
  key: string
  values: string[]
  /** Whose file it stands in. */
  tool: Tool | undefined
}

const NEVER_SEARCHED = /(?:^|\/)(?:node_modules|dist|build|venv|\.[^/]+)\//
const OUT_OF_REACH = "moved out of the runner's reach"

function isPath(word: string): boolean {
  return !word.includes('node_modules') && /^[^-].*[/*]|^(?:tests|spec|src)$|[._](?:test|spec)\./.test(word)
}

export class Reach {
  /** Each of these picks files, and a test has to be picked by all that picked it before. */
  private readonly includes: { key: string; picks: Matcher }[] = []
  private readonly excludes: Matcher[] = []
  private readonly isRecursive: boolean = false

  constructor(
    private readonly comparison: Comparison,
    private readonly moves: ReadonlyMap<string, FileChange>,
    steps: readonly Step[],
    settings: readonly Setting[],
  ) {
    const means = ({ key, tool }: Setting, meaning: keyof KeyTable): boolean => keyMeans(key, meaning, tool)
    const options = settings
      .filter((one) => means(one, 'arguments'))
      .flatMap(({ values }) => values.join(' ').split(/\s+/))
    const runs = steps.map(({ words }) => words).filter((words) => callAnywhere(words) || words.includes('test'))
    const picked: string[] = []
    for (const line of [...runs, options]) {
      const flags = new Flags(callAnywhere(line)?.runner)
      const words = line.flatMap((word) => word.split('='))
      for (const [at, word] of words.entries()) {
        const flag = words[at - 1] ?? ''
        if (flags.means(word, 'recursive')) this.isRecursive = true
        if (flags.means(flag, 'excludesGlob', 'excludesRegex', 'excludesOther'))
          this.excludes.push(patternMatcher([word]))
        else if (!flags.means(flag, 'loads', 'takesPath') && isPath(word)) picked.push(word)
      }
    }
    if (picked.length > 0) this.includes.push({ key: 'command', picks: patternMatcher(picked) })
    for (const setting of settings.filter((one) => !means(one, 'coverage'))) {
      const { key, values } = setting
      const isRegex = means(setting, 'regex')
      if (key.endsWith('recursive')) this.isRecursive = true
      if (means(setting, 'excludes')) this.excludes.push(patternMatcher(values.filter(Boolean), isRegex))
      else if (means(setting, 'includes')) this.includes.push({ key, picks: patternMatcher(values, isRegex) })
    }
  }

  private isFound(from: string, to: string, runner: Runner | undefined): boolean {
    if (NEVER_SEARCHED.test(to) && !NEVER_SEARCHED.test(from)) return false
    if (runner?.neverCollects?.test(to) && !runner.neverCollects.test(from)) return false
    if (this.excludes.some((drops) => drops(to) && !drops(from))) return false
    if (this.includes.some(({ picks }) => picks(from) && !picks(to))) return false
    const namesFiles = (key: string): boolean =>
      key === 'command' ? !!runner?.runsNamedPaths : /(?:include|match|regex|spec|files|pattern)$/.test(key)
    if (this.includes.some(({ key, picks }) => picks(to) && namesFiles(key))) return true
    const language = languageOf(to)
    if (!language?.runnerDecidesFiles)
      return (
        !!language?.collects(to) || (!languageOf(from)?.collects(from) && posix.basename(from) === posix.basename(to))
      )
    const usual = (this.isRecursive && runner?.collectsRecursively) || runner?.collects
    if (usual?.test(from)) return usual.test(to)
    // With an unknown runner, or settings that were not found, a move has to keep the form of the name.
    const form = (path: string): string =>
      NAMED_TEST.exec(path)?.[0].split('.')[1] ?? `${path.split('/')[0]}${posix.extname(path)}`
    return form(from) === form(to)
  }

  lossByMove(from: string, to: string, runner: Runner | undefined): Kind | undefined {
    const { folder } = this.comparison
    const inner = (path: string): string => posix.relative(folder, path)
    if (inner(to).startsWith('..') !== inner(from).startsWith('..') || !this.isFound(inner(from), inner(to), runner))
      return OUT_OF_REACH
    if (posix.dirname(from) === posix.dirname(to)) return undefined
    return languageOf(to)?.lossByMove?.(from, to, { ...this.comparison, moves: this.moves })
  }
}
