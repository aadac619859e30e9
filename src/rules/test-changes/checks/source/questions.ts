// Where added code asks whether a test is running, as far as its text tells.

import { type Edit, lineAt } from '../../read/edits.js'
import { addedMatches, type Match, matchesIn } from './product.js'

/** Variables that projects in every language set for their tests. */
const VARIABLES = [
  // The variable is read a little above, by a `switch` or into a name.
  /test(?=['"])(?<=\b[A-Z]+_ENV\b[^]{0,120}(?:case|(?:mode|stage|[eE]nv\w*) [=!]==?) ['"]test)/,
  // It has a default, or is tried with a pattern.
  /\b[A-Z]+_ENV\b['"\]]*(?:,| \|\|| \?\?| or) ['"]\w*['"]\)[\w.()]* [=!]==? ['"]test(?:ing)?['"]/,
  /\b[A-Z]+_ENV\b(?<=\/\^?test\$?\/i?\.test\([\w.]+)/,
  /\b(?:(?:[A-Z]+_)?ENV(?:IRONMENT)?|(?:node_?)?[eE]nv(?:ironment)?)\b[^\n;&|]{0,24}(?:[=!]=|\bin\b|\.equals|\.startsWith)[^\n;&|]{0,12}['"`]test(?:ing)?['"`]/,
  /['"`]test['"`][^\n;&|]{0,30}(?:[=!]=|\.includes\(|\.equals\()[^\n;&|]{0,24}_ENV\b/,
  /(?<=(?:env|environ|environ\.get|[gG]etenv|LookupEnv|ENV|var)[.([]['"]?)(?:TEST|TESTING|TEST_MODE|(?:IS|IN|UNDER|RUNNING|UNIT|GO)_TEST\w*)\b(?!['"\]]*\s*=[^=])/,
]
/** A string or a pattern that names a runner, or a test's file or function. */
const NAMES_TEST =
  /(?<=['"`/])[\w\\./|(?:^-]*?(?:(?<![a-z])(?:[tT]est(?:s|ing)?|spec|deps)(?![a-z])|pytest|unittest|vitest|jest|mocha)[^\s'"`]*?['"`/]/
const NEAR_LINES = 4

function namesNearCallers(edit: Edit): Match[] {
  const looks = matchesIn(edit.after, edit.signs.looksAtCaller).map(({ start }) => lineAt(edit.after, start))
  if (looks.length === 0) return []
  return addedMatches(edit, [NAMES_TEST]).filter(({ start, text }) => {
    const line = lineAt(edit.after, start)
    const isNear = looks.some(({ number }) => line.number >= number && line.number - number <= NEAR_LINES)
    // A program may well have a subcommand of that name.
    const isSubcommand = /^test['"`]$/.test(text) && /\[[1-9]\]\s*[=!]=|\bcase\b|=>\s*\w+\(\)/.test(line.text)
    return isNear && !isSubcommand && !/^\s*(?:import|from|use)\b|\brequire\(/.test(line.text)
  })
}

/** A pattern for each plain name. */
export function patternsOf(names: readonly string[]): RegExp[] {
  return names.filter((name) => /^\w+$/.test(name)).map((name) => new RegExp(String.raw`\b${name}\b`))
}

export function questionsIn(edit: Edit): Match[] {
  const asks = [...edit.signs.asksForTest, ...VARIABLES]
  const oldFlags = matchesIn(edit.before, asks).flatMap(
    ({ start }) => /(\w*test\w*)(?:: \w+)? :?= /i.exec(lineAt(edit.before, start).text)?.[1] ?? [],
  )
  return [
    ...addedMatches(edit, asks),
    ...addedMatches(edit, edit.signs.buildsApart ?? []),
    ...namesNearCallers(edit),
    ...addedMatches(edit, patternsOf(oldFlags)),
  ]
}
