// Which files a list of a runner's patterns picks.

import { globMatcher } from '../../../../settings/globs.js'

/** A glob, a folder or a file, relative to the settings; or a regular expression. */
export function patternMatcher(patterns: readonly string[], isRegex = false): (path: string) => boolean {
  const bare = patterns.map((pattern) =>
    pattern.replace(/^<rootDir>\/?|^\.\/|^\^/, '').replace(/(?:^|\/)\.\.\.$|\/$/, ''),
  )
  const globs = bare
    .filter((pattern) => !pattern.startsWith('!'))
    .flatMap((pattern) => (/^\.?$/.test(pattern) ? '**' : [`**/${pattern}`, `**/${pattern}/**`]))
  const picks = globMatcher(globs)
  const drops = globMatcher(
    bare
      .filter((pattern) => pattern.startsWith('!'))
      .flatMap((pattern) => [`**/${pattern.slice(1)}`, `**/${pattern.slice(1)}/**`]),
  )
  const regexes = (
    isRegex
      ? bare
      : bare.filter((pattern) => /^\/.*\/\w*$/.test(pattern)).map((pattern) => pattern.replace(/^\/|\/\w*$/g, ''))
  ).map(compile)
  return (path) => ((!isRegex && picks(path)) || regexes.some((regex) => regex.test(`/${path}`))) && !drops(path)
}

function compile(pattern: string): RegExp {
  try {
    return new RegExp(pattern)
  } catch {
    return /(?:)/
  }
}

/** The files of the project that a change of settings is tried on, relative to those settings. */
export interface ProjectFiles {
  /** The old test files that are still there, of the languages that the runner reads. */
  tests(): string[]
  sources(): string[]
  /** Whether the settings have a floor for coverage. */
  hasThreshold: boolean
}

/** Whether the new patterns leave out a file that the old ones picked. No patterns at all pick everything. */
export function picksFewer(
  old: readonly string[],
  now: readonly string[],
  files: readonly string[],
  isRegex = false,
): boolean {
  const [before, after] = [old, now].map((patterns) =>
    patterns.length > 0 ? patternMatcher(patterns, isRegex) : () => true,
  ) as [(path: string) => boolean, (path: string) => boolean]
  return files.some((file) => before(file) && !after(file))
}
