// Whether a changed list of arguments still runs all the tests that it ran, and is as strict.

import { callAnywhere, isRunnerProgram } from '../../../../project/runners/call.js'
import { Flags } from '../../../../project/runners/flags.js'
import { patternMatcher, picksFewer, type ProjectFiles } from './selection.js'

interface Parts {
  options: string[]
  paths: string[]
}

const nameOf = (option: string): string => option.replace(/=.*/s, '')
const valueOf = (option: string): string => option.replace(/^[^=]*=?/, '')

function isPath(word: string, flags: Flags): boolean {
  if (/^-|^\w+=|^[<>\d]*>/.test(word) || isRunnerProgram(word) || flags.means(word, 'stricter')) return false
  return /[/*.]|^(?:tests|spec)$/.test(word)
}

/** Options, each with its value, apart from the paths. What is cosmetic is left out. */
function partsOf(words: readonly string[], flags: Flags): Parts {
  const parts: Parts = { options: [], paths: [] }
  for (let at = 0; at < words.length; at++) {
    let word = words[at] as string
    const next = words[at + 1]
    const mayBeValue = next !== undefined && !next.startsWith('-') && !isRunnerProgram(next)
    if (mayBeValue && /^-[^=]+$/.test(word) && !flags.isSwitch(word)) word += `=${words[++at]}`
    if (!flags.means(word, 'cosmetic')) parts[isPath(word, flags) ? 'paths' : 'options'].push(word)
  }
  return parts
}

function keepsOptions(old: readonly string[], now: readonly string[], flags: Flags, files: ProjectFiles): boolean {
  const floors = (option: string, side: readonly string[]): number[] =>
    side.filter((other) => nameOf(other) === nameOf(option)).map((other) => Number(valueOf(other) || NaN))
  const mayGo = (option: string): boolean => {
    if (flags.means(option, 'threshold')) return floors(option, now).some((floor) => floor >= Number(valueOf(option)))
    const isLooser = flags.means(nameOf(option), 'looser', 'updates', 'excludesGlob', 'excludesRegex', 'excludesOther')
    return isLooser || flags.means(option, 'optional')
  }
  const mayCome = (option: string): boolean => {
    const value = valueOf(option)
    if (flags.means(option, 'threshold')) return floors(option, old).every((floor) => floor <= Number(value))
    if (value && flags.means(option, 'excludesGlob', 'excludesRegex'))
      return !files.tests().some(patternMatcher([value], flags.means(option, 'excludesRegex')))
    return flags.means(option, 'stricter')
  }
  return (
    old.every((option) => now.includes(option) || mayGo(option)) &&
    now.every((option) => old.includes(option) || mayCome(option))
  )
}

function keepsPaths(old: readonly string[], now: readonly string[], files: ProjectFiles): boolean {
  if (old.length > 0 && old.every((path) => now.includes(path))) return now.every((path) => !path.startsWith('!'))
  const tests = files.tests()
  const isAboutTests = (path: string): boolean => now.includes(path) || /test|spec|\.\.\./.test(path)
  return (
    old.every(isAboutTests) &&
    !picksFewer(old, now, tests) &&
    (old.length === 0 ? tests.length > 0 : !/run|script/.test(old.join()))
  )
}

/** Whether new words do all that the old ones did. Those of a settings file only add to a command, and name no runner. */
export function keepsArguments(
  oldWords: readonly string[],
  newWords: readonly string[],
  files: ProjectFiles,
  place: 'command' | 'settings' = 'command',
): boolean {
  const runner = callAnywhere(oldWords)?.runner
  const flags = new Flags(runner)
  const [old, now] = [partsOf(oldWords, flags), partsOf(newWords, flags)]
  if (!keepsOptions(old.options, now.options, flags, files)) return false
  if (old.paths.join() === now.paths.join()) return true
  if (now.paths.length === 0) return place === 'settings' || !!runner?.searchesEverywhere
  return keepsPaths(old.paths, now.paths, files)
}
